"""Losses so plain in the rows that they must not pass, even where they cannot be shown to last.

Few folds, runs, periods, clusters or labels can leave a range that holds zero, or none at all.
"""

import math
from dataclasses import replace

import numpy as np

from comparer.arrays import ratio
from comparer.decide.checks import Check
from comparer.decide.few_negatives import (
    has_rough_spread,
    is_a_blurred_area,
    is_short_of_negatives,
    noise_in_a_floods_limit,
    rests_on_a_few_heavy_rows,
    share_left_by_the_cut,
    share_of_finds_kept,
    sways_with_the_cut,
)
from comparer.decide.floods import FALSE_ALERTS
from comparer.measure.large_cases import stakes_and_gains
from comparer.measure.metrics import COST, PRECISION, SHARE, Metric
from comparer.measure.row_changes import correlation_in_clusters, row_changes
from comparer.measure.scarce_labels import open_rows
from comparer.measure.values import Values
from comparer.stats.halving import MOST_KEPT, is_halved
from comparer.stats.intervals import NEGLIGIBLE
from comparer.stats.support import FEWEST_UNITS, support
from comparer.stats.swaps import chance_for_the_largest, chance_of_loss, design_effect

# A few large cases carry an amount, so its standard errors understate the evidence.
UNLIKELY_FOR_MONEY = 0.005
# Short of negatives, a far worse ranking is let through only if chance would often give it.
UNLIKELY_ON_A_FEW = 0.05
# The cheapest threshold may jump far at little cost. This many times the cost is not little.
DEARER = 1.5


def with_rows_asked(check: Check, values: Values, overall: Values) -> Check:
    """`values` are those of the check's subset."""
    if not values.parts or len(open_rows(values.parts[0].fold)):  # their finds would count as none
        return check
    metric = check.metric
    is_a_rate = metric.unit == SHARE and not metric.follows_ranks
    check = replace(check, has_rough_spread=has_rough_spread(check, values))
    can_hide = (
        values.lacking(metric)
        or check.counts_amounts
        or check.has_rough_spread
        or is_a_blurred_area(check, values)
        or _is_a_blurred_flood(check, values)
    )
    if check.tests_something and can_hide and _can_swap(check, values):
        check = _with_swaps(check, values, overall)
    if check.is_ranked_far_worse and is_short_of_negatives(values):
        return replace(check, sinks_on_few_negatives=check.by_swaps < UNLIKELY_ON_A_FEW)
    return replace(check, collapses=is_a_rate and _collapses(check, values, overall))


def is_rounding(loss: float, in_use: float) -> bool:
    """The money above a cut is found with a little slack, which differs between models."""
    return abs(loss) <= max(NEGLIGIBLE, 1e-7 * abs(in_use))


def _is_a_blurred_flood(check: Check, values: Values) -> bool:
    """Its range holds the cheapest threshold's moves, for which its limit has already allowed.

    That limit comes from the other rows, and another task's have another threshold.
    """
    return (
        check.metric is FALSE_ALERTS and len(values.study.tasks) == 1 and _has_cheapest_cuts(values)
    )


def _can_swap(check: Check, values: Values) -> bool:
    """Arms have no pairs to swap. Their rows only approximate that, where each arm finds many."""
    metric, pair = check.metric, (check.candidate, values.study.reference)
    if metric is PRECISION and rests_on_a_few_heavy_rows(check, values):
        return False
    is_rough = values.study.unpaired and metric.needs_positives
    return bool(metric.by_row) and (
        not is_rough or _effective_finds(values, pair, metric) >= FEWEST_UNITS
    )


def _with_swaps(check: Check, values: Values, overall: Values) -> Check:
    metric, candidate = check.metric, check.candidate
    loss = _own_loss(check, values, overall) - check.margin
    if math.isnan(loss) or is_rounding(loss, values.of(values.study.reference, metric).value):
        return check
    if not (parts := row_changes(values, candidate, metric)):
        return check
    rows_as_one, units = values.repeats_of_a_row, np.concatenate([each.units for each in parts])
    # A group that is one cluster is guarded for its own sake, and not as a sample of others.
    if values.study.clustered and np.ptp(units):
        correlation = correlation_in_clusters(overall, candidate, metric, check.subset.column)
        rows_as_one = max(rows_as_one, design_effect(units, correlation))
    if metric.source == "curve":  # the negatives' ranks vary too
        rows_as_one *= 1 + _noise_of_the_negatives(values, candidate)
    if metric is FALSE_ALERTS:
        rows_as_one *= noise_in_a_floods_limit(check, values, overall)
    # One large case can drag a cheapest threshold far down, and then the rows move all together.
    if not (check.counts_amounts and metric.source == "priced" and _has_cheapest_cuts(values)):
        changes = np.concatenate([each.changes for each in parts])
        check = replace(check, by_swaps=chance_of_loss(loss / math.sqrt(rows_as_one), changes))
    if not (check.counts_amounts and loss > 0) or values.study.unpaired:
        return check
    stakes, gains = stakes_and_gains(values, candidate, metric, sways_with_the_cut(check, values))
    chance = chance_for_the_largest(stakes, gains, rows_as_one)
    return replace(check, by_large_cases=chance)


