"""DeLong's test for two ROC-AUCs, on independent rows of equal weight."""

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


def mean_and_variance(placed: Floats, positive: Bools) -> tuple[float, float]:
    """Of an area, from its placements; or of a difference, from theirs."""
    positives = placed[positive]
    negatives = len(placed) - len(positives)
    if min(len(positives), negatives) < 2:
        return math.nan, math.nan
    # Both classes' placements have the area as their mean.
    area = float(positives.mean())
    deviations = placed - area
    deviations[positive] = 0
    of_negatives = float(np.einsum("i,i", deviations, deviations)) / (negatives - 1)
    return area, float(positives.var(ddof=1)) / len(positives) + of_negatives / negatives


def delong(gaps: Floats, positive: Bools) -> tuple[float, float]:
    """z and the two-sided p-value, from the candidate's placements minus the reference's."""
    return _test(*mean_and_variance(gaps, positive))


def unpaired_delong(new: tuple[float, float], old: tuple[float, float]) -> tuple[float, float]:
    """The same from each area and its variance, on rows of its own."""
    return _test(new[0] - old[0], new[1] + old[1])


def _test(gain: float, variance: float) -> tuple[float, float]:
    if variance < 1e-28:
        return (0.0, 1.0) if abs(gain) < 1e-14 else (math.nan, math.nan)
    z = gain / math.sqrt(variance)
    return z, math.erfc(abs(z) / math.sqrt(2))
