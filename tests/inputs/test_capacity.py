"""Small files that stand for huge tables, and limits on memory."""

import json
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from comparer.inputs import capacity
from tests.inputs.example import frame
from tests.support import python

# Once the libraries are loaded, the process may grow by so many MiB and no more.
CAPPED = """
import os, resource
os.environ.update(ARROW_DEFAULT_MEMORY_POOL="system", MALLOC_ARENA_MAX="1", COMPARER_THREADS="1")
import bs4, pandas, psutil, python_calamine
from comparer import ComparerError
from comparer.inputs.reading import read_files
from comparer.options.config import make_settings
cap = psutil.Process().memory_info().data + {mib} * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
try:
    print(read_files(make_settings({options})).rows, "rows")
except ComparerError as error:
    print(error)
"""


def read_within(mib, **options):
    if sys.platform != "linux":
        pytest.skip("the cap is Linux's")
    run = python(CAPPED.format(mib=mib, options=options))
    assert not run.returncode, run.stderr[-500:]
    return run.stdout


def test_a_workbook_with_one_far_cell_is_refused_cheaply():
    frame(0.5).to_excel("far.xlsx", index=False)
    book = openpyxl.load_workbook("far.xlsx")
    book.active["ZZ900000"] = "note"
    book.save("far.xlsx")
    assert "900,000 rows by 702 columns, of which only 364 cells" in read_within(
        100, models="far.xlsx"
    )


def test_sparse_records_are_refused_cheaply():
    records = ({"label": at % 2, "a": at, "b": at, f"note {at % 9000}": 1} for at in range(20_000))
    Path("sparse.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert "cells are filled" in read_within(100, models="sparse.jsonl")


@pytest.mark.parametrize(("opening", "between", "closing"), [("", "\n", ""), ("[", ",", "]")])
def test_json_takes_no_more_than_the_check_assumes(opening, between, closing):
    scores = np.random.default_rng(0).random(500_000).round(6).tolist()
    records = (f'{{"label": {int(a * 1e6) % 2}, "old": {a}, "new": {a / 2}}}' for a in scores)
    size = Path("all.json").write_text(opening + between.join(records) + closing) // 2**20
    allowed = capacity.BYTES_PER_TEXT_BYTE * size + 40  # and the threads' stacks
    assert read_within(allowed, models="all.json") == "500000 rows\n"


def test_a_hundred_labels_by_a_hundred_thousand_rows():
    rng = np.random.default_rng(0)
    np.save("y", rng.random((100_000, 100)) < 0.1)
    for name in "ab":
        np.save(name, rng.random((100_000, 100)))
    options = {"models": ["a.npy", "b.npy"], "labels": "y.npy", "multi_label": True}
    assert read_within(400, **options) == "100000 rows\n"


@pytest.mark.parametrize(
    ("own", "root", "file"),
    [
        ("0::/jobs/7/step", "", "memory.max"),
        ("4:memory:/jobs/7/step", "memory", "memory.limit_in_bytes"),
    ],
)
def test_the_limit_of_any_enclosing_cgroup_counts(own, root, file, monkeypatch):
    Path("own").write_text(f"2:cpu:/other\n{own}\n")
    for group, limit in {"jobs": 9000, "jobs/7": 5000, "jobs/7/step": "max", "other": 1}.items():
        Path("groups", root, group).mkdir(parents=True)
        Path("groups", root, group, file).write_text(f"{limit}\n")
    monkeypatch.setattr(capacity, "OWN_CGROUPS", Path("own"))
    monkeypatch.setattr(capacity, "CGROUPS", Path("groups"))
    assert capacity.free_bytes() == 5000
