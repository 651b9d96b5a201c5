"""One faulty row among many, which a sample would miss, and what a sample cannot answer."""

import numpy as np
import pandas as pd
import pytest

from comparer import compare_table
from comparer.inputs.database import sampling
from tests.inputs.database.example import (
    FETCH,
    LABELS,
    NEW,
    OLD,
    ROWS,
    TABLE,
    a_table_each,
    in_duckdb,
    sampled,
)
from tests.support import refusal

LOWEST = int(TABLE[OLD].mask(LABELS == 1).idxmin())


def with_cell(column, value, frame=TABLE):
    return frame.assign(**{column: frame[column].mask(frame.index == LOWEST, value)})


@pytest.mark.parametrize(
    ("frame", "options", "expected"),
    [
        (with_cell("id", 14), {}, "column 'id': ids repeat, such as '14' (1 in all)"),
        (with_cell("id", " 14", TABLE.astype({"id": str})), {}, "ids repeat, such as '14'"),
        (with_cell("id", None, TABLE.astype({"id": "Int64"})), {}, "column 'id': no id"),
        (with_cell("id", "", TABLE.astype({"id": str})), {}, "column 'id': no id"),
        (with_cell("id", 14, TABLE.assign(id=range(ROWS))), {}, "ids repeat, such as '14'"),
        (with_cell("label", 2), {}, "column 'label': '2' is a third label"),
        (with_cell("label", np.nan), {}, "column 'label': no label"),
        (with_cell(NEW, np.nan), {}, "column 'new_score': no score (1 in all)"),
        (with_cell(NEW, -999), {}, "column 'new_score': -999 among probabilities"),
        (with_cell("w", -1, TABLE.assign(w=1)), {"weight": "w"}, "column 'w': a weight must"),
        (with_cell("c", "", TABLE.assign(c="a")), {"cluster": "c"}, "column 'c': no cluster"),
        (TABLE.astype({NEW: str}), {}, "column 'new_score': holds string"),
        (TABLE.drop(columns="id").round(1), {}, "Add an id column"),
        (TABLE, {"cost": "1:9"}, "--cost cannot be used on a table that is large enough"),
        (TABLE.assign(day=1), {"budget": 9, "per": "day"}, "--per cannot be used"),
        (TABLE.assign(f=np.arange(ROWS) % 3), {"fold": "f"}, "--fold cannot be used"),
        (TABLE.assign(s=(TABLE.id % 999).astype(str)), {"slice": "s"}, "more groups than"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_fault_is_named(frame, options, expected):
    assert expected in refusal(frame, using=sampled, **options)


def test_tables_must_hold_the_same_rows_and_agree():
    old, new = a_table_each().values()

    def refused(old, new, **options):
        return refusal(in_duckdb(old=old, new=new), using=compare_table, fetch=FETCH, **options)

    assert "new: lacks 1 of the other tables' ids" in refused(old, new[1:])
    assert "another label in old (1 in all)" in refused(old, with_cell("label", 1, old))
    regions = old.assign(region="north")
    other_regions = with_cell("region", "south", regions)
    assert "another guard in old (1 in all)" in refused(regions, other_regions, guard="region")
    for rows in (500, ROWS):
        without_ids = old[:rows].drop(columns="id")
        assert "a table's rows have no order" in refused(without_ids, without_ids)


def test_a_long_table_is_not_taken_for_one_model():
    old = a_table_each()["old"]
    long = pd.concat([old.assign(model="a"), old.assign(model="b")])
    for frame in (long, long.drop(columns="id")):
        assert "view for each model" in refusal(frame, using=sampled)


def test_a_table_that_changes_between_queries_is_refused(monkeypatch):
    table, draw = in_duckdb(scores=TABLE)["scores"], sampling.draw_sample

    def after_a_change(*arguments):
        table.get_backend().raw_sql("DELETE FROM scores WHERE id % 1000 = 0")
        return draw(*arguments)

    monkeypatch.setattr(sampling, "draw_sample", after_a_change)
    assert "other rows from one query to the next" in refusal(
        table, using=compare_table, fetch=FETCH
    )


def test_an_audit_sheet_is_not_taken_for_plain_labels():
    audited = TABLE[["id", "label"]][:900].assign(audit_weight=ROWS / 900)
    scores, labels = in_duckdb(scores=TABLE.drop(columns="label"), labels=audited).values()
    message = refusal(scores, using=compare_table, labels=labels, missing="drop", fetch=FETCH)
    assert message.startswith("An audit's sheet cannot be used")
