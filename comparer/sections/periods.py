"""The models over time: on the deciding metric, and with the prevalence held still."""

from dataclasses import replace

from comparer.arrays import ratio
from comparer.decide import breakdowns, watching
from comparer.decide.breakdowns import Group
from comparer.decide.checks import Evidence, make_check, weigh
from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.metrics import METRICS, Metric
from comparer.measure.scope import Scope
from comparer.measure.subsets import Subset
from comparer.measure.values import Values
from comparer.sections.estimates import defined, difference
from comparer.sections.rough import total_is_unknown
from comparer.sections.slices import by_value, differences_and_losses
from comparer.stats.intervals import Resampled, widening_for_many

AVERAGE_PRECISION, ROC_AUC = METRICS["average_precision"], METRICS["roc_auc"]
# A prevalence this many times the overall one, or that much smaller, shifts precision visibly.
LARGE_SHIFT = 1.5


def periods(review: Review) -> doc.Periods | None:
    if review.measurement.folds[0].cases.periods is None or total_is_unknown(review.measurement):
        return None
    plan, column = review.plan, review.plan.settings.period or ""
    groups = breakdowns.periods(review.overall, column)
    metrics = {m.key: m for m in (plan.decider, *watching.metrics_at_overall_cut(plan))}

    def weigh_each(
        subsets: list[Subset], metrics: list[Metric]
    ) -> dict[str | None, list[Evidence]]:
        checks = [
            make_check(plan, metric, subset, candidate, "informs")
            for subset in subsets
            for candidate in review.study.candidates
            for metric in metrics
        ]
        return by_value(weigh(checks, review.overall))

    compared = weigh_each([group.subset for group in groups], list(metrics.values()))
    held_still = [replace(group.subset, classes="at the common prevalence") for group in groups]
    restated = weigh_each(held_still, [AVERAGE_PRECISION])
    shifted = _prevalence_shifts(review, groups)
    described = [
        _period(
            review,
            group,
            compared[group.subset.value],
            restated[group.subset.value],
            list(metrics),
            shifts,
        )
        for group, shifts in zip(groups, shifted, strict=True)
    ]
    return doc.Periods(column, "", review.overall.prevalence, described, list(metrics))


def _period(
    review: Review,
    group: Group,
    compared: list[Evidence],
    restated: list[Evidence],
    keys: list[str],
    shifts: bool,
) -> doc.Period:
    study = review.study
    measured = Values(
        review.measurement, replace(group.subset, classes="as measured"), resampled=False
    )
    common = {each.check.candidate: each.new for each in restated} | {
        study.reference: restated[0].old
    }
    return doc.Period(
        group.subset.value or "",
        group.rows,
        group.positives,
        measured.measured_prevalence,
        any(each.judged for each in compared),
        {model: defined(measured.of(model, AVERAGE_PRECISION).value) for model in study.runs},
        {model: defined(common[model]) for model in study.runs},
        {model: defined(measured.of(model, ROC_AUC).value) for model in study.runs},
        {each.check.candidate: difference(each.interval) for each in restated},
        *differences_and_losses(compared, study.candidates, keys),
        prevalence_shifts=shifts,
    )


def _prevalence_shifts(review: Review, groups: list[Group]) -> list[bool]:
    """Whether each period's is far from the overall one, and beyond chance."""
    if not review.measurement.has_curves:
        return [False] * len(groups)
    whole = review.measurement.only_fold.scope.as_measured()
    inference = review.overall.inference_within_periods(ROC_AUC)
    widening = widening_for_many(len(groups), inference.confidence)

    def rate(scope: Scope) -> Resampled:
        rows = scope.population / whole.unseen.positive
        return Resampled(ratio(scope.positives, scope.total), rows, rows).within(0, 1)

    def shifts(group: Group) -> bool:
        values = Values(review.measurement, replace(group.subset, classes="as measured"))
        if 1 / LARGE_SHIFT < values.measured_prevalence / whole.prevalence < LARGE_SHIFT:
            return False
        gap = inference.difference(rate(values.parts[0].scope), rate(whole), widening)
        return gap.low > 0 or gap.high < 0

    return list(map(shifts, groups))
