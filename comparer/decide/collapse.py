"""A fall so plain in the rows that it must not pass, even where it cannot be shown to last.

Few folds, runs, periods, clusters or labels can leave a range that holds zero, or none at all.
"""

import math

from comparer.measure.metrics import Metric
from comparer.measure.scarce_labels import open_rows
from comparer.measure.values import Values

MOST_KEPT, STANDARD_ERRORS = 0.5, 3


def collapses(values: Values, candidate: str, metric: Metric, margin: float) -> bool:
    """For a rate at the cut, which rests on the cases that the reference finds."""
    reference = values.study.reference
    found = values.cases_found(reference)
    if not found or _may_mislead(values):
        return False
    new, old = (values.of(model, metric).value for model in (candidate, reference))
    if not old - new > margin:
        return False
    if _is_beyond_chance(new / old, found):
        return True
    return values.study.audited and new / old <= MOST_KEPT and _alerts_collapse(values, candidate)


def _may_mislead(values: Values) -> bool:
    """Unlabelled finds count as none, and the cheapest threshold may jump far at no cost."""
    fold = values.parts[0].fold
    if len(open_rows(fold)):
        return True
    return values.subset.column is None and any(
        runs[0].cut.is_priced_out_of_fold for runs in fold.runs.values()
    )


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
    return kept <= MOST_KEPT and (1 - kept) * math.sqrt(count / (1 + kept)) > STANDARD_ERRORS
