"""Chooses the reader. Ibis is imported only where an engine is needed."""

from importlib.util import find_spec
from typing import Any

from comparer.errors import ComparerError
from comparer.inputs.capacity import TooLargeError
from comparer.inputs.database.goals import Landmarks
from comparer.inputs.reading import check_counts, read_files
from comparer.inputs.sources.files import parquet_parts
from comparer.inputs.sources.remote import read_with_copies
from comparer.inputs.study.study import Study
from comparer.options.settings import Settings

NEEDS_EXTRA = "needs comparer's `database` extra. In its folder: pip install '.[database]'"


def read_inputs(settings: Settings, landmarks: Landmarks) -> Study:
    """The files or tables that the settings name."""
    return read_with_copies(settings, lambda local: _read_local(local, landmarks))


def read_given(scored: Any, labels: Any, settings: Settings, landmarks: Landmarks) -> Study:
    """The caller's Ibis tables or Spark data frames."""
    if not find_spec("ibis"):
        raise ComparerError(f"compare_table {NEEDS_EXTRA}")
    from comparer.inputs.database.connecting import given_tables
    from comparer.inputs.database.reading import read_tables

    with given_tables(scored, labels) as (engine, tables):
        study = read_tables(engine, tables, settings, landmarks)
    study.origin.inputs.clear()  # no command could reproduce them
    return study


def _read_local(settings: Settings, landmarks: Landmarks) -> Study:
    if not settings.database or not settings.models:
        try:
            return read_files(settings)
        except TooLargeError:
            paths = [*(model.path for model in settings.models), *filter(None, [settings.labels])]
            if not (find_spec("ibis") and find_spec("duckdb") and all(map(parquet_parts, paths))):
                raise
    if not find_spec("ibis"):
        raise ComparerError(f"--database {NEEDS_EXTRA}")
    from comparer.inputs.database.connecting import named_tables
    from comparer.inputs.database.reading import read_tables

    check_counts(settings.models)
    with named_tables(settings) as (engine, tables):
        return read_tables(engine, tables, settings, landmarks)
