"""A reference that flags only a group's surest cases is more precise there than is needed."""

from dataclasses import replace

from comparer.arrays import ratio
from comparer.decide.checks import Check
from comparer.measure.metrics import PRECISION, RECALL
from comparer.measure.values import Values
from comparer.phrasing import significant

# A blind spot is fixed where so many times the cases are found.
FIXED = 1.5


def with_blind_spot_allowed(check: Check, values: Values, overall: Values) -> Check:
    """Precision may fall to what the reference's overall rates would give in this slice."""
    plan, reference = values.measurement.plan, values.study.reference
    if check.metric is not PRECISION or check.must_show or plan.flagged_labels_only:
        return check
    new, old = (values.of(model, RECALL).value for model in (check.candidate, reference))
    if not (old < overall.of(reference, RECALL).value and new > FIXED * old):
        return check
    fall = values.of(reference, PRECISION).value - _usual_precision(values, overall)
    return replace(check, margin=significant(fall, 2)) if fall > check.margin else check


def _usual_precision(values: Values, overall: Values) -> float:
    precision = overall.of(values.study.reference, PRECISION).value
    here, everywhere = values.measured_prevalence, overall.measured_prevalence
    found = precision * here * (1 - everywhere)
    false_alerts = (1 - precision) * (1 - here) * everywhere
    return float(ratio(found, found + false_alerts))
