"""What a column's name and contents suggest about its role."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from comparer.arrays import Floats
from comparer.errors import ComparerError
from comparer.inputs import vocabulary as known
from comparer.inputs.cells.categories import as_text, read_categories
from comparer.inputs.cells.class_cells import names_its_classes
from comparer.inputs.cells.labels import class_of
from comparer.inputs.cells.numbers import read_numbers
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.vocabulary import has_word, plain, words

CELLS_EXAMINED = 300
LONGEST_NAME = 300


def is_plain(column: Column) -> bool:
    """Whether its cells can be read as text."""
    return not (pa.types.is_nested(column.head.type) or "binary" in str(column.head.type))


def _cells(column: Column, rows: int) -> list[str]:
    if not is_plain(column):
        return []
    cells = as_text(column.head.slice(0, rows), column).to_pylist()
    return [cell for cell in cells if cell.casefold() not in known.MISSING]


def is_numeric(column: Column) -> bool:
    if names_its_classes(column):
        return True
    if pa.types.is_nested(column.head.type):
        return len(head_numbers(column)) > 0
    if pa.types.is_temporal(column.head.type):
        return False
    cells = _cells(column, CELLS_EXAMINED) or _cells(column, len(column.head))
    numbers = [known.NUMBER_LIKE.fullmatch(cell) and not _is_date(cell) for cell in cells]
    return 2 * sum(map(bool, numbers)) > len(cells)


def starts_empty(column: Column) -> bool:
    is_text = pa.types.is_large_string(column.head.type)
    unfilled = column.head.null_count == len(column.head)
    return unfilled or (is_text and not (_cells(column, 1) or _cells(column, len(column.head))))


def _is_date(cell: str) -> bool:
    unsigned = cell.lower().replace("e-", "").lstrip("-")
    return cell[0] not in "[(" and ("-" in unsigned or [*map(len, cell.split("."))] == [2, 2, 4])


def head_numbers(column: Column) -> Floats:
    """The first rows as numbers. None if one is faulty, which reading the column will report."""
    try:
        return read_numbers(column, column.head)
    except ComparerError:
        return np.zeros(0)


def is_fractional(column: Column) -> bool:
    numbers = head_numbers(column)
    numbers = numbers[np.isfinite(numbers)]
    return not len(numbers) or bool((numbers != np.rint(numbers)).any())


def within(column: Column, low: float, high: float) -> bool:
    numbers = head_numbers(column)
    numbers = numbers[np.isfinite(numbers)]
    return not ((numbers < low) | (numbers > high)).any()


def few_classes(column: Column) -> set[str] | None:
    """The column's values as labels, if it has one or two."""
    if not is_plain(column) or count_at_start(column) > 8:
        return None
    names = read_categories(column).names
    classes = {each for name in names[:20].to_pylist() if (each := class_of(name))}
    return classes if 0 < len(classes) <= 2 and len(names) <= 20 else None


def hard_classes(column: Column) -> set[str]:
    """Its one or two values, unless they are fractions, as a score's would be."""
    classes = few_classes(column) or set()
    return set() if any("." in each for each in classes) else classes


def count_at_start(column: Column) -> int:
    """How many different values the first few rows hold."""
    return len(set(_cells(column, CELLS_EXAMINED)))


def classes_at_start(column: Column) -> set[str]:
    distinct = pc.unique(as_text(column.head, column)).to_pylist() if is_plain(column) else []
    return {each for cell in distinct if (each := class_of(cell))}


def is_category(column: Column) -> bool:
    """Whether it could name things, as text and whole numbers can."""
    cells = _cells(column, CELLS_EXAMINED) or _cells(column, len(column.head))
    is_measure = any(
        re.fullmatch(r"[-+]?\d*([.,]\d*[1-9]\d*(e.\d+)?|e-\d+) ?%?", cell) for cell in cells
    )
    return bool(cells) and not is_measure and max(map(len, cells)) <= LONGEST_NAME


def all_distinct(column: Column) -> bool:
    if not is_plain(column):
        return False
    return bool(pc.count_distinct(as_text(column.head, column)).as_py() == len(column.head))


def is_index(column: Column) -> bool:
    return plain(column.name) in known.INDEXES and all_distinct(column)


def is_leading_number(sheet: Sheet, column: Column) -> bool:
    """Distinct whole numbers that open a file without a header are ids."""
    opens = column is sheet.columns[0] and column.name == "1" and len(sheet.columns) > 1
    return opens and all_distinct(column) and not is_fractional(column)


def is_id_like(sheet: Sheet, column: Column) -> bool:
    return named_as_id(column) or is_index(column) or is_leading_number(sheet, column)


def named_as_id(column: Column) -> bool:
    parts = words(column.name)
    at_an_end = bool(parts) and not known.ID_WORDS.isdisjoint((parts[0], parts[-1]))
    return at_an_end or plain(column.name) in known.IDS


def named_as_label(column: Column) -> bool:
    return plain(column.name) in known.TRUTHS | known.MAYBE_TRUTHS


def named_as_score(column: Column) -> bool:
    return has_word(column.name, known.SCORE_WORDS)


def named_as_prediction(column: Column) -> bool:
    return has_word(column.name, known.PREDICTION_WORDS)


def named_as_output(column: Column) -> bool:
    return named_as_score(column) or named_as_prediction(column)


def counts_rows(column: Column) -> bool:
    """Whether it goes up by one, and so says no more than a row's position does."""
    return np.array_equal(np.diff(head_numbers(column)), np.ones(len(column.head) - 1))
