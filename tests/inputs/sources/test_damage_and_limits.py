import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comparer import ComparerError, compare, compare_files, limits
from comparer.inputs import capacity
from tests.inputs.example import LABELS, NEW, OLD, ROWS, frame, save
from tests.support import refusal


def saved(write):
    write(frame(NEW), stream := io.BytesIO())
    return stream.getvalue()


WHOLE = {
    "csv": saved(lambda table, to: table.to_csv(to, index=False)),
    "tsv": saved(lambda table, to: table.to_csv(to, sep="\t", encoding="utf-16", quoting=1)),
    "csv.gz": saved(lambda t, to: t.to_csv(to, compression={"method": "gzip", "mtime": 0})),
    "jsonl": saved(lambda table, to: table.to_json(to, orient="records", lines=True)),
    "parquet": saved(lambda table, to: table.to_parquet(to)),
    "feather": saved(lambda table, to: table.to_feather(to)),
    "npy": saved(lambda table, to: np.save(to, table.to_records(index=False))),
    "npz": saved(lambda table, to: np.savez_compressed(to, **table)),
    "json": saved(lambda table, to: table.to_json(to, orient="records")),
    "xlsx": saved(lambda table, to: table.to_excel(to, index=False)),
}
SCRAPS = [b",", b"\n", b'"', b"\0", b";", b"\xff", b"[", b"{}", b"1e999", b"id,label,score\n"]


@st.composite
def damaged_files(draw):
    suffix = draw(st.sampled_from(["csv", "csv", *WHOLE]))
    data = WHOLE[draw(st.sampled_from([suffix] * 9 + list(WHOLE)))]
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, 40) | st.integers(0, len(data)))
        removed = draw(st.sampled_from([0, 0, 1, 7, len(data)]))
        added = draw(st.just(b"") | st.sampled_from(SCRAPS) | st.binary(max_size=30))
        data = data[:start] + added + data[start + removed :]
    return suffix, data


@settings(max_examples=300)
@given(damaged_files(), st.sampled_from(["refuse", "drop"]))
def test_a_damaged_table_gives_a_result_or_a_clear_error(file, missing):
    suffix, data = file
    (path := Path(f"new.{suffix}")).write_bytes(data)
    try:
        result = compare_files([save("old.csv", frame(OLD)), path], missing=missing, resamples=40)
        rows, message = result.to_dict()["data"]["rows"], path.name
    except ComparerError as error:
        rows, message = ROWS, str(error)
    assert rows == ROWS or missing == "drop"
    assert path.name in message or "old.csv" in message or "row is left" in message


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "new.csv: the file is empty"),
        (b"\xef\xbb\xbf", "new.csv: the file is empty"),
        (b"id,label,score\n", "new.csv: no rows of data"),
        (WHOLE["csv"][:-12], "new.csv, line 121: 1 field, where the table has 3"),
        (WHOLE["csv"] * 2, "new.csv, line 122, column 'label': 'label' is a third label"),
        (WHOLE["parquet"], "new.csv: not text"),
        (b"x" * (limits.LINE_BYTES + 1), "new.csv, line 1: longer than the limit"),
        (b"1," * limits.COLUMNS + b"1\n", "10,001 columns; the limit is 10,000"),
    ],
    ids=range(8),
)
def test_the_cause_is_named(data, words):
    Path("new.csv").write_bytes(data)
    assert words in refusal([save("old.csv", frame(OLD)), "new.csv"])


def test_too_many_models_are_refused_before_any_file_is_opened():
    assert "the limit is 200" in refusal([f"absent-{at}.csv" for at in range(201)])


def test_too_many_resamples_and_slice_values():
    assert "to 100,000" in refusal(["a.csv", "b.csv"], resamples=100_001)
    rows = np.arange(10_001)
    message = refusal(rows % 2, {"a": rows, "b": -rows}, slice=rows.astype(str), using=compare)
    assert "the limit for a slice is 10,000" in message


@pytest.mark.parametrize("name", ["all.parquet", "all.csv"])
def test_a_table_too_large_for_the_machine_is_refused_with_the_way_out(name, monkeypatch):
    table = pd.DataFrame({"label": LABELS, "a": OLD, "b": NEW})
    table.to_parquet("all.parquet")
    save("all.csv", table)
    monkeypatch.setattr(capacity, "free_bytes", lambda: 5000)
    monkeypatch.setattr("comparer.inputs.database.routing.find_spec", lambda name: None)
    assert "`database` extra" in refusal(name)
