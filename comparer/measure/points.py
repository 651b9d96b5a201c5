"""The kinds of operating point. Later stages ask these, and never which option was given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from comparer.arrays import Floats
from comparer.errors import ComparerError, suggestion
from comparer.inputs.vocabulary import words
from comparer.measure.cuts import (
    SLACK,
    CheapestCut,
    Cut,
    QueueCut,
    cases_target,
    counts_to_depth,
    workload_target,
)
from comparer.measure.metrics import Source
from comparer.measure.readings import Terms
from comparer.measure.scope import MISS_COST, Scope
from comparer.options import values
from comparer.options.settings import Settings
from comparer.phrasing import count, percent, shown
from comparer.stats.bootstrap import Target
from comparer.stats.cheapest import cheapest_cut
from comparer.stats.kernels import BY_FP
from comparer.stats.ranking import Ranking

QUEUE_NOUNS = {"date": "day", "timestamp": "day"} | {
    noun: noun for noun in ("hour", "day", "week", "month", "shift", "queue", "team", "site")
}


@dataclass(frozen=True)
class OperatingPoint:
    """Gives each run a cut: a fixed one, or a target that the sweep finds in every resample.

    With both, the fixed cut is the operating point, and the target matches the reference's recall.
    """

    option: ClassVar[str | None]
    decider: ClassVar[str]
    why: ClassVar[str]
    guards: ClassVar[tuple[str, ...]] = ()
    """Metrics that guard the default decider."""
    promises: ClassVar[tuple[str, ...]] = ()
    """Metrics that guard any decider, and must be within the margin for the models to be level."""
    sources: ClassVar[tuple[Source, ...]] = ("curve", "cut")
    cannot_decide: ClassVar[Mapping[str, str]] = {}
    """Metrics, each with the reason."""
    has_threshold: ClassVar[bool] = True
    needs_labels: ClassVar[bool] = True
    """Whether it takes the labels to tell where the cut falls."""

    @classmethod
    def of(cls, settings: Settings) -> OperatingPoint:
        return cls(getattr(settings, cls.option)) if cls.option else cls()  # type: ignore[call-arg]

    @property
    def where(self) -> str:
        """Completes a metric's label, as in "recall in the top 500"."""
        raise NotImplementedError

    @property
    def terms(self) -> Terms:
        return Terms()

    @property
    def counts_rows(self) -> bool:
        """Whether it depends on the scale of the weights."""
        return False

    @property
    def queue(self) -> str | None:
        """Our word for the groups that each have a cut of their own, if there are any."""
        return None

    @property
    def budget_of_a_queue(self) -> values.Budget | None:
        return None

    @property
    def is_named(self) -> bool:
        return "cut" in self.sources

    @property
    def limits_alerts(self) -> bool:
        """Or the false ones, so that a better model finds more."""
        return self.is_named and self.terms.holds in ("alerts", "false alerts")

    def offers(self, source: Source) -> bool:
        return source in self.sources

    def as_share_of(self, rows: float) -> OperatingPoint:
        """The same point for a table of any size, as it is for one of so many rows."""
        return self

    def shared_by(self, folds: float) -> OperatingPoint:
        """The same point for each of so many parts of the rows."""
        return self

    def check_names(self, models: Sequence[str], tasks: Sequence[str]) -> None:
        """Refuses a point that does not fit these."""

    def workload(self, scope: Scope) -> float:
        """The number of alerts that the report's charts are sure to include."""
        return scope.nominal_workload

    def fixed_cut(self, scope: Scope, ranking: Ranking, model: str, task: str) -> Cut | None:
        return None

    def target(self, scope: Scope, found_in_use: Floats | None) -> Target | None:
        """`found_in_use` is what the reference finds at its fixed cut."""
        return None


@dataclass(frozen=True)
class WholeList(OperatingPoint):
    """None was named. Guards still watch recall, at the nominal workload."""

    option = None
    decider = "average_precision"
    why = "no operating point was named, and it weighs the top of the list"
    guards = ("roc_auc",)
    sources = ("curve",)
    has_threshold = False

    @property
    def where(self) -> str:
        return "at one alert per true case"

    @property
    def terms(self) -> Terms:
        return Terms("alerts")

    def target(self, scope: Scope, found_in_use: Floats | None) -> Target:
        return workload_target(scope, scope.nominal_workload)


