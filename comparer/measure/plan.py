"""What to measure and what decides, settled before any data is read."""

from dataclasses import dataclass, replace

from comparer.errors import ComparerError
from comparer.measure.metrics import METRICS, SHARE, Metric
from comparer.measure.points import OperatingPoint, kinds_of_point, operating_point
from comparer.options.settings import OPERATING_POINTS, Settings, flag


@dataclass(frozen=True)
class Plan:
    settings: Settings
    point: OperatingPoint
    decider: Metric

    @property
    def metrics(self) -> list[Metric]:
        return [metric for metric in METRICS.values() if self.point.offers(metric.source)]

    @property
    def shown(self) -> list[Metric]:
        return [metric for metric in self.metrics if metric.shown or metric is self.decider]

    @property
    def promises(self) -> list[Metric]:
        return [METRICS[key] for key in self.point.promises]

    @property
    def guards(self) -> list[Metric]:
        """Those on all the rows. Slices and tasks add their own."""
        by_default = () if self.settings.decide_on else self.point.guards
        return [*(METRICS[key] for key in by_default), *self.promises]

    def margin(self, metric: Metric) -> float:
        """The largest loss that is acceptable."""
        return (self.settings.margin or 0.0) if metric.unit == self.decider.unit else 0.0

    def guard_margin(self, metric: Metric) -> float | None:
        """The loss that a guard must be shown to stay within."""
        return self.settings.guard_margin if metric.unit == SHARE else None

    def sign(self, model: str) -> int:
        """Turns a ranking's scores back into the model's own."""
        return -1 if model in self.settings.lower_is_positive else 1


def make_plan(settings: Settings, point: OperatingPoint | None = None) -> Plan:
    point = point or operating_point(settings)
    decider = _named(settings.decide_on) if settings.decide_on else METRICS[point.decider]
    if decider.source not in point.sources:
        serving = {kind.option for kind in kinds_of_point() if decider.source in kind.sources}
        options = [option for option in OPERATING_POINTS if option in serving]
        raise ComparerError(f"--decide-on {decider.key} needs {' or '.join(map(flag, options))}.")
    if not point.offers(decider.source):
        raise ComparerError(
            f"--decide-on {decider.key} needs one --threshold for all models, between 0 and 1."
        )
    if reason := point.cannot_decide.get(decider.key):
        raise ComparerError(f"{reason}, so {decider.key} cannot decide.")
    if settings.margin and settings.margin >= 1 and decider.unit == SHARE:
        raise ComparerError(
            f"--margin {settings.margin:g} spans the whole range of the deciding metric, 0 to 1. "
            "For one percentage point, write 0.01."
        )
    return Plan(replace(settings, decide_on=settings.decide_on and decider.key), point, decider)


def _named(name: str) -> Metric:
    deciders = [metric for metric in METRICS.values() if metric.can_decide]
    for metric in deciders:
        if name in (metric.key, *metric.spellings):
            return metric
    keys = ", ".join(metric.key for metric in deciders)
    raise ComparerError(f"--decide-on takes one of {keys}; got {name!r}.")
