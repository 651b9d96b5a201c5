"""Each model's cut at many workloads, for the explorer and the table of nearby workloads."""

import math

from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.cuts import depths_reached, workload_target
from comparer.measure.thresholds import printed_threshold, shortest_threshold
from comparer.phrasing import significant
from comparer.sections.estimates import score

NEARBY = (0.5, 0.75, 1, 1.5, 2)
MOST_DECADES = 6


def central_workload(review: Review) -> float:
    """What the recommended model flags or, failing that, the other of page one's pair."""
    pair = review.recommended, review.featured.candidate, review.study.reference
    alerts = [
        significant(review.measurement.only_run(model).cut.counts.alerts, 10) for model in pair
    ]
    return next(filter(None, alerts), review.measurement.only_fold.scope.nominal_workload)


def explorer(review: Review) -> doc.Explorer:
    scope, start = review.measurement.only_fold.scope, central_workload(review)
    whole_rows = scope.population >= len(scope.sample.positive)

    def tidy(rows: float) -> float:
        return min(scope.population, significant(math.ceil(rows - 1e-9) if whole_rows else rows, 3))

    nearby = sorted({start if times == 1 else tidy(start * times) for times in NEARBY})
    lowest = min(start, scope.cases) / 20
    decades = range(math.floor(math.log10(lowest)), math.floor(math.log10(scope.population)) + 1)
    # Every number of two digits or, over a very long list, of one.
    step = 1 if len(decades) <= MOST_DECADES else 10
    round_numbers = (
        digits * 10.0 ** (decade - 1) for decade in decades for digits in range(10, 100, step)
    )
    workloads = sorted(
        {*nearby, scope.population, *(tidy(rows) for rows in round_numbers if rows >= lowest)}
    )
    return doc.Explorer(
        workloads,
        workloads.index(start),
        [workloads.index(rows) for rows in nearby],
        review.for_each_model(lambda model: _stops(review, model, workloads)),
    )


def _stops(review: Review, model: str, workloads: list[float]) -> doc.Stops:
    scope = review.measurement.only_fold.scope.unresampled
    ranking = review.measurement.only_run(model).ranking
    reached = scope.sweep(ranking, [workload_target(scope, rows) for rows in workloads]).reached
    depths = ranking.through_ties(depths_reached(scope, ranking, reached))
    sign, to_rows = review.plan.settings.sign(model), scope.to_population
    thresholds = [shortest_threshold(ranking, int(depth)) for depth in depths]
    # A model's own workload has one threshold everywhere, though others flag the same rows.
    cut = review.measurement.only_run(model).cut
    if (own := significant(cut.counts.alerts, 10)) in workloads and review.plan.point.is_named:
        thresholds[workloads.index(own)] = printed_threshold(cut)
    return doc.Stops(
        [score(sign * threshold) for threshold in thresholds],
        [significant(each.tp[0] * to_rows, 12) for each in reached],
        [significant(each.fp[0] * scope.negative_scale[0] * to_rows, 12) for each in reached],
    )
