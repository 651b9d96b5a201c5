"""Columns in memory."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from comparer import compare
from tests.inputs.example import IDS, LABELS, NEW, OLD, SHUFFLE
from tests.support import numbers, refusal

SITES = np.where(IDS % 2, "north", "south")


def run(convert):
    scores = {"old": convert(OLD), "new": convert(NEW)}
    return compare(convert(LABELS), scores, cluster=convert(IDS // 2), guard=convert(SITES))


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        pd.Series,
        lambda values: pd.Series(values).convert_dtypes(),
        lambda values: pd.Series(values).astype("category"),
        lambda values: pd.Series(values, dtype=object),
        pl.Series,
        pa.array,
        lambda values: pa.chunked_array([values[:7], values[7:]]),
        lambda values: values[:, None],
    ],
)
def test_every_kind_of_column_gives_the_same_result(convert):
    assert run(convert).verdict == run(np.asarray).verdict


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_data_frame_of_scores(make):
    scores = {"old": OLD, "new": NEW}
    assert numbers(compare(LABELS, make(scores))) == numbers(compare(LABELS, scores))


@pytest.mark.parametrize(
    ("labels", "positive", "column"),
    [(LABELS, None, 1), (np.where(LABELS, "bad", "good"), "bad", 0), (1 - LABELS, 0, 0)],
)
def test_predict_proba_has_its_classes_in_sorted_order(labels, positive, column):
    pairs = np.c_[1 - NEW, NEW] if column else np.c_[NEW, 1 - NEW]
    result = compare(labels, {"old": OLD, "new": pairs}, positive=positive)
    assert numbers(result) == numbers(compare(LABELS, {"old": OLD, "new": NEW}))


def test_pandas_indexes_are_aligned_or_refused():
    labels, old, new = (pd.Series(values, index=IDS) for values in (LABELS, OLD, NEW))
    aligned = compare(labels, {"old": old, "new": new.iloc[SHUFFLE]})
    assert numbers(aligned) == numbers(compare(LABELS, {"old": OLD, "new": NEW}))
    for unclear in ({"old": old, "new": pd.Series(NEW)}, {"old": OLD, "new": new.iloc[SHUFFLE]}):
        assert "scores['new'] has another index" in refusal(labels, unclear, using=compare)


@pytest.mark.parametrize(
    ("scores", "options", "words"),
    [
        ({"old": OLD}, {}, "two or more models"),
        ([OLD, NEW], {}, "must name each model"),
        ({"old": OLD, "new": NEW[:-1]}, {}, "119 values for 120 labels"),
        ({"old": OLD, "new": np.c_[NEW, NEW]}, {}, "do not add up to 1"),
        ({"old": OLD, "new": NEW}, {"cluster": "customer"}, "one value a row"),
        ({"old": OLD, "new": NEW}, {"budgett": 5}, "Did you mean 'budget'?"),
        ({"old": OLD, "new": NEW}, {"reference": "olde"}, "Did you mean 'old'?"),
        ({"old": OLD, "new": NEW}, {"id": IDS // 2}, "is also on position 0"),
    ],
)
def test_a_wrong_call_is_explained(scores, options, words):
    assert words in refusal(LABELS, scores, using=compare, **options)


def test_the_callers_arrays_are_left_as_they_were():
    given = [LABELS.copy(), OLD.copy(), NEW.copy(), np.arange(1.0, 121)]
    before = [each.copy() for each in given]
    labels, old, new, weight = given
    options = {"weight": weight, "prevalence": 0.01, "lower_is_positive": "new"}
    compare(labels, {"old": old, "new": new}, **options).to_dict()
    np.testing.assert_array_equal(given, before)
