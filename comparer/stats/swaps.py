"""A test that needs no least number of rows: each could as well have favoured the other model."""

import math

import numpy as np
from scipy import special

from comparer.arrays import Floats, Ints
from comparer.stats.support import typical

# So many of the largest changes are swapped in every way. The sum of the rest is taken as normal.
SWAPPED_EXACTLY = 12
# Cases are large until they hold this share of the money. A model may drop the rest on purpose.
HELD_BY_LARGE = 0.9


def chance_of_loss(loss: float, changes: Floats) -> float:
    """That the changes add up to so large a loss, if each has its sign by the toss of a coin."""
    sizes = np.sort(np.abs(changes[changes != 0]))[::-1]
    sums = np.zeros(1)
    for size in sizes[:SWAPPED_EXACTLY]:
        sums = np.concatenate([sums - size, sums + size])
    if rest := float(np.linalg.norm(sizes[SWAPPED_EXACTLY:])):
        return float(special.ndtr((sums - loss) / rest).mean())
    return float(np.mean(sums >= loss * (1 - 1e-9)))


def chance_for_the_largest(stakes: Floats, gains: Floats, rows_as_one: float) -> float:
    """A sign test on the largest cases, taking as many of them as make the loss plainest.

    By Ville's inequality, the likelihood ratio may be read wherever it is highest.
    """
    places = np.unique(-stakes, return_inverse=True)[1]
    held = np.bincount(places, stakes).cumsum()
    large = 1 + np.searchsorted(held, HELD_BY_LARGE * held[-1])
    lost, gained = (
        np.bincount(places, each.clip(0)).cumsum()[:large] / rows_as_one for each in (-gains, gains)
    )
    # Averaged over every chance of a loss from a half to one.
    above_half = special.betainc(gained + 1, lost + 1, 0.5).clip(1e-300)
    evidence = (lost + gained + 1) * math.log(2) + special.betaln(lost + 1, gained + 1)
    return math.exp(-float((evidence + np.log(above_half))[lost > gained].max(initial=0)))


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
    # A few units can differ widely by chance, and must not excuse a loss: count one that does not.
    between = (freedom_between * between + within) / (freedom_between + 1)
    size = (len(cells) - float((cell_sizes[cells] / group_sizes[groups]).sum())) / freedom_between
    return (between - within) / (between + (size - 1) * within) if between > within else 0.0


def design_effect(units: Ints, correlation: float) -> float:
    """How many rows count as one."""
    sizes = np.unique(units, return_counts=True)[1]
    return 1 + correlation * (typical(sizes.astype(np.float64)) - 1)
