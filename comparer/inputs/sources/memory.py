"""From lists, NumPy arrays and data frames to a `Sheet`."""

import os
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.sources.arrow_types import plain_values
from comparer.inputs.sources.indexes import align_indexes, is_pandas
from comparer.inputs.sources.sheet import Argument, Arrow, Column, Sheet, check_width, whole_column
from comparer.options.settings import NONE, TAKE_NONE

ONE_COLUMN = ("cluster", "weight", "period", "per", "value", "cost", "run", "fold", "task")


@dataclass(frozen=True)
class Runs:
    """Several trainings of one model, in place of its scores: a list of them, or a dict by name."""

    scores: Sequence[Any] | Mapping[str, Any]


@dataclass(frozen=True)
class _Given:
    argument: Argument
    name: str
    values: Any


def read_memory(
    labels: Any, scores: Any, described: Mapping[str, Any], has_labels: bool = True
) -> Sheet:
    """`described` holds the other columns, by option."""
    given = {"labels": _Given(Argument("label"), "", labels)} if has_labels else {}
    given |= _each_run(scores)
    for option, values in described.items():
        if values is not None and not says_none(option, values):
            given |= _each_described(option, values)
    aligned = align_indexes({title: each.values for title, each in given.items()})

    columns: list[Column] = []
    for title, each in given.items():
        own = _columns(title, replace(each, values=aligned[title]))
        count, rows = len(own[0].load()), len((columns or own)[0].load())
        if count != rows:
            raise ComparerError(
                f"{title}: {count:,} values for {rows:,} {'labels' if has_labels else 'rows'}."
            )
        if len(own) > 1 and each.argument.option not in ("label", "score"):
            raise ComparerError(f"{title} takes one value a row; got {len(own)}.")
        columns += own
    return Sheet("labels", _with_slices_apart(columns), rows)


def read_arms(labels: Any, scores: Any, described: Mapping[str, Any]) -> list[Sheet]:
    """A sheet for each model of a trial, from arguments that are all given by model."""
    models = _by_name(scores) or {}

    def of_model(model: str, option: str, values: Any) -> Any:
        if option != "labels" and (values is None or says_none(option, values)):
            return values
        if not models or (by_model := _by_name(values) or {}).keys() != models.keys():
            raise ComparerError(
                f"With unpaired=True, {option} and scores are each given by model, as in "
                '{"prod": a, "cand": b}.'
            )
        return by_model[model]

    return [
        read_memory(
            of_model(model, "labels", labels),
            {model: models[model]},
            {option: of_model(model, option, values) for option, values in described.items()},
        )
        for model in models or [""]
    ]


def holds_columns(given: Any) -> bool:
    """As against the paths of files."""

    def is_path(value: Any) -> bool:
        first = value[0] if isinstance(value, list | tuple) and value else value
        return isinstance(first, str | os.PathLike)

    return not all(map(is_path, (_by_name(given) or {}).values()))


def says_none(option: str, values: Any) -> bool:
    return option in (*TAKE_NONE, "id") and isinstance(values, str) and values.casefold() == NONE


def _each_run(scores: Any) -> dict[str, _Given]:
    models = _by_name(scores)
    if models is None:
        raise ComparerError(
            'scores must name each model, as in {"prod": a, "cand": b}, or be a data frame.'
        )
    capacity.check_models(len(models))
    given = {}
    for model, values in models.items():
        title = f"scores[{model!r}]"
        if not isinstance(values, Runs):
            given[title] = _Given(Argument("score", model), "", values)
            continue
        runs = _by_name(values.scores)
        if runs is None and isinstance(values.scores, list | tuple | np.ndarray):
            capacity.check_count("runs", len(values.scores), title)
            runs = {str(number): run for number, run in enumerate(values.scores, start=1)}
        if not runs:
            raise ComparerError(f"{title}: Runs takes a list with the scores of each run.")
        for run, each in runs.items():
            given[f"{title}, run {run}"] = _Given(Argument("score", model, run), "", each)
    return given


def _each_described(option: str, values: Any) -> dict[str, _Given]:
    own_name = getattr(values, "name", None)
    columns = _by_name(values)
    if columns is None:
        columns = {own_name if isinstance(own_name, str) else "": values}
    columns = {option if name.casefold() in ("", NONE) else name: v for name, v in columns.items()}
    if option == "cost":  # whose name must not read as a number
        columns = {name if name[0].isalpha() else f"cost {name}": v for name, v in columns.items()}
    if option in ONE_COLUMN and len(columns) > 1:
        raise ComparerError(f"{option} takes one column; got {len(columns)}.")
    return {
        option if name == option else f"{option}[{name!r}]": _Given(Argument(option), name, each)
        for name, each in columns.items()
    }