@dataclass(frozen=True)
class Budget(OperatingPoint):
    budget: values.Budget
    stated_for: float | None = field(default=None, kw_only=True)
    """The number of rows that it is a budget for, where tables differ in size."""

    option = "budget"
    needs_labels = False
    decider = "precision"
    why = "one budget covers all the rows, so what counts is how much of that work is real"

    @classmethod
    def of(cls, settings: Settings) -> OperatingPoint:
        if settings.budget and settings.per:
            return BudgetPerQueue(settings.budget, settings.per)
        return super().of(settings)

    @property
    def where(self) -> str:
        return (
            f"in the top {self.budget if self.budget.is_percent else f'{self.budget.amount:,.0f}'}"
        )

    @property
    def terms(self) -> Terms:
        return Terms("alerts")

    @property
    def counts_rows(self) -> bool:
        return not self.budget.is_percent

    def as_share_of(self, rows: float) -> OperatingPoint:
        return replace(self, stated_for=rows)

    def shared_by(self, folds: float) -> OperatingPoint:
        share = replace(self.budget, amount=self.budget.amount / folds)
        return replace(self, budget=share) if self.counts_rows else self

    def workload(self, scope: Scope) -> float:
        stated_for = self.stated_for or scope.population
        rows = self.budget.rows(stated_for) * (scope.population / stated_for)
        if rows >= scope.population * (1 - SLACK):
            raise ComparerError(
                f"--budget {self.budget} takes all {count(scope.population)} rows"
                f"{'' if scope.sample.weights is None else ' (by weight)'}, so no model can "
                "differ. Give a smaller one, or a share such as 1%."
            )
        return rows

    def target(self, scope: Scope, found_in_use: Floats | None) -> Target | None:
        return workload_target(scope, self.workload(scope))


@dataclass(frozen=True)
class BudgetPerQueue(Budget):
    column: str

    why = "the workload is fixed, so what counts is how much of it is real"
    has_threshold = False

    @property
    def queue(self) -> str:
        spelled = (QUEUE_NOUNS.get(word) for word in reversed(words(self.column)))
        return next(filter(None, spelled), "group")

    @property
    def where(self) -> str:
        return f"{super().where} per {self.queue}"

    @property
    def budget_of_a_queue(self) -> values.Budget:
        return self.budget

    def worked(self, scope: Scope) -> list[float]:
        """The share of each queue that the budget covers."""
        sizes = (float(queue.total[0]) * scope.to_population for _, queue in scope.by_queue)
        return [min(1.0, self.budget.rows(size) / size) for size in sizes]

    def workload(self, scope: Scope) -> float:
        sizes = [queue.total[0] * scope.to_population for _, queue in scope.by_queue]
        if min(worked := self.worked(scope)) >= 1 - SLACK:
            raise ComparerError(
                f"--budget {self.budget} takes every row of every value of {self.column!r}, so no "
                "model can differ. Give a smaller one, or a share such as 1%."
            )
        return float(np.dot(worked, sizes))

    def fixed_cut(self, scope: Scope, ranking: Ranking, model: str, task: str) -> Cut:
        self.workload(scope)
        return QueueCut.of(scope, ranking, self.worked(scope), self.terms)

    def target(self, scope: Scope, found_in_use: Floats | None) -> None:
        return None


@dataclass(frozen=True)
class AtRecall(OperatingPoint):
    recall: float

    option = "at_recall"
    decider = "precision"
    why = "the cases to find are fixed, so fewer false alerts is the gain"
    cannot_decide: ClassVar = {"recall": "--at-recall gives all models one recall"}

    @property
    def where(self) -> str:
        return f"at a recall of {percent(self.recall)}"

    @property
    def terms(self) -> Terms:
        return Terms("cases")

    def target(self, scope: Scope, found_in_use: Floats | None) -> Target:
        return cases_target(scope, self.recall * scope.positives, whole_ties=True)


@dataclass(frozen=True)
class AtFpr(OperatingPoint):
    rate: float

    option = "at_fpr"
    decider = "recall"
    why = "the false alerts are fixed, so more cases found is the gain"
    cannot_decide: ClassVar = {"specificity": "--at-fpr gives all models one specificity"}

    @property
    def where(self) -> str:
        return f"at an FPR of {percent(self.rate)}"

    @property
    def terms(self) -> Terms:
        return Terms("false alerts", limit=self.rate)

    def target(self, scope: Scope, found_in_use: Floats | None) -> Target:
        allowed = self.rate * scope.negatives * (1 + SLACK)
        whole_rows = np.floor(allowed) if scope.sample.counts_whole_rows else allowed
        return Target(BY_FP, whole_rows, whole_ties=True)


