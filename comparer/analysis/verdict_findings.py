"""What to know before acting on the verdict."""

import math
from collections.abc import Iterator

import numpy as np

from comparer.analysis.evaluation import Evaluation
from comparer.analysis.judging import Judge, Judged
from comparer.analysis.metrics import label
from comparer.analysis.operating import rows_within, tie_share
from comparer.analysis.scope import FEWEST_UNITS
from comparer.document import types as doc
from comparer.document.types import Finding
from comparer.phrasing import count, counted, exact, listed, names, outcome_word, percent, quoted

NEW_THRESHOLD = "new_threshold"
# A workload within this factor of the intended one is no cause for alarm.
TOLERATED_DRIFT = 1.25


def threshold_findings(
    evaluation: Evaluation, featured: Judged, models: dict[str, doc.Model]
) -> Iterator[Finding]:
    model, old = featured.model, models[evaluation.reference.name].rounded_threshold
    described, cut = models[model.name], model.matched or model.cut
    new = described.matching_threshold or described.rounded_threshold
    if not (cut and old and new) or featured.outcome == "worse":
        return
    stated = described.rounded_threshold if model.matched else None
    tried = stated or old
    depths = [
        model.ranking.depth_of(evaluation.sign(model.name) * float(t.value)) for t in (tried, new)
    ]
    alerts, intended = rows_within(evaluation.scope, model.ranking, np.array(depths))
    drifts = not intended / TOLERATED_DRIFT <= alerts <= intended * TOLERATED_DRIFT
    blocked = any(guard.name == guard.metric for guard in featured.failed_guards)
    if blocked or (drifts and tried.value == old.value and not stated):
        which = "keep the old" if tried.value == old.value else "use the stated"
        yield Finding(
            NEW_THRESHOLD,
            f"Do not {which} threshold: at {exact(tried.value)}, {quoted(model.name)} raises "
            f"{counted(alerts, 'alert')}. Its matching threshold is {exact(new.value)}, which "
            f"raises {count(intended)}.",
        )
    if blocked or not stated:
        yield Finding(
            "threshold_from_data",
            "A threshold found on this data needs confirming on fresh data before it is deployed.",
            "note",
        )


def verdict_findings(judge: Judge, all_judged: list[Judged]) -> Iterator[Finding]:
    evaluation, settings = judge.evaluation, judge.settings
    for judged in all_judged:
        if judged.other_outcomes:
            others = " or ".join(sorted(map(outcome_word, judged.other_outcomes)))
            yield Finding(
                "seed_sensitive",
                f"The outcome for {quoted(judged.model.name)} is so close that another seed could "
                f"make it {others}. More --resamples would steady it; more data would settle it.",
            )
    if not evaluation.scope.is_enough:
        yield Finding(
            "too_few_cases",
            f"With fewer than {FEWEST_UNITS} of a class, the ranges are only a rough guide.",
        )
    for column, slices in judge.guard_slices.items():
        if unjudged := [each.value for each in slices if not each.judged]:
            yield Finding(
                "guard_not_judged",
                f"The guard on {quoted(column)} has too few cases to judge {names(unjudged)}.",
            )
    yield from _cut_findings(evaluation)
    yield from _undefined_resamples(judge, all_judged)
    if not settings.operating_point:
        yield Finding(
            "no_operating_point",
            "No operating point was named. With --budget or --threshold, the verdict would be "
            "about the part of the list that is acted on.",
            "note",
        )
    if len(all_judged) > 1:
        yield Finding(
            "many_candidates",
            f"The ranges on the deciding metric are {percent(judge.stretch - 1)} wider than one "
            "comparison would need, so that they hold for all candidates at once.",
            "note",
        )
    if reasons := delong_obstacles(evaluation):
        yield Finding(
            "delong_omitted",
            "DeLong’s test is left out: it assumes independent rows of equal weight, and these "
            f"are {listed(reasons)}.",
            "note",
        )


def delong_obstacles(evaluation: Evaluation) -> list[str]:
    weights = evaluation.table.weights
    weighted = weights is not None and bool((weights != 1).any())
    return ["clustered"] * evaluation.scope.clustered + ["weighted"] * weighted


def _cut_findings(evaluation: Evaluation) -> Iterator[Finding]:
    idle, in_ties = [], []
    for model in evaluation.models.values():
        if not model.cut:
            continue
        if math.isnan(model.metrics["precision"].value):
            idle.append(model.name)
        start, stop, share = tie_share(evaluation.scope, model.ranking, model.cut)
        if stop - start > 1 and share < 1:
            whole = float(rows_within(evaluation.scope, model.ranking, np.array([stop]))[0])
            in_ties.append((whole / evaluation.flagged(model.cut), whole, model.name))
    if idle:
        yield Finding(
            "nothing_flagged", f"Nothing is flagged by {names(idle)}, so precision is undefined."
        )
    if in_ties:
        excess, whole, name = max(in_ties)
        yield Finding(
            "cut_inside_tie",
            f"The cut falls among equal scores for {names([each[2] for each in in_ties])}; such "
            f"rows count pro rata. Flagging all of them, {quoted(name)} raises "
            f"{counted(whole, 'alert')}.",
            "warning" if excess > 1.1 else "note",
        )


def _undefined_resamples(judge: Judge, all_judged: list[Judged]) -> Iterator[Finding]:
    settings = judge.settings
    worst = {
        key: max((gap.undefined for gap in gaps if not math.isnan(gap.value)), default=0)
        for key in all_judged[0].differences
        for gaps in [[judged.differences[key] for judged in all_judged]]
    }
    if parts := [f"{times:,} for {label(key, settings)}" for key, times in worst.items() if times]:
        yield Finding(
            "undefined_resamples",
            f"Of {settings.resamples:,} resamples, some lacked a class or flagged nothing, and "
            f"were left out: up to {listed(parts)}.",
            "warning" if worst[judge.metric] > settings.resamples / 100 else "note",
        )
