"""A model's finds and false alerts in a slice or task, and what its extra finds are worth."""

from dataclasses import dataclass

import numpy as np

from comparer.arrays import ratio
from comparer.measure.readings import Counts
from comparer.measure.values import Values


@dataclass(frozen=True)
class Tally:
    """By weight."""

    false_alerts: float
    rows: float
    finds: float

    def share(self, more: float = 0.0) -> float:
        """NaN for an arm that has no rows here."""
        return float(ratio(self.false_alerts + more, self.rows))

    def without(self, part: Tally) -> Tally:
        return Tally(
            self.false_alerts - part.false_alerts, self.rows - part.rows, self.finds - part.finds
        )

    @property
    def finds_per_row(self) -> float:
        return float(ratio(self.finds, self.rows))


def tally(values: Values, model: str) -> Tally:
    false_alerts = rows = finds = 0.0
    for part in values.parts_of(model):
        runs = [each for each in part.readings(model, "cut") if isinstance(each, Counts)]
        false_alerts += float(np.mean([run.false_alerts[0] for run in runs]))
        rows += float(part.scope.total[0])
        finds += float(np.mean([run.tp[0] for run in runs]))
    return Tally(false_alerts, rows, finds)


def share_worth_raising(values: Values, candidate: str) -> float:
    """Of false alerts, if each extra find took as many as the reference's last finds do."""
    new, old = tally(values, candidate), tally(values, values.study.reference)
    more_finds = new.finds_per_row - old.finds_per_row
    return old.share() + more_finds * values.measurement.false_alerts_per_last_find
