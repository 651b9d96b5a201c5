"""Labelled rows, and one model's ordering of them."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from comparer.arrays import Bools, Floats, Ints, ends_of_runs
from comparer.stats.kernels import ENDS_STEP, POSITIVE

# A run of negatives is one step of the curve. Cutting it this often keeps positions precise.
LONGEST_MERGED_RUN = 64


@dataclass(frozen=True)
class Sample:
    positive: Bools
    units: Ints
    """What is resampled: a number for each row, shared within a cluster."""
    weights: Floats | None = None

    def weights_at(self, rows: Ints | Bools | slice) -> Floats:
        return np.ones(len(self.positive[rows])) if self.weights is None else self.weights[rows]

    def take(self, rows: Ints) -> "Sample":
        weights = None if self.weights is None else self.weights[rows]
        return Sample(self.positive[rows], self.units[rows], weights)

    @cached_property
    def counts_whole_rows(self) -> bool:
        return self.weights is None or bool((self.weights == np.rint(self.weights)).all())


@dataclass(frozen=True)
class Ranking:
    scores: Floats
    """In row order."""
    order: Ints
    """Rows from the highest score down."""
    marks: Ints
    """For each place in `order`: whether it is positive, and whether a step ends there."""
    ends_tie: Bools

    @property
    def positive(self) -> Bools:
        return (self.marks & POSITIVE).view(bool)

    def score_at(self, places: Ints | int) -> Floats:
        return np.asarray(self.scores[self.order[places]])

    def depth_of(self, threshold: float) -> int:
        """How many rows score the threshold or more."""
        with np.errstate(over="ignore"):
            bar = self.scores.dtype.type(threshold)
        return bisect_left(self.order, True, key=lambda row: self.scores[row] < bar)

    def ranks_like(self, other: "Ranking") -> bool:
        if not np.array_equal(self.ends_tie, other.ends_tie):
            return False
        theirs = other.scores[self.order]
        falling = bool((theirs[1:] <= theirs[:-1]).all())
        return falling and np.array_equal(ends_of_runs(theirs), self.ends_tie)


def rank(scores: Floats, positive: Bools) -> Ranking:
    if (scores[1:] <= scores[:-1]).all():
        order = np.arange(len(scores), dtype=np.int32)
    else:
        order = np.argsort(scores)[::-1].astype(np.int32)
    ends_tie = ends_of_runs(scores[order])
    positive = positive[order]

    # A step must end on both sides of each tie that holds a positive.
    wanted = positive.copy()
    wanted[LONGEST_MERGED_RUN - 1 :: LONGEST_MERGED_RUN] = True
    wanted[-1] = True
    tie_ends = np.flatnonzero(ends_tie)
    ties = np.searchsorted(tie_ends, np.flatnonzero(wanted))
    marks = positive.view(np.uint8)
    marks[tie_ends[ties]] |= ENDS_STEP
    marks[tie_ends[ties - 1]] |= ENDS_STEP
    return Ranking(scores, order, marks, ends_tie)


def counts_above(sample: Sample, ranking: Ranking, depths: Ints) -> tuple[Floats, Floats]:
    """The weight of the positives, and of the negatives, within each number of top rows."""
    top = slice(0, int(depths.max()))
    places = np.flatnonzero(ranking.marks[top] & POSITIVE)
    positives = np.searchsorted(places, depths)
    if sample.weights is None:
        return positives.astype(np.float64), (depths - positives).astype(np.float64)
    weights = np.concatenate([[0], sample.weights[ranking.order[top]]])
    tp = np.concatenate([[0], weights[places + 1].cumsum()])[positives]
    weights[places + 1] = 0
    return tp, np.cumsum(weights, out=weights)[depths]
