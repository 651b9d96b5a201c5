"""The Python front door."""

import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from comparer import pipeline
from comparer.errors import ComparerError
from comparer.inputs.database.routing import read_given, read_inputs
from comparer.inputs.reading import read_columns
from comparer.inputs.sources.memory import (
    ONE_COLUMN,
    Runs,
    holds_columns,
    read_arms,
    read_memory,
    says_none,
)
from comparer.inputs.sources.sheet import Sheet
from comparer.inputs.study.audit_sheet import WEIGHT, with_remembered
from comparer.measure.landmarks import Landmarks
from comparer.options.config import make_settings
from comparer.options.settings import Settings
from comparer.progress import SILENT, Progress
from comparer.result import Result

if TYPE_CHECKING:
    from comparer.auditing.audit import Audit

__all__ = ["Result", "Runs", "audit", "compare", "compare_files", "compare_table", "load"]

type PathLike = str | os.PathLike[str]
# A list, a NumPy array, or a pandas, Polars or Arrow column.
Values = Any
# An Ibis table, or a Spark data frame.
Table = Any
DESCRIBING = ("id", "cluster", "slice", "guard", "period")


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
    audit_weight: Values = None,
    **options: Unpack[Options],
) -> Result:
    """Compare models on columns in memory.

    `scores` maps each model's name to its scores (or `predict_proba`'s columns, or `Runs`), or is
    a data frame with a column for each model. The first model is the reference. `slice` and `guard`
    take one column, or several by name. Two-dimensional labels are a task a column. `audit_weight`
    is an audit's `weights`. With `unpaired`, the labels and every other column are given by model.
    Raises ComparerError on unusable input.
    """
    described = {"id": id, "guard": guard, "slice": slice, "cluster": cluster, "weight": weight}
    described |= {
        "period": period,
        "run": run,
        "fold": fold,
        "task": task,
        "per": per,
        "value": value,
    }
    described["cost"] = _miss_costs(options.get("cost"))
    if options.get("unpaired") is True:
        sheets = read_arms(labels, scores, described | {WEIGHT: audit_weight})
    else:
        sheets = [read_memory(labels, scores, described | {WEIGHT: audit_weight})]
    settings = _without_size(_settings_for(sheets[0], described, options))
    return pipeline.run(lambda: read_columns(sheets, settings), settings)


def _settings_for(
    sheet: Sheet, described: Mapping[str, Values], options: Mapping[str, Any]
) -> Settings:
    """With the names of the columns that were given as values."""
    for_files = FileOptions.__optional_keys__ - Options.__optional_keys__
    if misplaced := sorted(options.keys() & for_files):
        raise ComparerError(f"{misplaced[0]} is an option of compare_files, not of compare.")
    implied: dict[str, Any] = {"multi_label": True} if sheet.given_as("label")[1:] else {}
    for option, values in described.items():
        if says_none(option, values):
            implied[option] = values
        elif names := [column.name for column in sheet.given_as(option)]:
            implied[option] = names[0] if option in ONE_COLUMN else names
    if "cost" in implied:
        implied["cost"] = (options["cost"][0], implied["cost"])
    return make_settings({**options, **implied})


def _miss_costs(cost: Any) -> Values:
    """If they are a column."""
    is_pair = isinstance(cost, tuple | list) and len(cost) == 2
    return (
        cost[1] if is_pair and isinstance(cost[1], Sized) and not isinstance(cost[1], str) else None
    )


def _without_size(settings: Settings) -> Settings:
    """A config may serve an audit as well."""
    if settings.size and "size" not in settings.from_config:
        raise ComparerError(
            "--size is for comparer audit, which chooses rows to label. Leave it out."
        )
    return replace(settings, size=None)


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
    settings = replace(_without_size(settings), models=(), labels=None, database=None)
    return pipeline.run(lambda: read_given(table, labels, settings, Landmarks(settings)), settings)


def audit(
    scores: PathLike | Iterable[PathLike] | Mapping[str, Any] | Values = None,
    *,
    config: PathLike | None = None,
    **options: Unpack[FileOptions],
) -> Audit:
    """Choose `size` rows to label, as `comparer audit` does. `output` is the sheet to write.

    `scores` are files, as for `compare_files`, or columns, as for `compare`. Beside columns, `id`
    and the `labels` known so far are values too. Raises ComparerError on unusable input.
    """
    from comparer.auditing.planning import audit_columns, audit_files, for_audit

    if not holds_columns(scores):
        settings = make_settings({"models": scores, **options}, Path(config) if config else None)
        return audit_files(for_audit(settings))
    if config:
        raise ComparerError("config is for score files, not for columns.")
    given: dict[str, Any] = dict(options)
    labels = given.pop("labels", None)
    described = {name: given.pop(name, None) for name in DESCRIBING}
    sheet = read_memory(labels, scores, described, has_labels=labels is not None)
    return audit_columns(sheet, _settings_for(sheet, described, given))


def load(path: PathLike) -> Result:
    """Open a result that this or an earlier release saved as JSON."""
    from comparer.document.load import read_report

    report = read_report(Path(path))
    return Result(report, lambda: report, Settings())


def compare_as_set(settings: Settings, progress: Progress = SILENT) -> Result:
    settings = with_remembered(_without_size(settings))
    return pipeline.run(lambda: read_inputs(settings, Landmarks(settings)), settings, progress)
