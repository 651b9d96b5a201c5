"""The reading costs in docs/inputs.md, on Linux: python -m tests.inputs.measure [FORMAT...]"""

import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
import polars as pl

from tests.support import python

READ = """
import time
import bs4, joblib, pandas, pyarrow.dataset, python_calamine
from comparer.inputs.reading import read_files
from comparer.options.config import make_settings
start = time.process_time()
read_files(make_settings({options}))
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(f"{{time.process_time() - start:.1f}} s | {{int(peak) / 2**10:,.0f}} MiB")
"""


def write_workbook(table, path):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [table.columns, *table.iter_rows()]:
        sheet.append(row)
    book.save(path)


def write_parts(table, path):
    Path(path).mkdir()
    for number, part in enumerate(table.iter_slices(len(table) // 10)):
        part.write_csv(f"{path}/part-{number}.csv")


def write_npz(table, path):
    np.savez(path, **{column.name: column.to_numpy() for column in table})


FORMATS = {
    "csv": (10_000_000, pl.DataFrame.write_csv),
    "parts": (10_000_000, write_parts),
    "parquet": (10_000_000, pl.DataFrame.write_parquet),
    "feather": (10_000_000, pl.DataFrame.write_ipc),
    "arrows": (10_000_000, pl.DataFrame.write_ipc_stream),
    "npz": (10_000_000, write_npz),
    "jsonl": (1_000_000, pl.DataFrame.write_ndjson),
    "json": (1_000_000, pl.DataFrame.write_json),
    "xlsx": (500_000, write_workbook),
}


def measure(name, rows, **options):
    size = sum(file.stat().st_size for file in Path().rglob("*") if file.is_file())
    run = python(READ.format(options=options))
    print(f"| {name} | {rows:,} | {size / 2**20:,.0f} MiB | {run.stdout.strip() or run.stderr} |")


def one_table(suffix):
    rows, write = FORMATS[suffix]
    rng = np.random.default_rng(0)
    scores = {name: rng.random(rows).round(6) for name in ("old", "new")}
    labels = (rng.random(rows) < 0.1).astype(np.int8)
    write(pl.DataFrame({"id": rng.permutation(rows), "label": labels, **scores}), f"all.{suffix}")
    measure(suffix, rows, models=f"all.{suffix}")


def many_labels(rows=100_000, labels=100):
    rng = np.random.default_rng(0)
    pl.DataFrame((rng.random((rows, labels)) < 0.1).astype(np.int8)).write_csv("y.csv")
    for name in "ab":
        pl.DataFrame(rng.random((rows, labels)).round(6)).write_csv(f"{name}.csv")
    measure("labels", rows, models=["a.csv", "b.csv"], labels="y.csv", multi_label=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or [*FORMATS, "labels"]:
        with TemporaryDirectory() as folder, chdir(folder):
            many_labels() if name == "labels" else one_table(name)
