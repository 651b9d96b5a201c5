"""A row's placement is the share of the other class that outranks it. ROC-AUC is a mean of them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from comparer.arrays import Bools, Floats, Ints, ratio
from comparer.measure.folds import SweptFold


class PlacementChanges:
    """From the reference to one candidate, in each fold."""

    def __init__(self, folds: Iterable[SweptFold], candidate: str, reference: str) -> None:
        self._changes = {
            fold: _placements(fold, candidate) - _placements(fold, reference) for fold in folds
        }
        self._sums = {fold: _sums(own, fold.cases.positive) for fold, own in self._changes.items()}
        self._spread = sum(map(_spread, self._sums.values()), np.zeros((2, 2)))

    def noise_of_a_negative(self, outside: Iterable[tuple[SweptFold, Ints | slice]]) -> float:
        """As a multiple of a case's variance, and at least one.

        It is seen outside a group, since a few negatives that sink it would excuse themselves.
        """
        spread = self._spread.copy()
        for fold, rows in outside:
            own = _sums(self._changes[fold][rows], fold.cases.positive[rows])
            spread += _spread(self._sums[fold] - own) - _spread(self._sums[fold])
        of_a_negative, of_a_case = ratio(*spread)
        return float(np.fmax(1.0, ratio(of_a_negative, of_a_case)))


def _sums(changes: Floats, positive: Bools) -> Floats:
    """By class: the rows, their changes and the squares of those."""
    return np.array([np.bincount(positive, changes**power, minlength=2) for power in range(3)])


def _spread(sums: Floats) -> Floats:
    """By class: the squares about the mean, and the rows."""
    rows, changes, squares = sums
    return np.array([squares - changes**2 / rows.clip(1), rows])


def _placements(fold: SweptFold, model: str) -> Floats:
    """Zero on another arm's rows, or where there is one class only."""
    sample = fold.scope.sample
    found = np.zeros(len(sample.positive))
    if model not in fold.runs or sample.positive.all() or not sample.positive.any():
        return found
    for side in (sample.positive, ~sample.positive):
        others = replace(sample, weights=sample.weights_at(slice(None)) * ~side)
        found[side] = fold.mean_places(model, others)[side]
    return found
