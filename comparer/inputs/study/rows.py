"""Paired columns as they were read, before they are divided into tasks and folds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np

from comparer.arrays import Bools, Floats, Ints
from comparer.inputs.cells.categories import Categories
from comparer.inputs.cells.labels import UNLABELLED


def in_any(masks: Iterable[Bools]) -> Bools:
    return np.asarray(reduce(np.logical_or, masks))


class ScoreKey(NamedTuple):
    model: str
    run: str
    label: str


@dataclass
class Rows:
    labels: dict[str, Ints]
    """By name, which is empty if there is one. Any may be UNLABELLED."""
    scores: dict[ScoreKey, Floats]
    """NaN where missing."""
    weights: Floats | None = None
    clusters: Categories | None = None
    guards: dict[str, Categories] = field(default_factory=dict)
    slices: dict[str, Categories] = field(default_factory=dict)
    """The names of a slice or a guard are floats where it is yet to be put in ranges."""
    per: Categories | None = None
    amounts: dict[str, Floats] = field(default_factory=dict)
    """By option: value, and cost."""
    periods: Categories | None = None
    possible_clusters: dict[str, Categories] = field(default_factory=dict)
    possible_folds: Categories | None = None
    divisions: dict[str, Categories] = field(default_factory=dict)
    """By option: task, fold, and run as the repeat of a cross-validation."""
    identity: Ints | None = None
    """Equal where rows are one case. None if each row is a case of its own."""
    labelled: Bools | None = None
    """Where rows without a label stay, as negatives: the others."""
    audited: bool = False
    alerts_only: bool = False
    unpaired: bool = False
    """Each fold is a model's arm, under its name. The others' scores there mean nothing."""

    def keep(self, rows: Ints | Bools) -> None:
        """In place and a column at a time, so that memory never holds the table twice."""
        for name in self.labels:
            self.labels[name] = self.labels[name][rows]
        for key in self.scores:
            self.scores[key] = self.scores[key][rows]
        for columns in (self.guards, self.slices, self.possible_clusters, self.divisions):
            columns.update({name: each.take(rows) for name, each in columns.items()})
        self.weights = None if self.weights is None else self.weights[rows]
        self.identity = None if self.identity is None else self.identity[rows]
        self.labelled = None if self.labelled is None else self.labelled[rows]
        self.clusters = self.clusters and self.clusters.take(rows)
        self.amounts = {option: each[rows] for option, each in self.amounts.items()}
        self.possible_folds = self.possible_folds and self.possible_folds.take(rows)
        self.per = self.per and self.per.take(rows)
        self.periods = self.periods and self.periods.take(rows)

    def has_label(self) -> Bools:
        return in_any(labels != UNLABELLED for labels in self.labels.values())

    def is_positive(self) -> Bools:
        return in_any(labels == 1 for labels in self.labels.values())

    def never_labelled(self) -> Bools:
        """The rows of cases that have no label in any task."""
        has_label = self.has_label()
        if self.identity is None or has_label.all():
            return ~has_label
        return ~np.isin(self.identity, self.identity[has_label])

    def count(self, rows: Bools | Ints) -> int:
        """How many different cases they are."""
        if self.identity is not None:
            return len(np.unique(self.identity[rows]))
        return int(np.count_nonzero(rows)) if rows.dtype == bool else len(rows)
