"""Thresholds as they are printed: typed into a deployment, each flags exactly its rows."""

from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np

from comparer.measure.cuts import Cut
from comparer.stats.ranking import Ranking

FEWEST_DIGITS = 3


def printed_threshold(cut: Cut) -> float:
    """On the ranking's scale. A stated one stands, unless only single precision lets it work."""
    cut = cut.on_all_rows
    if np.isnan(cut.threshold):
        return np.nan
    if cut.stated is not None and (not cut.depth or _lowest(cut.ranking, cut.depth) >= cut.stated):
        return cut.stated
    return shortest_threshold(cut.ranking, cut.depth)


def shortest_threshold(ranking: Ranking, depth: int) -> float:
    """The number with the fewest digits that flags so many top rows, which end a tie.

    It does so in double precision, and in the scores' own.
    """
    lowest = _lowest(ranking, depth)
    if not np.isfinite(lowest):
        return lowest
    as_stored = ranking.scores.dtype.type
    for digits in range(FEWEST_DIGITS, 17):
        rounded = float(Context(digits, ROUND_FLOOR).plus(Decimal(repr(lowest))))
        with np.errstate(over="ignore"):
            if depth == len(ranking.order) or as_stored(rounded) > ranking.score_at(depth):
                return rounded
    return lowest


def _lowest(ranking: Ranking, depth: int) -> float:
    return float(ranking.score_at(depth - 1))
