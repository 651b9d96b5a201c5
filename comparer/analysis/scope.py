"""A set of rows under the bootstrap: all of them, a slice or a period."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from comparer.arrays import Floats, Ints, ratio
from comparer.stats.bootstrap import Bootstrap
from comparer.stats.intervals import Intervals
from comparer.stats.ranking import Sample

FEWEST_UNITS = 10


@dataclass(frozen=True)
class ClassSize:
    units: int
    unit_weight: float
    """The weight of the unit that a typical case belongs to (Kish's mean)."""
    row_weight: float


@dataclass(frozen=True)
class Scope:
    sample: Sample
    bootstrap: Bootstrap
    clustered: bool
    positives: Floats
    negatives: Floats
    negative_scale: Floats
    """What each negative counts for, once restated at another prevalence."""

    @classmethod
    def of(cls, sample: Sample, bootstrap: Bootstrap, clustered: bool) -> "Scope":
        positives, negatives = bootstrap.totals(sample)
        return cls(sample, bootstrap, clustered, positives, negatives, np.ones_like(positives))

    def scaled(self, negative_scale: Floats) -> "Scope":
        return replace(self, negative_scale=negative_scale)

    def as_measured(self) -> "Scope":
        return self.scaled(np.ones_like(self.positives))

    def at_prevalence(self, prevalence: float | None) -> "Scope":
        if prevalence is None:
            return self
        return self.scaled(ratio(self.positives * (1 - prevalence) / prevalence, self.negatives))

    def within(self, rows: Ints) -> "Scope":
        part = Scope.of(self.sample.take(rows), self.bootstrap, self.clustered)
        return part.scaled(self.negative_scale)

    @cached_property
    def unresampled(self) -> "Scope":
        """Lane 0 alone, for values that need no interval."""
        counts = (self.positives[:1], self.negatives[:1], self.negative_scale[:1])
        return Scope(self.sample, Bootstrap(0, 0), self.clustered, *counts)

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
    def to_population(self) -> float:
        """Turns positives, and scaled negatives, into rows of the population."""
        return float(ratio(self.population, self.total[0]))

    @cached_property
    def positive(self) -> ClassSize:
        return self._size(True)

    @cached_property
    def negative(self) -> ClassSize:
        return self._size(False)

    @property
    def positive_cases(self) -> float:
        return float(self.positives[0] / self.positive.unit_weight)

    @property
    def negative_cases(self) -> float:
        return float(self.negatives[0] / self.negative.row_weight)

    @property
    def negative_row(self) -> float:
        """What a typical negative row weighs beside the positives."""
        return self.negative.row_weight * float(self.negative_scale[0])

    @property
    def is_enough(self) -> bool:
        return min(self.positive.units, self.negative.units) >= FEWEST_UNITS

    def intervals(self, confidence: float) -> Intervals:
        units = min(self.positive_cases, float(self.negatives[0] / self.negative.unit_weight))
        return Intervals(confidence, self.bootstrap.seed, units)

    def _size(self, side: bool) -> ClassSize:
        rows = self.sample.positive == side
        if not rows.any() or (self.sample.weights is None and not self.clustered):
            return ClassSize(int(rows.sum()), 1.0, 1.0)
        by_row = by_unit = self.sample.weights_at(rows)
        if self.clustered:
            by_unit = np.bincount(self.sample.units[rows], by_row).astype(np.float64)
        return ClassSize(int(np.count_nonzero(by_unit)), _typical(by_unit), _typical(by_row))


def _typical(weights: Floats) -> float:
    return float(np.square(weights).sum() / weights.sum())
