"""Some metrics are one sum over the rows, divided by another. These give each row's two terms."""

from dataclasses import dataclass

import numpy as np

from comparer.arrays import Bools, Floats


@dataclass(frozen=True)
class Treated:
    """Rows, and what one model does with them."""

    positive: Bools
    found: Floats
    """How much of each is flagged; without a cut, the share of the negatives that it outranks."""
    amount: Floats | None
    """What each true case counts for, if not all the same."""
    costs: tuple[float, float]


def cases_found(rows: Treated) -> tuple[Floats, Floats]:
    cases = rows.positive * (1.0 if rows.amount is None else rows.amount)
    return cases * rows.found, cases


def true_alerts(rows: Treated) -> tuple[Floats, Floats]:
    return rows.positive * rows.found, rows.found


def false_alerts(rows: Treated) -> tuple[Floats, Floats]:
    return ~rows.positive * rows.found, np.ones(len(rows.found))


def cost(rows: Treated) -> tuple[Floats, Floats]:
    false_alert, miss = rows.costs
    misses = (miss if rows.amount is None else rows.amount) * (1 - rows.found)
    return np.where(rows.positive, misses, false_alert * rows.found), np.ones(len(rows.found))
