"""The cheapest threshold, judged only on rows that had no say in choosing it."""

import numpy as np

from comparer.arrays import Bools, Floats, Ints
from comparer.stats.ranking import Ranking, Sample

FOLDS = 10


def folds_of(units: Ints) -> Ints:
    """A fixed, well-mixed fold for each unit (SplitMix64's finaliser)."""
    mixed = (units.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(multiplier)
    return ((mixed >> np.uint64(32)) % FOLDS).astype(np.int8)


def cheapest_cut(
    sample: Sample, ranking: Ranking, false_alert: float, miss: float
) -> tuple[int, Bools]:
    """How many top rows to flag, and each row's flag under the cut that the other folds chose."""
    saving = np.where(ranking.positive, miss, -false_alert) * sample.weights_at(ranking.order)
    folds = folds_of(sample.units[ranking.order])
    flagged = np.zeros(len(saving), dtype=bool)
    for fold in range(FOLDS):
        held_out = folds == fold
        depth = _best_depth(np.where(held_out, 0, saving), ranking.ends_tie)
        flagged[ranking.order[:depth][held_out[:depth]]] = True
    return _best_depth(saving, ranking.ends_tie), flagged


def _best_depth(saving: Floats, ends_tie: Bools) -> int:
    saved = saving.cumsum()
    saved[~ends_tie] = -np.inf
    best = int(saved.argmax())
    return best + 1 if saved[best] > 0 else 0
