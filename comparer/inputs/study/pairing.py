"""Which row of each file is the same case."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from comparer.arrays import Bools, Ints, ends_of_runs, in_threads
from comparer.errors import ComparerError
from comparer.inputs.cells.categories import as_text
from comparer.inputs.roles import traits
from comparer.inputs.roles.id_columns import Ids, offer_id
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.ids import id_codes, in_order

ABSENT = -1
# A column named like an id, of which this share repeats, is a grouping such as customer_id.
GROUPING_SHARE = 0.2
POSITION_HINT = "if the rows do match one for one, pass --id none"
TRIAL_HINT = " If each model worked rows of its own, as in a live trial, pass --unpaired."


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

    def in_sheet_order(self, sheet: Sheet, values: NDArray[Any]) -> NDArray[Any]:
        """The cases' values, for the sheet's rows."""
        if not self.rows:
            return values
        present = self.rows[sheet] != ABSENT
        ordered = np.zeros(sheet.rows, values.dtype)
        ordered[self.rows[sheet][present]] = values[present]
        return ordered

    def has(self, sheet: Sheet) -> Bools:
        """Which of the cases the sheet has."""
        return self.rows[sheet] != ABSENT if self.rows else np.ones(sheet.rows, bool)

    def row(self, sheet: Sheet, case: int) -> int:
        return int(self.rows[sheet][case]) if self.rows else case

    def first(self, sheet: Sheet, among: Bools) -> int:
        """Of the marked cases, the one that comes first in that sheet."""
        cases = np.flatnonzero(among)
        return int(cases[self.rows[sheet][cases].argmin() if self.rows else 0])

    def name_case(self, sheet: Sheet, case: int) -> str:
        return id_at(self.ids[sheet], self.row(sheet, case)) if self.ids else "this row"


BY_POSITION = Pairing({}, {})


@dataclass(frozen=True)
class Absences:
    """What to do about a row that some file lacks."""

    allowed: bool
    hint: str = ""

    def error(self, sheet: Sheet, other: list[Column], row: int, count: int) -> ComparerError:
        """`other` is the id in a file that has the row."""
        return ComparerError(
            f"{_lacks(sheet, other, row, count)} A model that skips rows can look better than it "
            "is. Score the same rows, or pass --missing drop to compare on those that every file "
            f"has.{self.hint}"
        )


@dataclass(frozen=True)
class SortedIds:
    rows: Ints
    codes: Ints

    @classmethod
    def of(cls, codes: Ints) -> SortedIds:
        return cls(*in_order(codes))

    def repeats(self) -> Ints:
        """The places whose id comes again."""
        return np.flatnonzero(~ends_of_runs(self.codes))

    def repeat_error(self, columns: Sequence[Column], sheets: Sequence[Sheet]) -> ComparerError:
        repeats = self.repeats()
        earliest = self.codes[repeats[self.rows[repeats].argmin()]]
        first, second = np.sort(self.rows[self.codes == earliest])[:2].tolist()
        return columns[0].error(
            f"{id_at(columns, second)} is also on {columns[0].place(first)}. Remove the repeat, or "
            "name the column that tells the two apart: --run for seeds, --fold for splits, --task "
            "for labels or test sets, --model-column for models. Only if they are different "
            f"cases, name each column of their key with --id.{offer_id(sheets, columns)}",
            second,
        )


def pair(
    sheets: Sequence[Sheet],
    ids: Ids | None,
    clusters: Collection[Column],
    absences: Absences | None,
) -> Pairing:
    """Without `absences`, the caller sees to them."""
    if ids is None:
        return BY_POSITION
    codes = id_codes(ids)
    lined_up = _all_equal(codes)
    if ids.evidence == "index" and lined_up:
        return BY_POSITION
    each_sorted = in_threads(SortedIds.of, codes[:1] if lined_up else codes)
    del codes

    for columns, own in zip(ids.columns, each_sorted, strict=False):
        if repeats := len(own.repeats()):
            is_grouping = ids.evidence == "named" and repeats > GROUPING_SHARE * len(own.rows)
            is_weak = ids.evidence == "distinct" or all(column in clusters for column in columns)
            if ids.evidence == "index" or (lined_up and (is_grouping or is_weak)):
                return BY_POSITION
            raise own.repeat_error(columns, sheets)

    keys = dict(zip(sheets, ids.columns, strict=True))
    if lined_up:
        return Pairing({}, keys)
    if _all_equal([own.codes for own in each_sorted]):
        return Pairing(dict(zip(sheets, (own.rows for own in each_sorted), strict=True)), keys)
    if ids.evidence == "index":
        _check_indexes(ids, each_sorted)
        return BY_POSITION
    pairing = Pairing(dict(zip(sheets, _outer_join(each_sorted), strict=True)), keys)
    if absences:
        check_absences(pairing, absences, sheets)
    return pairing


def id_at(columns: Sequence[Column], row: int) -> str:
    parts = [as_text(column.load().slice(row, 1), column)[0].as_py()[:80] for column in columns]
    return f"id {', '.join(parts)!r}"


def _all_equal(arrays: Sequence[Ints]) -> bool:
    return all(np.array_equal(arrays[0], other) for other in arrays[1:])


def _lacks(sheet: Sheet, other: Sequence[Column], row: int, count: int) -> str:
    return (
        f"{sheet.source}: no row has {id_at(other, row)}, which is on {other[0].place(row)} of "
        f"{other[0].source} ({count:,} absent in all)."
    )


def _outer_join(each_sorted: Sequence[SortedIds]) -> list[Ints]:
    every = np.sort(np.concatenate([own.codes for own in each_sorted]))
    every = every[ends_of_runs(every)]
    joined: list[Ints] = []
    for own in each_sorted:
        rows = np.full(len(every), ABSENT, np.int32)
        rows[np.searchsorted(every, own.codes)] = own.rows
        joined.append(rows)
    return joined


def _check_indexes(ids: Ids, each_sorted: Sequence[SortedIds]) -> None:
    """Unlike indexes are harmless if all but one were reset to 0, 1, ... or 1, 2, ..."""
    kept = {
        column: own.codes
        for (column,), own in zip(ids.columns, each_sorted, strict=True)
        if not traits.counts_rows(column)
    }
    first, *others = kept or [ids.columns[0][0]]
    for column in others:
        if not np.array_equal(kept[column], kept[first]):
            raise column.error(
                f"its index holds other rows than that of {first.source}, so the files seem "
                f"to come from different test sets. Score the same rows; {POSITION_HINT}."
            )


def check_absences(pairing: Pairing, absences: Absences, sheets: Sequence[Sheet]) -> None:
    """From these sheets."""
    absent = {sheet: rows == ABSENT for sheet, rows in pairing.rows.items()}
    if not absent or not any(absent[sheet].any() for sheet in sheets):
        return
    none_shared = np.logical_or.reduce([absent[sheet] for sheet in sheets]).all()
    if absences.allowed and not none_shared:
        return
    sheet = next(sheet for sheet in sheets if absent[sheet].any())
    other = next(other for other in absent if (absent[sheet] & ~absent[other]).any())
    row = pairing.row(other, pairing.first(other, absent[sheet] & ~absent[other]))
    count = int(absent[sheet].sum())
    if not none_shared:
        raise absences.error(sheet, pairing.ids[other], row, count)
    raise ComparerError(
        f"{_lacks(sheet, pairing.ids[other], row, count)} No id is in every file; this one starts "
        f"with {id_at(pairing.ids[sheet], 0)}. Score the same test set, and write its ids alike; "
        f"{POSITION_HINT}.{TRIAL_HINT}{absences.hint}"
    )
