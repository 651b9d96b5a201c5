"""The guard against false alerts, which recall cannot see, and precision only on many cases."""

import math
from dataclasses import replace

from comparer.arrays import ratio
from comparer.decide.checks import Check, make_check
from comparer.decide.tallies import loses_precision, share_worth_raising, tally, weight_of_an_alert
from comparer.measure.metrics import COST, METRICS, PRECISION, RECALL
from comparer.measure.values import Values
from comparer.phrasing import significant
from comparer.stats.support import FEWEST_UNITS

FALSE_ALERTS = METRICS["falsely_flagged"]
# A flood has this many times the false alerts, and its alerts are this many times less precise.
FLOOD = 2
# A swell has this many times the false alerts that its finds earn: no slip of a case or two.
SWELL = 1.5
STANDARD_ERRORS = 2


def with_flood_risk(checks: list[Check], values: Values, candidate: str) -> list[Check]:
    """All of one group's guards, told whether it could raise an alarm on false alerts."""
    may_flood = any(check.metric is FALSE_ALERTS for check in checks) or (
        loses_precision(values, candidate) and not _is_no_dearer(values, candidate)
    )
    return [replace(check, may_flood=may_flood) for check in checks]


def flood_checks(values: Values, overall: Values, candidate: str) -> list[Check]:
    """One, if the candidate's alerts in this slice or task are far more often false."""
    if not values.rows_of(positive=False) or _is_no_dearer(values, candidate):
        return []
    are_mostly_false = _are_mostly_false(values, overall, candidate)
    is_less_precise = loses_precision(values, candidate)
    if not (are_mostly_false or is_less_precise):
        return []
    expected = _expected_share(values, overall, candidate)
    if math.isnan(expected):
        return []
    limits = [FLOOD * expected] if are_mostly_false else []
    if is_less_precise:
        earned = max(expected, _earned_share(values, candidate))
        limits += [earned] if _may_swell(values, candidate, earned) else []
    if not limits:
        return []
    allowed = min(limits) - tally(values, values.study.reference).share()
    check = make_check(values.measurement.plan, FALSE_ALERTS, values.subset, candidate, "guards")
    return [replace(check, margin=significant(allowed, 2))]


def _expected_share(values: Values, overall: Values, candidate: str) -> float:
    """Of false alerts, if the candidate treated these rows as it does the others."""
    reference = values.study.reference
    new, old = tally(values, candidate), tally(values, reference)
    # One more false alert is counted, so that a reference with none still allows some.
    one = weight_of_an_alert(values)
    if values.subset.task is None:
        # A guard on the kind of case has all negatives in one slice. The verdict judges those.
        if overall.rows_of(positive=False) - values.rows_of(positive=False) < FEWEST_UNITS:
            return math.nan
        new_rest = tally(overall, candidate).without(new)
        old_rest = tally(overall, reference).without(old)
        growth, usual = new_rest.share(one) / old_rest.share(one), new_rest.share()
    else:
        # The other tasks may be flooded as well, so they give only what their true cases earn.
        recall = {model: overall.of(model, RECALL).value for model in (candidate, reference)}
        growth = float(ratio(recall[candidate], recall[reference]))
        usual = max(1.0, growth) * tally(overall, reference).share()
    expected = max(1.0, growth) * old.share(one)
    # Where the reference was blind, finding the cases takes the usual false alerts.
    if new.finds_per_row > old.finds_per_row:
        return max(expected, min(usual, share_worth_raising(values, candidate)))
    return expected


def _earned_share(values: Values, candidate: str) -> float:
    """Of false alerts, if they grew as the cases that are found here do."""
    recall, reference = values.measurement.plan.recall, values.study.reference
    new, old = values.new_and_old(candidate, recall)
    return float(ratio(new, old)) * tally(values, reference).share(weight_of_an_alert(values))


def _may_swell(values: Values, candidate: str, earned: float) -> bool:
    """A few dozen false alerts can fall short of a swell by chance."""
    own = tally(values, candidate)
    error = math.sqrt(own.false_alerts * weight_of_an_alert(values) * values.repeats_of_a_row)
    # What plainly more finds earn is a rough figure, and gets the benefit of the doubt.
    doubt = 0.0 if _finds_plainly_more(values, candidate) else STANDARD_ERRORS * error
    return own.share() > earned and own.share(doubt) > SWELL * earned


def _finds_plainly_more(values: Values, candidate: str) -> bool:
    recall, reference = values.measurement.plan.recall, values.study.reference
    new, old = values.new_and_old(candidate, recall)
    return (new - old) * math.sqrt(values.cases_found(reference)) > STANDARD_ERRORS * old


def _is_no_dearer(values: Values, candidate: str) -> bool:
    if not (values.rows_of(positive=True) and values.measurement.plan.offers("priced")):
        return False
    return values.of(candidate, COST).value <= values.of(values.study.reference, COST).value


def _are_mostly_false(values: Values, overall: Values, candidate: str) -> bool:
    reference = values.study.reference
    if not values.rows_of(positive=True):
        return True
    in_use = values if values.cases_found(reference) >= FEWEST_UNITS else overall
    return FLOOD * values.of(candidate, PRECISION).value < in_use.of(reference, PRECISION).value
