"""Columns that describe a case, not a model. Any file may hold them, and all must agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from comparer.arrays import Floats
from comparer.inputs import capacity
from comparer.inputs.cells.categories import Categories, encode, read_filled, read_slices
from comparer.inputs.cells.numbers import read_numbers, read_weights
from comparer.inputs.cells.periods import read_budget_groups, read_periods
from comparer.inputs.cells.ranges import is_measure
from comparer.inputs.roles.stated import find_in_some
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.amounts import read_amounts
from comparer.inputs.study.pairing import Pairing
from comparer.inputs.study.rows import Rows
from comparer.options.settings import Settings

UNKNOWN = -1
BREAKDOWNS = ("guard", "slice")
AMOUNTS = ("value", "cost")
DIVISIONS = ("task", "run", "fold")
REMEDY = "Make the files agree, or keep the column in only one of them."
type Holders = dict[Sheet, Column]


@dataclass(frozen=True)
class Role:
    option: str
    wanted: str


def find(sheets: Sequence[Sheet], settings: Settings) -> dict[Role, Holders]:
    # Runs divide the rows only as the repeats of a cross-validation.
    divisions = DIVISIONS if settings.column("fold") else ("task",)
    options = ("weight", "cluster", "period", "per", *AMOUNTS, *divisions)
    named = [(option, settings.column(option)) for option in options]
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
        option, first = role.option, next(iter(holders.values()))
        if option == "weight":
            weights = [read_weights(column) for column in holders.values()]
            rows.weights = _agreed_numbers(option, holders, weights, paired)
        elif option in AMOUNTS:
            positive = rows.is_positive()
            amounts = [read_amounts(*holder, positive, paired) for holder in holders.items()]
            rows.amounts[option] = _agreed_numbers(option, holders, amounts, paired).clip(0)
        elif option in BREAKDOWNS:
            read = _agreed_measures if is_measure(first, option == "guard") else _agreed_categories
            breakdowns = rows.guards if option == "guard" else rows.slices
            breakdowns[role.wanted] = read(option, holders, paired)
        elif option == "cluster":
            rows.clusters = _agreed_categories(option, holders, paired)
        elif option == "period":
            rows.periods = _agreed_categories(option, holders, paired)
        elif option == "per":
            rows.per = _agreed_categories(option, holders, paired)
        else:
            rows.divisions[option] = _agreed_categories(option, holders, paired)
            capacity.check_count(f"{option}s", len(rows.divisions[option].names), first.source)


def _agreed_numbers(
    option: str, holders: Holders, each_own: Sequence[Floats], paired: Pairing
) -> Floats:
    readings = [
        (sheet, column, paired.align(sheet, own, -np.inf))
        for (sheet, column), own in zip(holders.items(), each_own, strict=True)
    ]
    return agree(readings, -np.inf, paired, option, REMEDY)


def _agreed_measures(option: str, holders: Holders, paired: Pairing) -> Categories:
    each_own = [read_numbers(column, column.load()) for column in holders.values()]
    # NaN would differ from itself.
    comparable = [np.where(np.isnan(own), np.inf, own) for own in each_own]
    agreed = _agreed_numbers(option, holders, comparable, paired)
    numbers = np.where(np.isinf(agreed), np.nan, agreed)
    return Categories(np.arange(len(numbers), dtype=np.int32), pa.array(numbers))


def _read(option: str, column: Column) -> Categories:
    if option in BREAKDOWNS:
        return read_slices(column)
    if option == "per":
        return read_budget_groups(column)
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
    unknown: float,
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
