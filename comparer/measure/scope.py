"""Rows that are ranked together, under the bootstrap: a fold, or a part of one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from comparer.arrays import Floats, Ints, in_threads, ratio
from comparer.stats import support
from comparer.stats.bootstrap import Bootstrap, Swept, Target
from comparer.stats.ranking import Ranking, Sample, rows_by_code

# The names of a sample's amounts.
VALUE, MISS_COST = "value", "miss_cost"


@dataclass(frozen=True)
class Sampling:
    """How the rows came to be in the sample, as far as they show it."""

    clustered: bool = False
    likeness: float = 0.0
    """How nearly the true cases of a cluster are copies of one another."""
    cases_apart: bool = True
    """Whether true cases were kept more fully than negatives with the same scores."""
    negative_weight: float = 1.0
    """A typical one in the whole fold, for a part that has none."""


@dataclass(frozen=True)
class Unseen:
    """What one more row of each class would weigh."""

    positive: float
    negative: float
    heaviest: float = math.inf
    """No heavier row bears on the metric."""


@dataclass(frozen=True)
class Scope:
    sample: Sample
    bootstrap: Bootstrap
    sampling: Sampling
    positives: Floats
    negatives: Floats
    negative_scale: Floats
    """What each negative counts for, once restated at another prevalence."""
    costs: tuple[float, float] = (1.0, 1.0)
    """Of a false alert, and of a miss where the sample has no amount for that."""

    @classmethod
    def of(cls, sample: Sample, bootstrap: Bootstrap, sampling: Sampling) -> Scope:
        positives, negatives = bootstrap.totals(sample)
        return cls(sample, bootstrap, sampling, positives, negatives, np.ones_like(positives))

    def as_measured(self) -> Scope:
        return replace(self, negative_scale=np.ones_like(self.positives))

    def at_prevalence(self, prevalence: float | None) -> Scope:
        if prevalence is None or not (self.positives[0] and self.negatives[0]):
            return self
        negatives_wanted = self.positives * (1 - prevalence) / prevalence
        return replace(self, negative_scale=ratio(negatives_wanted, self.negatives))

    def within(self, sample: Sample) -> Scope:
        """For some of these rows."""
        part = Scope.of(sample, self.bootstrap, self.sampling)
        return replace(part, negative_scale=self.negative_scale, costs=self.costs)

    @cached_property
    def unresampled(self) -> Scope:
        """Lane 0 alone, for values that need no interval."""
        counts = (self.positives[:1], self.negatives[:1], self.negative_scale[:1])
        return Scope(self.sample, Bootstrap(0, 0), self.sampling, *counts, self.costs)

    def sweep(self, ranking: Ranking, targets: Sequence[Target]) -> Swept:
        class_ratio = ratio(self.positives, self.negatives)
        return self.bootstrap.sweep(self.sample, ranking, self.negative_scale, class_ratio, targets)

    @cached_property
    def total(self) -> Floats:
        return self.positives + self.negatives * self.negative_scale

    @property
    def population(self) -> float:
        """The rows' weight. Restating changes the mix of classes, never this."""
        return float(self.positives[0] + self.negatives[0])

    @property
    def prevalence(self) -> float:
        return float(ratio(self.positives[0], self.total[0]))

    @property
    def cases(self) -> float:
        return float(self.positives[0] * self.to_population)

    @property
    def nominal_workload(self) -> float:
        """As many rows as there are true cases."""
        return float(round(self.cases)) if self.cases >= 1 else self.cases

    @property
    def to_population(self) -> float:
        """Turns positives, and scaled negatives, into rows of the population."""
        return float(ratio(self.population, self.total[0]))

    @cached_property
    def unseen(self) -> Unseen:
        positive = self._case_weight * self._rows_in_a_case
        if not self.sampling.cases_apart:
            positive = max(positive, self._negative_weight)
        return Unseen(positive, self._negative_weight)

    def unseen_among(self, rows: Ints) -> Unseen:
        """A row from a thinly sampled part cannot move what is flagged outside that part."""
        if self.sample.weights is None or not len(rows):
            return self.unseen
        weights, positive = self.sample.weights[rows], self.sample.positive[rows]
        like_negatives = weights[~positive] if self.sampling.cases_apart else weights
        if not len(like_negatives):
            return self.unseen
        # The weight of the rows that most of the variance comes from.
        heavy = math.sqrt(support.typical(np.square(like_negatives)))
        case = self.unseen.positive
        if not self.sampling.cases_apart:
            case = min(case, heavy * self._rows_in_a_case)
        return Unseen(case, min(self.unseen.negative, heavy), float(weights.max()))

    @cached_property
    def amount_totals(self) -> dict[str, Floats]:
        return self.amounts_in(self.sample)

    def amounts_in(self, sample: Sample) -> dict[str, Floats]:
        return {name: self.bootstrap.totals(sample.weighted_by(name))[0] for name in sample.amounts}

    def unseen_amount(self, name: str) -> float:
        """The largest seen: under a heavy tail, a sample usually lacks some as large."""
        return float(self.sample.amounts[name].max(initial=0)) or 1.0

    @cached_property
    def by_queue(self) -> list[tuple[Ints, Scope]]:
        queues = self.sample.queues
        groups = [] if queues is None else rows_by_code(queues, int(queues.max()) + 1)
        filled = [rows for rows in groups if len(rows)]
        return in_threads(lambda rows: (rows, self.within(self.sample.take(rows))), filled)

    @cached_property
    def case_cluster_weight(self) -> float:
        """What the true cases of a typical unit weigh together."""
        return support.typical_cluster(self.sample, self.sample.positive)

    @cached_property
    def _negative_weight(self) -> float:
        if self.sample.weights is None or self.sample.positive.all():
            return self.sampling.negative_weight
        return support.typical(self.sample.weights[~self.sample.positive])

    @cached_property
    def _case_weight(self) -> float:
        positive = self.sample.positive
        is_weighted = self.sample.weights is not None and positive.any()
        return support.typical(self.sample.weights_at(positive)) if is_weighted else 1.0

    @cached_property
    def _rows_in_a_case(self) -> float:
        """One or, so far as a cluster's cases are copies of one another, all of them."""
        if not (self.sampling.likeness and self.sample.positive.any()):
            return 1.0
        return 1 + self.sampling.likeness * (self.case_cluster_weight / self._case_weight - 1)
