"""How far a workbook's sheets reach. The library fills each out to its farthest cell."""

import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse

from comparer.inputs import capacity

FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*+>')
XML_AT_ONCE = 2**20
TABLE, OFFICE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{n}:1.0}}" for n in ("table", "office"))
# The types of a binary sheet's records.
ROW_RECORD, VALUE_RECORDS = 0, range(2, 12)

# A sheet's rows, its columns, and how many cells are filled.
type Extent = tuple[int, int, int]


def check_extents(path: Path) -> None:
    """An .xls sheet is no archive, and is too small to matter."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            for name, extents in READERS.items():
                if re.fullmatch(name, member.filename):
                    capacity.check_text(str(path), member.file_size, capacity.most_text_bytes())
                    try:
                        with archive.open(member) as stream:
                            found = list(extents(stream))
                    except (RuntimeError, ParseError) as error:  # such as a password
                        raise zipfile.BadZipFile(error) from None
                    for extent in found:
                        capacity.check_grid(str(path), *extent)


def _excel(xml: IO[bytes]) -> Iterator[Extent]:
    rows, filled, letters, rest = 0, 0, {b"A"}, b""
    while block := xml.read(XML_AT_ONCE):
        whole_tags, _, rest = (rest[-XML_AT_ONCE:] + block).rpartition(b"<")
        if cells := FILLED_CELL.findall(whole_tags):
            letters.update(column for column, _ in cells)
            rows, filled = max(rows, int(cells[-1][1])), filled + len(cells)
    last = max(letters, key=lambda name: (len(name), name))
    columns = sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(last)))
    yield rows, columns, filled


def _excel_binary(stream: IO[bytes]) -> Iterator[Extent]:
    data, at = stream.read(), 0
    row = rows = columns = filled = 0

    def varying_length_number() -> int:
        nonlocal at
        number = 0
        for shift in range(0, 28, 7):
            byte, at = int.from_bytes(data[at : at + 1]), at + 1
            number |= (byte & 127) << shift
            if byte < 128:
                break
        return number

    while at < len(data):
        kind, size = varying_length_number(), varying_length_number()
        place, at = int.from_bytes(data[at : at + 4], "little") + 1, at + size
        if kind == ROW_RECORD:
            row = place
        elif kind in VALUE_RECORDS:
            rows, columns, filled = max(rows, row), max(columns, place), filled + 1
    yield rows, columns, filled


def _open_document(xml: IO[bytes]) -> Iterator[Extent]:
    def repeats(element: Element, what: str) -> int:
        times = element.get(f"{TABLE}number-{what}-repeated", "1")
        return int(times[:12]) if times.isdecimal() else 1

    row = rows = columns = filled = 0
    for _, element in iterparse(xml):
        if element.tag == f"{TABLE}table-row":
            row, column = row + repeats(element, "rows"), 0
            for cell in element:
                column += repeats(cell, "columns")
                if cell.get(f"{OFFICE}value-type"):
                    # Repeats cost the file nothing, so they do not count as filling it.
                    rows, columns, filled = row, max(columns, column), filled + 1
            element.clear()
        elif element.tag == f"{TABLE}table":
            yield rows, columns, filled
            row = rows = columns = filled = 0


READERS: dict[str, Callable[[IO[bytes]], Iterator[Extent]]] = {
    r"xl/worksheets/[^/]+\.xml": _excel,
    r"xl/worksheets/[^/]+\.bin": _excel_binary,
    r"content\.xml": _open_document,
}
