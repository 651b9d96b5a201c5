"""What a candidate's ties alone cost in ROC-AUC: as much as the reference would lose with them."""

import math
from statistics import fmean

import numpy as np

from comparer.arrays import Floats
from comparer.measure.metrics import METRICS
from comparer.measure.readings import read_curve
from comparer.measure.subsets import Part
from comparer.measure.values import Values
from comparer.stats.ranking import Ranking, rank

# Ties that each hold less of the list cost next to nothing, and are not worth a second ranking.
LARGE_TIE = 0.01


class Ties:
    """Each model's first run stands for the others."""

    def __init__(self, overall: Values, candidate: str) -> None:
        self._reference = reference = overall.study.reference
        self._tied_reference = {}
        for new, old in zip(overall.parts_of(candidate), overall.parts_of(reference), strict=True):
            ranking = new.fold.runs[candidate][0].ranking
            if _has_a_large_tie(ranking):
                in_use = old.fold.runs[reference][0].ranking
                self._tied_reference[old.fold] = _with_scores_of(in_use, ranking)

    def cost_in(self, values: Values) -> float:
        """To two places, as the report gives it."""
        costs = [self._cost_in(part) for part in values.parts_of(self._reference)]
        defined = [cost for cost in costs if not math.isnan(cost)]
        return max(0.0, round(fmean(defined or [0]), 2))

    def _cost_in(self, part: Part) -> float:
        if (scores := self._tied_reference.get(part.fold)) is None:
            return 0.0
        ranking = rank(scores[part.index], part.sample.positive)
        tied = read_curve(part.scope.unresampled, ranking, part.fpr)[0]
        in_full = part.readings(self._reference, "curve")[0]
        area = METRICS["roc_auc"].measure
        return area(in_full).value - area(tied).value


def _has_a_large_tie(ranking: Ranking) -> bool:
    largest = np.diff(np.flatnonzero(ranking.ends_tie), prepend=-1).max()
    return bool(largest > max(1, LARGE_TIE * len(ranking.order)))


def _with_scores_of(ranking: Ranking, other: Ranking) -> Floats:
    """For each row, the other's score as far down its list. A tie of its own stays whole."""
    rows = len(ranking.order)
    places = ranking.through_ties(np.arange(1, rows + 1)) - 1
    scores = np.empty(rows, other.scores.dtype)
    scores[ranking.order] = other.score_at(places * len(other.order) // rows)
    return scores
