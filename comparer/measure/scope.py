"""Rows that are ranked together, under the bootstrap: a fold, or a part of one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from comparer.arrays import Bools, Floats, Ints, ratio
from comparer.stats import support
from comparer.stats.bootstrap import Bootstrap, Swept, Target
from comparer.stats.ranking import Ranking, Sample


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


@dataclass(frozen=True)
class Scope:
    sample: Sample
    bootstrap: Bootstrap
    sampling: Sampling
    positives: Floats
    negatives: Floats
    negative_scale: Floats
    """What each negative counts for, once restated at another prevalence."""

    @classmethod
    def of(cls, sample: Sample, bootstrap: Bootstrap, sampling: Sampling) -> "Scope":
        positives, negatives = bootstrap.totals(sample)
        return cls(sample, bootstrap, sampling, positives, negatives, np.ones_like(positives))

    def as_measured(self) -> "Scope":
        return replace(self, negative_scale=np.ones_like(self.positives))

    def at_prevalence(self, prevalence: float | None) -> "Scope":
        if prevalence is None:
            return self
        negatives_wanted = self.positives * (1 - prevalence) / prevalence
        return replace(self, negative_scale=ratio(negatives_wanted, self.negatives))

    def within(self, sample: Sample) -> "Scope":
        """For some of these rows."""
        part = Scope.of(sample, self.bootstrap, self.sampling)
        return replace(part, negative_scale=self.negative_scale)

    @cached_property
    def unresampled(self) -> "Scope":
        """Lane 0 alone, for values that need no interval."""
        counts = (self.positives[:1], self.negatives[:1], self.negative_scale[:1])
        return Scope(self.sample, Bootstrap(0, 0), self.sampling, *counts)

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
    def thin_rows(self) -> Bools | None:
        """Those from the most thinly sampled part, if the weights set one apart."""
        if self.sample.weights is None:
            return None
        thin = support.is_thin(self.sample.weights, self._negative_weight)
        return None if thin[~self.sample.positive].all() else thin

    def has_thin_rows(self, rows: Ints) -> bool:
        return self.thin_rows is None or bool(self.thin_rows[rows].any())

    @cached_property
    def unseen(self) -> Unseen:
        positive = self._case_weight(self.sample.positive) or 1.0
        if not self.sampling.cases_apart:
            positive = max(positive, self._negative_weight)
        return Unseen(positive, self._negative_weight)

    @cached_property
    def unseen_outside_thin_rows(self) -> Unseen:
        if self.thin_rows is None:
            return self.unseen
        positive, full = self.sample.positive, ~self.thin_rows
        negative = support.typical(self.sample.weights_at(full & ~positive))
        return Unseen(self._case_weight(full & positive) or negative, negative)

    @cached_property
    def case_cluster_weight(self) -> float:
        """What the true cases of a typical unit weigh together."""
        return support.typical_cluster(self.sample, self.sample.positive)

    @cached_property
    def _negative_weight(self) -> float:
        if self.sample.weights is None or self.sample.positive.all():
            return self.sampling.negative_weight
        return support.typical(self.sample.weights[~self.sample.positive])

    def _case_weight(self, rows: Bools) -> float | None:
        """One row's or, so far as a cluster's cases are copies of one another, all of theirs."""
        if not rows.any():
            return None
        row = support.typical(self.sample.weights_at(rows))
        if not self.sampling.likeness:
            return row
        return row + self.sampling.likeness * (support.typical_cluster(self.sample, rows) - row)
