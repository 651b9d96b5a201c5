"""The largest file in memory, and tables that stay in an engine."""

import os
import pty
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from tests.benchmark import endless_table
from tests.benchmark.data import MILLION, Case, scaled
from tests.benchmark.rows import faster, memory
from tests.benchmark.timing import Files, apart, files_of

METRICS = ("roc_auc", "average_precision", "partial_auc", "precision")
MOST = 7 * MILLION


def _fetch_option(most):
    """A trial on fewer rows fetches as much less."""
    return {} if scaled(most) == most else {"fetch": scaled(most)}


def _as_flags(options):
    return [f"--{name}={value}" for name, value in options.items()]


def _on_a_terminal(files):
    screen, terminal = pty.openpty()

    def watch():
        shown = b""
        with suppress(OSError):
            while block := os.read(screen, 2**16):
                shown += block
        return shown

    with ThreadPoolExecutor(1) as watcher:
        shown = watcher.submit(watch)
        try:
            run = files.report(stderr=terminal, TERM="xterm", COLUMNS="80")
        finally:
            os.close(terminal)
    assert re.search(rb"Resampling.* 5\d%", shown.result())
    return run


def _differences(result):
    return [result["comparisons"][0]["differences"][key] for key in METRICS]


def _check_exact(sampled, whole):
    def exact(result):
        return [
            (model["confusion"]["tp"]["value"], model["rounded_threshold"]["value"])
            for model in result["models"]
        ]

    assert exact(sampled) == exact(whole), (exact(sampled), exact(whole))


def huge():
    with files_of(Case(100 * MILLION, wide=True)) as files:
        in_memory, whole = _on_a_terminal(files), files.result()
        options = [*files.options, *_as_flags({"database": "duckdb://"} | _fetch_option(MOST))]
        through = replace(files, options=options, truth=[]).report()
        sampled = files.result()
    _check_exact(sampled, whole)
    yield memory("100,000,000 rows in one file, with progress shown", in_memory, 16)
    work = "The same through DuckDB"
    yield faster(work, through.seconds, in_memory.seconds, "in memory", 4)
    yield memory(work, through, 3)
    widths = [
        (ours["high"] - ours["low"]) / (theirs["high"] - theirs["low"])
        for ours, theirs in zip(_differences(sampled), _differences(whole), strict=True)
    ]
    measured = f"The differences' ranges are {min(widths):.2f} to {max(widths):.2f} times as wide"
    yield work, measured, "at most 1.1", max(widths) <= 1.1


def billion():
    with tempfile.TemporaryDirectory() as folder:
        truth = apart(endless_table.create, Path(folder, "view.duckdb"), scaled(1000 * MILLION))
        options = {"database": "duckdb://view.duckdb", "budget": "1%"} | _fetch_option(MOST)
        files = Files(Path(folder), ["scores"], [], _as_flags(options))
        run, result = files.report(), files.result()
    work = "1,000,000,000 rows, as a DuckDB view"
    yield memory(work, run, 4)
    old, new = ([model["metrics"][key] for key in METRICS] for model in result["models"])
    true_old, true_new = ([truth[key][at] for key in METRICS] for at in (0, 1))
    true_gaps = [after - before for before, after in zip(true_old, true_new, strict=True)]
    pairs = zip(old + new + _differences(result), true_old + true_new + true_gaps, strict=True)
    held = [estimate["low"] <= value <= estimate["high"] for estimate, value in pairs]
    yield work, f"{sum(held)} of {len(held)} ranges hold the known truth", "all", all(held)


def compare_on_spark(path):
    import comparer
    from comparer.inputs.database.engine import Engine
    from tests.inputs.database.spark_session import local_spark

    fetched, fetch = [], Engine.fetch

    def counted(engine, query):
        fetched.append(len(rows := fetch(engine, query)))
        return rows

    Engine.fetch = counted
    session = local_spark(path.parent / "warehouse", memory="4g")
    options = {"score": ["m0", "m1"], "budget": "1%"} | _fetch_option(2 * MILLION)
    start = time.perf_counter()
    result = comparer.compare_table(session.read.parquet(str(path)), **options)
    seconds = time.perf_counter() - start
    session.stop()
    return asdict(result.verdict), sum(fetched), seconds


def spark():
    with files_of(Case(20 * MILLION, wide=True)) as files:
        files.report("json")
        whole = files.result()
        sampled, fetched, seconds = apart(compare_on_spark, files.folder / files.names[0])
    _check_exact(sampled, whole)
    ours, theirs = (result["comparisons"][0]["outcome"] for result in (sampled, whole))
    share = fetched / whole["data"]["rows"]
    measured = f"`{ours}`, and `{theirs}` in memory; {share:.1%} fetched, in {seconds:.0f} s"
    met = ours == theirs and share <= 0.1
    yield "20,000,000 rows on a local Spark", measured, "the same verdict, from a tenth", met


PARTS = [huge, billion, spark]
