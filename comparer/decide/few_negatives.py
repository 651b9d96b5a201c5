"""A few negatives may decide a figure. Its range allows for that, and sharper tests must too."""

import math

from comparer.arrays import ratio
from comparer.decide.checks import Check
from comparer.decide.tallies import rows_of_false_alerts, tally, weight_of_an_alert
from comparer.measure.values import Values
from comparer.stats.support import FEWEST_UNITS

# Among fewer negatives, the unseen one widens the range of ROC-AUC by as much as a large fall.
NEGATIVES_THAT_TELL = 100


def sways_with_the_cut(check: Check, values: Values) -> bool:
    """A heavy negative near the top pushes many cases out, in all slices at once."""
    metric, holds = check.metric, values.measurement.plan.point.terms.holds
    counts_finds = not (metric.follows_ranks or metric.needs_negatives)
    return counts_finds and holds in ("alerts", "false alerts") and values.has_thinned_negatives


def has_rough_spread(check: Check, values: Values) -> bool:
    """A slice's resamples hold the cut fixed, and a few heavy rows are far from normal."""
    if sways_with_the_cut(check, values):
        return check.subset.column is not None
    counts_false_alerts = check.metric.source != "curve" and check.metric.needs_negatives
    if not (counts_false_alerts and values.has_thinned_negatives):
        return False
    return max(rows_of_false_alerts(values, check.candidate)) < FEWEST_UNITS


def is_a_blurred_area(check: Check, values: Values) -> bool:
    is_a_groups_area = check.metric.follows_roc_auc and check.subset.is_group
    has_few = values.rows_of(positive=False) < NEGATIVES_THAT_TELL
    return is_a_groups_area and has_few and values.has_thinned_negatives


def share_of_finds_kept(check: Check, values: Values, overall: Values) -> float:
    """Of the reference's, in the whole list that the check's rows are cut in."""
    whole_list, recall = _list_of(values, overall), values.measurement.plan.guarded_recall
    pair = check.candidate, values.study.reference
    return min(1.0, float(ratio(*(whole_list.of(model, recall).value for model in pair))))


def share_left_by_the_cut(check: Check, values: Values, overall: Values) -> float:
    """Of the reference's figure. A cut that a few negatives set may take the rest by chance."""
    is_steady = _negatives_allowed(_list_of(values, overall)) >= FEWEST_UNITS
    return 1.0 if is_steady else share_of_finds_kept(check, values, overall)


def _list_of(values: Values, overall: Values) -> Values:
    return values if values.subset.column is None else overall


def _negatives_allowed(values: Values) -> float:
    """How many of the sample's would use up the operating point."""
    terms = values.measurement.plan.point.terms
    if terms.holds == "false alerts":
        return terms.limit * values.rows_of(positive=False)
    if terms.holds != "alerts" or not values.has_thinned_negatives:
        return math.inf
    in_use = tally(values, values.study.reference)
    alerts = (in_use.finds + in_use.false_alerts) / values.repeats_of_a_row
    return alerts / weight_of_an_alert(values)
