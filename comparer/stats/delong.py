"""DeLong's test for two correlated ROC-AUCs, on independent rows of equal weight."""

import math

import numpy as np

from comparer.arrays import Bools, Floats
from comparer.stats.kernels import ENDS_STEP
from comparer.stats.ranking import Ranking, Sample, counts_above


def placements(sample: Sample, ranking: Ranking) -> Floats:
    """For each row, the share of the other class that the model orders rightly against it."""
    ends = np.flatnonzero(ranking.marks >= ENDS_STEP)
    tp, fp = counts_above(sample, ranking, ends + 1)
    more_tp, more_fp = np.diff(tp, prepend=0), np.diff(fp, prepend=0)
    in_order = np.repeat((tp - more_tp / 2) / tp[-1], np.diff(ends, prepend=-1))
    in_order[ranking.positive] = np.repeat(1 - (fp - more_fp / 2) / fp[-1], more_tp.astype(int))
    by_row = np.empty_like(in_order)
    by_row[ranking.order] = in_order
    return by_row


def delong(gaps: Floats, positive: Bools) -> tuple[float, float]:
    """z and the two-sided p-value, from the candidate's placements minus the reference's."""
    positives, negatives = gaps[positive], gaps[~positive]
    if min(len(positives), len(negatives)) < 2:
        return math.nan, math.nan
    variance = positives.var(ddof=1) / len(positives) + negatives.var(ddof=1) / len(negatives)
    gain = float(positives.mean())
    if variance < 1e-28:
        return (0.0, 1.0) if abs(gain) < 1e-14 else (math.nan, math.nan)
    z = gain / math.sqrt(variance)
    return z, math.erfc(abs(z) / math.sqrt(2))
