"""Reads the labels from their counts, and checks in the same pass that the tables agree."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import ibis
import numpy as np

from comparer import limits
from comparer.arrays import Bools, Ints
from comparer.errors import ComparerError
from comparer.inputs.cells.labels import UNLABELLED, LabelCells
from comparer.inputs.database.engine import Engine, Expression
from comparer.inputs.database.expressions import as_key, as_text, count_by, look_up
from comparer.inputs.database.joining import Joined
from comparer.inputs.database.tables import Table, as_column
from comparer.inputs.sources.sheet import Arrow, Column
from comparer.inputs.study.shared_values import REMEDY, Holders, Role
from comparer.options.settings import Settings


@dataclass(frozen=True)
class Labelling:
    classes: Expression
    """1, 0 or UNLABELLED."""
    as_written: Expression
    counts: dict[Any, int]
    """Of each value of `as_written`, among the rows that every table has."""


def read_labels(
    engine: Engine,
    joined: Joined,
    labels: Holders,
    shared: Mapping[Role, Holders],
    settings: Settings,
) -> Labelling:
    tables, columns = joined.tables, list(labels.values())
    clashes = []
    for role, holders in shared.items():
        first, *others = holders.values()
        clashes += [(role.option, first, other) for other in others]
    keys = {f"in_{at}": joined.is_in(table) for at, table in enumerate(tables)}
    keys |= {f"label_{at}": joined.values(column) for at, column in enumerate(columns)}
    keys |= {f"key_{at}": as_key(joined.values(column)) for at, column in enumerate(columns)}
    keys |= {f"clash_{at}": _differ(joined, *pair) for at, (_, *pair) in enumerate(clashes)}
    found = count_by(engine, joined.rows, keys, columns[0], 10 * limits.TASKS)

    counts: Ints = found["rows"].to_numpy()
    present = {table: _flags(found, f"in_{at}") for at, table in enumerate(tables)}
    in_all = np.logical_and.reduce(list(present.values()))
    _check_absences(present, in_all, counts, settings)
    for at, (option, first, other) in enumerate(clashes):
        if differing := counts[_flags(found, f"clash_{at}") & in_all].sum():
            raise _disagreement(option, first, other, differing)

    agreed, classes = np.full(len(found), UNLABELLED), []
    for at, (head, column) in enumerate(labels.items()):
        held = present[next(table for table in tables if table.head is head)]
        own = np.full(len(found), UNLABELLED)
        own[held] = _classes(column, found[f"label_{at}"].filter(held), settings)
        agreed = np.where(agreed == UNLABELLED, own, agreed)
        if differing := counts[(own != agreed) & (own != UNLABELLED)].sum():
            raise _disagreement("label", columns[0], column, differing)
        meaning = dict(zip(found[f"key_{at}"].to_pylist(), own.tolist(), strict=True))
        classes.append(look_up(keys[f"key_{at}"], meaning, UNLABELLED))

    by_value: dict[Any, int] = {}
    for value, count in zip(found["key_0"].filter(in_all).to_pylist(), counts[in_all], strict=True):
        by_value[value] = by_value.get(value, 0) + int(count)
    return Labelling(
        ibis.greatest(*classes) if classes[1:] else classes[0], keys["key_0"], by_value
    )


def _flags(found: Arrow, name: str) -> Bools:
    return np.asarray(found[name].to_numpy(), bool)


def _classes(column: Column, values: Arrow, settings: Settings) -> Ints:
    cells = LabelCells(as_column(column.source, column.name, values))
    may_drop = settings.missing == "drop"
    cells.check_filled(may_drop)
    return cells.two_classes(settings.positive, settings.negative, may_drop, True).values


def _differ(joined: Joined, first: Column, other: Column) -> Expression:
    ours, theirs = joined.values(first), joined.values(other)
    kinds = ours.type(), theirs.type()
    if all(kind.is_numeric() for kind in kinds) and any(kind.is_floating() for kind in kinds):
        is_apart = (ours - theirs).abs() > 1e-6 * ours.abs()
        return is_apart.fill_null(ours.isnull() != theirs.isnull())
    if all(kind.is_temporal() for kind in kinds):
        ours, theirs = ours.cast("date"), theirs.cast("date")
    return as_text(ours).lower().fill_null("") != as_text(theirs).lower().fill_null("")


def _disagreement(what: str, first: Column, other: Column, rows: int) -> ComparerError:
    remedy = REMEDY.replace("files", "tables")
    return other.error(f"an id has another {what} in {first.source} ({rows:,} in all). {remedy}")


def _check_absences(
    present: Mapping[Table, Bools], in_all: Bools, counts: Ints, settings: Settings
) -> None:
    for table, held in present.items():
        if held.all() or (settings.missing == "drop" and in_all.any()):
            continue
        remedy = (
            "A model that skips rows can look better than it is. Score the same rows, or pass "
            "--missing drop to compare on those that every table has."
            if in_all.any()
            else "No id is in every table. Score the same test set, and write its ids alike."
        )
        absent = counts[~held].sum()
        raise ComparerError(f"{table.source}: lacks {absent:,} of the other tables' ids. {remedy}")
