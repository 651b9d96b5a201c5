"""An audit's sheet: its columns, and what can be checked of one that comes back filled in."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from comparer.arrays import Floats
from comparer.errors import ComparerError
from comparer.inputs.cells.categories import as_text
from comparer.inputs.cells.numbers import read_numbers
from comparer.inputs.sources.files import read_sheet
from comparer.inputs.sources.sheet import Arrow, Column, Sheet, whole_column
from comparer.inputs.study.seal import Seal
from comparer.options.settings import Settings, check_together, read_options

WEIGHT, LABEL, SEAL = "audit_weight", "label", "audit_check"
REMEMBERED = ("threshold", "budget", "at_recall", "at_fpr", "decide_on")
AS_DRAWN = "Use the sheet as it was drawn, with nothing changed but its labels."
# An id that a spreadsheet would run as a formula gets an apostrophe, as does one that looks so.
ESCAPED = r"'+[-=+@]"
HEADER_BYTES, LARGEST_WORKBOOK = 4096, 5_000_000


def weight_column(sheet: Sheet, settings: Settings) -> Column | None:
    """If the sheet is an audit's."""
    if sheet.in_memory:
        return next(iter(sheet.given_as(WEIGHT)), None)
    is_plain_weight = (settings.weight or "").casefold() == WEIGHT and not sheet.find(SEAL, "id")
    return None if is_plain_weight else sheet.find(WEIGHT, "weight")


def with_plain_ids(sheet: Sheet) -> Sheet:
    """Without the apostrophes that were added for spreadsheets."""

    def plain(column: Column) -> Column:
        values: Arrow = column.load()
        if "string" not in str(values.type):
            return column
        text = pc.replace_substring_regex(as_text(values, column), f"^'({ESCAPED}|[-=+@])", r"\1")
        return whole_column(column.source, column.name, text, column.place, typed=column.typed)

    return replace(sheet, columns=list(map(plain, sheet.columns)))


def read_seals(sheet: Sheet) -> list[Seal]:
    """Empty if the column was removed."""
    if not (column := sheet.find(SEAL, "id")):
        return []
    seals = [Seal.read(cell) for cell in as_text(column.load(), column).to_pylist()]
    if None in seals:
        raise column.error(f"not as comparer audit wrote it. {AS_DRAWN}", seals.index(None))
    return list(filter(None, seals))


def read_audit_weights(column: Column, seals: list[Seal]) -> Floats:
    """0 for a row that is not in the audit."""
    shown = np.nan_to_num(read_numbers(column, column.load()).astype(np.float64), posinf=-1)
    if shown.ndim > 1:
        raise column.error("holds lists. Give one weight a row.")
    drawn = np.array([seal.weight for seal in seals]) if seals else shown
    is_rounded = np.isclose(shown, drawn, rtol=0.01, atol=0.5) & ((shown == 0) | (shown > 0.99))
    if not is_rounded.all():
        raise column.error(
            f"not the number of rows that this one stands for. {AS_DRAWN}", int(is_rounded.argmin())
        )
    if seals and (count := seals[0].sheet_rows) != len(seals):
        raise ComparerError(
            f"{column.source}: {len(seals):,} rows, but {count:,} were drawn, and each stands for "
            f"others. {AS_DRAWN}"
        )
    return drawn


def check_seals(sheet: Sheet, seals: list[Seal], table: int, each_row: list[int]) -> None:
    if any(seal.table != table for seal in seals):
        raise ComparerError(
            f"{sheet.source}: this sheet was drawn for other scores. Give the files and options "
            "that comparer audit had, or draw a new sheet, with this one as --labels."
        )
    for row, (seal, hashed) in enumerate(zip(seals, each_row, strict=False)):
        if seal.row != hashed:
            raise sheet.columns[0].error(
                "this is not the row that was drawn here, as if the sheet was drawn for other "
                f"scores, or one column was sorted alone. {AS_DRAWN}",
                row,
            )


def check_total(column: Column, weights: Floats, rows: int) -> None:
    allowance = 0.05 * rows + 4 * math.sqrt(max(0, float(weights @ (weights - 1))))
    if not rows / 3 <= weights.sum() or abs(weights.sum() - rows) > allowance:
        raise column.error(
            f"the weights stand for {weights.sum():,.0f} rows, but {rows:,} are scored, as if the "
            f"audit was drawn for other scores. {AS_DRAWN}"
        )


def with_remembered(settings: Settings) -> Settings:
    """With what the sheet was drawn for, unless an operating point is given again."""
    if settings.operating_point or not settings.labels or not _may_be_sealed(settings.labels):
        return settings
    seals = read_seals(read_sheet(settings.labels, settings.sheet)[0])
    stored = {
        name: value
        for name, value in (seals[0].options if seals else {}).items()
        if name in REMEMBERED and not getattr(settings, name)
    }
    return check_together(replace(settings, **read_options(stored, f"{settings.labels}: ")))


def _may_be_sealed(path: Path) -> bool:
    """A glance, so that other files of labels are not read twice, nor a pipe at all."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            start = stream.read(HEADER_BYTES)
        is_small = path.stat().st_size <= LARGEST_WORKBOOK
    except OSError:
        return False
    is_packed = start.startswith((b"PK\3\4", b"PAR1", b"\xd0\xcf", b"\x1f\x8b"))
    return is_small if is_packed else SEAL.encode() in start.replace(b"\0", b"").lower()
