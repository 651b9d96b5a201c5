"""Which row of each file is the same case."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from comparer.arrays import Bools, Floats, Ints, ends_of_runs, in_threads
from comparer.errors import ComparerError
from comparer.inputs.cells.categories import as_text
from comparer.inputs.roles import traits
from comparer.inputs.roles.finding import Ids, shared_columns
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.ids import id_codes, in_order

ABSENT = -1
# A column named like an id, of which this share repeats, is a grouping such as customer_id.
GROUPING_SHARE = 0.2
COLUMNS_COMPARED = 20
ID_HINT = "Add an id column and name it with --id"
POSITION_HINT = "if the rows do match one for one, pass --id none"


@dataclass(frozen=True)
class Pairing:
    rows: dict[Sheet, Ints]
    """Each case's row in each sheet, or ABSENT. Empty if the rows already line up."""
    ids: dict[Sheet, list[Column]]
    """Empty if the rows are paired by position."""

    def align(self, sheet: Sheet, values: NDArray[Any], absent: float) -> NDArray[Any]:
        if not self.rows:
            return values
        aligned = values[self.rows[sheet]]
        aligned[self.rows[sheet] == ABSENT] = absent
        return aligned

    def row(self, sheet: Sheet, case: int) -> int:
        return int(self.rows[sheet][case]) if self.rows else case

    def first(self, sheet: Sheet, among: Bools) -> int:
        """Of the marked cases, the one that comes first in that sheet."""
        cases = np.flatnonzero(among)
        return int(cases[self.rows[sheet][cases].argmin() if self.rows else 0])

    def name_case(self, sheet: Sheet, case: int) -> str:
        return _id_at(self.ids[sheet], self.row(sheet, case)) if self.ids else "this row"


def pair(
    sheets: Sequence[Sheet], ids: Ids | None, clusters: Collection[Column], may_lack: bool
) -> Pairing:
    by_position = Pairing({}, {})
    if ids is None:
        return by_position
    codes = id_codes(ids)
    aligned = all(np.array_equal(codes[0], other) for other in codes[1:])
    if ids.evidence == "index" and aligned:
        return by_position
    orders, codes = map(
        list, zip(*in_threads(in_order, codes[: 1 if aligned else None]), strict=True)
    )

    for columns, ordered, order in zip(ids.columns, codes, orders, strict=False):
        if (repeats := np.flatnonzero(~ends_of_runs(ordered))).size:
            is_grouping = ids.evidence == "named" and len(repeats) > GROUPING_SHARE * len(order)
            is_weak = ids.evidence in ("distinct", "index") or all(c in clusters for c in columns)
            if (aligned and (is_grouping or is_weak)) or ids.evidence == "index":
                return by_position
            earliest = ordered[repeats[order[repeats].argmin()]]
            raise _repeated(columns, np.sort(order[ordered == earliest]))

    columns_of = dict(zip(sheets, ids.columns, strict=True))
    if aligned:
        return Pairing({}, columns_of)
    if all(np.array_equal(codes[0], other) for other in codes[1:]):
        return Pairing(dict(zip(sheets, orders, strict=True)), columns_of)
    if ids.evidence == "index":
        _check_indexes(ids, codes)
        return by_position
    pairing = Pairing(dict(zip(sheets, _outer_join(codes, orders), strict=True)), columns_of)
    _check_absences(pairing, may_lack)
    return pairing


def _id_at(columns: Sequence[Column], row: int) -> str:
    parts = [as_text(column.load().slice(row, 1), column)[0].as_py()[:80] for column in columns]
    return f"id {', '.join(parts)!r}"


def _repeated(columns: Sequence[Column], rows: Ints) -> ComparerError:
    first, second = int(rows[0]), int(rows[1])
    return columns[0].error(
        f"{_id_at(columns, second)} is also on {columns[0].place(first)}. Remove the repeat, or "
        "name each column of a compound key with --id. (One file with several models needs "
        "--model-column.)",
        second,
    )


