"""Tenths of a list, and how far a population has moved between them."""

import numpy as np

from comparer.arrays import Floats, Ints, ratio
from comparer.stats.ranking import Ranking

DECILES = 10


def deciles_of(ranking: Ranking, weights: Floats) -> Ints:
    """Each row's, from 0 at the top. Equal scores stay together, in the decile of their middle."""
    ends = np.flatnonzero(ranking.ends_tie)
    through = weights[ranking.order].cumsum()[ends]
    middles = (through - np.diff(through, prepend=0) / 2) / through[-1]
    of_ties = np.minimum(DECILES * middles + 1e-9, DECILES - 1).astype(np.int8)
    by_row = np.empty(len(weights), np.int8)
    by_row[ranking.order] = np.repeat(of_ties, np.diff(ends, prepend=-1))
    return by_row


def stability_index(before: Floats, after: Floats, row_weight: float) -> Floats:
    """PSI, from weights as [bin, lane]. A bin that is empty on one side gets half a row there."""
    is_used = (before > 0) | (after > 0)
    old, new = (
        ratio(np.where(side > 0, side, row_weight / 2), side.sum(axis=0))
        for side in (before, after)
    )
    return np.asarray(np.where(is_used, (new - old) * np.log(new / old), 0).sum(axis=0))
