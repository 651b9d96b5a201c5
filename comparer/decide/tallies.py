"""A model's finds and false alerts in a slice or task, and what its extra finds are worth."""

from dataclasses import dataclass

import numpy as np

from comparer.arrays import ratio
from comparer.measure.metrics import PRECISION
from comparer.measure.readings import Counts
from comparer.measure.values import Values

FAR_MORE = 1.5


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


def weight_of_an_alert(values: Values) -> float:
    """Of a false one. In an audit, a row below the cuts may outweigh them all."""
    parts = [(model, part) for model in values.study.runs for part in values.parts_of(model)]
    return min(run.unseen_negative for model, part in parts for run in part.readings(model, "cut"))


def rows_of_false_alerts(values: Values, candidate: str) -> tuple[float, float]:
    """The candidate's and the reference's in the sample, as if on the smaller arm of a trial."""
    new, old = tally(values, candidate), tally(values, values.study.reference)
    rows = min(new.rows, old.rows) / weight_of_an_alert(values) / values.repeats_of_a_row
    return new.share() * rows, old.share() * rows


def finds_far_more(values: Values, candidate: str) -> bool:
    new, old = values.new_and_old(candidate, values.measurement.plan.recall)
    return new > FAR_MORE * old


def loses_precision(values: Values, candidate: str) -> bool:
    new, old = values.new_and_old(candidate, PRECISION)
    return old - new > values.measurement.plan.margin(PRECISION, is_guard=True)
