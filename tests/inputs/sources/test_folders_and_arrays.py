import json
from pathlib import Path
from uuid import UUID

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from tests.inputs.example import (
    IDS,
    LABELS,
    NEW,
    OLD,
    ROWS,
    SHUFFLE,
    frame,
    holds_example,
    save,
    study,
)
from tests.support import refusal

WRITERS = {
    "parquet": lambda table, path: table.to_parquet(path, index=False),
    "csv": lambda table, path: table.to_csv(path, index=False),
    "csv.gz": lambda table, path: table.to_csv(path, index=False),
    "json": lambda table, path: table.to_json(path, orient="records", lines=True),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_parts_are_joined_in_the_order_of_their_numbers(suffix):
    Path("new").mkdir()
    for part in range(13):  # the last is empty
        WRITERS[suffix](frame(NEW)[["score"]][10 * part :][:10], f"new/part.{part}.{suffix}")
    assert holds_example(study([save("old.csv", frame(OLD).drop(columns="id")), "new"]))


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_partitions_folder_is_a_column(suffix):
    for model, scores in (("a", OLD), ("b", NEW)):
        Path(f"all/model={model}").mkdir(parents=True)
        WRITERS[suffix](frame(scores), f"all/model={model}/part-0.{suffix}")
    assert holds_example(study("all"))


def test_a_fault_in_a_part_is_placed_there():
    Path("new").mkdir()
    save("new/a.csv", frame(NEW)[:60])
    save("new/b.csv", frame(NEW)[60:].assign(score="high"))
    files = [save("old.csv", frame(OLD)), "new"]
    assert refusal(files).startswith("new, line 2 of b.csv, column 'score'")
    save("new/b.csv", frame(NEW)[60:].rename(columns={"score": "p"}))
    assert "Give every part the same header" in refusal(files)


@pytest.mark.parametrize("folder", ["table", "table/day=1"])
def test_a_delta_table_is_not_read_as_a_plain_folder(folder):
    Path("table/_delta_log").mkdir(parents=True)
    Path("table/day=1").mkdir()
    frame(NEW).to_parquet("table/day=1/part-0.parquet")
    assert "Delta table" in refusal([save("old.csv", frame(OLD)), folder])


@pytest.mark.parametrize("name", ["case", None])
def test_an_index_that_parquet_holds_as_a_range_pairs_the_rows(name):
    index = pd.RangeIndex(500, 500 + ROWS, name=name and "case_id")
    pd.DataFrame({"label": LABELS, "score": OLD}, index).to_parquet("old.parquet")
    pd.DataFrame({"score": NEW}, index).iloc[SHUFFLE].to_parquet("new.parquet")
    assert holds_example(study(["old.parquet", "new.parquet"]))


def test_an_arrow_stream():
    table = pa.table(frame(NEW).iloc[SHUFFLE])
    with pa.ipc.new_stream("new.arrow", table.schema) as writer:
        writer.write_table(table, max_chunksize=50)
    assert holds_example(study([save("old.csv", frame(OLD)), "new.arrow"]))


def test_uuids_periods_and_intervals_in_parquet():
    ids = [UUID(int=int(each)) for each in IDS]
    table = frame(NEW).assign(
        month=pd.PeriodIndex(np.where(IDS % 2, "2025-12", "2026-01"), freq="M"),
        band=pd.IntervalIndex.from_arrays(IDS % 2, IDS % 2 + 1),
    )
    stored = pa.table(table).set_column(0, "id", pa.array([i.bytes for i in ids], pa.uuid()))
    pa.parquet.write_table(stored.take(SHUFFLE), "new.parquet")
    files = [save("old.csv", frame(OLD).assign(id=ids)), "new.parquet"]
    found = study(files, period="month", slice="band")
    assert holds_example(found)
    assert found.folds[0].cases.periods.names == ["2025-12", "2026-01"]
    assert found.folds[0].cases.slices["band"].names == ["(0, 1]", "(1, 2]"]


@pytest.mark.parametrize("new", [NEW, NEW[:, None], np.c_[1 - NEW, NEW], NEW.astype(">f8")])
def test_npy_files(new):
    for name, values in {"y": LABELS == 1, "old": OLD, "new": new}.items():
        np.save(name, values)
    assert holds_example(study(["old.npy", "new.npy"], labels="y.npy"))


def test_an_npz_files_arrays_are_its_columns():
    np.savez("old", id=IDS, y_true=LABELS, score=OLD)
    np.savez_compressed("new", id=IDS[SHUFFLE], proba=np.c_[1 - NEW, NEW][SHUFFLE])
    assert holds_example(study(["old.npz", "new.npz"]))


class Touches:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


@pytest.mark.parametrize(("write", "name"), [(np.save, "new.npy"), (np.savez, "new.npz")])
def test_objects_are_never_unpickled(write, name):
    write(name, np.array([Touches()] * ROWS))
    assert "never unpickled" in refusal([save("old.csv", frame(OLD)), name])
    assert not Path("unpickled").exists()


def test_a_row_of_error_cells_does_not_vanish():
    book = openpyxl.Workbook()
    rows = [["label", "a", "b"], *np.c_[LABELS, OLD, NEW].tolist()]
    for row in [*rows[:40], ["#REF!"] * 3, *rows[40:]]:
        book.active.append(row)
    book.save("all.xlsx")
    assert refusal("all.xlsx").startswith("all.xlsx, row 41, column 'a': no score")
    assert study("all.xlsx", missing="drop").dropped[0].unlabelled == 1


def test_a_workbooks_rows_are_numbered_as_it_shows_them():
    table = frame(NEW).astype(object)
    table.loc[10, "score"] = "high"
    table.to_excel("new.xlsx", index=False, startrow=3, startcol=2)
    assert refusal([save("old.csv", frame(OLD)), "new.xlsx"]).startswith("new.xlsx, row 15,")


def test_a_field_that_first_comes_in_a_late_record():
    records = [{"label": at % 2, "a": at, "b": -at} for at in range(5000)]
    records[4500]["site"] = "north"
    Path("all.json").write_text(json.dumps(records))
    (fold,) = study("all.json", score=["a", "b"], slice="site").folds
    assert fold.scores["a"][0][fold.cases.slices["site"].codes == 1].tolist() == [4500]


def test_blank_and_repeated_headings_are_offered_by_position():
    save("all.csv", np.c_[LABELS, OLD, NEW, IDS / 7], header=["label", "p", "p", ""])
    assert "'p' (column 2) and 'p' (column 3)" in refusal("all.csv", score="p")
    assert "'' (column 4)" in refusal("all.csv", score=["x", "y"])
