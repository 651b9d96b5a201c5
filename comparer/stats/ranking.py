"""Labelled rows, and one model's ordering of them."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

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
    periods: Ints | None = None
    """What the lanes that measure variation over time resample instead."""
    queues: Ints | None = None
    """The groups that each have a budget of their own."""
    amounts: Mapping[str, Floats] = field(default_factory=dict)
    """What each true case is worth, or costs to miss."""

    def weights_at(self, rows: Ints | Bools | slice) -> Floats:
        return np.ones(len(self.positive[rows])) if self.weights is None else self.weights[rows]

    def take(self, rows: Ints) -> Sample:
        optional: tuple[Any, ...] = (self.weights, self.periods, self.queues)
        weights, periods, queues = (None if each is None else each[rows] for each in optional)
        amounts = {name: each[rows] for name, each in self.amounts.items()}
        return Sample(self.positive[rows], self.units[rows], weights, periods, queues, amounts)

    def weighted_by(self, amount: str) -> Sample:
        """The true cases alone, each weighing its amount too."""
        cases = self.take(np.flatnonzero(self.positive & (self.amounts[amount] > 0)))
        return replace(cases, weights=cases.weights_at(slice(None)) * cases.amounts[amount])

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

    def through_ties(self, depths: Ints) -> Ints:
        """Each depth, or the end of the tie that it splits."""
        ends = np.flatnonzero(self.ends_tie) + 1
        return ends[np.searchsorted(ends, depths)]

    def tie_around(self, place: int) -> tuple[int, int]:
        """The depths between which rows have the same score as the one at this place."""
        earlier = self.ends_tie[:place][::-1]
        start = place - int(earlier.argmax()) if earlier.any() else 0
        return start, place + int(self.ends_tie[place:].argmax()) + 1

    @cached_property
    def levels(self) -> int:
        """How many different scores there are."""
        return int(np.count_nonzero(self.ends_tie))

    def cases_above_negatives(self) -> tuple[int, int, int]:
        """Above the first negative, above the fifth, and in all. A tie is not above."""
        positive = self.positive
        cases = int(np.count_nonzero(positive))
        negatives = np.flatnonzero(~positive[: cases + 5])[:5]
        if not len(negatives):
            return cases, cases, cases
        first, fifth = (
            int(positive[: self.tie_around(int(at))[0]].sum()) for at in negatives[[0, -1]]
        )
        return first, fifth, cases

    @property
    def is_probability(self) -> bool:
        return bool(0 <= self.score_at(-1) <= self.score_at(0) <= 1) and self.levels > 2

    def ranks_like(self, other: Ranking) -> bool:
        for rows in (self.order[:1000], self.order):  # the top usually settles it
            theirs = other.scores[rows]
            if (theirs[1:] > theirs[:-1]).any():
                return False
        return np.array_equal(ends_of_runs(theirs), self.ends_tie)

    def shares_above(self, sample: Sample) -> Floats:
        """For each row, the share of all rows' weight that outranks it, ties counting half."""
        if sample.weights is None:
            through = np.arange(1, len(self.order) + 1, dtype=np.float32)
        else:
            through = sample.weights[self.order].cumsum()
        through /= through[-1]
        if self.levels < len(self.order):
            ends = np.flatnonzero(self.ends_tie)
            middles = through[ends] - np.diff(through[ends], prepend=0) / 2
            through = np.repeat(middles, np.diff(ends, prepend=-1))
        by_row = np.empty(len(through), np.float32)
        by_row[self.order] = through
        return by_row


def rank(scores: Floats, positive: Bools) -> Ranking:
    if (scores[1:] <= scores[:-1]).all():
        order = np.arange(len(scores), dtype=np.int32)
    else:
        order = np.argsort(scores)[::-1].astype(np.int32)
    ends_tie = ends_of_runs(scores[order])
    positive = positive[order]

    # A step must end on both sides of each tie that holds a positive.
    needs_own_step = positive.copy()
    needs_own_step[LONGEST_MERGED_RUN - 1 :: LONGEST_MERGED_RUN] = True
    needs_own_step[-1] = True
    tie_ends = np.flatnonzero(ends_tie)
    own_tie = np.searchsorted(tie_ends, np.flatnonzero(needs_own_step))
    tie_before = own_tie - 1
    marks = positive.view(np.uint8)
    marks[tie_ends[own_tie]] |= ENDS_STEP
    marks[tie_ends[tie_before]] |= ENDS_STEP
    return Ranking(scores, order, marks, ends_tie)


def rows_by_code(codes: Ints, groups: int) -> list[Ints]:
    order = np.argsort(codes.astype(np.int16), kind="stable").astype(np.int32)
    return list(np.split(order, np.bincount(codes, minlength=groups).cumsum()[:-1]))


def counts_above(sample: Sample, ranking: Ranking, depths: Ints) -> tuple[Floats, Floats]:
    """The weight of the positives, and of the negatives, within each number of top rows."""
    deepest = int(depths.max())
    positive_places = np.flatnonzero(ranking.marks[:deepest] & POSITIVE)
    positives = np.searchsorted(positive_places, depths)
    if sample.weights is None:
        return positives.astype(np.float64), (depths - positives).astype(np.float64)
    weights = sample.weights[ranking.order[:deepest]]
    tp = _running_total(weights[positive_places])[positives]
    weights[positive_places] = 0
    return tp, _running_total(weights)[depths]


def _running_total(values: Floats) -> Floats:
    """The sum of the first 0, 1, 2, ... values."""
    totals = np.zeros(len(values) + 1)
    np.cumsum(values, out=totals[1:])
    return totals
