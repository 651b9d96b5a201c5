"""Whether a candidate's top rows in a group are as good as the reference's top rows there."""

import math

import numpy as np

from comparer.arrays import Floats, Ints, ratio
from comparer.decide.tallies import rows_of_false_alerts
from comparer.measure.subsets import Part
from comparer.measure.values import Values
from comparer.stats.intervals import NEGLIGIBLE
from comparer.stats.support import FEWEST_UNITS

STANDARD_ERRORS = 2
# To find under this share of the reference's cases is to fall behind.
KEPT_UP = 0.9
# Beyond this further share of the negatives, strong models all find nearly every case.
MOST_ROOM = 0.05


def is_less_sure(values: Values, candidate: str) -> bool:
    """On as many alerts as the reference raises. In a risky group, even chance looks precise."""
    reference = values.study.reference
    worked = [
        _shares_flagged(part, reference, _weights(part)) for part in values.parts_of(reference)
    ]
    (new, new_rows), (old, old_rows) = (_surest(values, m, worked) for m in (candidate, reference))
    pooled = float(ratio(new * new_rows + old * old_rows, new_rows + old_rows))
    variance = pooled * (1 - pooled) * float(ratio(new_rows + old_rows, new_rows * old_rows))
    return old - new > STANDARD_ERRORS * math.sqrt(max(variance, 0))


def falls_behind(values: Values, candidate: str) -> bool:
    """For as many false alerts as the candidate raises, and enough further ones to tell."""
    own = [
        _shares_flagged(part, candidate, _weights(part) * ~part.sample.positive)
        for part in values.parts_of(candidate)
    ]
    rooms = [min(FEWEST_UNITS / values.rows_of(positive=False), MOST_ROOM)]
    # Further down, its scores may be one tie, whose best order would find every case.
    if rows_of_false_alerts(values, candidate)[0] >= FEWEST_UNITS:
        rooms.append(-NEGLIGIBLE)
    return any(_finds_less(values, candidate, [each + room for each in own]) for room in rooms)


def _finds_less(values: Values, candidate: str, fprs: list[Floats]) -> bool:
    new, old = (_recall_at(values, model, fprs) for model in (candidate, values.study.reference))
    return new < KEPT_UP * old


def _recall_at(values: Values, model: str, fprs: list[Floats]) -> float:
    finds = cases = 0.0
    for part, shares in zip(values.parts_of(model), fprs, strict=True):
        weights, positive = _weights(part), part.sample.positive
        for run in part.fold.runs[model]:
            left = _weight_left(part, run.ranking.scores[part.index], weights * ~positive, shares)
            finds += float(weights[positive & (left >= 0)].sum())
            cases += float(weights[positive].sum())
    return float(ratio(finds, cases))


def _surest(values: Values, model: str, worked: list[Floats]) -> tuple[float, float]:
    """The precision of its top rows, and how many rows of equal weight they amount to."""
    finds = alerts = squares = 0.0
    for part, shares in zip(values.parts_of(model), worked, strict=True):
        weights, runs = _weights(part), part.fold.runs[model]
        for run in runs:
            left = _weight_left(part, run.ranking.scores[part.index], weights, shares)
            taken = left.clip(0, weights) / len(runs)
            finds += taken[part.sample.positive].sum()
            alerts += taken.sum()
            squares += (taken * weights).sum()
    return float(ratio(finds, alerts)), float(ratio(alerts**2, squares)) / values.repeats_of_a_row


def _shares_flagged(part: Part, model: str, weights: Floats) -> Floats:
    """Of each queue's weight."""
    flagged = np.mean([run.cut.shares[part.index] for run in part.fold.runs[model]], axis=0)
    queues = _queues(part)
    return np.nan_to_num(
        ratio(np.bincount(queues, flagged * weights), np.bincount(queues, weights))
    )


def _weight_left(part: Part, scores: Floats, weights: Floats, shares: Floats) -> Floats:
    """Of that share of its queue, when each row's turn comes. A tie gets its best order."""
    queues = _queues(part)
    sizes = np.bincount(queues, weights)
    order = np.lexsort((~part.sample.positive, -scores, queues))
    above = np.empty_like(weights)
    above[order] = np.cumsum(weights[order]) - weights[order]
    ends = np.cumsum(sizes) - sizes + shares * sizes
    return np.asarray(ends[queues] - above)


def _weights(part: Part) -> Floats:
    """As the metrics see them, so that a trial's arms are at one prevalence."""
    scale = np.where(part.sample.positive, 1, part.scope.negative_scale[0])
    return part.sample.weights_at(slice(None)) * scale


def _queues(part: Part) -> Ints:
    queues = part.sample.queues
    return np.zeros(len(part.sample.positive), np.int32) if queues is None else queues
