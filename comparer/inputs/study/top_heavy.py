"""Whether the rows that have labels, or that a file lists, are those that models rank high."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from comparer.arrays import Bools, Floats

ROWS_EXAMINED = 50_000
# Fewer missing labels than this are gaps in a labelled table, wherever they lie.
FEWEST_UNLABELLED = 0.1
# Chance must be this unlikely to have labelled the top of a list: less so, if little else is.
BEYOND_DOUBT, UNLIKELY, NEARLY_ALL = 1e-6, 0.05, 0.8
FAR_AHEAD, STANDARD_ERRORS = 0.8, 5


@dataclass(frozen=True)
class Lead:
    """How some rows rank against the others, by Mann and Whitney."""

    share: float
    """Of the pairs, those in which they are ahead."""
    z: float


def lead_of(scores: Floats, marked: Bools) -> Lead:
    ours, theirs = (
        np.sort(side[:: 1 + len(side) // ROWS_EXAMINED])
        for side in (scores[marked], scores[~marked])
    )
    below = np.searchsorted(theirs, ours) + np.searchsorted(theirs, ours, "right")
    share = float(below.mean()) / 2 / len(theirs)
    spread = math.sqrt((len(ours) + len(theirs) + 1) / (12 * len(ours) * len(theirs)))
    return Lead(share, (share - 0.5) / spread)


def labels_favour_the_top(each_run: Sequence[Floats], labelled: Bools) -> bool:
    """Scores are NaN where a run lacks the row."""
    is_evident, is_suggested, on_top = False, False, np.zeros(len(labelled), bool)
    scored = np.zeros(len(labelled), bool)
    for run in each_run:
        scored |= (listed := ~np.isnan(run))
        scores, known = run[listed], labelled[listed]
        share = float(known.mean()) if len(known) else 0.0
        if not 0 < share <= 1 - FEWEST_UNLABELLED:
            continue
        top = run > scores[~known].max()
        on_top |= top
        chance = _chance_of_run(int(top.sum()), int(known.sum()), len(known))
        lead = lead_of(scores, known)
        is_far_ahead = lead.share >= FAR_AHEAD and lead.z >= STANDARD_ERRORS
        is_evident |= share <= 0.5 and (chance <= BEYOND_DOUBT or is_far_ahead)
        is_suggested |= chance <= UNLIKELY
    return is_evident or (is_suggested and on_top.sum() >= NEARLY_ALL * (labelled & scored).sum())


def _chance_of_run(length: int, labelled: int, rows: int) -> float:
    """That so many top rows would all have labels, if labels were missing at random."""
    steps = np.arange(min(length, ROWS_EXAMINED))
    return math.exp(float(np.log((labelled - steps) / (rows - steps)).sum()))
