"""A table as it was read or handed over, before any column has a role."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from comparer import limits
from comparer.arrays import Ints
from comparer.errors import ComparerError, suggestion
from comparer.phrasing import listed

HEAD_ROWS = 5000
Arrow = Any


@dataclass(frozen=True)
class Argument:
    """The argument of `compare` that a column came in, which settles its role."""

    option: str
    model: str = ""
    run: str = ""


@dataclass(frozen=True, eq=False)
class Column:
    source: str
    name: str
    head: Arrow
    """The first rows, which are enough to tell most roles."""
    load: Callable[[], Arrow]
    """Reads the whole column anew, so that a large one need not stay in memory."""
    place: Callable[[int], str]
    typed: bool = True
    """False where the format holds numbers as text."""
    in_array: bool = False
    """An array's columns have no names, and are called by their positions."""
    argument: Argument | None = None

    def error(self, problem: str, row: int | None = None) -> ComparerError:
        where = [self.source]
        where += [] if row is None else [self.place(row)]
        where += [f"column {self.name!r}"] if self.name and not self.argument else []
        return ComparerError(f"{', '.join(where)}: {problem}")

    def of_items(self, row_of: Callable[[int], int]) -> Column:
        """For errors in the items of its lists."""
        return replace(self, place=lambda item: self.place(row_of(item)))

    def beginning(self) -> Column:
        return replace(self, load=lambda: self.head)


@dataclass(frozen=True, eq=False)
class Sheet:
    source: str
    columns: list[Column]
    rows: int

    @property
    def in_memory(self) -> bool:
        return self.columns[0].argument is not None

    def given_as(self, option: str) -> list[Column]:
        return [each for each in self.columns if each.argument and each.argument.option == option]

    def find(self, wanted: str, option: str) -> Column | None:
        """By exact name, by name in any letter case, or by position from 1."""
        if self.in_memory:
            return next((each for each in self.given_as(option) if each.name == wanted), None)
        folded = wanted.strip().casefold()
        matches = [column for column in self.columns if column.name == wanted] or [
            column for column in self.columns if column.name.casefold() == folded
        ]
        if len(matches) > 1:
            raise ComparerError(
                f"{self.source}: {len(matches)} columns are named {wanted!r}. "
                f"Rename one, or give --{option} its position: {self.describe(matches)}."
            )
        if not matches and wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        return matches[0] if matches else None

    def describe(self, columns: Sequence[Column]) -> str:
        """Their names, with the position of any that its name does not single out."""
        counts = Counter(column.name for column in self.columns)
        return listed(
            [
                repr(column.name[:60])
                if column.name and counts[column.name] < 2
                else f"{column.name[:60]!r} (column {self.columns.index(column) + 1})"
                for column in columns
            ],
            20,
        )

    def lacks(self, wanted: str, option: str) -> ComparerError:
        if self.in_memory:
            return ComparerError(f"{option} takes a column's values here, not the name {wanted!r}.")
        names = [column.name for column in self.columns]
        return ComparerError(
            f"{self.source}: no column {wanted!r} for --{option}. "
            f"The columns are {self.describe(self.columns)}.{suggestion(wanted, names)}"
        )

    def split(self, groups: Mapping[str, Ints]) -> list[Sheet]:
        """A sheet for each group of rows, with its key as the source."""
        sheets = {source: Sheet(source, [], len(rows)) for source, rows in groups.items()}
        for column in self.columns:
            values = column.load()
            shared = replace(column, load=cache(column.load))
            for source, rows in groups.items():
                sheets[source].columns.append(_part(shared, values, source, rows))
        return list(sheets.values())


def _part(column: Column, values: Arrow, source: str, rows: Ints) -> Column:
    return replace(
        column,
        source=column.source if column.argument else source,
        head=values.take(rows[:HEAD_ROWS]),
        load=lambda: column.load().take(rows),
        place=lambda row: column.place(int(rows[row])),
    )


class NoRowsError(ComparerError):
    """An empty table, which is no fault in one part of a folder."""


def check_width(source: str, columns: int) -> None:
    if columns > limits.COLUMNS:
        raise ComparerError(
            f"{source}: {columns:,} columns; the limit is {limits.COLUMNS:,}. "
            "Save only the ids, labels and scores."
        )


def row_number(row: int) -> str:
    return f"row {row + 1}"


def whole_column(
    source: str, name: str, values: Arrow, place: Callable[[int], str] = row_number, **traits: Any
) -> Column:
    return Column(source, name.strip(), values.slice(0, HEAD_ROWS), lambda: values, place, **traits)


def make_sheet(source: str, columns: list[Column], rows: int) -> Sheet:
    check_width(source, len(columns))
    if not rows or not columns:
        raise NoRowsError(f"{source}: no rows of data. Check the export that wrote it.")
    return Sheet(source, columns, rows)


def text_sheet(
    source: str, names: Sequence[str], cells: Sequence[Arrow], place: Callable[[int], str]
) -> Sheet:
    """Cells are kept with narrow offsets, if they came so, until a column is used."""

    def column(name: str, values: Arrow) -> Column:
        head, load = values.slice(0, HEAD_ROWS), partial(values.cast, pa.large_string())
        return Column(source, name.strip(), head.cast(pa.large_string()), load, place, typed=False)

    columns = [column(name, values) for name, values in zip(names, cells, strict=False)]
    return make_sheet(source, columns, len(cells[0]) if cells else 0)


def without_empty_rows(table: Arrow) -> Arrow:
    empty = None
    for column in sorted(table.columns, key=lambda each: each.nbytes):  # one usually settles it
        blank = pc.or_(pc.equal(pc.binary_length(column), 0), pc.utf8_is_space(column))
        empty = blank if empty is None else pc.and_(empty, blank)
        if not pc.any(empty).as_py():
            return table
    return table.filter(pc.invert(empty))


def text_column(chunks: Sequence[Any]) -> Arrow:
    return pa.chunked_array(chunks, pa.large_string())
