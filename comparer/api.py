"""The Python front door."""

import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, Unpack

from comparer import pipeline
from comparer.errors import ComparerError
from comparer.inputs.database.routing import read_given, read_inputs
from comparer.inputs.reading import read_columns
from comparer.inputs.sources.memory import ONE_COLUMN, Runs, read_memory, says_none
from comparer.measure.landmarks import Landmarks
from comparer.options.config import make_settings
from comparer.options.settings import Settings
from comparer.progress import SILENT, Progress
from comparer.result import Result

__all__ = ["Result", "Runs", "compare", "compare_files", "compare_table", "load"]

PathLike = str | os.PathLike[str]
# A list, a NumPy array, or a pandas, Polars or Arrow column.
Values = Any
# An Ibis table, or a Spark data frame.
Table = Any


class Options(TypedDict, total=False):
    """The options that both functions take; see docs/options.md."""

    reference: str | None
    positive: str | float | bool | None
    negative: str | float | Sequence[str | float] | None
    multi_label: bool | None
    one_vs_rest: bool | None
    lower_is_positive: str | Sequence[str] | None
    missing: str | None
    threshold: float | Mapping[str, float] | None
    budget: int | str | None
    at_recall: float | None
    at_fpr: float | None
    cost: tuple[float, Values] | str | None
    fpr: tuple[float, float] | str | None
    decide_on: str | None
    margin: float | None
    guard_margin: float | None
    paired_runs: bool | None
    unpaired: bool | None
    size: int | None
    require: str | None
    prevalence: float | None
    resamples: int | None
    confidence: float | None
    seed: int | None
    output: PathLike | Sequence[PathLike] | None
    audience: str | None
    paper: str | None
    template_dir: PathLike | None
    timestamp: bool | None
    title: str | None
    ticket: str | None
    population: str | None
    dates: str | None
    label_definition: str | None
    horizon: str | None
    sampling: str | None


class FileOptions(Options, total=False):
    """A column is given by its name, or by its position from 1."""

    labels: PathLike | Table | None
    label: str | int | Sequence[str | int] | None
    where: str | Sequence[str] | Mapping[str, Any] | None
    run: str | int | None
    fold: str | int | None
    task: str | int | None
    score: str | int | Sequence[str | int] | None
    id: str | int | Sequence[str | int] | None
    model_column: str | int | None
    predicted: str | int | None
    sheet: str | None
    database: str | None
    fetch: int | None
    per: str | int | None
    value: str | int | None
    cluster: str | int | None
    weight: str | int | None
    slice: str | int | Sequence[str | int] | None
    guard: str | int | Sequence[str | int] | None
    period: str | int | None


def compare(
    labels: Values,
    scores: Mapping[str, Values] | Values,
    *,
    id: Values = None,
    cluster: Values = None,
    weight: Values = None,
    slice: Mapping[str, Values] | Values = None,
    guard: Mapping[str, Values] | Values = None,
    period: Values = None,
    per: Values = None,
    value: Values = None,
    run: Values = None,
    fold: Values = None,
    task: Values = None,
    **options: Unpack[Options],
) -> Result:
    """Compare models on columns in memory.

    `scores` maps each model's name to its scores (or `predict_proba`'s columns, or `Runs`), or is
    a data frame with a column for each model. The first model is the reference. `slice` and `guard`
    take one column, or several by name. Two-dimensional labels are a task a column.
    Raises ComparerError on unusable input.
    """
    if for_files := sorted(
        options.keys() & FileOptions.__optional_keys__ - Options.__optional_keys__
    ):
        raise ComparerError(f"{for_files[0]} is an option of compare_files, not of compare.")
    described = {"id": id, "guard": guard, "slice": slice, "cluster": cluster, "weight": weight}
    described |= {
        "period": period,
        "run": run,
        "fold": fold,
        "task": task,
        "per": per,
        "value": value,
    }
    false_alert_cost, described["cost"] = _costs_by_row(options.get("cost"))
    sheet = read_memory(labels, scores, described)
    implied: dict[str, Any] = {"multi_label": True} if sheet.given_as("label")[1:] else {}
    for option, values in described.items():
        if says_none(option, values):
            implied[option] = values
        elif names := [column.name for column in sheet.given_as(option)]:
            implied[option] = names[0] if option in ONE_COLUMN else names
    if "cost" in implied:
        implied["cost"] = (false_alert_cost, implied["cost"])
    settings = make_settings({**options, **implied})
    return pipeline.run(lambda: read_columns(sheet, settings), settings)


def _costs_by_row(cost: Any) -> tuple[Any, Values]:
    """A false alert's cost and each miss's, if the latter is a column."""
    is_pair = isinstance(cost, tuple | list) and len(cost) == 2
    if is_pair and isinstance(cost[1], Sized) and not isinstance(cost[1], str):
        return cost[0], cost[1]
    return None, None


def compare_files(
    files: PathLike
    | Iterable[PathLike]
    | Mapping[str, PathLike | Sequence[PathLike]]
    | None = None,
    *,
    config: PathLike | None = None,
    **options: Unpack[FileOptions],
) -> Result:
    """Compare models from score files, as the command does.

    `files` holds paths, "NAME=path" texts, or paths by name, where a list or a pattern gives a
    model its runs. It may be left to `config`, a TOML file. Raises ComparerError on unusable input.
    """
    settings = make_settings({"models": files, **options}, Path(config) if config else None)
    return compare_as_set(settings)


def compare_table(
    table: Table | Mapping[str, Table],
    *,
    config: PathLike | None = None,
    **options: Unpack[FileOptions],
) -> Result:
    """Compare models in a table that stays in its engine, and is sampled if it is large.

    `table` holds every model's scores, or maps each model's name to a table of its own. `labels`
    may be a table too. Raises ComparerError on unusable input.
    """
    labels = options.pop("labels", None)
    settings = make_settings(options, Path(config) if config else None)
    # The caller's tables take the place of a config's files.
    settings = replace(settings, models=(), labels=None, database=None)
    return pipeline.run(lambda: read_given(table, labels, settings, Landmarks(settings)), settings)


def load(path: PathLike) -> Result:
    """Open a result that this or an earlier release saved as JSON."""
    from comparer.document.load import read_report

    report = read_report(Path(path))
    return Result(report, lambda: report, Settings())


def compare_as_set(settings: Settings, progress: Progress = SILENT) -> Result:
    return pipeline.run(lambda: read_inputs(settings, Landmarks(settings)), settings, progress)
