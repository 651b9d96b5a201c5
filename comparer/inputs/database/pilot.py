"""A first, small sample. The file reader tells the roles from it, and it guides the design."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from comparer import limits
from comparer.arrays import Floats, Ints
from comparer.errors import ComparerError
from comparer.inputs.cells.categories import Categories
from comparer.inputs.cells.labels import UNLABELLED
from comparer.inputs.cells.ranges import round_edges
from comparer.inputs.database.engine import Engine
from comparer.inputs.database.expressions import draw, drawn_rows, look_up
from comparer.inputs.database.joining import Joined
from comparer.inputs.database.labelling import Labelling
from comparer.inputs.database.refusals import has_copies, not_for_a_sample
from comparer.inputs.database.tables import as_parts, as_sheet
from comparer.inputs.roles.overlooked import possible_clusters
from comparer.inputs.roles.score_columns import ONLY_LABEL
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.assembly import Assembly
from comparer.inputs.study.shared_values import Holders
from comparer.inputs.study.study import Origin
from comparer.options.settings import Settings

SALT = -1
FEWEST_OF_A_LABEL = 30


@dataclass(frozen=True)
class Pilot:
    columns: dict[str, Column]
    """Each model's, among the tables' first rows."""
    runs: dict[str, list[str]]
    origin: Origin
    cluster_like: list[Column]
    ranges: dict[str, list[float]]
    """The edges for each slice column that measures something."""
    labels: Ints
    weights: Floats
    scores: dict[str, Floats]
    """Of the complete rows. Higher means positive."""
    unlabelled_scores: dict[str, Floats]

    def classes(self) -> tuple[Floats, Floats]:
        """Each row's weight as a true case, and as a negative."""
        return self.weights * (self.labels == 1), self.weights * (self.labels == 0)


def take_pilot(
    engine: Engine,
    joined: Joined,
    labelling: Labelling,
    labels: Holders,
    size: int,
    settings: Settings,
) -> Pilot:
    of_each = max(FEWEST_OF_A_LABEL, size // len(labelling.counts))
    one_in = {value: -(-count // of_each) for value, count in labelling.counts.items()}
    every = look_up(labelling.as_written, one_in, max(one_in.values()))
    drawn = draw(engine, [joined.rows[name] for name in joined.key], SALT)
    chosen = joined.rows.mutate(every=every, draw=drawn, written=labelling.as_written)
    chosen = chosen.filter(*map(joined.is_in, joined.tables))
    most = 2 * of_each * len(one_in)
    fetched = engine.fetch(drawn_rows(chosen, most, joined.has_id)).sort_by("draw")
    if len(fetched) >= most or len(fetched["written"].unique()) < len(one_in):
        raise has_copies(joined.tables[0].source)

    sheets: list[Sheet] = []
    in_head: dict[Column, Column] = {}
    for table in joined.tables:
        own = fetched.select([joined.name(column) for column in table.head.columns])
        sheets.append(as_sheet(table.source, own.rename_columns(list(table.rows.columns))))
        in_head |= dict(zip(sheets[-1].columns, table.head.columns, strict=True))
    # What is missing is counted in the engine, where the counts are the table's.
    assembly = Assembly(*as_parts(joined.tables, sheets), replace(settings, missing="drop"))
    if assembly.split_by:
        raise not_for_a_sample("A long table", "Make a view for each model")
    rows, runs, origin = assembly.read()
    _check_same_label(assembly, labels)

    scores = {
        key.model: np.asarray(settings.sign(key.model) * each, float)
        for key, each in rows.scores.items()
    }
    classes = rows.labels[ONLY_LABEL]
    weights = fetched["every"].to_numpy() * (1.0 if rows.weights is None else rows.weights)
    kept = (classes != UNLABELLED) & (weights > 0) & ~np.isnan(list(scores.values())).any(axis=0)
    return Pilot(
        _score_columns(assembly, in_head),
        runs,
        origin,
        [] if settings.cluster else [in_head[column] for column in _cluster_like(assembly)],
        _range_edges(rows.guards | rows.slices, fetched["every"].to_numpy()),
        classes[kept],
        weights[kept],
        {model: each[kept] for model, each in scores.items()},
        {model: each[classes == UNLABELLED] for model, each in scores.items()},
    )


def _range_edges(columns: Mapping[str, Categories], every: Ints) -> dict[str, list[float]]:
    evenly = np.searchsorted(every.cumsum(), np.linspace(0, every.sum(), len(every)))
    return {
        name: round_edges(values.names.to_numpy()[values.codes[evenly]])
        for name, values in columns.items()
        if pa.types.is_floating(values.names.type)
    }


def _check_same_label(assembly: Assembly, labels: Holders) -> None:
    """The first rows alone had to tell it."""
    told = [record.roles["label"] for record in assembly.records if "label" in record.roles]
    if told != [column.name for column in labels.values()]:
        raise ComparerError(f"{assembly.sheets[0].source}: name the true label with --label.")


def _score_columns(assembly: Assembly, in_head: Mapping[Column, Column]) -> dict[str, Column]:
    columns = {}
    for model, runs in assembly.runs.items():
        run, *other_runs = runs.values()
        if other_runs:
            raise not_for_a_sample(f"The runs of {model!r}", "Compare one run of each model")
        column = run.score.by_label[ONLY_LABEL]
        if column not in in_head or "predicted class" in run.part.record.roles:
            raise not_for_a_sample(
                f"The score of {model!r}, which is not the positive class's as it is stored,",
                "Compute that one in a view",
            )
        columns[model] = in_head[column]
    return columns


def _cluster_like(assembly: Assembly) -> list[Column]:
    """By name alone: a sample hides how often their values repeat."""
    found = []
    for columns in assembly.unused.values():
        key = [column for column in columns if column in assembly.taken]
        names = possible_clusters(columns, key, limits.ROWS)
        found += [column for column in columns if column.name in names]
    return found
