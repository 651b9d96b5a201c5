"""NumPy's .npy and .npz files. They are never unpickled."""

import zipfile
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.sources.failures import reading
from comparer.inputs.sources.sheet import (
    HEAD_ROWS,
    Arrow,
    Column,
    Sheet,
    check_width,
    make_sheet,
    row_number,
)

ARRAYS = {".npy", ".npz"}


def read_arrays(path: Path) -> Sheet:
    """A column for each array of an archive, each field of a record, or each column of a matrix."""
    source = str(path)
    with reading(path, ValueError, TokenError, SyntaxError, MemoryError, RuntimeError):
        arrays = _load(path)
    for array in arrays.values():
        if array.ndim not in (1, 2) or not array.size:
            raise ComparerError(
                f"{source}: an array of shape {array.shape}. Save one with a row for each case."
            )
    lengths = sorted({len(array) for array in arrays.values()}) or [0]
    if len(lengths) > 1:
        raise ComparerError(
            f"{source}: its arrays have from {lengths[0]:,} to {lengths[-1]:,} rows. "
            "Save only those with a row for each case."
        )
    capacity.check_table(source, lengths[0], 1)
    if len(arrays) == 1 and set(arrays) <= {"", "arr_0"}:
        columns = _matrix_columns(source, *arrays.values())
    else:
        columns = [_column(source, name, array) for name, array in arrays.items()]
    return make_sheet(source, columns, lengths[0])


def _load(path: Path) -> dict[str, NDArray[Any]]:
    with path.open("rb") as stream:
        is_archive = stream.read(2) == b"PK"
    try:
        if is_archive:
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
            capacity.check_text(str(path), size, capacity.most_text_bytes())
            with np.load(path, allow_pickle=False) as members:
                return {name: np.asarray(members[name]) for name in members.files}
        array = np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except ValueError as error:
        if "pickle" not in str(error) and "Python objects" not in str(error):
            raise
        raise ComparerError(
            f"{path}: not an array of plain values, and Python objects are never unpickled. "
            "Save it with .astype(float) or .astype(str)."
        ) from None
    return {name: array[name] for name in array.dtype.names or ()} or {"": array}


def _matrix_columns(source: str, array: NDArray[Any]) -> list[Column]:
    matrix = array.reshape(len(array), -1)
    check_width(source, matrix.shape[1])
    return [
        replace(_column(source, str(at + 1), matrix[:, at]), in_array=True)
        for at in range(matrix.shape[1])
    ]


def _column(source: str, name: str, array: NDArray[Any]) -> Column:
    return Column(source, name, _to_arrow(array[:HEAD_ROWS]), lambda: _to_arrow(array), row_number)


def _to_arrow(array: NDArray[Any]) -> Arrow:
    values = pa.array(array.astype(array.dtype.newbyteorder("="), order="C").ravel())
    if array.size > len(array):
        values = pa.FixedSizeListArray.from_arrays(values, array.shape[1])
    return values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])
