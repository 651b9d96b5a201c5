"""Parquet, Feather and Arrow streams."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from comparer.inputs import capacity
from comparer.inputs.sources.arrow_types import plain_values
from comparer.inputs.sources.failures import reading
from comparer.inputs.sources.sheet import (
    HEAD_ROWS,
    Arrow,
    Column,
    Sheet,
    make_sheet,
    row_number,
)

COLUMNAR = {
    ".parquet": "parquet",
    ".pq": "parquet",
    **dict.fromkeys([".feather", ".arrow", ".arrows", ".ipc"], "ipc"),
}
STREAM_START = b"\xff\xff\xff\xff"
UNNAMED_INDEX = "__index_level_0__"


def read_columnar(path: Path, parts: Sequence[Path]) -> Sheet:
    """`path` is the one part, or the folder that holds them."""
    import pyarrow.dataset

    source, dataset = str(path), _dataset(path, parts)
    schema, rows = dataset.schema, dataset.count_rows()
    capacity.check_table(source, rows, 1)

    def load(field: Any) -> Arrow:
        with reading(path):
            table = dataset.to_table({"only": pyarrow.dataset.field(field.name)})
            return plain_values(table.column(0), field.metadata)

    head = dataset.head(HEAD_ROWS, batch_size=HEAD_ROWS, batch_readahead=0, fragment_readahead=0)
    columns = [
        Column(
            source,
            field.name.strip(),
            plain_values(first_rows, field.metadata),
            partial(load, field),
            row_number,
        )
        for field, first_rows in zip(schema, head.columns, strict=True)
    ]
    schemas = [part.physical_schema for part in dataset.get_fragments()] if parts[1:] else [schema]
    return make_sheet(source, columns + _index_in_metadata(source, schemas, rows), rows)


def _dataset(path: Path, parts: Sequence[Path]) -> Any:
    import pyarrow.dataset

    kind = COLUMNAR.get(parts[0].suffix.lower(), "parquet")
    with parts[0].open("rb") as stream:
        is_stream = kind == "ipc" and stream.read(len(STREAM_START)) == STREAM_START
    if is_stream:
        tables = [pa.ipc.open_stream(pa.memory_map(str(part))).read_all() for part in parts]
        return pyarrow.dataset.dataset(pa.concat_tables(tables))
    files = [str(part.absolute()) for part in parts]
    folder = {"partitioning": "hive", "partition_base_dir": str(path.absolute())}
    return pyarrow.dataset.dataset(files, format=kind, **(folder if path.is_dir() else {}))


def _index_in_metadata(source: str, schemas: Sequence[Any], rows: int) -> list[Column]:
    """pandas stores an index of consecutive ids as its range alone."""
    try:
        indexes = [schema.pandas_metadata["index_columns"][0] for schema in schemas]
        ranges = [range(each["start"], each["stop"], each["step"]) for each in indexes]
        name, is_whole = indexes[0]["name"], sum(map(len, ranges)) == rows
    except TypeError, LookupError, ValueError, OverflowError:  # not from pandas, or no range
        return []
    # In a folder, an unnamed index starts anew in each part.
    if not is_whole or name in schemas[0].names or (name is None and len(ranges) > 1):
        return []

    def load(most: int = rows) -> Arrow:
        cut = [each[:most] for each in ranges]
        return pa.chunked_array([np.arange(each.start, each.stop, each.step) for each in cut])

    head = load(HEAD_ROWS).slice(0, HEAD_ROWS)
    return [Column(source, UNNAMED_INDEX if name is None else str(name), head, load, row_number)]
