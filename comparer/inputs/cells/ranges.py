"""A slice column that measures something, such as age, in a few ranges."""

import math
from itertools import pairwise

import numpy as np
import pyarrow as pa

from comparer.arrays import Floats
from comparer.errors import ComparerError
from comparer.inputs import vocabulary as known
from comparer.inputs.cells.categories import NO_VALUE, Categories, as_text
from comparer.inputs.cells.numbers import read_numbers
from comparer.inputs.sources.sheet import Column

MOST_WHOLE_VALUES, MOST_FRACTIONS = 20, 10
RANGES = 5
# To be round, an edge may move by this share of the rows.
LEEWAY = 0.07


def is_measure(column: Column, is_guard: bool) -> bool:
    """Numbers with many values, unless their name or their form shows them to be codes."""
    kind = column.head.type
    if column.typed and not (
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    ):
        return False
    try:
        read_numbers(column, column.head)
        numbers = read_numbers(column, column.load())
    except ComparerError:
        return False
    distinct = np.unique(numbers[~np.isnan(numbers)])
    if numbers.ndim > 1 or np.isinf(distinct).any():
        return False
    if (distinct != np.rint(distinct)).any():
        return len(distinct) > MOST_FRACTIONS
    is_padded = any(
        cell[:1] == "0" and cell[1:2].isdecimal()
        for cell in as_text(column.head, column).to_pylist()
    )
    last_word = known.words(column.name)[-1:]  # customer_age measures, and age_group does not
    is_code = is_padded or not known.CODE_WORDS.isdisjoint(last_word)
    # Ranges of codes would hide a ruined one, so a guard's name must say that it measures.
    is_code |= is_guard and not known.has_word(column.name, known.MEASURE_WORDS)
    return len(distinct) > MOST_WHOLE_VALUES and not is_code


def in_ranges(numbers: Floats, edges: list[float] | None = None) -> Categories:
    """By default of about as many rows each, with round edges. NaN is missing."""
    missing = np.isnan(numbers)
    edges = round_edges(numbers) if edges is None else edges
    written = [f"{edge:,.12g}" if abs(edge) >= 10_000 else f"{edge:.12g}" for edge in edges]
    names = [f"{low} to under {high}" for low, high in pairwise(written)]
    names = [f"under {written[0]}", *names, f"{written[-1]} and over"] if edges else ["any"]
    # In the column's own precision, so that a stored 0.7 is not under 0.7.
    places = np.searchsorted(np.array(edges, numbers.dtype), numbers, side="right")
    codes = np.where(missing, len(names), places).astype(np.int32)
    return Categories(codes, pa.array([*names, NO_VALUE]), ordered=True)


def round_edges(numbers: Floats) -> list[float]:
    numbers = numbers[~np.isnan(numbers)]
    least = float(numbers.min(initial=np.inf))
    if not (above := numbers[numbers > least]).size:
        return []
    shares = np.arange(1, RANGES)[:, None] / RANGES + [-LEEWAY, LEEWAY]
    windows = np.quantile(numbers, shares, method="lower").tolist()
    # A heap at the least value, such as 0, gets a range of its own.
    return sorted({_roundest(low, max(high, float(above.min())), least) for low, high in windows})


def _roundest(low: float, high: float, least: float) -> float:
    """From low to high, and above the least value."""
    largest = math.ceil(math.log10(max(abs(low), abs(high)) or 1))
    for exponent in range(largest, largest - 12, -1):
        for step in (10.0**exponent, 10.0**exponent / 2):
            near = (round((low + high) / 2 / step), math.floor(high / step))
            for edge in (float(f"{count * step:.12g}") for count in near):
                if low <= edge <= high and edge > least:
                    return edge + 0.0
    return high
