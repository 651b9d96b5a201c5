"""The plain comparison: against peers, and as it grows."""

import json
import subprocess
import tempfile
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmark.data import MILLION, Case
from tests.benchmark.rows import faster, memory, slower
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

RESAMPLES = 2000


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
        Case(MILLION): {"scors": (300, 39), "rapidstats": (20, 400), "scikit-learn": (4, None)},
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

    merged, ((old,), (new,)) = theirs(), ours().folds[0].scores.values()
    check_agreement([merged.score_x @ merged.score_y], [old @ new], 1e-6)
    return median_seconds(ours, 5), median_seconds(theirs, 5)


def reading():
    with files_of(Case(MILLION, text_ids=True, suffix="csv")) as files:
        seconds = apart(time_reading, [files.folder / name for name in files.names])
    work = "Reading and pairing two CSVs, 1,000,000 shuffled text ids"
    yield faster(work, *seconds, "pandas' `read_csv` and `merge`", 1)


def reports():
    script = peer("evidently", "evidently_report.py")
    for rows, target in ((100_000, 3), (MILLION, 6)):
        with files_of(Case(rows, suffix="csv")) as files:
            files.report()
            warm, theirs, *cold = in_turn(
                files.report,
                lambda: timed([*script, *files.names], files.folder, DO_NOT_TRACK="1"),
                *[partial(files.report, cold=True)] if rows < MILLION else [],
                times=5 if rows < MILLION else 3,
            )
            check_agreement([float(theirs.printed)], [files.truth[2]])
        work = f"CSV to HTML, {rows:,} rows"
        yield faster(work, warm.seconds, theirs.seconds, "Evidently", target)
        for run in cold:
            yield faster(f"{work}, cold", run.seconds, theirs.seconds, "Evidently warm", 1)


def scaling():
    with (
        files_of(Case(MILLION)) as plain,
        files_of(Case(MILLION, breakdowns=True)) as full,
        files_of(Case(MILLION, models=10)) as ten,
        files_of(Case(10 * MILLION)) as long,
    ):
        base, *runs = in_turn(*(files.report for files in (plain, full, ten)))
        runs.append(long.report())
    work = "Clusters, weights, 20 slices and 52 periods, 1,000,000 rows"
    yield slower(work, runs[0].seconds, base.seconds, "the plain run", 4)
    yield slower("10 models, 1,000,000 rows", runs[1].seconds, base.seconds, "the time of 2", 5)
    yield slower("10,000,000 rows", runs[2].seconds, base.seconds, "the time of 1,000,000", 10)
    yield memory("10,000,000 rows", runs[2], 2)


def formats():
    with files_of(Case(100_000)) as files:
        kinds = (["html", "pdf"], ["html"], ["pdf"])
        both, html, pdf = in_turn(*(partial(files.report, *each) for each in kinds))
    work = "HTML and PDF together, 100,000 rows"
    yield slower(work, both.seconds, html.seconds + pdf.seconds, "the two apart", 0.7)


def startup():
    def answering(option, exit_code):
        return lambda: timed([COMPARER, option], None, exit_code, subprocess.DEVNULL)

    calls = [answering("--help", 0), answering("--version", 0), answering("--wrong", 2)]
    slowest = max(run.seconds for run in in_turn(*calls, times=5))
    yield "`--help`, `--version`, a wrong option", f"{slowest:.2f} s", "under 0.3 s", slowest < 0.3


PARTS = [bootstrap, reading, reports, formats, scaling, startup]
