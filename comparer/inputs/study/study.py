"""What a comparison rests on: tasks, their cases, and each model's runs.

Two files are one task with one fold, and one run for each model.
"""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from comparer.arrays import Bools, Floats, Ints
from comparer.document.types import Dropped, Input


@dataclass(frozen=True)
class Groups:
    """A column that divides the rows."""

    codes: Ints
    """Each row's place in `names`."""
    names: list[str]
    """The same list in every fold and task, in the order shown."""
    ordered: bool = False
    """Whether that order means something, as that of ranges does."""

    def take(self, rows: Ints | slice) -> Groups:
        return replace(self, codes=self.codes[rows])


@dataclass(frozen=True)
class Cases:
    """Rows are in an order fixed by their contents, so the order they came in never matters."""

    positive: Bools
    units: Ints
    """What is resampled (int32): the row, or its cluster. Numbered from 0 across the study, so
    a row that is in several tasks or folds has one number."""
    weights: Floats | None = None
    slices: dict[str, Groups] = field(default_factory=dict)
    guards: dict[str, Groups] = field(default_factory=dict)
    periods: Groups | None = None
    possible_clusters: dict[str, Ints] = field(default_factory=dict)
    """For each column that looks like an undeclared cluster, the units that it would give."""
    per: Groups | None = None
    """The days, shifts or queues that each have a budget of their own."""
    values: Floats | None = None
    """What finding each row is worth: 0 on negative rows."""
    miss_costs: Floats | None = None
    """What missing each row costs: 0 on negative rows."""
    labelled: Bools | None = None
    """Where only some rows have labels: which. The others are not positive."""
    possible_folds: Groups | None = None
    """A column that evidently names folds, which no option named."""

    def take(self, rows: Ints | slice) -> Cases:
        def part(column: Any) -> Any:
            if isinstance(column, dict):
                return {name: part(each) for name, each in column.items()}
            if isinstance(column, Groups):
                return column.take(rows)
            return None if column is None else column[rows]

        return Cases(**{each.name: part(getattr(self, each.name)) for each in fields(self)})


@dataclass(frozen=True)
class Fold:
    """Rows that are ranked together. Both classes are among them, unless the study has several
    tasks."""

    name: str
    cases: Cases
    scores: dict[str, list[Floats]]
    """By model, then by run. Higher means positive: lower-is-positive scores are negated."""

    def take(self, rows: Ints | slice) -> Fold:
        scores = {model: [run[rows] for run in runs] for model, runs in self.scores.items()}
        return Fold(self.name, self.cases.take(rows), scores)


@dataclass(frozen=True)
class Task:
    name: str
    folds: list[Fold]
    """Every task has the same folds. Under repeated cross-validation, each pair of a repeat and a
    fold is one, and the models have one run each."""
    rows: int
    """Distinct rows: repeats do not multiply this, or the next."""
    positives: int


@dataclass(frozen=True)
class Origin:
    """What reading noticed."""

    inputs: list[Input] = field(default_factory=list)
    paired_by_position: bool = False
    pairing_unchecked: bool = False
    """Files were paired by position, unasked, and nothing in them shows that their orders match."""
    possible_weights: list[str] = field(default_factory=list)
    pooled_folds: str | None = None
    """A column that evidently names folds, which were pooled although no option said to."""
    lacks_ids: bool = False
    """Nothing says which rows are one case, nor that none are."""


@dataclass(frozen=True)
class Sampled:
    """The cases are a weighted sample of a table. The study's own counts are the table's."""

    engine: str
    fetched: int
    fetched_positives: int
    groups: dict[str, dict[str, tuple[int, int]]]
    """The table's rows and positives, by slice, guard or period column, then by group."""
    clusters: tuple[int, int, int] | None = None
    """The table's: all, those with a positive, and those with a negative."""


@dataclass(frozen=True)
class Study:
    tasks: list[Task]
    runs: dict[str, list[str]]
    """The names of each model's runs. Models are in the order given; paired runs line up."""
    reference: str
    rows: int
    """Distinct rows: runs, repeats and labels do not multiply this, or the next."""
    positives: int
    """Rows that are a true case in any task."""
    clustered: bool = False
    dropped: list[Dropped] = field(default_factory=list)
    unlabelled_scores: dict[str, Floats] = field(default_factory=dict)
    """By model: the scores of the rows that were dropped for want of a label. For one task, fold
    and run only."""
    origin: Origin = field(default_factory=Origin)
    sampled: Sampled | None = None
    audited: bool = False
    """The labelled rows were chosen by an audit, and their weights undo its design."""
    alerts_only: bool = False
    """The files hold each model's alerts alone. A row that a model does not list scores minus
    infinity."""
    unpaired: bool = False
    """Each model has rows of its own: the one task has a Fold for each, holding its scores
    alone."""

    @property
    def candidates(self) -> list[str]:
        return [name for name in self.runs if name != self.reference]

    @property
    def folds(self) -> list[Fold]:
        """Those of every task."""
        return [fold for task in self.tasks for fold in task.folds]

    @property
    def has_runs(self) -> bool:
        return any(len(runs) > 1 for runs in self.runs.values())

    @property
    def is_one_ranking(self) -> bool:
        """Whether each model is one list of scores, and so has one curve and one threshold."""
        return len(self.folds) == 1 and not self.has_runs
