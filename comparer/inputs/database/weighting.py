"""Weights under which each stratum of the sample adds up to the table's."""

from collections.abc import Mapping

import numpy as np

from comparer.arrays import Floats, Ints
from comparer.inputs.cells.categories import rows_of_each
from comparer.inputs.database.refusals import table_changed


def calibrated(strata: Ints, every: Ints, own: Floats, totals: Mapping[int, float]) -> Floats:
    """Each row keeps its `own` weight, and takes a share of what was left in the table.

    Whole weights stay whole, so that sums of millions of them are exact.
    """
    known = np.array(sorted(totals))
    are_whole = bool((own == np.rint(own)).all()) and all(t == round(t) for t in totals.values())
    weights = own.copy()
    each = rows_of_each(np.searchsorted(known, strata), len(known))
    for stratum, rows in zip(known.tolist(), each, strict=True):
        left = totals[stratum] - own[rows].sum()
        if not len(rows) or left < -1e-9 * totals[stratum]:
            raise table_changed()
        shares = own[rows] * (every[rows] - 1)
        shares = shares if shares.any() else own[rows]
        running = np.cumsum(shares)
        running *= max(left, 0) / running[-1]
        weights[rows] += np.diff(np.rint(running) if are_whole else running, prepend=0)
    return weights
