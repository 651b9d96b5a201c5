"""Weights and resampled sums at the stated prevalence, for values that are not metrics."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from comparer.arrays import Floats, Ints
from comparer.measure.scope import Scope
from comparer.stats.intervals import Resampled


def restated_weights(scope: Scope) -> Floats:
    sample = scope.sample
    return sample.weights_at(slice(None)) * np.where(sample.positive, 1, scope.negative_scale[0])


def restated_sums(scope: Scope, terms: Callable[[Ints, bool], Sequence[Floats]]) -> Floats:
    """As [term, lane]. `terms` is given some rows of one class, and whether that is positive."""

    def of_class(side: bool) -> Floats:
        rows = np.flatnonzero(scope.sample.positive == side).astype(np.int32)
        sample = scope.sample.take(rows)
        return scope.bootstrap.tally(
            sample, lambda part: [sample.weights_at(part) * t for t in terms(rows[part], side)]
        )

    return of_class(True) + of_class(False) * scope.negative_scale


def unpulled(lanes: Floats) -> Resampled:
    """For a value with no bound towards which an unseen case would pull it."""
    return Resampled(lanes, math.inf, math.inf, floor=lanes[0], ceiling=lanes[0])
