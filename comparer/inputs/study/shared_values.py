"""Columns that describe a case, not a model. Any file may hold them, and all must agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from comparer.inputs.cells.categories import Categories, encode, read_clusters, read_slices
from comparer.inputs.cells.numbers import read_weights
from comparer.inputs.cells.periods import read_periods
from comparer.inputs.roles.finding import find_in_some
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.pairing import Pairing
from comparer.inputs.study.table import Rows
from comparer.options.settings import Settings

UNKNOWN = -1
READERS = {"cluster": read_clusters, "slice": read_slices, "period": read_periods}


@dataclass(frozen=True)
class Role:
    option: str
    wanted: str


def find(sheets: Sequence[Sheet], settings: Settings) -> dict[Role, dict[Sheet, Column]]:
    named = [(option, getattr(settings, option)) for option in ("weight", "cluster", "period")]
    named += [(option, name) for option in ("guard", "slice") for name in getattr(settings, option)]
    return {
        Role(option.replace("guard", "slice"), name): find_in_some(sheets, name, f"--{option}")
        for option, name in named
        if name
    }


def read_into(rows: Rows, found: dict[Role, dict[Sheet, Column]], paired: Pairing) -> None:
    for role, columns in found.items():
        remedy = "Make the files agree, or keep the column in only one of them."
        if role.option == "weight":
            readings = [
                (s, c, paired.align(s, read_weights(c), UNKNOWN)) for s, c in columns.items()
            ]
            rows.weights = agree(readings, UNKNOWN, paired, role.option, remedy)
            continue
        each_own = [READERS[role.option](column) for column in columns.values()]
        names = pa.concat_arrays([own.names for own in each_own])
        common = encode(
            pc.utf8_lower(names) if role.option == "slice" else names
        ).indices.to_numpy()
        starts = np.cumsum([0] + [len(own.names) for own in each_own])
        readings = [
            (sheet, column, paired.align(sheet, common[start:][own.codes], UNKNOWN))
            for (sheet, column), own, start in zip(columns.items(), each_own, starts, strict=False)
        ]
        # A case still unknown is absent from some file, and is about to be dropped.
        codes = agree(readings, UNKNOWN, paired, role.option, remedy).clip(0)
        first_spellings = names.take(np.unique(common, return_index=True)[1])
        categories = Categories(codes, first_spellings, each_own[0].ordered)
        if role.option == "slice":
            rows.slices[role.wanted] = categories
        elif role.option == "cluster":
            rows.clusters = categories
        else:
            rows.periods = categories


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
