"""Excel and OpenDocument workbooks."""

from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from comparer.errors import ComparerError
from comparer.inputs.sources.layout import ROWS_EXAMINED, find_layout
from comparer.inputs.sources.sheet import Sheet, table_of, text_sheet
from comparer.phrasing import shown


def read_workbook(path: Path, wanted: str | None) -> Sheet:
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False)
                for name in book.sheet_names
            }
            filled = [name for name, sheet in sheets.items() if sheet.start is not None]
            chosen = [name for name in filled if not wanted or name.casefold() == wanted.casefold()]
            if len(chosen) != 1:
                raise ComparerError(
                    f"{path}: the sheets with data are {shown(filled)}. Name one with --sheet."
                )
            grid = sheets[chosen[0]].to_python(skip_empty_area=False)
    except CalamineError as error:
        raise ComparerError(f"{path}: not a readable workbook ({error}). Save it again.") from None

    rows = {number: list(map(_cell, row)) for number, row in enumerate(grid, start=1)}
    numbers = [number for number, row in rows.items() if any(row)]
    if not numbers:
        raise ComparerError(f"{path}: the sheet is empty. Check the export that wrote it.")
    names, skipped = find_layout([rows[at] for at in numbers[:ROWS_EXAMINED]], short_header=False)
    table = table_of(list(zip(*(rows[at] for at in numbers[skipped:]), strict=True)))
    return text_sheet(str(path), names, table, lambda row: f"row {numbers[skipped + row]}")


def _cell(value: Any) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
