"""Columns that describe a case, not a model. Any file may hold them, and all must agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from comparer.inputs import capacity
from comparer.inputs.cells.categories import Categories, encode, read_filled, read_slices
from comparer.inputs.cells.numbers import read_weights
from comparer.inputs.cells.periods import read_periods
from comparer.inputs.roles.stated import find_in_some
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.pairing import Pairing
from comparer.inputs.study.rows import Rows
from comparer.options.settings import Settings

UNKNOWN = -1
BREAKDOWNS = ("guard", "slice")
DIVISIONS = ("task", "run", "fold")
REMEDY = "Make the files agree, or keep the column in only one of them."
Holders = dict[Sheet, Column]


@dataclass(frozen=True)
class Role:
    option: str
    wanted: str


def find(sheets: Sequence[Sheet], settings: Settings) -> dict[Role, Holders]:
    # Runs divide the rows only as the repeats of a cross-validation.
    divisions = DIVISIONS if settings.column("fold") else ("task",)
    named = [(each, settings.column(each)) for each in ("weight", "cluster", "period", *divisions)]
    named += [(option, name) for option in BREAKDOWNS for name in getattr(settings, option)]
    found = {
        Role(option, name): find_in_some(sheets, name, option) for option, name in named if name
    }
    guards = [holders for role, holders in found.items() if role.option == "guard"]
    return {
        r: holders for r, holders in found.items() if r.option != "slice" or holders not in guards
    }


def read_into(rows: Rows, found: dict[Role, Holders], paired: Pairing) -> None:
    for role, holders in found.items():
        if role.option == "weight":
            readings = [
                (sheet, column, paired.align(sheet, read_weights(column), UNKNOWN))
                for sheet, column in holders.items()
            ]
            rows.weights = agree(readings, UNKNOWN, paired, role.option, REMEDY)
            continue
        categories = _agreed_categories(role.option, holders, paired)
        if role.option == "guard":
            rows.guards[role.wanted] = categories
        elif role.option == "slice":
            rows.slices[role.wanted] = categories
        elif role.option == "cluster":
            rows.clusters = categories
        elif role.option == "period":
            rows.periods = categories
        else:
            source = next(iter(holders.values())).source
            capacity.check_count(f"{role.option}s", len(categories.names), source)
            rows.divisions[role.option] = categories


def _read(option: str, column: Column) -> Categories:
    if option in BREAKDOWNS:
        return read_slices(column)
    return read_periods(column) if option == "period" else read_filled(column, option)


def _agreed_categories(option: str, holders: Holders, paired: Pairing) -> Categories:
    each_own = [_read(option, column) for column in holders.values()]
    names = pa.concat_arrays([own.names for own in each_own])
    common = encode(pc.utf8_lower(names) if option in BREAKDOWNS else names).indices.to_numpy()
    starts = np.cumsum([0] + [len(own.names) for own in each_own])
    readings = [
        (sheet, column, paired.align(sheet, common[start:][own.codes], UNKNOWN))
        for (sheet, column), own, start in zip(holders.items(), each_own, starts, strict=False)
    ]
    # A case still unknown is absent from some file, and is about to be dropped.
    codes = agree(readings, UNKNOWN, paired, option, REMEDY).clip(0)
    first_spellings = names.take(np.unique(common, return_index=True)[1])
    return Categories(codes, first_spellings, each_own[0].ordered)


def agree(
    readings: Sequence[tuple[Sheet, Column, NDArray[Any]]],
    unknown: int,
    paired: Pairing,
    what: str,
    remedy: str,
) -> NDArray[Any]:
    """One value a case, from whichever files know it."""
    agreed = readings[0][2]
    for sheet, column, values in readings[1:]:
        agreed = np.where(agreed == unknown, values, agreed)
        differs = (values != agreed) & (values != unknown)
        if values.dtype.kind == "f" and differs.any():
            differs &= ~np.isclose(values, agreed, rtol=1e-6, atol=0)
        if differs.any():
            case = paired.first(sheet, differs)
            other, theirs, _ = next(each for each in readings if each[2][case] != unknown)
            raise column.error(
                f"{paired.name_case(sheet, case)} has another {what} than on "
                f"{theirs.place(paired.row(other, case))} of {theirs.source} "
                f"({differs.sum():,} in all). {remedy}",
                paired.row(sheet, case),
            )
    return agreed
