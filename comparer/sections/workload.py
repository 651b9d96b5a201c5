"""Cases found against workload: who leads where."""

from dataclasses import replace
from itertools import pairwise

from comparer.arrays import ratio
from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.metrics import METRICS
from comparer.phrasing import significant
from comparer.sections.estimates import ends
from comparer.stats.intervals import Interval, Resampled

ROC_AUC = METRICS["roc_auc"]


def workload(review: Review) -> doc.Workload:
    fold = review.measurement.only_fold
    found = {
        model: [significant(cases, 12) for cases in run.found[:, 0] * fold.scope.to_population]
        for model, (run,) in fold.runs.items()
    }
    leads = {model: _lead(review, model) for model in review.study.candidates}
    return doc.Workload(fold.workloads, found, leads, None)


def _gaps_in_recall(review: Review, model: str) -> list[Interval]:
    """One band for all workloads at once, so that noise does not pass for a crossing."""
    measurement, inference = review.measurement, review.overall.inference(ROC_AUC)
    scope, run = measurement.only_fold.scope, measurement.only_run(model)
    ours = ratio(run.found, scope.positives)
    theirs = ratio(measurement.only_run(review.study.reference).found, scope.positives)
    widening = inference.widening_for_related(list(ours - theirs))
    cases, gaps = run.curve.positive_cases, []
    for rows, *pair in zip(measurement.only_fold.workloads, ours, theirs, strict=True):
        negatives_that_fit = max(1.0, rows / scope.to_population / run.curve.unseen_negative)
        new, old = (
            Resampled(lanes, min(cases, negatives_that_fit), cases).within(0, 1) for lanes in pair
        )
        gap = inference.difference(new, old, widening, model in measurement.ranks_alike)
        largest_possible = min(1.0, rows / scope.cases)
        gaps.append(
            replace(gap, low=max(gap.low, -largest_possible), high=min(gap.high, largest_possible))
        )
    return gaps


def _lead(review: Review, model: str) -> doc.Lead:
    fold, gaps = review.measurement.only_fold, _gaps_in_recall(review, model)
    estimates = [doc.Estimate(*ends(gap, fold.scope.cases)) for gap in gaps]
    is_ahead = {at: gap.low > 0 for at, gap in enumerate(gaps) if gap.low > 0 or gap.high < 0}
    if not is_ahead or review.overall.lacking(ROC_AUC):
        return doc.Lead("no_difference_shown", [], "", estimates)
    crossovers = [
        _crossover(fold.workloads, [gap.value for gap in gaps], before)
        for before, after in pairwise(is_ahead)
        if is_ahead[before] != is_ahead[after]
    ]
    if crossovers:
        return doc.Lead("crosses", crossovers, "", estimates)
    return doc.Lead("ahead" if all(is_ahead.values()) else "behind", [], "", estimates)


def _crossover(workloads: list[float], lead: list[float], clear: int) -> float:
    """Where the lead, clear at one workload, next changes sign."""
    after = next(at for at in range(clear, len(lead)) if lead[at] * lead[clear] <= 0)
    share = lead[after - 1] / (lead[after - 1] - lead[after])
    return significant(workloads[after - 1] * (workloads[after] / workloads[after - 1]) ** share, 2)
