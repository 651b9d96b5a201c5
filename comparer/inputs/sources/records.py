"""JSON Lines, JSON records and JSON columns."""

import json
from typing import Any

from comparer.errors import ComparerError
from comparer.inputs.sources.sheet import HEAD_ROWS, Sheet, check_width, make_sheet, table_of

# Numbers stay as they were written, so that long ids stay distinct.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


def read_records(source: str, text: str) -> Sheet:
    try:
        columns = _columns(source, _values(text))
        cells = [
            [each if type(each) is str else _cell(each) for each in c] for c in columns.values()
        ]
        table = table_of(cells)
    except json.JSONDecodeError as error:
        raise ComparerError(
            f"{source}, line {error.lineno}: not valid JSON ({error.msg}). Export it again."
        ) from None
    except (RecursionError, UnicodeEncodeError):
        raise _not_a_table(source) from None
    head = table.slice(0, HEAD_ROWS)
    return make_sheet(
        source, list(columns), len(table), head, table.column, lambda row: f"record {row + 1}"
    )


def _values(text: str) -> list[Any]:
    values, at = [], 0
    while at < len(text):
        if text[at].isspace():
            at += 1
        else:
            value, at = _DECODER.raw_decode(text, at)
            values.append(value)
    return values


def _columns(source: str, values: list[Any]) -> dict[str, list[Any]]:
    whole = values[0] if len(values) == 1 else values
    if isinstance(whole, dict):
        parts = list(whole.values())
        if len(parts) == 1 and isinstance(parts[0], list) and all(map(_is_record, parts[0])):
            whole = parts[0]
        elif all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
            return whole
        elif all(_is_record(part) and part.keys() == parts[0].keys() for part in parts):
            index = list(parts[0])  # pandas' default layout
            return {"": index} | {name: [part[at] for at in index] for name, part in whole.items()}
    if not isinstance(whole, list) or not all(map(_is_record, whole)):
        raise _not_a_table(source)
    names = dict.fromkeys(name for record in whole for name in record)
    check_width(source, len(names))
    return {name: [record.get(name) for record in whole] for name in names}


def _is_record(value: Any) -> bool:
    return isinstance(value, dict)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_cell, value))}]"
    return "" if value is None else str(value)


def _not_a_table(source: str) -> ComparerError:
    return ComparerError(
        f'{source}: this JSON is no table. Save one record a row: {{"id": 1, "score": 0.9}}.'
    )
