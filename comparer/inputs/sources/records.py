"""JSON Lines, JSON records and JSON columns."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from comparer import limits
from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.sources.sheet import Arrow, Sheet, check_width, text_column, text_sheet

# Numbers stay as they were written, so that long ids stay distinct.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
SPACE = re.compile(r"\s*")
TWO_LINES = re.compile(r"\{[^\r\n]*+\s*+\{")
AFTER_ITEM = re.compile(r"\s*(,\s*|\]\s*\Z)")
# As Python objects, records take many times their size, so few are held at once.
RECORDS_AT_ONCE = 2000
type Record = dict[str, Any]


def read_records(source: str, text: str) -> Sheet:
    try:
        columns = _columns(source, text)
    except json.JSONDecodeError as error:
        raise ComparerError(
            f"{source}, line {error.lineno}: not valid JSON ({error.msg}). Export it again."
        ) from None
    except RecursionError, UnicodeEncodeError:
        raise _not_a_table(source) from None
    cells = [text_column(chunks) for chunks in columns.values()]
    return text_sheet(source, list(columns), cells, lambda row: f"record {row + 1}")


def _columns(source: str, text: str) -> dict[str, list[Arrow]]:
    start = _after_space(text, 0)
    if text.startswith("[", start):
        return _from_records(source, _items_of_list(text, start))
    if not TWO_LINES.match(text, start, start + limits.LINE_BYTES):
        capacity.check_whole_json(source, len(text))
    values = _values(text, start)
    opening = list(islice(values, 2))
    if len(opening) != 1:
        return _from_records(source, chain(opening, values))

    whole = opening[0]
    if not _is_record(whole):
        raise _not_a_table(source)
    parts = list(whole.values())
    if len(parts) == 1 and isinstance(parts[0], list) and all(map(_is_record, parts[0])):
        return _from_records(source, iter(parts[0]))
    if all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return {name: [_cells(part)] for name, part in whole.items()}
    if all(_is_record(part) and part.keys() == parts[0].keys() for part in parts):
        index = list(parts[0])  # pandas' default layout
        columns = {name: [_cells(map(part.get, index))] for name, part in whole.items()}
        return {"": [_cells(index)]} | columns
    return _from_records(source, iter(opening))  # JSON Lines of one line


def _after_space(text: str, at: int) -> int:
    return space.end() if (space := SPACE.match(text, at)) else at


def _values(text: str, at: int) -> Iterator[Any]:
    while at < len(text):
        if text[at].isspace():
            at += 1
        else:
            value, at = _DECODER.raw_decode(text, at)
            yield value


def _items_of_list(text: str, opening: int) -> Iterator[Any]:
    at = _after_space(text, opening + 1)
    if text[at : at + 2].rstrip() == "]":
        return
    while True:
        value, at = _DECODER.raw_decode(text, at)
        yield value
        if not (after := AFTER_ITEM.match(text, at)):
            raise json.JSONDecodeError("Expecting ',' or the end of the list", text, at)
        if after[1].startswith("]"):
            return
        at = after.end()


def _from_records(source: str, records: Iterator[Record]) -> dict[str, list[Arrow]]:
    columns: dict[str, list[Arrow]] = {}
    rows = filled = 0
    while batch := list(islice(records, RECORDS_AT_ONCE)):
        if not all(map(_is_record, batch)):
            raise _not_a_table(source)
        names = dict.fromkeys(chain(columns, *batch))
        filled += sum(map(len, batch))
        check_width(source, len(names))
        capacity.check_grid(source, rows + len(batch), len(names), filled)
        for name in names:
            if name not in columns:
                columns[name] = [_cells([""] * rows)]
            columns[name].append(_cells([record.get(name) for record in batch]))
        rows += len(batch)
    return columns


def _is_record(value: Any) -> bool:
    return isinstance(value, dict)


def _cells(values: Iterable[Any]) -> Arrow:
    cells = [each if type(each) is str else _cell(each) for each in values]
    return pa.array(cells, pa.large_string())


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_cell, value))}]"
    return "" if value is None else str(value)


def _not_a_table(source: str) -> ComparerError:
    return ComparerError(
        f'{source}: this JSON is no table. Save one record a row: {{"id": 1, "score": 0.9}}.'
    )
