"""What page one adds when the verdict is over several runs, folds or tasks."""

import numpy as np

from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.phrasing import counted, decimal, percent, quoted, signed


def experiment(review: Review, comparison: doc.Comparison) -> str | None:
    sentences = [*_runs(review), *_folds(review), *_tasks(comparison)]
    if sentences and review.plan.point.has_threshold and not review.plan.point.promises:
        owners = {
            "run": review.study.has_runs,
            "fold": review.measurement.fold_overlap is not None,
            "task": bool(comparison.tasks),
        }
        owner = " and ".join(noun for noun, applies in owners.items() if applies)
        is_divided = owners["fold"] or owners["task"]
        budget = "the whole budget and " if is_divided and review.plan.point.counts_rows else ""
        sentences.append(f"Each {owner} has {budget}a threshold of its own, and the mean has none.")
    return " ".join(sentences)


def _runs(review: Review) -> list[str]:
    study, featured = review.study, review.featured
    pair = featured.candidate, study.reference
    if not study.has_runs:
        return []
    spans = []
    for model in pair:
        values = review.overall.of(model, review.plan.decider).by_run
        if np.isnan(values).any():
            spans.append(f"a run of {quoted(model)} has no value")
            continue
        spans.append(
            f"the {len(values)} runs of {quoted(model)} score {decimal(min(values))} to "
            f"{decimal(max(values))}"
            if len(values) > 1
            else f"{quoted(model)} has one run, which is taken to vary as the others do"
        )
    opening = f"{spans[0]}, and {spans[1]}."
    sentences = [opening[0].upper() + opening[1:]]
    if featured.deciding.interval.variance and review.measurement.fold_overlap is None:
        share = featured.deciding.interval.from_repeats
        source = "the luck of training" if share > 0.5 else "the choice of test rows"
        sentences.append(
            f"The answer is limited most by {source}, which makes "
            f"{percent(round(max(share, 1 - share), 2))} of its uncertainty."
        )
    return sentences


def _folds(review: Review) -> list[str]:
    if review.measurement.fold_overlap is None:
        return []
    metric, new = review.plan.decider, review.featured.candidate
    ours, theirs = (
        review.overall.of(m, metric).by_repeat[:, 0] for m in (new, review.study.reference)
    )
    ahead = int((metric.direction * (ours - theirs) > 1e-12).sum())
    return [
        f"{quoted(new)} is ahead in {ahead} of {counted(len(ours), 'fold')}, each ranked by "
        "itself. The range allows for the training rows that the folds share."
    ]


def _tasks(comparison: doc.Comparison) -> list[str]:
    key = comparison.rule.metric
    direction = comparison.rule.traits[key].direction
    gaps = {
        task.name: value
        for task in comparison.tasks
        for each in task.comparisons
        if each.candidate == comparison.featured and each.judged
        if (value := each.differences[key].value) is not None
    }
    if not gaps:
        return ["No task has enough cases to be judged by itself."] if comparison.tasks else []
    ahead = sum(direction * gap > 1e-12 for gap in gaps.values())
    worst = min(gaps, key=lambda name: direction * gaps[name])
    judged = "" if len(gaps) == len(comparison.tasks) else " large enough to judge"
    return [
        f"{quoted(comparison.featured)} is ahead on {ahead} of "
        f"{counted(len(gaps), 'task')}{judged}, "
        f"and does least well on {quoted(worst)} ({signed(gaps[worst])})."
    ]
