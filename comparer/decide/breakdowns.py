"""The subsets that a slice, guard or period column makes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from comparer.arrays import Ints
from comparer.inputs.study.study import Cases, Groups
from comparer.measure.folds import SweptFold
from comparer.measure.subsets import Subset
from comparer.measure.values import Values
from comparer.phrasing import counted
from comparer.stats.ranking import rows_by_code
from comparer.stats.support import FEWEST_UNITS

MOST_SLICES_SHOWN = 24
# The resampled totals of at most this many groups of a column are kept.
MOST_KEPT = 100
# Smaller groups are always pooled, so that a report cannot single out a row.
FEWEST_ROWS = 10


@dataclass(frozen=True)
class Group:
    subset: Subset
    rows: int
    positives: int
    """Distinct ones, in all tasks together."""
    is_pooled: bool = False


def slices(overall: Values, column: str, is_guard: bool) -> list[Group]:
    """The largest first, or in their own order, then the tail as one.

    A guard never pools a slice that it could judge.
    """

    def values_of(cases: Cases) -> Groups:
        return (cases.guards if is_guard else cases.slices)[column]

    groups = _groups(overall, column, values_of)
    room = MOST_SLICES_SHOWN - (len(groups) > MOST_SLICES_SHOWN)
    kept: list[Group] = []
    tail: list[Group] = []
    for place, group in enumerate(sorted(groups, key=lambda group: -group.rows)):
        can_judge = is_guard and group.positives >= FEWEST_UNITS
        stands_alone = group.rows >= FEWEST_ROWS and (place < room or can_judge)
        (kept if stands_alone else tail).append(group)
    if values_of(overall.parts[0].fold.cases).ordered:
        kept.sort(key=groups.index)
    return kept + _pooled(tail, "other value")


def periods(overall: Values, column: str) -> list[Group]:
    """In order, then the smallest as one."""
    groups = _groups(overall, column, lambda cases: cases.periods)
    small = [group for group in groups if group.rows < FEWEST_ROWS]
    return [group for group in groups if group.rows >= FEWEST_ROWS] + _pooled(small, "small period")


def _groups(
    overall: Values, column: str, values_of: Callable[[Cases], Groups | None]
) -> list[Group]:
    rows: dict[str, dict[SweptFold, Ints]] = {}
    for fold in overall.subset.rows:
        if values := values_of(fold.cases):
            by_code = rows_by_code(values.codes, len(values.names))
            for name, own in zip(values.names, by_code, strict=True):
                rows.setdefault(name, {})[fold] = own
    groups = []
    for name, own_rows in rows.items():
        count = sum(map(len, own_rows.values())) / overall.measurement.uses_of_a_row
        positives = sum(int(fold.cases.positive[own].sum()) for fold, own in own_rows.items())
        subset = Subset(
            own_rows, column=column, value=name, kept_scopes={} if len(rows) <= MOST_KEPT else None
        )
        if sampled := overall.study.sampled:
            count, positives = sampled.groups[column][name]
        if count:
            groups.append(Group(subset, round(count), round(positives / overall.repeats_of_a_row)))
    return groups


def _pooled(groups: list[Group], noun: str) -> list[Group]:
    if not groups:
        return []
    first = groups[0].subset
    rows = {
        fold: np.sort(np.concatenate([group.subset.rows[fold] for group in groups]))
        for fold in first.rows
    }
    subset = replace(first, rows=rows, kept_scopes=None, value=f"({counted(len(groups), noun)})")
    return [Group(subset, sum(g.rows for g in groups), sum(g.positives for g in groups), True)]
