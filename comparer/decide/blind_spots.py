"""A reference that flags only a group's surest cases is more precise there than is needed."""

from dataclasses import replace

from comparer.arrays import ratio
from comparer.decide.checks import Check
from comparer.measure.metrics import PRECISION
from comparer.measure.values import Values
from comparer.phrasing import significant

# A blind spot is fixed where so many times the cases are found.
FIXED = 1.5


def with_blind_spot_allowed(check: Check, values: Values, overall: Values) -> Check:
    """Precision may fall to what the reference's overall rates would give in this slice or task."""
    recall, reference = values.measurement.plan.recall, values.study.reference
    if check.metric is not PRECISION or check.must_show:
        return check
    if values.subset.task is not None and not _has_one_threshold(overall):
        return check
    new, old = (values.of(model, recall).value for model in (check.candidate, reference))
    if not (old < overall.of(reference, recall).value and new > FIXED * old):
        return check
    fall = values.of(reference, PRECISION).value - _usual_precision(values, overall)
    return replace(check, margin=significant(fall, 2)) if fall > check.margin else check


def _has_one_threshold(overall: Values) -> bool:
    """A task with a threshold of its own is meant to be as precise as it is."""
    reference = overall.study.reference
    return len({fold.runs[reference][0].cut.threshold for fold in overall.measurement.folds}) == 1


def _usual_precision(values: Values, overall: Values) -> float:
    precision = overall.of(values.study.reference, PRECISION).value
    if values.measurement.plan.flagged_labels_only:  # the prevalences are unknown
        return precision
    here, everywhere = values.measured_prevalence, overall.measured_prevalence
    found = precision * here * (1 - everywhere)
    false_alerts = (1 - precision) * (1 - here) * everywhere
    return float(ratio(found, found + false_alerts))
