"""Comma-, semicolon-, tab-, bar- and space-separated text."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from threading import Lock
from typing import Any

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.csv

from comparer import limits
from comparer.errors import ComparerError
from comparer.inputs.sources import quotes
from comparer.inputs.sources.layout import ROWS_EXAMINED, find_layout, numeric_columns
from comparer.inputs.sources.sheet import (
    NoRowsError,
    Sheet,
    check_width,
    text_sheet,
    without_empty_rows,
)
from comparer.phrasing import counted

DELIMITERS = [",", ";", "\t", "|", " "]
LINE = re.compile(rb"[^\r\n]++(?:\r\n?|\n)?|\r\n?|\n")
DETECTION_LINES, DETECTION_BYTES = 40, 20_000
# CleverCSV sets a process-wide field limit to the length of the sample at hand.
_DETECTING = Lock()


def read_delimited(source: str, text: bytes) -> Sheet:
    """`text` is UTF-8."""
    _check_line_length(source, text)
    delimiter = _delimiter(text)
    text = quotes.without_padding(text, delimiter)

    def records() -> Iterator[tuple[int, int, list[str]]]:
        return _filled_records(source, text, delimiter)

    head = list(islice(records(), ROWS_EXAMINED))
    if not head:
        raise NoRowsError(f"{source}: the file is empty. Check the export that wrote it.")
    first_rows = [cells for _, _, cells in head]
    check_width(source, max(map(len, first_rows)))
    # With commas, a short header more likely means unquoted decimal commas than row names.
    names, skipped = find_layout(first_rows, short_header=delimiter != ",")
    start = head[skipped][1] if skipped < len(head) else len(text)
    quotes.check(source, text, delimiter, len(names), numeric_columns(first_rows))

    try:
        table = _parse(text, start, delimiter, len(names))
    except pa.ArrowInvalid:
        for line, _, cells in islice(records(), skipped, None):
            if len(cells) != len(names):
                raise ComparerError(
                    f"{source}, line {line}: {counted(len(cells), 'field')}, where the table has "
                    f"{len(names)}. Remove the line if it is no row of data, quote any value that "
                    f"holds {delimiter!r}, or export the file again if it was cut off."
                ) from None
        raise ComparerError(f"{source}: a quote is never closed. Export it again.") from None

    table = without_empty_rows(table)
    pa.default_memory_pool().release_unused()
    if skipped < len(head) and _count_lines(text, start) == len(table):
        first_line = head[skipped][0]  # each row is a line, so the text need not be kept
        return text_sheet(source, names, table.columns, lambda row: f"line {first_line + row}")

    def place(row: int) -> str:
        found = next(islice(records(), skipped + row, None), None)
        return f"line {found[0]}" if found else f"row {row + 1}"

    return text_sheet(source, names, table.columns, place)


def _count_lines(text: bytes, start: int) -> int:
    octets = np.frombuffer(text, np.uint8)[start:-1]
    blocks = (octets[at : at + 2**20] for at in range(0, len(octets), 2**20))
    return 1 + sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)


def _check_line_length(source: str, text: bytes) -> None:
    start = 0
    while len(text) - start > limits.LINE_BYTES:
        stop = start + limits.LINE_BYTES + 1
        if (end := text.rfind(b"\n", start, stop)) < 0 and (
            end := text.rfind(b"\r", start, stop)
        ) < 0:
            raise ComparerError(
                f"{source}, line {quotes.line_at(text, start)}: longer than the limit of "
                f"{limits.LINE_BYTES:,} bytes. Save one row a line."
            )
        start = end + 1


def _delimiter(text: bytes) -> str:
    lines = islice((line[0] for line in LINE.finditer(text) if line[0].strip()), DETECTION_LINES)
    opening = b"".join(line.rstrip(b"\r\n") + b"\n" for line in lines)
    sample = quotes.masked(opening)[:DETECTION_BYTES].decode(errors="ignore").replace("\0", "")
    with _DETECTING:
        dialect = clevercsv.Detector().detect(sample, DELIMITERS, method="consistency")
    # One column: a separator that no text holds.
    return str(dialect.delimiter) if dialect and dialect.delimiter else "\x1f"


def _filled_records(
    source: str, text: bytes, delimiter: str
) -> Iterator[tuple[int, int, list[str]]]:
    """The line number, offset and cells of each record that is not empty."""
    consumed = 0

    def lines() -> Iterator[str]:
        nonlocal consumed
        for match in LINE.finditer(text):
            consumed = match.end()
            yield match[0].decode()

    reader = csv.reader(lines(), delimiter=delimiter)
    line, offset = 1, 0
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, offset, cells
            line, offset = reader.line_num + 1, consumed
    except csv.Error:
        raise ComparerError(
            f"{source}, line {line}: a value runs past {csv.field_size_limit():,} characters. "
            "Close its quote, or leave that column out."
        ) from None


def _parse(text: bytes, start: int, delimiter: str, width: int) -> Any:
    def skip_if_empty(row: Any) -> str:
        return "error" if row.text.replace(delimiter, "").strip() else "skip"

    data = pa.py_buffer(text if text.endswith((b"\n", b"\r"), start) else text + b"\n")
    # Every cell is read as text: inferring types would merge ids such as 7 and 007.
    names = [str(index) for index in range(width)]
    return pyarrow.csv.read_csv(
        pa.BufferReader(data.slice(start)),
        pyarrow.csv.ReadOptions(column_names=names, block_size=8 * limits.LINE_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=text.find(b'"', start) >= 0,
            invalid_row_handler=skip_if_empty,
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False, column_types=dict.fromkeys(names, pa.string())
        ),
    )
