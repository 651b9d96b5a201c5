"""Two ways to read cross-validation's scores. The run stops where they differ in the verdict."""

from dataclasses import replace

import numpy as np

from comparer import limits
from comparer.decide.judging import Judgement, Review
from comparer.errors import ComparerError
from comparer.inputs.study.study import Study, Task
from comparer.measure.measurement import Measurement, measure
from comparer.phrasing import outcome_word, percent
from comparer.stats.ranking import rows_by_code

# Both say to keep the reference for now.
OPEN = ("inconclusive", "mixed")


def check_folds(review: Review) -> None:
    if column := review.study.origin.pooled_folds:
        _check_pooled(review, column)
    if review.measurement.fold_overlap:
        _check_budget(review)
        _check_repeats(review)


def _check_pooled(review: Review, column: str) -> None:
    by_fold = _review_by_fold(review)
    for name, pooled in review.judgements.items():
        apart = by_fold.judgements[name] if by_fold else None
        if pooled.facts.ranks_alike or _agree(pooled, apart):
            continue
        doubt = f"but {outcome_word(apart.outcome)} fold by fold" if apart else "which may be false"
        as_a_share = ", and the budget as a share of the rows" * review.plan.point.counts_rows
        raise ComparerError(
            f"The column {column!r} seems to name folds. {name!r} is "
            f"{outcome_word(pooled.outcome)} if they are pooled, {doubt}. Pass --fold "
            f"{column!r}{as_a_share}; if one model scored every row, pass --fold none."
        )
    if by_fold:
        _check_repeats(by_fold, f"pass --fold {column!r} and ")


def _check_repeats(review: Review, naming_folds: str = "") -> None:
    """Without ids, the folds may be repeated splits: at worst, ever new halves of the same rows."""
    study = review.study
    if not study.origin.lacks_ids:
        return
    if study.clustered and all(map(_keeps_clusters_apart, study.tasks)):
        return
    if all(map(_is_undecided, review.judgements.values())):
        return
    halves = replace(study, tasks=list(map(_as_halves, study.tasks)))
    repeated = Review(replace(review.measurement, study=halves, priors={}))
    for name, apart in review.judgements.items():
        other = repeated.judgements[name]
        is_still_blocked = apart.outcome == "mixed" and other.unshown_guards
        if (change := apart.change_in(other)) and not is_still_blocked:
            raise ComparerError(
                f"{name!r} is {outcome_word(apart.outcome)} if no case is in two folds, but may be "
                f"{change} if the folds are repeated splits, and no id says which. If cases "
                f"repeat, {naming_folds}name their id with --id; if none does, pass --id none."
            )


def _is_undecided(judgement: Judgement) -> bool:
    """Wider ranges would leave it so."""
    return judgement.outcome == "inconclusive" and not judgement.unshown_guards


def _as_halves(task: Task) -> Task:
    repeats = len(task.folds) / 2
    return replace(task, rows=round(task.rows / repeats), positives=round(task.positives / repeats))


def _keeps_clusters_apart(task: Task) -> bool:
    clusters = np.concatenate([np.unique(fold.cases.units) for fold in task.folds])
    return len(np.unique(clusters)) == len(clusters)


def _check_budget(review: Review) -> None:
    """Each fold gets the whole of a budget in rows, which may have been meant for them all."""
    measurement, point = review.measurement, review.plan.point
    if not point.counts_rows:
        return
    if not any(each.passes for each in review.judgements.values()):
        return
    folds, share = measurement.folds_in_a_pass, measurement.share_worked
    is_gated = bool(review.plan.settings.require)
    shared = _review(review.study, review, folds, sorted_as=measurement)
    for name, whole in review.judgements.items():
        other = shared.judgements[name]
        if whole.passes and (not other.passes if is_gated else not _agree(whole, other)):
            raise ComparerError(
                f"{name!r} is {outcome_word(whole.outcome)} if each fold has the whole budget, but "
                f"{outcome_word(other.outcome)} if the folds share it. Give --budget as a share of "
                f"the rows: about {percent(share)} for the first, and {percent(share / folds)} for "
                "the second."
            )


def _agree(one: Judgement, other: Judgement | None) -> bool:
    """Without the other, only an open outcome is safe."""
    if one.outcome in OPEN:
        return other is None or other.outcome in OPEN
    return other is not None and other.outcome == one.outcome


def _review(
    study: Study, like: Review, folds: float, sorted_as: Measurement | None = None
) -> Review:
    plan = replace(like.plan, point=like.plan.point.shared_by(folds))
    return Review(measure(study, plan, sorted_as=sorted_as, for_charts=False))


def _review_by_fold(review: Review) -> Review | None:
    """None where --fold would be refused."""
    study = review.study
    tasks = [divided for task in study.tasks if (divided := _in_folds(task, study))]
    if len(tasks) < len(study.tasks) or len({len(task.folds) for task in tasks}) > 1:
        return None
    try:
        return _review(replace(study, tasks=tasks), review, len(tasks[0].folds))
    except ComparerError:
        return None


def _in_folds(task: Task, study: Study) -> Task | None:
    whole, *_ = task.folds
    possible = whole.cases.possible_folds
    if not possible or study.has_runs or whole.cases.labelled is not None:
        return None
    used, codes = np.unique(possible.codes, return_inverse=True)
    if len(used) > limits.FOLDS:
        return None
    folds = list(map(whole.take, rows_by_code(codes, len(used))))
    lacks_a_class = any(each.cases.positive.all() == each.cases.positive.any() for each in folds)
    return None if lacks_a_class and len(study.tasks) == 1 else replace(task, folds=folds)
