"""From a URL, Parquet files or the caller's own tables to an engine and its tables."""

import glob
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import ibis

from comparer.arrays import thread_count
from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.database.engine import Engine, Expression, failing_as
from comparer.inputs.database.secrets import redacted
from comparer.inputs.database.tables import Table
from comparer.inputs.sources.files import digest, parquet_parts
from comparer.inputs.sources.naming import short_paths
from comparer.options.settings import EMBEDDED, Settings
from comparer.options.values import ModelFile

# Beyond this, the embedded engine works on disk.
MOST_ENGINE_BYTES = 3 * 2**29
SPARK_SETTINGS_THAT_IBIS_CHANGES = ("spark.sql.session.timeZone", "spark.sql.mapKeyDedupPolicy")

type Opened = tuple[Engine, list[Table]]


@contextmanager
def named_tables(settings: Settings) -> Iterator[Opened]:
    """Those that the settings name: in their database or, by default, as Parquet files."""
    url = settings.database or EMBEDDED[0]
    models: list[ModelFile | None] = [*settings.models, *[None] * bool(settings.labels)]
    paths = [model.path for model in settings.models] + list(filter(None, [settings.labels]))
    with _connected(url) as engine:
        if engine.is_scratch:
            each = zip(paths, short_paths(paths), models, strict=True)
            yield engine, [_parquet(engine, *own) for own in each]
        else:
            yield engine, [_stored(engine, *own) for own in zip(paths, models, strict=True)]


@contextmanager
def given_tables(scored: Any, labels: Any) -> Iterator[Opened]:
    """Ibis tables or Spark data frames: one, or one for each model by name."""
    by_name = dict(scored) if isinstance(scored, Mapping) else {"table": scored}
    given: list[tuple[str, Any, ModelFile | None]] = [
        (str(name), each, ModelFile(str(name), Path("table"))) for name, each in by_name.items()
    ]
    if not given:
        raise ComparerError("No tables. Give one with every model's scores, or one a model.")
    if labels is not None:
        given.append(("labels", labels, None))
    with ExitStack() as stack:
        with failing_as("the table cannot be read", "Check its connection."):
            opened = [(name, _as_ibis(each, stack), model) for name, each, model in given]
            engine = Engine(ibis.get_backend(opened[0][1]))
        yield engine, [Table.of(engine, *each, digest="") for each in opened]


@contextmanager
def _connected(url: str) -> Iterator[Engine]:
    scheme, is_url, place = url.partition("://")
    if not is_url:
        raise ComparerError("--database takes a URL, such as duckdb://scores.duckdb.")
    if scheme == "sqlite" and not Path(place.partition("?")[0]).exists():  # it would be created
        raise ComparerError(f"{redacted(url)}: no such file. Check the path.")
    remedy = "Check the URL and the login, and that Ibis's driver for this engine is installed."
    with tempfile.TemporaryDirectory() as scratch:
        options = _duckdb_options(url, scratch) if scheme == "duckdb" else {}
        with failing_as("cannot connect", remedy, url):
            backend = ibis.connect(url, **options)
            if options:
                backend.raw_sql("SET enable_progress_bar = false")
        try:
            yield Engine(backend, url, is_scratch=url in EMBEDDED)
        finally:
            if scheme != "pyspark":  # its session may be the caller's
                with suppress(Exception):
                    backend.disconnect()


def _duckdb_options(url: str, scratch: str) -> dict[str, Any]:
    """It runs in this process, and by default would take most of the memory."""
    defaults = {
        "threads": thread_count(),
        "memory_limit": f"{min(MOST_ENGINE_BYTES, capacity.free_bytes() // 2)}B",
        "temp_directory": scratch,
        "autoinstall_known_extensions": False,
    }
    options = {name: value for name, value in defaults.items() if f"{name}=" not in url}
    return options | {"read_only": url not in EMBEDDED}


def _stored(engine: Engine, path: Path, model: ModelFile | None) -> Table:
    source = path.as_posix()
    *within, name = source.split(".")
    remedy = "Check its name, which may be TABLE, SCHEMA.TABLE or CATALOG.SCHEMA.TABLE."
    with failing_as(f"cannot open the table {source!r}", remedy, engine.url):
        database = tuple(within) if len(within) > 1 else next(iter(within), None)
        rows = engine.backend.table(name, database=database)
    as_file = model and ModelFile(model.name, Path(*within, f"{name}.table"))
    return Table.of(engine, source, rows, as_file, digest="")


def _parquet(engine: Engine, path: Path, source: str, model: ModelFile | None) -> Table:
    if not (parts := parquet_parts(path)):
        raise ComparerError(
            f"{path}: no Parquet file or folder, which is all that --database {EMBEDDED[0]} reads. "
            "For a table, name its database, as in duckdb://scores.duckdb."
        )
    with failing_as(f"cannot read {source!r}", "Check that it is whole.", engine.url):
        patterns = [glob.escape(str(part.absolute())) for part in parts]
        rows = engine.backend.read_parquet(patterns, hive_partitioning=path.is_dir())
    return Table.of(engine, source, rows, model, digest(parts))


def _as_ibis(table: Any, stack: ExitStack) -> Expression:
    if isinstance(table, ibis.Table):
        return table
    if not hasattr(table, "sparkSession"):
        raise ComparerError(
            f"compare_table takes Ibis tables or Spark data frames; got {type(table).__name__}. "
            "For columns in memory, use compare."
        )
    from pyspark.sql.functions import col, unwrap_udt

    session, view = table.sparkSession, f"comparer_{uuid.uuid4().hex}"
    for setting in SPARK_SETTINGS_THAT_IBIS_CHANGES:
        with suppress(Exception):  # a managed session hides some
            stack.callback(session.conf.set, setting, session.conf.get(setting))
    for field in table.schema:
        if hasattr(field.dataType, "sqlType"):  # Spark ML's vectors, which Ibis does not know
            quoted = "`{}`".format(field.name.replace("`", "``"))
            table = table.withColumn(field.name, unwrap_udt(col(quoted)))
    table.createTempView(view)
    stack.callback(session.catalog.dropTempView, view)
    return ibis.pyspark.connect(session).table(view)
