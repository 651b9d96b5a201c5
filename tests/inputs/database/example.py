"""A simulated table, three times the size of what the tests let be fetched."""

from dataclasses import asdict

import ibis
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.special import expit

from comparer import compare_files, compare_table
from tests.support import simulate

ROWS, FETCH = 30_000, 10_000
QUICK = {"resamples": 100}
LABELS, _logits = simulate(ROWS, 0.03, old=1.5, new=2)
TABLE = pd.DataFrame(
    {"id": np.arange(ROWS) * 7, "label": LABELS}
    | {f"{name}_score": expit(values - 2) for name, values in _logits.items()}
)
OLD, NEW = "old_score", "new_score"


def store(connection, name, frame):
    connection.register("given", pa.Table.from_pandas(frame, preserve_index=False))
    quoted = name.replace('"', '""')
    connection.execute(f'CREATE TABLE "{quoted}" AS FROM given')
    connection.unregister("given")


def in_duckdb(**frames):
    """Ibis tables, by name."""
    backend = ibis.duckdb.connect(threads=1)
    for name, frame in frames.items():
        store(backend.con, name, frame)
    return {name: backend.table(name) for name in frames}


def sampled(frame=TABLE, **options):
    return compare_table(in_duckdb(scores=frame)["scores"], fetch=FETCH, **QUICK | options)


def from_file(frame=TABLE, **options):
    frame.to_parquet("scores.parquet", index=False)
    return compare_files("scores.parquet", **QUICK | options)


def a_table_each(frame=TABLE):
    """The second has no labels, and another order."""
    return {
        "old": frame[["id", "label", OLD]].rename(columns={OLD: "score"}),
        "new": frame[["id", NEW]].rename(columns={NEW: "score"})[::-1],
    }


def exact_numbers(result):
    """All that the engine is to give exactly."""
    data = asdict(result.verdict.data)
    numbers = {key: data[key] for key in data if key not in ("weighted", "dropped")}
    for at, model in enumerate(result.verdict.models):
        if model.confusion:
            counts = asdict(model.confusion)
            numbers |= {(at, key): counts[key]["value"] for key in ("tp", "fp", "fn", "tn")}
            numbers[at, "threshold"] = model.rounded_threshold.value
        if matched := model.metrics.precision_at_reference_recall:
            numbers[at, "matched"] = matched.value
    return {key: float(value) for key, value in numbers.items() if value is not None}


def assert_exact(ours, whole):
    assert exact_numbers(ours) == pytest.approx(exact_numbers(whole), rel=1e-9, abs=0)
    assert ours.verdict.data.dropped == whole.verdict.data.dropped
