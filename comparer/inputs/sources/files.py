"""From a path to a `Sheet`. The extension picks the reader."""

import hashlib
from pathlib import Path

from comparer.inputs.sources import folders
from comparer.inputs.sources.columnar import COLUMNAR, read_columnar
from comparer.inputs.sources.failures import reading
from comparer.inputs.sources.numpy_files import ARRAYS, read_arrays
from comparer.inputs.sources.sheet import Sheet
from comparer.inputs.sources.text import read_text

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


def read_sheet(path: Path, sheet: str | None = None) -> tuple[Sheet, str]:
    """The table, and the SHA-256 of the file (of a folder: of its parts, joined in order)."""
    suffix = path.suffix.lower()
    with reading(path):
        path.stat()
        if path.is_dir():
            parts = folders.list_parts(path)
            return folders.read_parts(path, parts), digest(parts)
        if suffix in COLUMNAR:
            return read_columnar(path, [path]), digest([path])
        if suffix in ARRAYS:
            return read_arrays(path), digest([path])
        if suffix in WORKBOOKS:
            from comparer.inputs.sources.workbook import read_workbook

            return read_workbook(path, sheet), digest([path])
        return read_text(path)  # hashed as it is read, since a pipe cannot be read twice


def parquet_parts(path: Path) -> list[Path]:
    """Empty unless it is a Parquet file, or a folder of them."""
    with reading(path):
        path.stat()
        parts = folders.list_parts(path) if path.is_dir() else [path]
    without_suffix = ".parquet" if path.is_dir() else ""
    formats = {COLUMNAR.get(part.suffix.lower() or without_suffix) for part in parts}
    return parts if formats == {"parquet"} else []


def digest(files: list[Path]) -> str:
    joined = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            hashlib.file_digest(stream, lambda: joined)
    return joined.hexdigest()
