"""From lists, NumPy arrays and pandas, Polars or Arrow columns to a `Study`."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.cells.categories import read_clusters, read_slices
from comparer.inputs.cells.labels import Classes, class_of, read_labels
from comparer.inputs.cells.numbers import read_scores, read_weights
from comparer.inputs.cells.periods import read_periods
from comparer.inputs.roles.finding import Ids
from comparer.inputs.sources.sheet import Arrow, Column, Sheet
from comparer.inputs.study.pairing import pair
from comparer.inputs.study.study import Origin, Study
from comparer.inputs.study.table import Rows, build_table, check_names
from comparer.options.settings import Settings


def named_columns(given: Any, default: str | None = None) -> dict[str, Any]:
    """A mapping or a data frame by its names; a single column by its own name, or the default."""
    if given is None:
        return {}
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        names = list(getattr(given, "column_names", None) or getattr(given, "columns", given))
        if len({str(name) for name in names}) < len(names):
            raise ComparerError("Two columns have the same name. Rename one.")
        return {str(name): given[name] for name in names}
    if default is None:
        raise ComparerError(
            'scores must name each model, as in {"prod": a, "cand": b}, or be a data frame.'
        )
    name = getattr(given, "name", None)
    return {name if isinstance(name, str) and name else default: given}


def read_columns(
    labels: Any,
    scores: Mapping[str, Any],
    described: Mapping[tuple[str, str], Any],
    settings: Settings,
) -> Study:
    """`described` holds the other columns, by option and name."""
    capacity.check_models(len(scores))
    check_names(list(scores), settings)
    given = {("labels", ""): labels, **{("scores", n): v for n, v in scores.items()}, **described}
    given = _align_indexes(given)
    may_lack = settings.missing == "drop"
    label = _column(("labels", ""), given.pop(("labels", "")))
    count = len(label.head)
    capacity.check_table("labels", count, len(scores))
    codes, classes = read_labels(label, settings.positive, may_lack)

    rows, ids = Rows(codes, {}), []
    for (option, name), values in given.items():
        column = _column((option, name), _class_column(values, classes))
        if len(column.head) != count:
            raise column.error(f"{len(column.head):,} values for {count:,} labels.")
        if option == "scores":
            rows.scores[name] = read_scores(column, classes, may_lack, sorted_pairs=True)
        elif option == "weight":
            rows.weights = read_weights(column)
        elif option == "cluster":
            rows.clusters = read_clusters(column)
        elif option == "period":
            rows.periods = read_periods(column)
        elif option == "id":
            ids.append(column)
        else:
            rows.slices[name] = read_slices(column)
    if ids:
        pair([Sheet("id", ids, count)], Ids([ids], "stated"), (), may_lack)
    return build_table(rows, settings, Origin())


def _title(key: tuple[str, str]) -> str:
    option, name = key
    return f"{option}[{name!r}]" if name and name != option else option


def _column(key: tuple[str, str], values: Any) -> Column:
    if isinstance(values, str | bytes | Mapping | set) or not hasattr(values, "__len__"):
        raise ComparerError(
            f"{_title(key)} takes one value a row, not a {type(values).__name__}. "
            "For files and column names, use compare_files."
        )
    arrow = _to_arrow(values)
    if not len(arrow):
        raise ComparerError(f"{_title(key)} is empty.")
    return Column(_title(key), "", arrow, lambda: arrow, lambda row: f"position {row}")


def _to_arrow(values: Any) -> Arrow:
    shape: tuple[int, ...] = getattr(values, "shape", ())
    if len(shape) == 2 and shape[1]:
        flat = _to_arrow(np.asarray(values).ravel()).combine_chunks()
        values = flat if shape[1] == 1 else pa.FixedSizeListArray.from_arrays(flat, shape[1])
    if isinstance(values, pa.Array):
        return pa.chunked_array([values])
    if hasattr(values, "__arrow_c_stream__") and not _is_pandas(values):
        arrow = pa.chunked_array(values)
    else:
        if hasattr(values, "__array__") and not _is_pandas(values):
            values = np.asanyarray(values)
        try:
            arrow = pa.array(values, from_pandas=True)
        except (pa.ArrowException, OverflowError):  # mixed types, or integers past 64 bits
            arrow = pa.array([None if each is None else str(each) for each in values])
        arrow = arrow if isinstance(arrow, pa.ChunkedArray) else pa.chunked_array([arrow])
    # Polars' string views lack most of Arrow's kernels.
    if pa.types.is_dictionary(arrow.type) and arrow.type.value_type == pa.string_view():
        arrow = arrow.cast(pa.dictionary(pa.int32(), pa.large_string(), arrow.type.ordered))
    return arrow.cast(pa.large_string()) if arrow.type == pa.string_view() else arrow


def _class_column(values: Any, classes: Classes) -> Any:
    """Of a frame with a column named for each class, the positive class's."""
    if not hasattr(values, "columns") or len(values.columns) != 2:
        return values
    names = {class_of(name): column for name, column in named_columns(values, "").items()}
    return names[classes.positive] if {*names} == {classes.negative, classes.positive} else values


def _is_pandas(values: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(values, pandas.Series | pandas.DataFrame)


def _align_indexes(given: dict[tuple[str, str], Any]) -> dict[tuple[str, str], Any]:
    indexes = {key: values.index for key, values in given.items() if _is_pandas(values)}
    first = next(iter(indexes), ("", ""))
    differing = [key for key, index in indexes.items() if not index.equals(indexes[first])]
    if not differing:
        return given
    # An index of 0, 1, 2, ... may only mean that the real one was lost.
    meaningful = all(
        index.is_unique
        and len(index) == len(indexes[first])
        and index.isin(indexes[first]).all()
        and not np.array_equal(index, np.arange(len(index)))
        for index in indexes.values()
    )
    if not meaningful or len(indexes) < len(given):
        raise ComparerError(
            f"{_title(differing[0])} has another index than {_title(first)}, and it is not evident "
            "how the rows pair. To pair by index, use .loc[labels.index]; to pair by position, "
            "use .to_numpy()."
        )
    return {key: values.reindex(indexes[first]) for key, values in given.items()}
