"""The cell by which each row of an audit's sheet can be checked when it comes back.

It holds hashes of scores, summed over the models, so it cannot show which model flagged a row.
"""

import base64
import json
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from comparer.arrays import Floats, Ints

# A letter first, or a spreadsheet could take the cell for a number.
VERSION = "k"
LAYOUT = struct.Struct("<HfII")


@dataclass(frozen=True)
class Seal:
    row: int
    """A hash of this row's scores."""
    weight: float
    """As drawn, since a spreadsheet may round the column."""
    table: int
    """A hash of every row's scores."""
    sheet_rows: int
    options: dict[str, Any]
    """What the audit was designed for."""

    def __str__(self) -> str:
        options = json.dumps(self.options, separators=(",", ":")) if self.options else ""
        packed = LAYOUT.pack(self.row, self.weight, self.table, self.sheet_rows) + options.encode()
        return VERSION + base64.b32encode(packed).decode().rstrip("=").lower()

    @classmethod
    def read(cls, cell: str) -> Seal | None:
        code = cell.lower().removeprefix(VERSION)
        try:
            packed = base64.b32decode(code + "=" * (-len(code) % 8), casefold=True)
            row, weight, table, sheet_rows = LAYOUT.unpack_from(packed)
            options = json.loads(packed[LAYOUT.size :] or "{}")
        except ValueError, struct.error:
            return None
        return cls(row, weight, table, sheet_rows, options) if isinstance(options, dict) else None


def hash_scores(each_model: Iterable[Floats], rows: Ints) -> tuple[int, list[int]]:
    """For the table, and for each of these rows. No order, of rows or of models, changes them."""
    hashes = _mixed(np.sum([_mixed(_bits(scores)) for scores in each_model], 0, np.uint32))
    return int(hashes.sum(dtype=np.uint32)), (hashes[rows] >> 16).tolist()


def _bits(scores: Floats) -> Ints:
    """In single precision, which survives a change of format."""
    with np.errstate(over="ignore"):
        return (scores.astype(np.float32) + np.float32(0)).view(np.uint32)


def _mixed(values: Ints) -> Ints:
    for factor in (0x85EBCA6B, 0xC2B2AE35):
        values ^= values >> 15
        values *= np.uint32(factor)
    return values ^ (values >> 16)
