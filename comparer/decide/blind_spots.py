"""A reference that flags only a group's surest cases is more precise there than is needed."""

from dataclasses import replace

from comparer.arrays import ratio
from comparer.decide.checks import Check
from comparer.decide.surest_alerts import is_less_sure
from comparer.decide.tallies import finds_far_more, share_worth_raising, tally
from comparer.measure.metrics import PRECISION
from comparer.measure.values import Values
from comparer.phrasing import significant


def with_blind_spot_allowed(check: Check, values: Values, overall: Values) -> Check:
    """Precision may fall to what is usual for the reference, if the extra alerts are worth it."""
    if check.metric is not PRECISION or check.must_show:
        return check
    if not _is_fixed(values, overall, check.candidate):
        return check
    found = tally(values, check.candidate).finds_per_row
    worthwhile = found / (found + share_worth_raising(values, check.candidate))
    needed = max(worthwhile, _usual_precision(values, overall))
    fall = values.of(values.study.reference, PRECISION).value - needed
    return replace(check, margin=significant(fall, 2)) if fall > check.margin else check


def _is_fixed(values: Values, overall: Values, candidate: str) -> bool:
    plan, reference = values.measurement.plan, values.study.reference
    if values.subset.task is not None and not _has_one_threshold(overall):
        return False
    is_blind = values.of(reference, plan.recall).value < overall.of(reference, plan.recall).value
    return is_blind and finds_far_more(values, candidate) and not is_less_sure(values, candidate)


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