def _outer_join(codes: Sequence[Ints], orders: Sequence[Ints]) -> list[Ints]:
    every = np.sort(np.concatenate(codes))
    every = every[ends_of_runs(every)]
    joined: list[Ints] = []
    for ordered, order in zip(codes, orders, strict=True):
        rows = np.full(len(every), ABSENT, np.int32)
        rows[np.searchsorted(every, ordered)] = order
        joined.append(rows)
    return joined


def _check_indexes(ids: Ids, codes: Sequence[Ints]) -> None:
    """Unlike indexes are harmless if all but one were reset to 0, 1, ... or 1, 2, ..."""
    kept = [
        (column, ordered)
        for (column,), ordered in zip(ids.columns, codes, strict=True)
        if not np.array_equal(np.diff(traits.head_numbers(column)), np.ones(len(column.head) - 1))
    ]
    for column, ordered in kept[1:]:
        if not np.array_equal(ordered, kept[0][1]):
            raise column.error(
                f"its index holds other rows than that of {kept[0][0].source}, so the files seem "
                f"to come from different test sets. Score the same rows; {POSITION_HINT}."
            )


def _check_absences(pairing: Pairing, may_lack: bool) -> None:
    absent = {sheet: rows == ABSENT for sheet, rows in pairing.rows.items()}
    none_shared = np.logical_or.reduce(list(absent.values())).all()
    if may_lack and not none_shared:
        return
    sheet = next(sheet for sheet in absent if absent[sheet].any())
    other = next(other for other in absent if (absent[sheet] & ~absent[other]).any())
    case = pairing.first(other, absent[sheet] & ~absent[other])
    place = pairing.ids[other][0].place(pairing.row(other, case))
    remedy = (
        f"No id is in every file; this one starts with {_id_at(pairing.ids[sheet], 0)}. Score the "
        f"same test set, and write its ids alike; {POSITION_HINT}."
        if none_shared
        else "A model that skips rows can look better than it is. Score the same rows, or pass "
        "--missing drop to compare on those that every file has."
    )
    raise ComparerError(
        f"{sheet.source}: no row has {pairing.name_case(other, case)}, which is on {place} of "
        f"{other.source} ({absent[sheet].sum():,} absent in all). {remedy}"
    )


def check_lengths(sheets: Sequence[Sheet]) -> None:
    for sheet in sheets[1:]:
        if sheet.rows != sheets[0].rows:
            raise ComparerError(
                f"{sheet.source} has {sheet.rows:,} rows and {sheets[0].source} has "
                f"{sheets[0].rows:,}, with no id to pair them. Score the same test set, or add an "
                "id column and name it with --id."
            )


def check_same_order(sheets: Sequence[Sheet], taken: Collection[Column]) -> None:
    """A column that the files share must not hold the same values in another order."""
    free = [
        [c for c in sheet.columns if c not in taken and not traits.named_as_output(c)]
        for sheet in sheets
    ]
    shared = [same for same in shared_columns(free) if not pa.types.is_nested(same[0].head.type)]
    for first, *others in shared[:COLUMNS_COMPARED]:
        ours = as_text(first.load(), first)
        for column in others:
            theirs = as_text(column.load(), column)
            if not ours.equals(theirs) and ours.sort().equals(theirs.sort()):
                raise column.error(
                    f"the values of {first.source} in another order, so the rows cannot be paired "
                    f"by position. {ID_HINT}; {POSITION_HINT}.",
                    pc.index(pc.equal(ours, theirs), False).as_py(),
                )


def check_not_sorted(scores: dict[Column, Floats], labels: Ints, each_has_labels: bool) -> None:
    """Sorting a file by its own score destroys the pairing, and labels cannot always show it."""

    def is_sorted(values: Floats) -> bool:
        parts = [values[labels == side] for side in (0, 1)]
        rises = any((part[1:] > part[:-1]).any() for part in parts)
        falls = any((part[1:] < part[:-1]).any() for part in parts)
        return rises != falls

    sorted_files = {column.source: column for column, values in scores.items() if is_sorted(values)}
    labels_show_order = each_has_labels and ends_of_runs(labels).sum() > 2
    if len(sorted_files) > labels_show_order:
        raise list(sorted_files.values())[-1].error(
            "the file is sorted by its own score, so its rows cannot be paired by position. "
            f"{ID_HINT}; {POSITION_HINT}."
        )
