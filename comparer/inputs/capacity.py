"""Refuses, before reading it, a table that this machine cannot hold."""

from pathlib import Path

import psutil

from comparer import limits
from comparer.errors import ComparerError

# Peak memory of a whole report, rounded up from runs on 10,000,000 rows.
BYTES_PER_ROW, BYTES_PER_SCORE, BYTES_PER_TEXT_ID = 50, 32, 100
BYTES_PER_TEXT_BYTE = 5
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
WAY_OUT = (
    "Keep all the positives, sample the negatives by a hash of the id, and pass --weight; "
    "docs/performance.md has the SQL."
)


def free_bytes() -> int:
    caps = [Path(file).read_text().strip() for file in CONTAINER_LIMITS if Path(file).exists()]
    return min([psutil.virtual_memory().available, *(int(cap) for cap in caps if cap.isdecimal())])


def most_text_bytes() -> int:
    return free_bytes() // BYTES_PER_TEXT_BYTE


def check_text(source: str, size: int, most: int) -> None:
    if size > most:
        raise ComparerError(
            f"{source}: too large for this machine, which has room for {most / 2**30:.1f} GiB of "
            f"text. Parquet takes less. Or: {WAY_OUT}"
        )


def check_models(models: int) -> None:
    if models > limits.MODELS:
        raise ComparerError(
            f"{models:,} models; the limit is {limits.MODELS}. Shortlist them first."
        )


def check_table(source: str, rows: int, models: int, text_ids: int = 0) -> None:
    """`text_ids` counts the files whose ids are text."""
    check_models(models)
    per_row = BYTES_PER_ROW + BYTES_PER_SCORE * models + BYTES_PER_TEXT_ID * text_ids
    if rows > limits.ROWS:
        raise ComparerError(f"{source}: {rows:,} rows; the limit is {limits.ROWS:,}. {WAY_OUT}")
    if (needed := rows * per_row) > (free := free_bytes()):
        raise ComparerError(
            f"{source}: {rows:,} rows need about {needed / 2**30:.1f} GiB, and this machine has "
            f"{free / 2**30:.1f} GiB free. {WAY_OUT}"
        )
