"""From tables to a `Study`: whole if they are small enough, and otherwise by a sample."""

from collections.abc import Sequence
from dataclasses import replace

from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.database.engine import Engine
from comparer.inputs.database.filtering import keep_rows
from comparer.inputs.database.goals import Landmarks
from comparer.inputs.database.joining import needs_ids
from comparer.inputs.database.sampling import read_sample
from comparer.inputs.database.tables import Table, as_parts, as_sheet
from comparer.inputs.reading import assembly_for
from comparer.inputs.study.building import build_study
from comparer.inputs.study.study import Study
from comparer.options.settings import Settings

MOST_FETCHED = 7_000_000
# A larger table gives a tenth of its rows, but no fewer than this.
SMALLEST_SAMPLE = 1_000_000
CELLS_IN_A_SCORES_ROOM = 3


def read_tables(
    engine: Engine, tables: Sequence[Table], settings: Settings, landmarks: Landmarks
) -> Study:
    tables = keep_rows(engine, tables, settings)
    settings = replace(settings, where=())
    counts = [engine.count(table.rows) for table in tables]
    for table, count in zip(tables, counts, strict=True):
        if not count:
            raise ComparerError(f"{table.source}: no row meets every --where. Check the values.")
    rows = max(counts)
    if rows <= (settings.fetch or MOST_FETCHED):
        return _read_whole(engine, tables, rows, settings)
    most = settings.fetch or min(MOST_FETCHED, max(SMALLEST_SAMPLE, rows // 10))
    return read_sample(engine, tables, most, settings, landmarks)


def _read_whole(engine: Engine, tables: Sequence[Table], count: int, settings: Settings) -> Study:
    columns = sum(len(table.head.columns) for table in tables)
    try:
        capacity.check_table(tables[0].source, count, columns // CELLS_IN_A_SCORES_ROOM)
    except capacity.TooLargeError:
        raise ComparerError(
            f"{tables[0].source}: {count:,} rows of {columns:,} columns do not fit this machine. "
            "Leave out the columns that are not needed, or sample fewer rows with --fetch."
        ) from None
    sheets = [as_sheet(table.source, engine.fetch(table.rows)) for table in tables]
    rows, runs, origin = assembly_for(*as_parts(tables, sheets), settings).read()
    if origin.paired_by_position:
        raise needs_ids(tables)
    return build_study(rows, runs, settings, origin)