@dataclass(frozen=True)
class LeastCost(OperatingPoint):
    costs: tuple[float, float | str]

    option = "cost"
    decider = "expected_cost"
    why = "the costs of both kinds of error were given"
    cannot_decide: ClassVar = {"value_found": "--cost chooses the threshold by its cost"}

    @property
    def where(self) -> str:
        return "at the cheapest threshold"

    def fixed_cut(self, scope: Scope, ranking: Ranking, model: str, task: str) -> Cut:
        false_alert, by_row = (
            scope.costs[0] * float(scope.negative_scale[0]),
            scope.sample.amounts.get(MISS_COST),
        )
        miss = scope.costs[1] if by_row is None else by_row[ranking.order]
        cheapest = cheapest_cut(scope.sample, ranking, false_alert, miss, scope.bootstrap)
        return CheapestCut.of(scope, ranking, cheapest, self.terms)


@dataclass(frozen=True)
class StatedThreshold(OperatingPoint):
    thresholds: Mapping[str, float]
    """By model, by task or by MODEL:TASK. The empty name holds that of all the others."""
    negated: Sequence[str] = ()

    option = "threshold"
    needs_labels = False
    decider = "precision_at_reference_recall"
    why = "precision at fixed thresholds alone would reward a model for flagging less"
    promises = ("precision", "recall")
    sources = ("curve", "cut", "matched", "risk")

    @classmethod
    def of(cls, settings: Settings) -> OperatingPoint:
        return cls(settings.threshold or {}, settings.lower_is_positive)

    @property
    def where(self) -> str:
        return "at the stated threshold"

    @property
    def terms(self) -> Terms:
        """Net benefits at different thresholds are on different scales."""
        first, *others = set(self.thresholds.values())
        return Terms(risk=first if 0 < first < 1 and not others else np.nan)

    def offers(self, source: Source) -> bool:
        return not np.isnan(self.terms.risk) if source == "risk" else source in self.sources

    def check_names(self, models: Sequence[str], tasks: Sequence[str]) -> None:
        named_tasks = list(filter(None, tasks))
        known = {"", *models, *tasks, *(f"{m}:{task}" for m in models for task in named_tasks)}
        for name in self.thresholds:
            if name not in known:
                also = f", and the tasks {shown(named_tasks)}" if named_tasks else ""
                raise ComparerError(
                    f"--threshold names {name!r}, but the models are {shown(models)}{also}."
                    + suggestion(name, [*models, *named_tasks])
                )
        for model in models:
            for task in tasks:
                self._stated(model, task)

    def fixed_cut(self, scope: Scope, ranking: Ranking, model: str, task: str) -> Cut:
        threshold = self._stated(model, task) * (-1 if model in self.negated else 1)
        depth = ranking.depth_of(threshold)
        terms = self.terms if ranking.is_probability else replace(self.terms, risk=np.nan)
        return Cut(ranking, counts_to_depth(scope, ranking, depth, terms), depth, stated=threshold)

    def target(self, scope: Scope, found_in_use: Floats | None) -> Target | None:
        return None if found_in_use is None else cases_target(scope, found_in_use)

    def _stated(self, model: str, task: str) -> float:
        both = f"{model}:{task}" if task else model
        if both in self.thresholds:
            return self.thresholds[both]
        named = [name for name in (model, task) if name and name in self.thresholds]
        if len(named) > 1 or not (named or "" in self.thresholds):
            problem = "Two thresholds" if named else "No threshold"
            raise ComparerError(f"{problem} for {both!r}. Add --threshold {both}=T.")
        return self.thresholds[named[0] if named else ""]


@dataclass(frozen=True)
class ListedAlerts(StatedThreshold):
    """The files hold each model's alerts alone, and no point was named: all of them are flagged."""

    @property
    def where(self) -> str:
        return "among the listed alerts"


def kinds_of_point() -> list[type[OperatingPoint]]:
    return OperatingPoint.__subclasses__()


def operating_point(settings: Settings) -> OperatingPoint:
    by_option = {kind.option: kind for kind in kinds_of_point()}
    return by_option[settings.operating_point].of(settings)