def _noise_of_the_negatives(values: Values, candidate: str) -> float:
    """In the difference of ROC-AUC, as a multiple of the cases' variance."""
    cases_per_negative = values.rows_of(positive=True) / values.rows_of(positive=False)
    if not values.has_thinned_negatives:
        return cases_per_negative
    changes = values.measurement.placement_changes(candidate)
    group = [(part.fold, part.index) for part in values.parts]
    return cases_per_negative * changes.noise_of_a_negative(outside=group)


def _own_loss(check: Check, values: Values, overall: Values) -> float:
    """Beyond a chance move of the cut, which takes all groups with it."""
    metric = check.metric
    new, old = values.new_and_old(check.candidate, metric)
    loss = metric.direction * (old - new)
    if sways_with_the_cut(check, values):
        return old * share_of_finds_kept(check, values, overall) - new
    if metric.source == "curve" or not (metric.needs_positives and _has_cheapest_cuts(values)):
        return loss
    if metric.source == "priced":  # on both classes, what such a move gains offsets what it loses
        return loss if min(map(values.rows_of, (True, False))) >= FEWEST_UNITS else 0.0
    if check.subset.column is None:
        return 0.0
    moved = old * float(ratio(*overall.new_and_old(check.candidate, metric)))
    return min(loss, moved - new)


def _has_cheapest_cuts(values: Values) -> bool:
    return next(iter(values.parts[0].fold.runs.values()))[0].cut.is_priced_out_of_fold


def _collapses(check: Check, values: Values, overall: Values) -> bool:
    pair = check.candidate, values.study.reference
    new, old = values.new_and_old(check.candidate, check.metric)
    if new <= MOST_KEPT * old:
        old *= share_left_by_the_cut(check, values, overall)
    if not (old > 0 and old - new > check.margin and new / old <= MOST_KEPT):
        return False
    if _is_a_cheap_move(values, check.candidate) or rests_on_a_few_heavy_rows(check, values):
        return False
    if check.counts_amounts and check.by_swaps < UNLIKELY_FOR_MONEY:
        return True
    if is_halved(max(new / old, 0), _effective_finds(values, pair, check.metric)):
        return True
    is_recall = check.metric is values.measurement.plan.guarded_recall
    return values.study.audited and is_recall and _alerts_collapse(values, check.candidate)


def _effective_finds(values: Values, pair: tuple[str, str], metric: Metric) -> float:
    """The reference's, in rows of equal weight, and as if on the smaller arm of a trial."""
    found = metric if metric.amount else values.measurement.plan.guarded_recall
    cases = min(
        sum(
            support([part.bearing_on(found, True)], True, clustered=False).effective
            for part in values.parts_of(model)
        )
        for model in pair
    )
    return values.of(pair[1], found).value * cases / values.repeats_of_a_row


def _is_a_cheap_move(values: Values, candidate: str) -> bool:
    if values.subset.column is not None or not _has_cheapest_cuts(values):
        return False
    new, old = values.new_and_old(candidate, COST)
    return new < DEARER * old


def _alerts_collapse(values: Values, candidate: str) -> bool:
    """An audit may meet few of a group's cases, but all of its alerts are known."""
    (fold,), subset = values.study.folds, values.subset
    groups = fold.cases.guards.get(subset.column or "")
    if not groups or subset.value not in groups.names:
        return False
    rows = groups.codes == groups.names.index(subset.value)
    new, old = (
        int((fold.scores[model][0][rows] >= values.measurement.only_run(model).cut.threshold).sum())
        for model in (candidate, values.study.reference)
    )
    return old > 0 and is_halved(new / old, old)
