"""Finds the header and the first row of data among title rows, in text files and workbooks."""

from collections import Counter
from collections.abc import Sequence

from comparer.inputs.vocabulary import MISSING, NUMBER_LIKE, names_a_role

Row = Sequence[str]
ROWS_EXAMINED = 200


def find_layout(rows: Sequence[Row], short_header: bool) -> tuple[list[str], int]:
    """The column names, and how many of `rows` (none of them empty) come before the data.

    A row that could be data is never skipped. Without a header, columns are named 1, 2, ...
    `short_header` allows R's layout, where the row names have no heading.
    """
    rows = [[cell.strip() for cell in row] for row in rows]
    body = _body(rows)
    width, numeric = len(body[0]), numeric_columns(rows)
    if not numeric:
        return _layout_without_numbers(rows, width, short_header)
    first = next((at for at, row in enumerate(rows) if _is_data(row, width, numeric)), len(rows))
    if first < len(rows) and _is_numbered_header(rows[first], body):
        first += 1

    above = [at for at in range(first) if 2 * len(rows[at]) > width or len(rows[at]) > 1]
    if not above or not any(len(rows[at]) >= width - 1 for at in above):
        return _positions(width), first if first < len(rows) else 0
    header_at = max(above, key=lambda at: (*_heading_merit(rows[at], width), at))
    return _fitted(rows[header_at], body, short_header), header_at + 1


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    body = _body(rows)
    counts = [sum(_number(cell.strip()) for cell in cells) for cells in zip(*body, strict=True)]
    return [at for at, count in enumerate(counts) if 2 * count > len(body)]


def fits_numbers(row: Row, numeric: Sequence[int]) -> bool:
    """Whether it holds numbers, or words for a missing one, where the table does."""
    cells = [row[at].strip() for at in numeric]
    return any(cells) and all(_number(cell) or cell.casefold() in MISSING for cell in cells)


def _body(rows: Sequence[Row]) -> list[Row]:
    """Rows that are surely data."""
    later = rows[len(rows) // 2 :]
    width = Counter(map(len, later)).most_common(1)[0][0]
    return [row for row in later if len(row) == width]


def _positions(width: int) -> list[str]:
    return [str(at + 1) for at in range(width)]


def _layout_without_numbers(
    rows: Sequence[Row], width: int, short_header: bool
) -> tuple[list[str], int]:
    """The first full row is the header, unless its column holds one of its cells again."""
    fewest = max(width - 1, min(width, 2))
    is_full = [sum(map(bool, row)) >= fewest or any(row[width - 1 :]) for row in rows]
    at = is_full.index(True) if any(is_full) else 0
    recurs = any(
        cell and cell == below
        for row in rows[at + 1 :]
        if row != rows[at]
        for cell, below in zip(rows[at], row, strict=False)
    )
    if recurs or (width == 1 and rows[at] in rows[at + 1 :]):
        return _positions(width), at
    return _fitted(rows[at], _body(rows), short_header), at + 1


def _fitted(heading: Row, body: Sequence[Row], short_header: bool) -> list[str]:
    header, width = list(heading), len(body[0])
    if header[0] == "#" and len(header) == width + 1:  # as numpy.savetxt writes it
        header.pop(0)
    elif len(header) == width - 1 and not any(row[-1] for row in body):
        header.append("")
    elif len(header) == width - 1 and short_header:
        header.insert(0, "")
    while len(header) > width and not header[-1]:
        header.pop()
    return header


def _number(cell: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(cell))


def _is_data(row: Row, width: int, numeric: Sequence[int]) -> bool:
    if len(row) != width or sum(map(bool, row)) * 2 <= min(width, 4) > 2:
        return False
    return fits_numbers(row, numeric)


def _is_numbered_header(row: Row, body: Sequence[Row]) -> bool:
    """pandas heads unnamed columns 0, 1, ..., which would pass for data."""
    numbered = [at for at, cell in enumerate(row) if _number(cell)]
    if [row[at] for at in numbered] != [str(count) for count in range(len(numbered))]:
        return False
    others = [cell for cell in row if not _number(cell)]
    fractional = all(any(not each[at].isdecimal() for each in body) for at in numbered)
    headed = all(not cell or names_a_role(cell) for cell in others)
    return fractional and headed and (bool(others) or len(numbered) > 1)


def _heading_merit(row: Row, width: int) -> tuple[bool, int, int]:
    names = {cell for cell in row if cell.casefold() not in MISSING and not _number(cell)}
    return len(row) >= width - 1, sum(map(names_a_role, names)), len(names)
