"""A few negatives may decide a figure. Its range allows for that, and sharper tests must too."""

import math

import numpy as np

from comparer.arrays import ratio
from comparer.decide.checks import Check
from comparer.decide.tallies import rows_of_false_alerts, tally, weight_of_an_alert
from comparer.measure.cuts import cases_target
from comparer.measure.metrics import RECALL
from comparer.measure.values import Values
from comparer.stats.halving import is_halved
from comparer.stats.support import FEWEST_UNITS

# So many rows set a steady cut, and show a rise in false alerts or a far worse ranking.
NEGATIVES_THAT_TELL = 50


def sways_with_the_cut(check: Check, values: Values) -> bool:
    """A heavy negative near the top pushes many cases out, in all slices at once."""
    metric, holds = check.metric, values.measurement.plan.point.terms.holds
    counts_finds = not (metric.follows_ranks or metric.needs_negatives)
    return counts_finds and holds in ("alerts", "false alerts") and values.has_thinned_negatives


def has_rough_spread(check: Check, values: Values) -> bool:
    """A few heavy rows are far from normal, and so is a cut that they move."""
    if sways_with_the_cut(check, values):
        return check.subset.column is not None
    counts_false_alerts = check.metric.source in ("cut", "matched") and check.metric.needs_negatives
    if not (counts_false_alerts and values.has_thinned_negatives):
        return False
    if max(rows_of_false_alerts(values, check.candidate)) >= FEWEST_UNITS:
        return False
    return check.subset.column is not None or not _needs_far_more_negatives(values, check.candidate)


def rests_on_a_few_heavy_rows(check: Check, values: Values) -> bool:
    """Among thinned negatives, two or three false alerts can halve precision."""
    if not (check.metric.needs_negatives and values.has_thinned_negatives):
        return False
    new, old = rows_of_false_alerts(values, check.candidate)
    return not is_halved(float(ratio(old, new)), new)


def noise_in_a_floods_limit(check: Check, values: Values, overall: Values) -> float:
    """It multiplies the reference's few rows by their growth elsewhere, and their variance too."""
    if check.subset.column is None or not values.has_thinned_negatives:
        return 1.0
    everywhere, here = (rows_of_false_alerts(each, check.candidate) for each in (overall, values))
    new, old = np.subtract(everywhere, here).clip(0)
    return max(1.0, float(new / (old + 1)))


def is_a_blurred_area(check: Check, values: Values) -> bool:
    """The unseen negative may widen the range of ROC-AUC by as much as a large fall."""
    is_a_groups_area = check.metric.follows_roc_auc and check.subset.is_group
    return is_a_groups_area and values.has_thinned_negatives


def is_short_of_negatives(values: Values) -> bool:
    """Thinning has left so few that even a ruinous ranking may look like chance."""
    return values.has_thinned_negatives and _negatives(values) < NEGATIVES_THAT_TELL


def share_of_finds_kept(check: Check, values: Values, overall: Values) -> float:
    """Of the reference's, in the whole list that the check's rows are cut in."""
    whole_list, recall = _list_of(values, overall), values.measurement.plan.guarded_recall
    return min(1.0, float(ratio(*whole_list.new_and_old(check.candidate, recall))))


def share_left_by_the_cut(check: Check, values: Values, overall: Values) -> float:
    """Of the reference's figure. A cut that a few negatives set may take the rest by chance."""
    whole_list = _list_of(values, overall)
    is_steady = _negatives_allowed(whole_list) >= NEGATIVES_THAT_TELL
    if is_steady or _needs_far_more_negatives(whole_list, check.candidate):
        return 1.0
    return share_of_finds_kept(check, values, overall)


def _needs_far_more_negatives(whole_list: Values, candidate: str) -> bool:
    """To reach the reference's recall. Then it is more than the few at the cut that tell."""
    reference = whole_list.study.reference
    recall = whole_list.of(reference, RECALL).value
    if not recall > 0:
        return False
    new, old = (_fpr_at(whole_list, model, recall) for model in (candidate, reference))
    return is_halved(float(ratio(old, new)), new * _negatives(whole_list))


def _fpr_at(whole_list: Values, model: str, recall: float) -> float:
    rates = []
    for part in whole_list.parts_of(model):
        scope = part.fold.scope.unresampled
        target = cases_target(scope, recall * scope.positives)
        for run in part.fold.runs[model] if scope.negatives[0] else ():
            (reached,) = scope.sweep(run.ranking, [target]).reached
            rates.append(reached.fp[0] / scope.negatives[0])
    return float(np.mean(rates)) if rates else math.nan


def _list_of(values: Values, overall: Values) -> Values:
    return values if values.subset.column is None else overall


def _negatives_allowed(values: Values) -> float:
    """How many of the sample's would use up the operating point."""
    terms = values.measurement.plan.point.terms
    if terms.holds == "false alerts":
        return terms.limit * _negatives(values)
    if terms.holds != "alerts" or not values.has_thinned_negatives:
        return math.inf
    in_use = tally(values, values.study.reference)
    alerts = (in_use.finds + in_use.false_alerts) / values.repeats_of_a_row
    return alerts / weight_of_an_alert(values)


def _negatives(values: Values) -> float:
    """In the sample, or in the smaller arm of a trial."""
    arms = map(values.parts_of, values.study.runs)
    rows = min(sum(len(part.sample.positive) - part.cases for part in arm) for arm in arms)
    return rows / values.repeats_of_a_row
