"""A fall so plain in the rows that it must not pass, even where it cannot be shown to last.

Few folds, runs, periods, clusters or labels can leave a range that holds zero, or none at all.
"""

import math
from dataclasses import replace

from comparer.decide.checks import Check
from comparer.measure.metrics import METRICS, SHARE, Metric
from comparer.measure.scarce_labels import open_rows
from comparer.measure.values import Values
from comparer.stats.support import support

MOST_KEPT, STANDARD_ERRORS = 0.5, 3
# The cheapest threshold may jump far at little cost. This many times the cost is not little.
DEARER = 1.5


def with_collapse(check: Check, values: Values) -> Check:
    """Only a rate at the cut can collapse."""
    is_a_rate = check.metric.unit == SHARE and not check.metric.follows_ranks
    return replace(check, collapses=is_a_rate and _collapses(check, values))


def _collapses(check: Check, values: Values) -> bool:
    pair = check.candidate, values.study.reference
    new, old = (values.of(model, check.metric).value for model in pair)
    if not (old > 0 and old - new > check.margin and new / old <= MOST_KEPT):
        return False
    if len(open_rows(values.parts[0].fold)):  # unlabelled finds would count as none
        return False
    if _is_a_cheap_move(values, pair):
        return False
    if _is_beyond_chance(max(new / old, 0), _effective_finds(values, pair, check.metric)):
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


def _is_a_cheap_move(values: Values, pair: tuple[str, str]) -> bool:
    cut = values.parts_of(pair[0])[0].fold.runs[pair[0]][0].cut
    if values.subset.column is not None or not cut.is_priced_out_of_fold:
        return False
    new, old = (values.of(model, METRICS["expected_cost"]).value for model in pair)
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
    return old > 0 and _is_beyond_chance(new / old, old)


def _is_beyond_chance(kept: float, count: float) -> bool:
    """As if the two counts were independent, which overstates their noise."""
    return kept <= MOST_KEPT and (1 - kept) * math.sqrt(count / (1 + kept)) > STANDARD_ERRORS + 1e-9
