"""An order of the rows that their contents fix, so that the order they came in never matters."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from comparer.arrays import Bools, Floats, Ints, ends_of_runs
from comparer.inputs.study.rows import Rows, ScoreKey


def content_order(rows: Rows, reference: str) -> Ints:
    first = next(key for key in rows.scores if key.model == reference)
    scores = rows.scores[first]
    if len(rows.labels) > 1:  # a row may lack this label, and then its score
        scores = np.where(np.isnan(scores), -np.inf, scores)
    return _by_falling_score(scores, _tie_breakers(rows, first))


def _tie_breakers(rows: Rows, first: ScoreKey) -> Iterator[NDArray[Any]]:
    yield from rows.labels.values()
    yield from (scores for key, scores in rows.scores.items() if key != first)
    if rows.labelled is not None:
        yield rows.labelled
    if rows.weights is not None:
        yield rows.weights
    for categories in (rows.clusters, *rows.guards.values(), *rows.slices.values(), rows.periods):
        if categories:
            yield categories.codes
    if rows.per:
        yield rows.per.codes
    yield from rows.amounts.values()
    yield from (division.compact().codes for division in rows.divisions.values())
    if rows.identity is not None:
        yield rows.identity


def _by_falling_score(scores: Floats, tie_breakers: Iterator[NDArray[Any]]) -> Ints:
    """Then by each tie-breaker. Only rows still tied are sorted again."""
    order = np.argsort(scores)[::-1].astype(np.int32)
    ends = ends_of_runs(scores[order])
    for column in tie_breakers:
        if ends.all():
            break
        for start, stop in _pieces(ends):
            _break_ties(order[start:stop], ends[start:stop], column)
    return order


def _pieces(ends: Bools, size: int = 2**20) -> Iterator[tuple[int, int]]:
    """Ranges of whole ties, short enough to sort within the processor's cache."""
    start = 0
    while start < len(ends):
        last = min(start + size, len(ends)) - 1
        stop = last + int(ends[last:].argmax()) + 1
        yield start, stop
        start = stop


def _break_ties(order: Ints, ends: Bools, column: NDArray[Any]) -> None:
    tied = np.flatnonzero(~(ends & np.roll(ends, 1)))
    if not len(tied):
        return
    values = column[order[tied]]
    if values.dtype.kind == "f":
        values = np.unique(values, return_inverse=True)[1]
    keys = ((np.cumsum(ends[tied]) - ends[tied]) << 32) + values
    within = np.argsort(keys)
    order[tied] = order[tied[within]]
    ends[tied] = ends_of_runs(keys[within])
