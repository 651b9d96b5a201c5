"""The checked, paired rows that the analysis works on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from comparer import limits
from comparer.arrays import Bools, Floats, Ints, ends_of_runs
from comparer.document.types import Dropped
from comparer.errors import ComparerError, suggestion
from comparer.inputs.cells.categories import Categories, encode
from comparer.inputs.cells.labels import UNLABELLED
from comparer.inputs.cells.periods import group_periods
from comparer.inputs.study.study import Cases, Fold, Groups, Origin, Study, Task
from comparer.options.settings import Settings
from comparer.phrasing import shown


@dataclass
class Rows:
    """Paired columns as they were read: labels may be UNLABELLED, and scores NaN."""

    labels: Ints
    scores: dict[str, Floats]
    weights: Floats | None = None
    clusters: Categories | None = None
    slices: dict[str, Categories] = field(default_factory=dict)
    periods: Categories | None = None
    possible_clusters: dict[str, Categories] = field(default_factory=dict)

    def keep(self, rows: Ints | Bools) -> None:
        """In place and a column at a time, so that memory never holds the table twice."""
        self.labels = self.labels[rows]
        for name in self.scores:
            self.scores[name] = self.scores[name][rows]
        self.weights = None if self.weights is None else self.weights[rows]
        self.clusters = self.clusters and self.clusters.take(rows)
        self.slices = {name: each.take(rows) for name, each in self.slices.items()}
        self.periods = self.periods and self.periods.take(rows)
        self.possible_clusters = {n: each.take(rows) for n, each in self.possible_clusters.items()}


def check_names(names: list[str], settings: Settings) -> None:
    if len(names) < 2:
        raise ComparerError(
            f"Comparing takes two or more models; got {shown(names)}. Give another file, or "
            "name two columns with --score."
        )
    for name in names:
        if names.count(name) > 1:
            raise ComparerError(f"Two models are named {name!r}. Name each, as in NAME=FILE.")
        if not 0 < len(name.strip()) <= limits.NAME_LENGTH:
            raise ComparerError(
                f"A model's name takes 1 to {limits.NAME_LENGTH} characters; got {name[:60]!r}."
            )
    mentioned = {
        "--reference": [settings.reference] if settings.reference else [],
        "--lower-is-positive": settings.lower_is_positive,
        "--threshold": [name for name in settings.threshold or {} if name],
    }
    for option, wanted in mentioned.items():
        for name in wanted:
            if name not in names:
                raise ComparerError(
                    f"{option} names {name!r}, but the models are {shown(names)}."
                    + suggestion(name, names)
                )
    if settings.threshold and "" not in settings.threshold:
        for name in names:
            if name not in settings.threshold:
                raise ComparerError(f"No threshold for {name!r}. Add --threshold {name}=T.")


def build_table(rows: Rows, settings: Settings, origin: Origin) -> Study:
    """Uses up `rows`."""
    reference = settings.reference or next(iter(rows.scores))
    for name in settings.lower_is_positive:
        rows.scores[name] = -rows.scores[name]
    if rows.weights is not None and not rows.weights.all():
        rows.keep(rows.weights != 0)
    dropped, unlabelled_scores = _drop_incomplete(rows)
    positives = int(np.count_nonzero(rows.labels))
    if not 0 < positives < len(rows.labels):
        raise ComparerError(
            f"No {'negative' if positives else 'positive'} row is left once rows with a missing "
            "value or a zero weight are dropped. Comparing needs both classes."
        )

    rows.clusters = rows.clusters and rows.clusters.compact()
    rows.slices = {name: each.compact() for name, each in rows.slices.items()}
    rows.periods = rows.periods and group_periods(rows.periods, positives)
    rows.keep(_content_order(rows.scores[reference], _tie_breakers(rows, reference)))
    groups = {name: _groups(each) for name, each in rows.slices.items()}
    count = len(rows.labels)
    cases = Cases(
        rows.labels.astype(bool),
        _in_order_of_appearance(rows.clusters)
        if rows.clusters
        else np.arange(count, dtype=np.int32),
        rows.weights,
        {name: each for name, each in groups.items() if name not in settings.guard},
        {name: groups[name] for name in settings.guard},
        _groups(rows.periods) if rows.periods else None,
        {name: _in_order_of_appearance(each) for name, each in rows.possible_clusters.items()},
    )
    fold = Fold("", cases, {name: [scores] for name, scores in rows.scores.items()})
    return Study(
        [Task("", [fold], count, positives)],
        {name: [name] for name in rows.scores},
        reference,
        count,
        positives,
        rows.clusters is not None,
        dropped,
        unlabelled_scores,
        origin,
    )


def _groups(categories: Categories) -> Groups:
    return Groups(categories.codes, categories.names.to_pylist())


def _drop_incomplete(rows: Rows) -> tuple[list[Dropped], dict[str, Floats]]:
    unlabelled = rows.labels == UNLABELLED
    dropped = [Dropped(None, 0, 0, int(unlabelled.sum()))] if unlabelled.any() else []
    incomplete = unlabelled.copy()
    for name, scores in rows.scores.items():
        if (lacking := np.isnan(scores)).any():
            counts = [int((rows.labels[lacking] == side).sum()) for side in (1, 0, UNLABELLED)]
            dropped.append(Dropped(name, *counts))
            incomplete |= lacking
    unlabelled_scores = {name: scores[unlabelled] for name, scores in rows.scores.items()}
    if dropped:
        rows.keep(~incomplete)
    return dropped, unlabelled_scores


def _in_order_of_appearance(clusters: Categories) -> Ints:
    """Numbers that do not depend on how the clusters' names are spelled."""
    return np.asarray(encode(pa.array(clusters.codes)).indices.to_numpy())


def _tie_breakers(rows: Rows, reference: str) -> Iterator[NDArray[Any]]:
    yield rows.labels
    yield from (scores for name, scores in rows.scores.items() if name != reference)
    if rows.weights is not None:
        yield rows.weights
    for categories in (rows.clusters, *rows.slices.values(), rows.periods):
        if categories:
            yield categories.codes


def _content_order(scores: Floats, tie_breakers: Iterator[NDArray[Any]]) -> Ints:
    """Rows by falling score, then by each tie-breaker. Only rows still tied are sorted again."""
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
