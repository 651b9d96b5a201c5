"""Numbers, as people and programs write them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from comparer.arrays import Bools, Floats
from comparer.inputs import capacity
from comparer.inputs.cells.categories import as_text
from comparer.inputs.sources.sheet import Arrow, Column
from comparer.inputs.vocabulary import MISSING

# (decimal mark, thousands mark) as regular expressions
NOTATIONS = ((r"\.", "[, '’]"), (",", "[. '’]"))


def read_weights(column: Column) -> Floats:
    weights = read_numbers(column, column.load()).astype(np.float64)
    if weights.ndim == 2:
        raise column.error("holds lists. Give one weight a row.")
    usable = (weights == 0) | ((weights >= 1e-30) & (weights <= 1e30))
    if not usable.all():
        problem = "a weight must be 0, or a positive number from 1e-30 to 1e30. Correct it."
        raise column.error(problem, int(usable.argmin()))
    return weights


def read_numbers(column: Column, values: Arrow) -> Floats:
    """One number a row, or a row of numbers if the cells are lists."""
    if pa.types.is_struct(values.type) and "values" in values.type.names:
        values = pc.struct_field(values, "values")  # Spark ML's vectors
    if hasattr(values.type, "value_field"):
        return _from_lists(column, values)
    if values.type == pa.float32():
        # Kept narrow, so that a stored 0.7 still meets a threshold of 0.7.
        return np.asarray(values.to_numpy(zero_copy_only=False))
    if pa.types.is_temporal(values.type):
        raise column.error("holds dates or times, where numbers are needed.")
    try:
        numbers = values.cast(pa.float64(), safe=False)
    except pa.ArrowException:
        return _from_text(column, as_text(values, column))
    return np.asarray(numbers.to_numpy(zero_copy_only=False))


def _from_lists(column: Column, lists: Arrow) -> Floats:
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    width = int(lengths.max())
    if (uneven := (lengths != 0) & (lengths != width)).any():
        row = int(uneven.argmax())
        raise column.error(
            f"a list of {lengths[row]} numbers, where another has {width}. Give one score a row.",
            row,
        )
    capacity.check_grid(column.source, len(lengths), width, int(lengths.sum()))
    rows = np.flatnonzero(lengths)
    items = column.of_items(lambda item: int(rows[item // width]))
    flat = read_numbers(items, pc.list_flatten(lists))
    if flat.ndim > 1:
        raise column.error("holds lists of lists. Give one score a row.")
    numbers = np.full((len(lengths), max(width, 1)), np.nan, flat.dtype)
    numbers[rows] = flat.reshape(-1, max(width, 1))
    return numbers if width > 1 else numbers[:, 0]


def _from_text(column: Column, original: Arrow) -> Floats:
    text = pc.utf8_lower(original)
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    text = pc.if_else(pc.is_in(text, pa.array(MISSING, text.type)), None, text)

    def everywhere(pattern: str) -> bool:
        return bool(pc.all(pc.match_substring_regex(text, pattern), min_count=0).as_py())

    if text.null_count < len(text) and everywhere(r"^\[.*\]$"):
        inside = pc.replace_substring_regex(text, r"^[\[\s]+|[,\s]*\]+$", "")
        return _from_lists(column, pc.split_pattern_regex(inside, r"\s*,\s*|\s+"))
    if everywhere("^(true|false)$"):
        return np.asarray(pc.equal(text, "true").cast(pa.float64()).to_numpy(zero_copy_only=False))
    percent = everywhere("%$")
    if percent:
        text = pc.utf8_rtrim(text, "% ")

    fits = [_fits(text, *notation) for notation in NOTATIONS]
    readings = [
        _parse(text, *notation, percent)
        for notation, fit in zip(NOTATIONS, fits, strict=True)
        if fit.all()
    ]
    if not readings:
        row = int(max(fits, key=np.count_nonzero).argmin())
        raise column.error(
            f"{original[row].as_py()[:60]!r} is not a number, or not written like the column's "
            "others. Correct it, or name another column.",
            row,
        )
    # A lone point is a decimal point, as every program reads it. A lone comma may be either.
    unsure = ~np.isclose(readings[0], readings[-1], rtol=0, atol=0, equal_nan=True)
    if unsure.any() and not everywhere("^[^,]*$"):
        row = int(unsure.argmax())
        raise column.error(
            f"{original[row].as_py()!r} could hold a decimal comma or a thousands comma. "
            "Save the numbers with a decimal point and no thousands mark.",
            row,
        )
    return readings[0]


def _fits(text: Arrow, decimal: str, thousands: str) -> Bools:
    whole = rf"(\d+|[1-9]\d{{0,2}}({thousands}\d{{3}})+)"
    pattern = rf"^[-+]?(({whole}({decimal}\d*)?|{decimal}\d+)(e[-+]?\d+)?|inf|infinity)$"
    matches = pc.match_substring_regex(text, pattern).fill_null(True)
    return np.asarray(matches.to_numpy(zero_copy_only=False))


def _parse(text: Arrow, decimal: str, thousands: str, percent: bool) -> Floats:
    text = pc.replace_substring_regex(text, rf"{thousands}|^\+", "")
    text = pc.replace_substring_regex(text, decimal, ".")
    if percent:
        # Shifted as text, since 57 / 100 is not the number 0.57.
        shifted = pc.match_substring_regex(text, r"^[-\d.]+$")
        text = pc.replace_substring_regex(text, r"^([-\d.]+)$", r"\1e-2")
        numbers = text.cast(pa.float64())
        numbers = pc.if_else(shifted, numbers, pc.divide(numbers, 100))
    else:
        numbers = text.cast(pa.float64())
    return np.asarray(numbers.to_numpy(zero_copy_only=False))
