"""What each true case is worth, or what missing it costs."""

import numpy as np

from comparer.arrays import Bools, Floats
from comparer.inputs.cells.numbers import read_numbers
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.pairing import Pairing

LARGEST = 1e30


def read_amounts(sheet: Sheet, column: Column, positive: Bools, paired: Pairing) -> Floats:
    """For the sheet's rows. Those that are no true case may hold anything, and count as 0."""
    rows = np.flatnonzero(paired.in_sheet_order(sheet, positive))
    of_cases = column.of_items(lambda case: int(rows[case]))
    numbers = read_numbers(of_cases, column.load().take(rows))
    if numbers.ndim > 1:
        raise column.error("holds lists. Give one amount a row.")
    if not (usable := (numbers >= 0) & (numbers <= LARGEST)).all():
        raise of_cases.error(
            "a true case needs an amount from 0 to 1e30, and this one is missing, negative or "
            "larger. Correct it.",
            int(usable.argmin()),
        )
    if len(rows) and not numbers.any():
        raise column.error("every true case's amount is 0. Name another column.")
    amounts = np.zeros(sheet.rows)
    amounts[rows] = numbers
    return amounts
