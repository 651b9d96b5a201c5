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
    body = rows[len(rows) // 2 :]
    width = Counter(map(len, body)).most_common(1)[0][0]
    body = [row for row in body if len(row) == width]
    numeric = [at for at in range(width) if 2 * sum(_number(row[at]) for row in body) > len(body)]
    first = next((at for at, row in enumerate(rows) if _is_data(row, width, numeric)), len(rows))
    if first < len(rows) and _is_numbered_header(rows[first], body):
        first += 1

    above = [at for at in range(first) if 2 * len(rows[at]) > width or len(rows[at]) > 1]
    if not above or not any(len(rows[at]) >= width - 1 for at in above):
        return [str(at + 1) for at in range(width)], first if first < len(rows) else 0
    header_at = max(above, key=lambda at: (*_heading_merit(rows[at], width), at))
    header = list(rows[header_at])
    if header[0] == "#" and len(header) == width + 1:  # as numpy.savetxt writes it
        header.pop(0)
    elif len(header) == width - 1 and not any(row[-1] for row in body):
        header.append("")
    elif len(header) == width - 1 and short_header:
        header.insert(0, "")
    while len(header) > width and not header[-1]:
        header.pop()
    return header, header_at + 1


def _number(cell: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(cell))


def _is_data(row: Row, width: int, numeric: Sequence[int]) -> bool:
    if len(row) != width or sum(map(bool, row)) * 2 <= min(width, 4) > 2:
        return False
    cells = [row[at] for at in numeric]
    fits = all(_number(cell) or cell.casefold() in MISSING for cell in cells)
    return fits and any(map(_number, cells))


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
    names = {cell for cell in row if cell and not _number(cell)}
    return len(row) >= width - 1, sum(map(names_a_role, names)), len(names)
