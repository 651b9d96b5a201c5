"""Each function yields rows: the work, what was measured, the target, and whether it is met."""

import json
import os
import pty
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np

from tests.benchmark.data import Case
from tests.benchmark.timing import (
    COMPARER,
    apart,
    areas_in,
    check_agreement,
    files_of,
    in_turn,
    median_seconds,
    peer,
    timed,
)

MILLION, RESAMPLES = 1_000_000, 2000


def faster(work, ours, theirs, rival, target=None):
    measured = f"**{theirs / ours:,.1f}×** {rival} ({ours:.2f} s against {theirs:,.1f} s)"
    return work, measured, f"{target}×" if target else "", theirs / ours >= (target or 0)


def slower(work, large, small, base, target):
    times = large.seconds / small.seconds
    measured = f"{times:.1f} times {base} ({large.seconds:.1f} s against {small.seconds:.1f} s)"
    return work, measured, f"at most {target}", times <= target


def memory(work, run, target):
    measured = f"{run.gibibytes:.2f} GiB, in {run.seconds:.0f} s"
    return work, measured, f"at most {target} GiB", run.gibibytes <= target


def time_compare(case, save_to=None):
    import comparer

    others, scores = case.columns()
    if save_to:
        np.savez(save_to, **others, **scores)

    def call():
        return comparer.compare(others["label"], scores, budget="1%", resamples=RESAMPLES)

    values = areas_in(asdict(call().verdict))
    return median_seconds(call, 5 if case.rows <= MILLION else 1), values


def bootstrap():
    loops = peer("metrics", "bootstrap_loops.py")
    # For each peer: how many resamples to time, and the target.
    for case, rivals in {
        Case(MILLION): {"scors": (300, 25), "rapidstats": (20, 400), "scikit-learn": (4, None)},
        Case(300_000, 0.4): {"scors": (1000, 8)},
    }.items():
        work = f"`compare`, {case.rows:,} rows, {case.prevalence:.0%} positives"
        with tempfile.TemporaryDirectory() as folder:
            ours, values = apart(time_compare, case, data := Path(folder, "data.npz"))
            for rival, (resamples, target) in rivals.items():
                each, theirs = json.loads(timed([*loops, rival, data, str(resamples)]).printed)
                check_agreement(values, theirs)
                yield faster(work, ours, each * RESAMPLES, rival, target)


def time_reading(paths):
    import pandas as pd

    from comparer.inputs.reading import read_files
    from comparer.options.config import make_settings

    def theirs():
        return pd.read_csv(paths[0]).merge(pd.read_csv(paths[1]), on="id")

    def ours():
        return read_files(make_settings({"models": paths}))

    merged, table = theirs(), ours()
    check_agreement([merged.score_x @ merged.score_y], [np.dot(*table.scores.values())], 1e-6)
    return median_seconds(ours, 5), median_seconds(theirs, 5)


def reading():
    with files_of(Case(MILLION, text_ids=True, suffix="csv")) as files:
        seconds = apart(time_reading, [files.folder / name for name in files.names])
    work = "Reading and pairing two CSVs, 1,000,000 shuffled text ids"
    yield faster(work, *seconds, "pandas' `read_csv` and `merge`", 1)


def reports():
    script = peer("evidently", "evidently_report.py")
    for rows, target in ((100_000, 2), (MILLION, 3)):
        with files_of(Case(rows, suffix="csv")) as files:
            files.report()
            warm, cold, theirs = in_turn(
                files.report,
                lambda: files.report(cold=True),
                lambda: timed([*script, *files.names], files.folder, DO_NOT_TRACK="1"),
                times=5 if rows < MILLION else 3,
            )
            check_agreement([float(theirs.printed)], [files.truth[2]])
        work = f"CSV to HTML, {rows:,} rows"
        yield faster(work, warm.seconds, theirs.seconds, "Evidently", target)
        if rows < MILLION:
            yield faster(f"{work}, cold", cold.seconds, theirs.seconds, "Evidently warm", 1)


def scaling():
    with (
        files_of(Case(MILLION)) as plain,
        files_of(Case(MILLION, breakdowns=True)) as full,
        files_of(Case(MILLION, models=10)) as ten,
        files_of(Case(10 * MILLION)) as long,
    ):
        base, *runs = in_turn(*(files.report for files in (plain, full, ten, long)))
    work = "Clusters, weights, 20 slices and 52 periods, 1,000,000 rows"
    yield slower(work, runs[0], base, "the plain run", 4)
    yield slower("10 models, 1,000,000 rows", runs[1], base, "the time of 2", 5)
    yield slower("10,000,000 rows", runs[2], base, "the time of 1,000,000", 10)
    yield memory("10,000,000 rows", runs[2], 2)


def huge():
    screen, terminal = pty.openpty()

    def watch():
        shown = b""
        with suppress(OSError):
            while block := os.read(screen, 2**16):
                shown += block
        return shown

    with files_of(Case(100 * MILLION)) as files, ThreadPoolExecutor(1) as watcher:
        shown = watcher.submit(watch)
        try:
            run = files.report(stderr=terminal, TERM="xterm", COLUMNS="80")
        finally:
            os.close(terminal)
    assert b"Resampling" in shown.result()
    assert b" 50%" in shown.result()
    yield memory("100,000,000 rows, with progress shown", run, 16)


def startup():
    def answering(option, exit_code):
        return lambda: timed([COMPARER, option], None, exit_code, subprocess.DEVNULL)

    calls = [answering("--help", 0), answering("--version", 0), answering("--wrong", 2)]
    slowest = max(run.seconds for run in in_turn(*calls, times=5))
    yield "`--help`, `--version`, a wrong option", f"{slowest:.2f} s", "under 0.3 s", slowest < 0.3


TARGETS = [bootstrap, reading, reports, scaling, huge, startup]