def _with_slices_apart(columns: list[Column]) -> list[Column]:
    """A slice that is also a guard is only that. One that merely has a guard's name is renamed."""
    guards = {each.name: each for each in columns if each.argument == Argument("guard")}
    kept = []
    for column in columns:
        guard = guards.get(column.name) if column.argument == Argument("slice") else None
        if guard is None:
            kept.append(column)
        elif not guard.load().equals(column.load()):
            names, name = {each.name for each in columns}, column.name
            while name in names:
                name += " (slice)"
            kept.append(replace(column, name=name))
    return kept


def _by_name(given: Any) -> dict[str, Any] | None:
    """The columns of a mapping or of a data frame, lazy or not."""
    if isinstance(given, Mapping):
        named = list(given.items())
    elif isinstance(given, list | tuple | np.ndarray):
        return None
    else:
        import narwhals as nw

        try:
            frame = nw.from_native(given, pass_through=True)
        except nw.exceptions.DuplicateError:
            raise ComparerError("Two columns have the same name. Rename one.") from None
        frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
        if not isinstance(frame, nw.DataFrame):
            return None
        named = [(column.name, column.to_native()) for column in frame.iter_columns()]
    if len({str(name) for name, _ in named}) < len(named):
        raise ComparerError("Two columns have the same name. Rename one.")
    return {str(name): values for name, values in named}


def _columns(title: str, given: _Given) -> list[Column]:
    """One for a column of values, and several for a matrix or a data frame."""
    values = given.values
    named = _by_name(values)
    if named is None:
        if isinstance(values, str | bytes | set) or not hasattr(values, "__len__"):
            raise ComparerError(
                f"{title} takes one value a row, not a {type(values).__name__}. "
                "For files and column names, use compare_files."
            )
        parts = _columns_of_array(title, values)
    else:
        parts = list(named.values())
    # A frame made from an array has these names.
    positions = [str(at) for at in range(len(parts))]
    in_array = not named or [name.removeprefix("column_") for name in named] == positions
    names = list(named) if named else [str(at + 1) for at in range(len(parts))]

    columns = []
    for name, part in zip(names, parts, strict=True):
        source = title if len(parts) == 1 else f"{title}, column {name!r}"
        column = whole_column(source, name, _to_arrow(source, part), "position {}".format)
        name = given.name or name
        columns.append(replace(column, name=name, in_array=in_array, argument=given.argument))
    lengths = {len(column.load()) for column in columns}
    if len(lengths) != 1 or not any(lengths):
        raise ComparerError(f"{title} {'has uneven columns' if any(lengths) else 'is empty'}.")
    return columns


def _columns_of_array(title: str, values: Any) -> list[Any]:
    first = values[0] if isinstance(values, list | tuple) and values else None
    if isinstance(first, list | tuple | np.ndarray):
        if all(isinstance(row, Sized) and len(row) == len(first) for row in values):
            return [list(column) for column in zip(*values, strict=True)]
        raise ComparerError(f"{title}: its rows are not all of one length.")
    shape: tuple[int, ...] = getattr(values, "shape", (0,))
    if len(shape) == 1:
        return [values]
    if len(shape) != 2 or not hasattr(values, "__array__"):
        raise ComparerError(f"{title} takes a dense array with a row a case; got shape {shape}.")
    check_width(title, shape[1])
    matrix = values if np.ma.isMaskedArray(values) else np.asarray(values)
    return [matrix[:, at] for at in range(shape[1])]


def _to_arrow(source: str, values: Any) -> Arrow:
    try:
        arrow = _converted(values)
    except pa.ArrowException, OverflowError:  # mixed types, or integers past 64 bits
        absent = values.isna() if is_pandas(values) else [each is None for each in values]
        arrow = pa.array([None if no else str(v) for v, no in zip(values, absent, strict=True)])
    except TypeError:
        raise ComparerError(f"{source} takes one value a row.") from None
    return plain_values(arrow if isinstance(arrow, pa.ChunkedArray) else pa.chunked_array([arrow]))


def _converted(values: Any) -> Arrow:
    if isinstance(values, pa.Array):
        return values
    if not isinstance(values, list | tuple | np.ndarray):
        import narwhals as nw

        series = nw.from_native(values, allow_series=True, pass_through=True)
        if isinstance(series, nw.Series):
            return series.to_arrow()
    # A pandas extension array converts itself, and keeps its order of categories.
    is_tensor = hasattr(values, "__array__") and not type(values).__module__.startswith("pandas")
    return pa.array(np.asanyarray(values) if is_tensor else values, from_pandas=True)
