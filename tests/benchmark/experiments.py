"""What runs, tasks and a budget for each day cost."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from tests.benchmark.data import MILLION, Case, scaled, write_labels
from tests.benchmark.rows import slower
from tests.benchmark.timing import AREAS, Files, apart, files_of, in_turn


def runs():
    with files_of(Case(MILLION // 2, models=10)) as ten:
        named = [f"{'ab'[at // 5]}={name}" for at, name in enumerate(ten.names)]
        ten.report("json")
        each = [[m["metrics"][key]["value"] for key in AREAS] for m in ten.result()["models"]]
        means = np.reshape(each, (2, 5, len(AREAS))).mean(axis=1)
        two = replace(ten, names=named, truth=means.ravel().tolist())
        as_runs, as_models = in_turn(two.report, ten.report)
    work = "Two models of 5 runs, 500,000 rows"
    yield slower(work, as_runs.seconds, as_models.seconds, "ten single models", 1.2)


def _labels(count):
    with tempfile.TemporaryDirectory() as folder:
        names, truth = apart(write_labels, Path(folder), scaled(100_000), count)
        options = ["--labels=labels.parquet", "--multi-label"]
        return Files(Path(folder), names, truth, options).report()


def tasks():
    few, many = _labels(25), _labels(100)
    work = "100 labels, 100,000 rows"
    yield slower(work, many.seconds, few.seconds, "the time of 25", 4)
    measured = f"{many.seconds:.0f} s and {many.gibibytes:.2f} GiB"
    yield work, measured, "at most 30 s and 2 GiB", many.seconds <= 30 and many.gibibytes <= 2


def queues():
    with files_of(Case(MILLION)) as plain, files_of(Case(MILLION, queues=True)) as daily:
        base, run = in_turn(plain.report, daily.report)
    work = "`--per` over 365 days, and `--value`, 1,000,000 rows"
    yield slower(work, run.seconds, base.seconds, "the plain run", 2)


PARTS = [runs, tasks, queues]
