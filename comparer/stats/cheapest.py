"""The cheapest threshold, and how much of it is the luck of these rows."""

from dataclasses import dataclass, replace

import numpy as np

from comparer.arrays import Bools, Floats, Ints
from comparer.stats.bootstrap import Bootstrap
from comparer.stats.ranking import Ranking, Sample

TENTHS = 10
HALVES = 16
# The optimism that holding rows out removes is taken to be uncertain by this share of itself.
DOUBT = 0.5


@dataclass(frozen=True)
class Cheapest:
    depth: int
    """How many top rows to flag."""
    held_out: Bools
    """Each row's flag under the cut that the other nine tenths chose."""
    doubt: Floats
    """In each lane, an error in the total cost that comes from choosing the cut."""
    other_depths: Ints
    """What halves of the units choose, which vary about as much as other samples would."""


def cheapest_cut(
    sample: Sample, ranking: Ranking, false_alert: float, miss: Floats | float, bootstrap: Bootstrap
) -> Cheapest:
    """`miss` is one cost for all, or one for each place in the ranking."""
    saving = np.where(ranking.positive, miss, -false_alert) * sample.weights_at(ranking.order)
    tenths = _tenths(sample, ranking)
    # Only the bottom of a tie that holds a case can be cheapest.
    tie_ends = np.flatnonzero(ranking.ends_tie)
    ends = np.unique(tie_ends[np.searchsorted(tie_ends, np.flatnonzero(ranking.positive))])
    saved = np.array([np.where(tenths == each, saving, 0).cumsum()[ends] for each in range(TENTHS)])

    def best_depth(chosen: Ints | Bools) -> int:
        total = saved[chosen].sum(axis=0)
        return int(ends[total.argmax()]) + 1 if total.max(initial=0) > 0 else 0

    every = np.arange(TENTHS)
    depth = best_depth(every)
    own_depth = np.array([best_depth(every != each) for each in every], np.int32)[tenths]
    flagged = np.arange(len(saving)) < own_depth
    held_out = np.zeros(len(saving), dtype=bool)
    held_out[ranking.order] = flagged

    flagged[:depth] ^= True
    flattered = np.flatnonzero(flagged)
    optimism = np.where(flattered < depth, saving[flattered], -saving[flattered])
    doubt = _doubt(sample.take(ranking.order[flattered]), optimism, bootstrap)
    halves = np.argsort(np.random.PCG64(0).random_raw((HALVES, TENTHS)))[:, : TENTHS // 2]
    return Cheapest(depth, held_out, doubt, np.array([best_depth(half) for half in halves]))


def _tenths(sample: Sample, ranking: Ranking) -> Ints:
    """For each place, its unit's tenth.

    It depends on this model's ranking and the labels alone, so that no other model, and no
    numbering of the units, can change this one's cost.
    """
    tie: Ints = (np.cumsum(ranking.ends_tie) - ranking.ends_tie).astype(np.uint64)
    contents = _mixed(2 * tie + ranking.positive)
    if sample.weights is not None:
        weight_rank = np.unique(sample.weights[ranking.order], return_inverse=True)[1]
        contents = _mixed(contents + weight_rank.astype(np.uint64))
    units = sample.units[ranking.order]
    keys = np.zeros(int(units.max()) + 1, np.uint64)
    np.add.at(keys, units, contents)
    present = np.flatnonzero(np.bincount(units))
    tenths = np.zeros(len(keys), np.int8)
    tenths[present[np.argsort(keys[present], kind="stable")]] = np.arange(len(present)) % TENTHS
    return tenths[units]


def _mixed(keys: Ints) -> Ints:
    """SplitMix64's finaliser."""
    mixed = (keys.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(multiplier)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))


def _doubt(sample: Sample, optimism: Floats, bootstrap: Bootstrap) -> Floats:
    """Resampling holds the tenths' cuts fixed, so it misses how much they move with the data."""
    another = replace(bootstrap, seed=bootstrap.seed + 1)
    # The same doubt in the lanes of periods, lest it pass for variation over time.
    (sums,) = another.tally(replace(sample, periods=sample.units), lambda rows: [optimism[rows]])
    scale = DOUBT * abs(sums[0]) / (sums.std() or 1)
    return np.asarray(scale * (sums - sums[0]))
