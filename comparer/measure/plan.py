"""What to measure and what decides, settled before any data is read."""

from dataclasses import dataclass, replace

from comparer.errors import ComparerError
from comparer.measure.metrics import METRICS, SHARE, Metric, Source
from comparer.measure.points import OperatingPoint, kinds_of_point, operating_point
from comparer.options.settings import OPERATING_POINTS, Settings, flag

# The sources that an option adds to any named operating point.
AMOUNT_OPTIONS: dict[Source, str] = {"priced": "cost", "valued": "value"}


@dataclass(frozen=True)
class Plan:
    settings: Settings
    point: OperatingPoint
    decider: Metric

    @property
    def metrics(self) -> list[Metric]:
        return [metric for metric in METRICS.values() if self.offers(metric.source)]

    @property
    def shown(self) -> list[Metric]:
        audience = self.settings.audience
        return [m for m in self.metrics if m.shown or m is self.decider or audience in m.shown_to]

    def offers(self, source: Source) -> bool:
        if source in AMOUNT_OPTIONS:
            return self.point.is_named and bool(getattr(self.settings, AMOUNT_OPTIONS[source]))
        return self.point.offers(source)

    @property
    def why(self) -> str:
        if self.settings.decide_on:
            return "it was named with --decide-on"
        if self.decider.source == "valued":
            return "each true case has a value, and what may be flagged is limited"
        return self.point.why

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
    decider = METRICS[point.decider]
    if settings.decide_on:
        decider = _named(settings.decide_on)
    elif settings.value and point.is_named and point.terms.holds in ("alerts", "false alerts"):
        decider = METRICS["value_found"]
    plan = Plan(replace(settings, decide_on=settings.decide_on and decider.key), point, decider)
    if settings.value and not point.is_named:
        raise ComparerError("--value needs an operating point, such as --budget or --at-fpr.")
    if not plan.offers(decider.source):
        raise ComparerError(
            f"--decide-on {decider.key} needs {_what_offers(decider.source, point)}."
        )
    if reason := point.cannot_decide.get(decider.key):
        raise ComparerError(f"{reason}, so {decider.key} cannot decide.")
    if settings.margin and settings.margin >= 1 and decider.unit == SHARE:
        raise ComparerError(
            f"--margin {settings.margin:g} spans the whole range of the deciding metric, 0 to 1. "
            "For one percentage point, write 0.01."
        )
    return plan


def _what_offers(source: Source, point: OperatingPoint) -> str:
    if source in AMOUNT_OPTIONS:
        return flag(AMOUNT_OPTIONS[source])
    if source in point.sources:
        return "one --threshold for all models, between 0 and 1"
    serving = {kind.option for kind in kinds_of_point() if source in kind.sources}
    return " or ".join(flag(option) for option in OPERATING_POINTS if option in serving)


def _named(name: str) -> Metric:
    deciders = [metric for metric in METRICS.values() if metric.can_decide]
    for metric in deciders:
        if name in (metric.key, *metric.spellings):
            return metric
    keys = ", ".join(metric.key for metric in deciders)
    raise ComparerError(f"--decide-on takes one of {keys}; got {name!r}.")
