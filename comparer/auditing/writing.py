"""An audit's sheet as a file. None is ever replaced, since it may hold days of labelling."""

import csv
import io
import os
import re
import warnings
from pathlib import Path
from typing import Any

from comparer.errors import ComparerError, ComparerWarning
from comparer.inputs.study.audit_sheet import ESCAPED, WEIGHT

type Columns = dict[str, list[Any]]
FORMULA = re.compile(r"(?!-\d+$)'*[-=+@]")
# Leading zeros, more digits than a spreadsheet keeps, and what it takes for a power or a date.
REWRITTEN = re.compile(r"0\d+|\d{12,}|\d+e\d+|\d{1,4}[-/.]\d{1,2}([-/.]\d{1,4})?", re.IGNORECASE)
WORKBOOK_ROWS = 2**20


def check_new(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise ComparerError(f"{path}: an audit writes a sheet. End the name in .csv or .xlsx.")
    if os.path.lexists(path):
        raise ComparerError(
            f"{path}: exists, and may hold labels, so it is never replaced. Name another output."
        )


def write_sheet(path: Path, columns: Columns) -> None:
    check_new(path)
    is_csv = path.suffix.lower() == ".csv"
    content = _as_csv(columns) if is_csv else _as_workbook(path, columns)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        stream = path.open("xb")
        try:
            with stream:
                stream.write(content)
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        raise ComparerError(
            f"{path}: cannot be written: {error.strerror}. Mend that, or name another output."
        ) from None
    ids = list(columns.values())[: list(columns).index(WEIGHT)]
    if is_csv and any(REWRITTEN.fullmatch(cell) for column in ids for cell in column):
        warnings.warn(
            f"a spreadsheet that opens {path} may rewrite its ids as numbers or dates. If one will "
            "be used, write an .xlsx sheet instead.",
            ComparerWarning,
            stacklevel=2,
        )


def _rows(columns: Columns, needs_apostrophe: re.Pattern[str]) -> list[list[Any]]:
    def safe(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and needs_apostrophe.match(cell) else cell

    return [list(map(safe, row)) for row in (columns, *zip(*columns.values(), strict=True))]


def _as_csv(columns: Columns) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(_rows(columns, FORMULA))
    # Without a byte-order mark, Excel would garble any id that is not ASCII.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _as_workbook(path: Path, columns: Columns) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    rows = _rows(columns, re.compile(ESCAPED))
    if len(rows) > WORKBOOK_ROWS or any(
        ILLEGAL_CHARACTERS_RE.search(str(c)) for r in rows for c in r
    ):
        raise ComparerError(f"{path}: a workbook cannot hold these rows. End the name in .csv.")
    workbook, content = Workbook(), io.BytesIO()
    page = workbook.worksheets[0]
    page.title, page.freeze_panes = "audit", "A2"
    for line, row in enumerate(rows, start=1):
        for place, value in enumerate(row, start=1):
            cell = page.cell(line, place, None if value == "" else value)
            if value and isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"
    for heading in page[1]:
        page.column_dimensions[heading.column_letter].width = 18
    workbook.save(content)
    return content.getvalue()
