"""Refuses, before reading it, a table that is past a limit or too large for this machine."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from comparer import limits
from comparer.errors import ComparerError

# Peak memory of a whole report, rounded up from runs on 10,000,000 rows.
BYTES_PER_ROW, BYTES_PER_SCORE, BYTES_PER_TEXT_ID = 50, 32, 100
BYTES_PER_TEXT_BYTE, BYTES_PER_WHOLE_JSON_BYTE = 5, 25
OWN_CGROUPS, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
MOST = {"runs": limits.RUNS, "folds": limits.FOLDS, "tasks": limits.TASKS}
WAY_OUT = (
    "With comparer's `database` extra installed, a Parquet file of any size is sampled; see "
    "docs/databases.md."
)


class TooLargeError(ComparerError):
    """More rows than this machine can hold."""


def free_bytes() -> int:
    return min([psutil.virtual_memory().available, *_cgroup_limits()])


def _cgroup_limits() -> Iterator[int]:
    """Those of this process's group and of every group above it, in either version."""
    lines = OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else []
    for _, controllers, own in (line.split(":", 2) for line in lines):
        if controllers and "memory" not in controllers.split(","):
            continue
        group = Path(own.lstrip("/"))
        file = "memory.limit_in_bytes" if controllers else "memory.max"
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):  # not visible from here, or "max"
                yield int((CGROUPS / controllers / level / file).read_text())


def most_text_bytes() -> int:
    return free_bytes() // BYTES_PER_TEXT_BYTE


def check_text(source: str, size: int, most: int) -> None:
    if size > most:
        raise ComparerError(
            f"{source}: too large for this machine, which has room for {most / 2**30:.1f} GiB of "
            f"text. Parquet takes less. {WAY_OUT}"
        )


def check_whole_json(source: str, size: int) -> None:
    if size * BYTES_PER_WHOLE_JSON_BYTE > free_bytes():
        raise ComparerError(
            f"{source}: too large for this machine as one JSON object. Save one record a line, "
            "or Parquet."
        )


def check_grid(source: str, rows: int, columns: int, filled: int) -> None:
    """An empty cell takes memory too, so a small file can stand for a huge table."""
    cells = rows * columns
    if cells > max(limits.SPARSE_CELLS, 10 * filled):
        raise ComparerError(
            f"{source}: {rows:,} rows by {columns:,} columns, of which only {filled:,} cells are "
            "filled. Remove what lies outside the table, or save only the ids, labels and scores."
        )


def check_count(kind: str, count: int, source: str) -> None:
    if count > MOST[kind]:
        raise ComparerError(
            f"{source}: {count:,} {kind}; the limit is {MOST[kind]:,}. Check that these are the "
            f"{kind}, or compare on fewer."
        )


def check_models(models: int) -> None:
    if models > limits.MODELS:
        raise ComparerError(
            f"{models:,} models; the limit is {limits.MODELS}. Shortlist them first."
        )


def check_table(source: str, rows: int, scores: int, text_ids: int = 0) -> None:
    """`scores` counts each row's scores, and `text_ids` the files whose ids are text."""
    per_row = BYTES_PER_ROW + BYTES_PER_SCORE * scores + BYTES_PER_TEXT_ID * text_ids
    if rows > limits.ROWS:
        raise TooLargeError(f"{source}: {rows:,} rows; the limit is {limits.ROWS:,}. {WAY_OUT}")
    if (needed := rows * per_row) > (free := free_bytes()):
        raise TooLargeError(
            f"{source}: {rows:,} rows need about {needed / 2**30:.1f} GiB, and this machine has "
            f"{free / 2**30:.1f} GiB free. {WAY_OUT}"
        )
