"""The cheapest threshold, judged only on rows that had no say in choosing it."""

from dataclasses import dataclass

import numpy as np

from comparer.arrays import Bools, Floats, Ints
from comparer.stats.bootstrap import Bootstrap
from comparer.stats.ranking import Ranking, Sample

FOLDS = 10
# The optimism that the folds remove is taken to be uncertain by this share of itself.
DOUBT = 0.5


def folds_of(units: Ints) -> Ints:
    """A fixed, well-mixed fold for each unit (SplitMix64's finaliser)."""
    mixed = (units.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(multiplier)
    return ((mixed >> np.uint64(32)) % FOLDS).astype(np.int8)


@dataclass(frozen=True)
class Cheapest:
    depth: int
    """How many top rows to flag."""
    flagged: Bools
    """Each row's flag under the cut that the other folds chose."""
    doubt: Floats
    """In each lane, an error in the total cost that comes from choosing the cut."""


def cheapest_cut(
    sample: Sample, ranking: Ranking, false_alert: float, miss: float, bootstrap: Bootstrap
) -> Cheapest:
    saving = np.where(ranking.positive, miss, -false_alert) * sample.weights_at(ranking.order)
    folds = folds_of(sample.units[ranking.order])
    flagged = np.zeros(len(saving), dtype=bool)
    for fold in range(FOLDS):
        held_out = folds == fold
        depth = _best_depth(np.where(held_out, 0, saving), ranking.ends_tie)
        flagged[ranking.order[:depth][held_out[:depth]]] = True
    depth = _best_depth(saving, ranking.ends_tie)

    flattered = flagged[ranking.order]
    flattered[:depth] ^= True
    places = np.flatnonzero(flattered)
    optimism = np.where(places < depth, saving[places], -saving[places])
    return Cheapest(
        depth, flagged, _doubt(sample.units[ranking.order[places]], optimism, bootstrap)
    )


def _doubt(units: Ints, optimism: Floats, bootstrap: Bootstrap) -> Floats:
    """Resampling holds the folds' cuts fixed, so it misses how much they move with the data."""
    another = Bootstrap(bootstrap.resamples, bootstrap.seed + 1)
    (sums,) = another.tally(units, lambda rows: [optimism[rows]])
    scale = DOUBT * abs(sums[0]) / (sums.std() or 1)
    return np.asarray(scale * (sums - sums[0]))


def _best_depth(saving: Floats, ends_tie: Bools) -> int:
    saved = saving.cumsum()
    saved[~ends_tie] = -np.inf
    best = int(saved.argmax())
    return best + 1 if saved[best] > 0 else 0
