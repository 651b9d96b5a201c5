"""Quotes in delimited text, where a stray one makes a single cell of the rows that follow it."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from comparer.errors import ComparerError
from comparer.inputs.sources.layout import fits_numbers

QUOTED = rb'"(?:[^"]++|"")*+"'
QUOTED_ON_ONE_LINE = rb'"(?:[^"\r\n]++|"")*+"'
LINE_END = re.compile(rb"[\r\n]|\Z")
BYTES_EXAMINED = 20_000


def line_at(text: bytes, offset: int) -> int:
    newlines, returns, both = (text.count(end, 0, offset) for end in (b"\n", b"\r", b"\r\n"))
    return newlines + returns - both + 1


def masked(text: bytes) -> bytes:
    """With a letter for each quoted cell, whose contents say nothing of the table's separator."""
    cells_masked = re.sub(rb"(?<![^,;\t| \n])%b(?![^,;\t| \n])" % QUOTED, b"x", text)
    return cells_masked.translate(None, b"\"'\\")


def without_padding(text: bytes, delimiter: str) -> bytes:
    """Removes the spaces that align columns, or that would hide a quote's opening."""
    separator = re.escape(delimiter.encode())
    at_cell_start = rb"(?<![^%b\r\n])" % separator
    if delimiter == " ":
        padding = rb"(?<![^\r\n]) ++| ++(?![^\r\n])|( ) ++"
        return re.sub(rb"%b(%b)|%b" % (at_cell_start, QUOTED, padding), rb"\1\2", text)
    if f'{delimiter} "'.encode() in text[:BYTES_EXAMINED]:
        return re.sub(rb"%b *+(%b)" % (at_cell_start, QUOTED), rb"\1", text)
    return text


def check(source: str, text: bytes, delimiter: str, width: int, numeric: Sequence[int]) -> None:
    """A quote that takes in a separator or a line must close at a cell's end, and hold no rows."""
    if b'"' not in text or _are_cells_on_one_line(text, delimiter):
        return
    separator = re.escape(delimiter.encode())
    within_cell = rb'(?<=[^%b\r\n])"' % separator
    at_cell_end = rb"(?=%b| *+(?:[%b\r\n]|\Z))" % (separator, separator)
    short_cell = QUOTED_ON_ONE_LINE + at_cell_end
    quoted_words = rb'"[^"%b\r\n]*+"(?!")' % separator
    harmless = re.compile(rb'(?:[^"]++|%b|%b|%b)*+' % (within_cell, short_cell, quoted_words))
    long_cell = re.compile(QUOTED + at_cell_end)

    def is_row(line: bytes) -> bool:
        cells = line.decode().replace('"', "").split(delimiter)
        if len(cells) < width or not numeric:
            return len(cells) == width
        return fits_numbers(cells, numeric) or fits_numbers(cells[-width:], numeric)

    at = 0
    while (skipped := harmless.match(text, at)) and (opening := skipped.end()) < len(text):
        cell = long_cell.match(text, opening)
        holds_rows = (
            cell is not None
            and cell[0].count(delimiter.encode()) >= width - 1
            and sum(map(is_row, _lines_of(text, cell))) > 1
        )
        if cell is None or holds_rows:
            raise ComparerError(
                f"{source}, line {line_at(text, opening)}: a quote opens here, and takes in the "
                "cells that follow. Close or remove it, or export the file with its text quoted."
            )
        at = cell.end()


def _are_cells_on_one_line(text: bytes, delimiter: str) -> bool:
    """The usual case, which Arrow's engine confirms many times as fast as Python's."""
    ends = rf"\x{ord(delimiter):02x}\r\n"
    cell = rf'("([^"\r\n]|"")*"|[^"{ends}][^{ends}]*)?'
    offsets = pa.py_buffer(np.array([0, len(text)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(text)])
    return bool(pc.match_substring_regex(whole, rf"\A({cell}[{ends}])*{cell}\z")[0].as_py())


def _lines_of(text: bytes, cell: re.Match[bytes]) -> list[bytes]:
    """The whole lines that it touches."""
    start = text.rfind(b"\n" if b"\n" in cell[0] else b"\r", 0, cell.start())
    end = LINE_END.search(text, cell.end())
    return text[start + 1 : end and end.start()].splitlines()
