"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from comparer.errors import ComparerError
from comparer.inputs.sources.extents import check_extents
from comparer.inputs.sources.layout import ROWS_EXAMINED, find_layout
from comparer.inputs.sources.sheet import Arrow, Sheet, check_width, text_column, text_sheet
from comparer.phrasing import shown

ROWS_AT_ONCE = 2000


def read_workbook(path: Path, wanted: str | None) -> Sheet:
    source = str(path)
    check_extents(path)
    sheet = _chosen_sheet(path, wanted)
    check_width(source, sheet.width)
    numbers: list[int] = []
    rows = _filled_rows(sheet, numbers)
    head = list(islice(rows, ROWS_EXAMINED))
    if not head:
        raise ComparerError(f"{path}: the sheet is empty. Check the export that wrote it.")
    names, skipped = find_layout(head, short_header=False)

    rows = chain(head[skipped:], rows)
    chunks: list[list[Arrow]] = [[] for _ in names]
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        for own, cells in zip(chunks, zip(*batch, strict=True), strict=False):
            own.append(pa.array(cells, pa.large_string()))
    columns = [text_column(own) for own in chunks]
    return text_sheet(source, names, columns, lambda row: f"row {numbers[skipped + row]}")


def _chosen_sheet(path: Path, wanted: str | None) -> CalamineSheet:
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False)
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise ComparerError(f"{path}: not a readable workbook ({error}). Save it again.") from None
    filled = [name for name, sheet in sheets.items() if sheet.start is not None]
    chosen = [name for name in filled if not wanted or name.casefold() == wanted.casefold()]
    if len(chosen) != 1:
        raise ComparerError(
            f"{path}: the sheets with data are {shown(filled)}. Name one with --sheet."
        )
    return sheets[chosen[0]]


def _filled_rows(sheet: CalamineSheet, numbers: list[int]) -> Iterator[list[str]]:
    """From column A on. Adds each row's number to `numbers`."""
    margin = [""] * (sheet.start or (0, 0))[1]
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows, start=1):
        if row.count("") < len(row) and any(cells := list(map(_cell, row))):
            numbers.append(number)
            yield margin + cells


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return value.value if isinstance(value, CellError) else str(value).strip()
