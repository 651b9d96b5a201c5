"""A table as read from a file, before any column has a role."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from comparer import limits
from comparer.arrays import Ints
from comparer.errors import ComparerError, suggestion
from comparer.phrasing import shown

HEAD_ROWS = 5000
Arrow = Any


@dataclass(frozen=True, eq=False)
class Column:
    source: str
    name: str
    head: Arrow
    """The first rows, which are enough to tell most roles."""
    load: Callable[[], Arrow]
    """Reads the whole column anew, so that a large one need not stay in memory."""
    place: Callable[[int], str]

    def error(self, problem: str, row: int | None = None) -> ComparerError:
        where = [self.source]
        where += [] if row is None else [self.place(row)]
        where += [f"column {self.name!r}"] if self.name else []
        return ComparerError(f"{', '.join(where)}: {problem}")


@dataclass(frozen=True, eq=False)
class Sheet:
    source: str
    columns: list[Column]
    rows: int

    def find(self, wanted: str) -> Column | None:
        """By exact name, by name in any letter case, or by position from 1."""
        folded = wanted.strip().casefold()
        matches = [column for column in self.columns if column.name == wanted] or [
            column for column in self.columns if column.name.casefold() == folded
        ]
        if len(matches) > 1:
            raise ComparerError(
                f"{self.source}: {len(matches)} columns are named {wanted!r}. "
                "Rename one, or give the column's position."
            )
        if not matches and wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        return matches[0] if matches else None

    def lacks(self, wanted: str, option: str) -> ComparerError:
        names = [column.name for column in self.columns]
        return ComparerError(
            f"{self.source}: no column {wanted!r} for {option}. "
            f"The columns are {shown(names, 20)}.{suggestion(wanted, names)}"
        )

    def split(self, groups: Mapping[str, Ints]) -> list["Sheet"]:
        """A sheet for each group of rows, with its key as the source."""

        def part(column: Column, values: Arrow, source: str, rows: Ints) -> Column:
            return Column(
                source,
                column.name,
                values.take(rows[:HEAD_ROWS]),
                lambda: column.load().take(rows),
                lambda row: column.place(int(rows[row])),
            )

        sheets = {source: Sheet(source, [], len(rows)) for source, rows in groups.items()}
        for column in self.columns:
            values = column.load()
            for source, rows in groups.items():
                sheets[source].columns.append(part(column, values, source, rows))
        return list(sheets.values())


def check_width(source: str, columns: int) -> None:
    if columns > limits.COLUMNS:
        raise ComparerError(
            f"{source}: {columns:,} columns; the limit is {limits.COLUMNS:,}. "
            "Save only the ids, labels and scores."
        )


def make_sheet(
    source: str,
    names: Sequence[str],
    rows: int,
    head: Arrow,
    load: Callable[[int], Arrow],
    place: Callable[[int], str] = lambda row: f"row {row + 1}",
) -> Sheet:
    check_width(source, len(names))
    if not rows or not names:
        raise ComparerError(f"{source}: no rows of data. Check the export that wrote it.")
    columns = [
        Column(source, name.strip(), head.column(index), partial(load, index), place)
        for index, name in enumerate(names)
    ]
    return Sheet(source, columns, rows)


def text_sheet(
    source: str, names: Sequence[str], table: Arrow, place: Callable[[int], str]
) -> Sheet:
    """A sheet of text cells without its empty rows. `place` counts filled rows only."""
    empty = None
    for column in table.columns:
        blank = pc.or_(pc.equal(pc.binary_length(column), 0), pc.utf8_is_space(column))
        empty = blank if empty is None else pc.and_(empty, blank)
        if not pc.any(empty).as_py():
            break
    else:
        table = table if empty is None else table.filter(pc.invert(empty))
    return make_sheet(source, names, len(table), table.slice(0, HEAD_ROWS), table.column, place)


def table_of(columns: Sequence[Sequence[str]]) -> Arrow:
    arrays = [pa.array(column, pa.large_string()) for column in columns]
    return pa.table(arrays, names=[str(index) for index in range(len(arrays))])
