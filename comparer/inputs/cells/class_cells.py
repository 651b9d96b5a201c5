"""Cells that hold a score for each class: a list, or pairs of a class and its score."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from comparer.arrays import Floats, Ints
from comparer.inputs.cells.categories import as_text, encode
from comparer.inputs.cells.numbers import read_numbers
from comparer.inputs.sources.sheet import Arrow, Column, check_width, whole_column

CLASS_KEY, SCORE_KEY = "label|class|class_name", "prob|probability|score|confidence"
# As JSON or Python write it: [{"label": 1, "prob": 0.9}, {"label": 0, "prob": 0.1}]
FIELD = r"""['"](?:{})['"]\s*:\s*['"]?(?P<value>[^'",}}]*)"""


def holds_lists(column: Column) -> bool:
    return pa.types.is_nested(column.head.type) or _first_text(column).startswith("[")


def names_its_classes(column: Column) -> bool:
    if (item := getattr(column.head.type, "value_field", None)) is not None:
        return pa.types.is_struct(item.type) and all(_field_names(item.type))
    first = pa.array([_first_text(column)])
    keys = (pc.match_substring_regex(first, FIELD.format(key)) for key in (CLASS_KEY, SCORE_KEY))
    return holds_lists(column) and all(found[0].as_py() for found in keys)


def list_items(column: Column) -> list[Column]:
    """A column for each place in the lists."""
    numbers = read_numbers(column, column.load())
    check_width(column.source, numbers.size // len(numbers))
    return [made_of(column, column.name, each) for each in numbers.reshape(len(numbers), -1).T]


def scores_by_class(column: Column) -> list[Column]:
    """A column named for each class."""
    values = column.load()
    rows, classes, written = _from_structs(values) if _is_nested(values) else _from_text(values)
    numbers = read_numbers(column.of_items(lambda item: int(rows[item])), written)
    found = encode(as_text(classes, column))
    check_width(column.source, len(found.dictionary))
    scores = np.full((len(found.dictionary), len(values)), np.nan)
    scores[found.indices.to_numpy(), rows] = numbers
    names = found.dictionary.to_pylist()
    return [made_of(column, name, each) for name, each in zip(names, scores, strict=True)]


def made_of(column: Column, name: str, numbers: Floats) -> Column:
    """Numbers that were worked out from the column, and whose faults are found there."""
    values = pa.chunked_array([np.ascontiguousarray(numbers)])
    return whole_column(column.source, name, values, column.place, argument=column.argument)


def _is_nested(values: Arrow) -> bool:
    return bool(pa.types.is_nested(values.type))


def _first_text(column: Column) -> str:
    if not (pa.types.is_string(column.head.type) or pa.types.is_large_string(column.head.type)):
        return ""
    cells = column.head.slice(0, 300).to_pylist()
    return next((cell.strip() for cell in cells if cell and len(cell.strip()) > 2), "")


def _field_names(struct: Arrow) -> list[str | None]:
    return [
        next((name for name in struct.names if name.casefold() in keys.split("|")), None)
        for keys in (CLASS_KEY, SCORE_KEY)
    ]


def _rows_of_items(lists: Arrow) -> Ints:
    return np.repeat(np.arange(len(lists)), pc.list_value_length(lists).fill_null(0).to_numpy())


def _from_structs(lists: Arrow) -> tuple[Ints, Arrow, Arrow]:
    items = pc.list_flatten(lists)
    classes, scores = (pc.struct_field(items, name) for name in _field_names(items.type))
    return _rows_of_items(lists), classes, scores


def _from_text(text: Arrow) -> tuple[Ints, Arrow, Arrow]:
    lists = pc.split_pattern_regex(text, r"\}\s*,?\s*\{")
    items = pc.list_flatten(lists)
    classes, scores = (
        pc.struct_field(pc.extract_regex(items, FIELD.format(keys)), "value")
        for keys in (CLASS_KEY, SCORE_KEY)
    )
    named = pc.is_valid(classes)
    return _rows_of_items(lists)[named.to_numpy()], classes.filter(named), scores.filter(named)
