"""The guard against false alerts, which recall cannot see, and precision only on many cases."""

from dataclasses import dataclass, replace

import numpy as np

from comparer.decide.checks import Check, make_check
from comparer.measure.metrics import METRICS, PRECISION
from comparer.measure.readings import Counts
from comparer.measure.subsets import Subset
from comparer.measure.values import Values
from comparer.phrasing import significant
from comparer.stats.support import FEWEST_UNITS

FALSE_ALERTS = METRICS["falsely_flagged"]
# A flood has this many times the false alerts, and its alerts are this many times less precise.
FLOOD = 2


@dataclass(frozen=True)
class _Tally:
    """By weight."""

    false_alerts: float
    rows: float

    def share(self, more: float = 0.0) -> float:
        return (self.false_alerts + more) / self.rows

    def without(self, part: "_Tally") -> "_Tally":
        return _Tally(self.false_alerts - part.false_alerts, self.rows - part.rows)


def flood_checks(values: Values, overall: Values, candidate: str) -> list[Check]:
    """One, if the candidate's alerts in this slice or task are mostly false."""
    if not (values.rows_of(positive=False) and _are_mostly_false(values, overall, candidate)):
        return []
    measurement, pair = values.measurement, (candidate, values.study.reference)
    everyone = Values(measurement, Subset(dict.fromkeys(measurement.folds)))
    # Beside a guard on the kind of case, one slice has all the negatives. The verdict judges those.
    if everyone.rows_of(positive=False) - values.rows_of(positive=False) < FEWEST_UNITS:
        return []
    new, old = (_tally(values, model) for model in pair)
    new_rest, old_rest = (
        _tally(everyone, pair[0]).without(new),
        _tally(everyone, pair[1]).without(old),
    )
    if not min(each.rows for each in (new, old, new_rest, old_rest)) > 0:  # an arm has no rows here
        return []
    # One more is counted, so that a reference with none still allows some.
    one = measurement.folds[0].scope.unseen.negative
    growth = max(1.0, new_rest.share(one) / old_rest.share(one))
    allowed = FLOOD * growth * old.share(one) - old.share()
    check = make_check(measurement.plan, FALSE_ALERTS, values.subset, candidate, "guards")
    return [replace(check, margin=significant(allowed, 2))]


def _are_mostly_false(values: Values, overall: Values, candidate: str) -> bool:
    reference, decider = values.study.reference, values.measurement.plan.decider
    if not values.rows_of(positive=True):
        return True
    if decider.source == "priced" and (
        values.of(candidate, decider).value <= values.of(reference, decider).value
    ):
        return False
    in_use = values if values.cases_found(reference) >= FEWEST_UNITS else overall
    return FLOOD * values.of(candidate, PRECISION).value < in_use.of(reference, PRECISION).value


def _tally(values: Values, model: str) -> _Tally:
    false_alerts = rows = 0.0
    for part in values.parts_of(model):
        runs = [each for each in part.readings(model, "cut") if isinstance(each, Counts)]
        false_alerts += float(np.mean([run.false_alerts[0] for run in runs]))
        rows += float(part.scope.total[0])
    return _Tally(false_alerts, rows)
