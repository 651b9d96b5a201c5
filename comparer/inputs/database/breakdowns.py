"""The table's own counts by slice, period and cluster."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc

from comparer import limits
from comparer.inputs.cells.categories import Categories
from comparer.inputs.database.engine import Engine
from comparer.inputs.database.expressions import count_by
from comparer.inputs.database.frame import Frame
from comparer.inputs.roles.overlooked import ROWS_PER_CLUSTER
from comparer.inputs.sources.sheet import Arrow
from comparer.inputs.study.shared_values import BREAKDOWNS, Role


@dataclass(frozen=True)
class Tally:
    role: Role
    key: str
    """Its column in the frame."""
    counts: tuple[dict[Any, int], dict[Any, int]]
    """The negatives, and the true cases, of each value."""

    def by_group(self, keys: Arrow, groups: Categories) -> dict[str, tuple[int, int]]:
        """Rows and true cases. The sample holds every value, and shows which group it fell in."""
        values = keys.unique()
        names = groups.names.take(groups.codes[pc.index_in(values, keys).to_numpy()]).to_pylist()
        totals = {name: np.zeros(2, np.int64) for name in names}
        for value, name in zip(values.to_pylist(), names, strict=True):
            negatives, cases = (counts.get(value, 0) for counts in self.counts)
            totals[name] += (negatives + cases, cases)
        return {name: (int(rows), int(cases)) for name, (rows, cases) in totals.items()}


def tally_groups(engine: Engine, frame: Frame) -> list[Tally]:
    tallies = []
    for role, name in frame.described.items():
        if role.option in (*BREAKDOWNS, "period"):
            keys = {"value": frame.rows[f"key_{name}"], "label": frame.rows.label}
            found = count_by(engine, frame.rows, keys, frame.origins[name], 2 * limits.SLICE_VALUES)
            tallies.append(Tally(role, f"key_{name}", ({}, {})))
            for each in found.to_pylist():
                tallies[-1].counts[each["label"]][each["value"]] = each["rows"]
    return tallies


def count_clusters(engine: Engine, frame: Frame) -> tuple[int, int, int] | None:
    """All of them, those with a true case, and those with a negative."""
    if not (name := frame.described_as("cluster")):
        return None
    label = frame.rows.label
    each = frame.rows.group_by(name).aggregate(most=label.max(), least=label.min())
    totals = each.aggregate(
        all=each.count(), cases=each.most.sum(), negatives=each.count(where=each.least == 0)
    )
    (found,) = engine.fetch(totals).to_pylist()
    return int(found["all"]), int(found["cases"]), int(found["negatives"])


def repeating_columns(engine: Engine, frame: Frame, rows: int) -> list[str]:
    """Those that could be an undeclared cluster."""
    if not frame.cluster_like:
        return []
    distinct = {name: frame.rows[name].nunique() for name in frame.cluster_like}
    (found,) = engine.fetch(frame.rows.aggregate(**distinct)).to_pylist()
    return [name for name, count in found.items() if count <= rows / ROWS_PER_CLUSTER]
