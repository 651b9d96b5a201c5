"""A folder of parts, as Spark and Dask write them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.sources.columnar import COLUMNAR, read_columnar
from comparer.inputs.sources.failures import reading
from comparer.inputs.sources.sheet import (
    Arrow,
    NoRowsError,
    Sheet,
    text_column,
    text_sheet,
    whole_column,
)
from comparer.inputs.sources.text import RECORDS, read_text, unpacked_name
from comparer.inputs.vocabulary import is_only_about_folds, words
from comparer.options.model_files import in_natural_order
from comparer.phrasing import shown

# These keep removed parts on disk, and only their logs say which parts are live.
TABLE_LOGS = {"_delta_log": "Delta", "metadata/*.metadata.json": "Iceberg", ".hoodie": "Hudi"}
NUMBERED = re.compile(r"\bk?(fold|repeat|rep) ?0*(\d+)\b")


def holds_removed_rows(folder: str, kind: str) -> ComparerError:
    return ComparerError(
        f"{folder}: the folder of a {kind} table also holds rows that were removed. "
        f"Read it with {kind}'s own library, and save it as plain Parquet."
    )


def list_parts(folder: Path) -> list[Path]:
    whole_path = folder.resolve()
    for log, kind in TABLE_LOGS.items():
        if any(any(level.glob(log)) for level in (whole_path, *whole_path.parents)):
            raise holds_removed_rows(str(folder), kind)
    parts = [
        file
        for file in folder.rglob("*")
        if not any(name[0] in "._" for name in file.relative_to(folder).parts) and file.is_file()
    ]
    if not parts:
        raise ComparerError(f"{folder}: the folder holds no parts. Check the path.")
    return sorted(parts, key=in_natural_order)


def read_parts(folder: Path, parts: Sequence[Path]) -> Sheet:
    suffixes = {unpacked_name(part).suffix.lower() for part in parts}
    if suffixes <= {*COLUMNAR, ""}:
        sheet = read_columnar(folder, parts)
        if folds := _folds_named(folder, parts):
            sizes = [read_columnar(part, [part]).rows for part in parts]
            return _with_folds(sheet, folds, sizes)
        return sheet
    if len(suffixes) > 1:
        raise ComparerError(
            f"{folder}: a folder is read as the parts of one table, but its files end in "
            f"{shown(sorted(suffixes))}. Move the others out, or name the file."
        )
    size = sum(part.stat().st_size for part in parts)
    capacity.check_text(str(folder), size, capacity.most_text_bytes())
    sheets = {}
    for part in parts:
        with suppress(NoRowsError), reading(part):
            sheets[part.relative_to(folder)] = read_text(part)[0]
    # Spark leaves a record's empty fields out, so a JSON part may lack a column.
    sheet = _joined(str(folder), sheets, may_differ=suffixes <= RECORDS)
    folds = _folds_named(folder, [folder / part for part in sheets])
    return _with_folds(sheet, folds, [each.rows for each in sheets.values()]) if folds else sheet


def _folds_named(folder: Path, parts: Sequence[Path]) -> list[str]:
    """Each part's fold, if every part's name gives one, as fold3.csv does."""
    names = [
        " ".join(map("".join, NUMBERED.findall(" ".join(words(str(part.relative_to(folder)))))))
        for part in parts
    ]
    return names if len(set(names)) > 1 and all("fold" in name for name in names) else []


def _with_folds(sheet: Sheet, folds: Sequence[str], sizes: Sequence[int]) -> Sheet:
    if any(is_only_about_folds(column.name) for column in sheet.columns):
        return sheet
    cells = text_column(list(map(_constant, folds, sizes, strict=True)))
    return replace(sheet, columns=[*sheet.columns, whole_column(sheet.source, "fold", cells)])


def _joined(source: str, sheets: dict[Path, Sheet], may_differ: bool) -> Sheet:
    cells = {part: _cells(part, sheet) for part, sheet in sheets.items()}
    keys = list(dict.fromkeys(key for own in cells.values() for key in own))
    chunks: dict[tuple[str, int], list[Arrow]] = {key: [] for key in keys}
    for part, own in cells.items():
        for key in keys:
            if key not in own and not may_differ:
                raise ComparerError(
                    f"{sheets[part].source}: no column {key[0]!r}, which another part has. "
                    "Give every part the same header."
                )
            chunks[key] += own[key] if key in own else [_constant("", sheets[part].rows)]
    starts = [0, *accumulate(sheet.rows for sheet in sheets.values())]

    def place(row: int) -> str:
        at = bisect_right(starts, row) - 1
        part = list(sheets)[at]
        return f"{sheets[part].columns[0].place(row - starts[at])} of {part}"

    names = [name for name, _ in keys]
    return text_sheet(source, names, [text_column(chunks[key]) for key in keys], place)


def _cells(part: Path, sheet: Sheet) -> dict[tuple[str, int], list[Arrow]]:
    """By name and by which of that name, with a column for each folder such as day=3."""
    names = [column.name for column in sheet.columns]
    cells = {
        (column.name, names[:at].count(column.name)): column.load().chunks
        for at, column in enumerate(sheet.columns)
    }
    for folder in part.parts[:-1]:
        name, is_partition, value = folder.partition("=")
        if is_partition:
            cells.setdefault((name, 0), [_constant(unquote(value), sheet.rows)])
    return cells


def _constant(text: str, rows: int) -> Arrow:
    return pa.repeat(pa.scalar(text, pa.large_string()), rows)
