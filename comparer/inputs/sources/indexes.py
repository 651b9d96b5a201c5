"""pandas objects pair by their indexes, where that is evidently meant."""

import sys
from typing import Any

import numpy as np

from comparer.errors import ComparerError


def is_pandas(values: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(values, pandas.Series | pandas.DataFrame)


def align_indexes(given: dict[str, Any]) -> dict[str, Any]:
    """`given` holds each argument by its title."""
    indexed = {title: values for title, values in given.items() if is_pandas(values)}
    if not indexed:
        return given
    first = next(iter(indexed))
    target = indexed[first].index
    indexed = {title: _with_levels_of(target, values) for title, values in indexed.items()}
    differing = [title for title, values in indexed.items() if not values.index.equals(target)]
    if not differing:
        return given
    if len(indexed) < len(given) or not all(_pairs(v.index, target) for v in indexed.values()):
        raise ComparerError(
            f"{differing[0]} has another index than {first}, and it is not evident how the rows "
            "pair. To pair by index, use .loc[labels.index]; to pair by position, use .to_numpy()."
        )
    return {title: values.reindex(target) for title, values in indexed.items()}


def _has_named_levels(index: Any) -> bool:
    return len(set(index.names) - {None}) == len(index.names)


def _with_levels_of(target: Any, values: Any) -> Any:
    same_levels = _has_named_levels(target) and set(values.index.names) == set(target.names)
    return values.reorder_levels(target.names) if same_levels and target.nlevels > 1 else values


def _pairs(index: Any, target: Any) -> bool:
    if index.nlevels != target.nlevels or len(index) != len(target) or not index.is_unique:
        return False
    if not index.isin(target).all():
        return False
    if index.nlevels == 1:
        # An index of 0, 1, 2, ... may only mean that the real one was lost.
        return not np.array_equal(index, np.arange(len(index)))
    if _has_named_levels(index) and index.names == target.names:
        return True
    level_values = {frozenset(index.unique(level)) for level in range(index.nlevels)}
    return len(level_values) == len(index.names)  # or else two levels could be swapped
