"""The columns that the comparison uses, as one table in the engine."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import ibis
import numpy as np
import pyarrow as pa

from comparer.arrays import Floats
from comparer.inputs.cells.labels import UNLABELLED
from comparer.inputs.database.engine import Engine, Expression
from comparer.inputs.database.expressions import as_key, as_number, by_steps, draw
from comparer.inputs.database.joining import Joined
from comparer.inputs.database.pilot import Pilot
from comparer.inputs.sources.sheet import Column
from comparer.inputs.study.shared_values import BREAKDOWNS, Holders, Role
from comparer.options.settings import Settings


@dataclass(frozen=True)
class Frame:
    rows: Expression
    """With `label`, `weight`, `draw`, and the columns named below."""
    scores: dict[str, str]
    """By model. Higher means positive, and null missing."""
    described: dict[Role, str]
    """A slice or period column has a second, key_NAME, to be counted by."""
    cluster_like: list[str]
    origins: dict[str, Column]
    has_id: bool

    def described_as(self, option: str) -> str | None:
        return next((name for role, name in self.described.items() if role.option == option), None)

    def complete(self) -> Frame:
        rows = self.rows
        has_scores = [rows[name].notnull() for name in self.scores.values()]
        return replace(
            self, rows=rows.filter(rows.label != UNLABELLED, rows.weight > 0, *has_scores)
        )


def make_frame(
    engine: Engine,
    joined: Joined,
    classes: Expression,
    pilot: Pilot,
    shared: Mapping[Role, Holders],
    settings: Settings,
) -> Frame:
    key = [joined.rows[name] for name in joined.key]
    columns = {"label": classes, "draw": draw(engine, key, settings.seed)}
    columns["weight"] = ibis.literal(1).cast("float64")
    scores, described, origins = {}, {}, {}
    for at, (model, column) in enumerate(pilot.columns.items()):
        values, scores[model] = _numbers(joined, column), f"score_{at}"
        columns[scores[model]] = -values if settings.sign(model) < 0 else values
    for at, (role, holders) in enumerate(shared.items()):
        name = described[role] = "weight" if role.option == "weight" else f"described_{at}"
        column = origins[name] = next(iter(holders.values()))
        values = _numbers(joined, column) if role.option == "weight" else joined.values(column)
        is_time = role.option == "period" and values.type().is_timestamp()
        columns[name] = values.date() if is_time else values
        if role.option in BREAKDOWNS and role.wanted in pilot.ranges:
            columns[f"key_{name}"] = _in_ranges(column, values, pilot.ranges[role.wanted])
        elif role.option in (*BREAKDOWNS, "period"):
            columns[f"key_{name}"] = as_key(columns[name])
    cluster_like = {f"cluster_like_{at}": column for at, column in enumerate(pilot.cluster_like)}
    columns |= {name: joined.values(column) for name, column in cluster_like.items()}
    rows = joined.rows.select(**columns)
    return Frame(rows, scores, described, list(cluster_like), origins | cluster_like, joined.has_id)


def as_stored(column: Column, numbers: Floats) -> Floats:
    """In the column's precision, where a stored 0.7 meets a threshold of 0.7."""
    with np.errstate(over="ignore"):
        return numbers.astype(np.float32) if column.head.type == pa.float32() else numbers


def _in_ranges(column: Column, values: Expression, edges: list[float]) -> Expression:
    numbers, stored = as_number(values), as_stored(column, np.array(edges)).tolist()
    return numbers.isnull().ifelse(-1, by_steps(numbers, stored, range(len(edges) + 1)))


def _numbers(joined: Joined, column: Column) -> Expression:
    values = joined.values(column)
    if not (values.type().is_numeric() or values.type().is_boolean()):
        raise column.error(f"holds {values.type()}, where numbers are needed. Cast it in a view.")
    return as_number(values.cast("int32") if values.type().is_boolean() else values)
