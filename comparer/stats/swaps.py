"""A test that needs no least number of rows: each could as well have favoured the other model."""

import numpy as np
from scipy import special

from comparer.arrays import Floats, Ints
from comparer.stats.support import typical

# So many of the largest changes are swapped in every way. The sum of the rest is taken as normal.
SWAPPED_EXACTLY = 12


def chance_of_loss(loss: float, changes: Floats) -> float:
    """That the changes add up to so large a loss, if each has its sign by the toss of a coin."""
    sizes = np.sort(np.abs(changes[changes != 0]))[::-1]
    sums = np.zeros(1)
    for size in sizes[:SWAPPED_EXACTLY]:
        sums = np.concatenate([sums - size, sums + size])
    if rest := float(np.linalg.norm(sizes[SWAPPED_EXACTLY:])):
        return float(special.ndtr((sums - loss) / rest).mean())
    return float(np.mean(sums >= loss * (1 - 1e-9)))


def correlation_within(units: Ints, groups: Ints, values: Floats) -> float:
    """Of two rows of one unit, beyond what their group shares: a nested analysis of variance."""
    cells = np.unique(units.astype(np.int64) * (groups.max() + 1) + groups, return_inverse=True)[1]
    groups = np.unique(groups, return_inverse=True)[1]
    cell_sizes, group_sizes = np.bincount(cells), np.bincount(groups)
    freedom_between, freedom_within = (
        len(cell_sizes) - len(group_sizes),
        len(cells) - len(cell_sizes),
    )
    if not (freedom_between and freedom_within):
        return 0.0
    cell_means = (np.bincount(cells, values) / cell_sizes)[cells]
    group_means = (np.bincount(groups, values) / group_sizes)[groups]
    between = float(np.square(cell_means - group_means).sum()) / freedom_between
    within = float(np.square(values - cell_means).sum()) / freedom_within
    size = (len(cells) - float((cell_sizes[cells] / group_sizes[groups]).sum())) / freedom_between
    return (between - within) / (between + (size - 1) * within) if between > within else 0.0


def design_effect(units: Ints, correlation: float) -> float:
    """How many rows count as one."""
    sizes = np.unique(units, return_counts=True)[1]
    return 1 + correlation * (typical(sizes.astype(np.float64)) - 1)
