"""Choosing rows with known probabilities, guided by where the models rank them.

An audit and a table too large to fetch share this design. It works on cells: single rows, or
groups of rows that the models rank alike. `above` is the share of all rows that outrank a cell.
"""

import numpy as np

from comparer.arrays import Floats

# This much of a sample is spread evenly, so that every row keeps a chance.
SPREAD_EVENLY = 0.1


def inclusion(importance: Floats, sizes: Floats, wanted: float) -> Floats:
    """The probability for each cell's rows: in proportion to their importance, but at most 1."""
    rows = float(sizes.sum())
    if wanted >= rows:
        return np.ones(len(sizes))
    total = float(importance @ sizes)
    shares = SPREAD_EVENLY / rows + (1 - SPREAD_EVENLY) * (
        importance / total if total else 1 / rows
    )
    shares = np.broadcast_to(shares, sizes.shape)
    whole = np.zeros(len(sizes), dtype=bool)
    while True:
        room = wanted - sizes[whole].sum()
        chances = shares * (room / (shares * sizes)[~whole].sum())
        if not (chances[~whole] > 1).any():
            return np.where(whole, 1.0, chances)
        whole |= chances > 1


def average_precision_influence(above: Floats, cases: Floats, sizes: Floats) -> Floats:
    """How far average precision would rise if one row of each cell became a true case.

    `cases` is how many each cell holds, as known or guessed.
    """
    order = np.argsort(above)
    depth, own = np.maximum(above[order] * sizes.sum(), 1), cases[order]
    precision = np.minimum((own.cumsum() - own / 2) / depth, 1)
    lift_to_lower_cases = (own / depth)[::-1].cumsum()[::-1] - own / depth / 2
    influence = np.empty(len(order))
    influence[order] = precision + lift_to_lower_cases - np.average(precision, weights=own)
    return influence / float(own.sum())


def roc_auc_influence(above: Floats, cases: Floats, sizes: Floats) -> Floats:
    """The same for ROC-AUC."""
    positives, share = cases.sum(), cases.sum() / sizes.sum()
    area = 0.5 + (0.5 - np.average(above, weights=cases)) / (1 - share)
    return np.asarray((0.5 - above - (area - 0.5) * (1 - 2 * share)) / (positives * (1 - share)))
