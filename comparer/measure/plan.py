"""What to measure and what decides, settled before any data is read."""

from dataclasses import dataclass, replace

import numpy as np

from comparer.errors import ComparerError
from comparer.inputs.study.study import Study
from comparer.measure.metrics import METRICS, SHARE, Metric, Source
from comparer.measure.points import ListedAlerts, OperatingPoint, kinds_of_point, operating_point
from comparer.measure.scope import VALUE
from comparer.options.settings import OPERATING_POINTS, Settings, flag

# The sources that an option adds to any named operating point.
AMOUNT_OPTIONS: dict[Source, str] = {"priced": "cost", "valued": "value"}


@dataclass(frozen=True)
class Plan:
    settings: Settings
    point: OperatingPoint
    decider: Metric
    flagged_labels_only: bool = False
    """Whether rows below the cuts lack labels, so that most metrics cannot be known."""
    common_prevalence: float | None = None
    """The one that arms of a trial are compared at, if theirs differ."""
    is_thin_below_cuts: bool = False
    """Whether a row there stands for so many that one case more or less would swamp recall."""

    @property
    def prevalence(self) -> float | None:
        return self.settings.prevalence or self.common_prevalence

    @property
    def metrics(self) -> list[Metric]:
        return [m for m in METRICS.values() if self.offers(m.source) and not m.in_guards_only]

    @property
    def shown(self) -> list[Metric]:
        audience = self.settings.audience
        wanted = [m for m in self.metrics if m.shown or m is self.decider or audience in m.shown_to]
        return list(filter(self.supports, wanted))

    @property
    def recall(self) -> Metric:
        """Or what stands in for it."""
        return METRICS["known_cases_found" if self.flagged_labels_only else "recall"]

    @property
    def guarded_recall(self) -> Metric:
        """Only flagged cases can differ, so their recall has the same sign, and is no smaller."""
        return METRICS["flagged_cases_found"] if self.is_thin_below_cuts else self.recall

    def offers(self, source: Source) -> bool:
        if source in AMOUNT_OPTIONS:
            return self.point.is_named and bool(getattr(self.settings, AMOUNT_OPTIONS[source]))
        return self.flagged_labels_only if source == "known" else self.point.offers(source)

    def supports(self, metric: Metric) -> bool:
        return not self.flagged_labels_only or metric.is_per_alert or metric.source == "known"

    def for_study(self, study: Study) -> Plan:
        self.point.check_names(list(study.runs), [task.name for task in study.tasks])
        is_guarded = self.guards or len(study.tasks) > 1 or study.folds[0].cases.guards
        if self.settings.guard_margin and not (is_guarded or study.alerts_only):
            raise ComparerError(
                "--guard-margin bounds the guards, and there is none. Name a column with --guard; "
                "to bound the loss in the deciding metric, use --margin."
            )
        if study.audited or study.folds[0].cases.labelled is None:
            return self
        point = self.point
        if study.alerts_only and not point.is_named:
            scores = {model: run[run > -np.inf] for model, (run,) in study.folds[0].scores.items()}
            lowest = {
                model: self.settings.sign(model) * float(own.min()) for model, own in scores.items()
            }
            point = ListedAlerts(lowest, self.settings.lower_is_positive)
        plan = replace(self, point=point, flagged_labels_only=True)
        if point.needs_labels or (self.settings.decide_on and not plan.supports(self.decider)):
            raise ComparerError(
                "Only rows that the models rank high have labels, so only their precision can be "
                "known. Give --budget or --threshold, and let precision decide; or run `comparer "
                "audit` to choose more rows to label."
            )
        return replace(plan, decider=METRICS["precision"])

    @property
    def why(self) -> str:
        if self.settings.decide_on:
            return "it was named with --decide-on"
        if self.flagged_labels_only:
            return "only the top of each list has labels"
        if self.decider.source == "valued":
            return "each true case has a value, and what may be flagged is limited"
        return self.point.why

    @property
    def promises(self) -> list[Metric]:
        keys = self.point.promises
        return [self.guarded_recall if key == "recall" else METRICS[key] for key in keys]

    @property
    def guards(self) -> list[Metric]:
        """Those on all the rows. Slices and tasks add their own."""
        by_default = () if self.settings.decide_on else self.point.guards
        return [*(METRICS[key] for key in by_default), *self.amounts_at_stake, *self.promises]

    @property
    def amounts_at_stake(self) -> list[Metric]:
        """More cases may be less money."""
        if self.settings.decide_on or self.decider.source == "priced":
            return []
        given = {"value_found": self.settings.value, "cost_averted": self.settings.column("cost")}
        return [METRICS[key] for key in given if given[key] and key != self.decider.key]

    def counts_amounts(self, metric: Metric) -> bool:
        """Whether a few large cases may carry it."""
        return metric.amount == VALUE or bool(metric.amount and self.settings.column("cost"))

    def margin(self, metric: Metric, is_guard: bool = False) -> float:
        """The largest loss that is acceptable."""
        if is_guard and (bound := self.guard_margin(metric)):
            return bound
        return (self.settings.margin or 0.0) if metric.unit == self.decider.unit else 0.0

    def guard_margin(self, metric: Metric) -> float | None:
        """The loss that a guard must be shown to stay within."""
        return self.settings.guard_margin if metric.unit == SHARE else None


def make_plan(settings: Settings, point: OperatingPoint | None = None) -> Plan:
    point = point or operating_point(settings)
    decider = METRICS[point.decider]
    if settings.decide_on:
        decider = _named(settings.decide_on)
    elif settings.value and point.limits_alerts:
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
