"""Columns in memory."""

from uuid import UUID

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.dummy import DummyClassifier

from comparer import compare
from tests.inputs.example import IDS, LABELS, NEW, OLD, SHUFFLE, holds_example, study_in_memory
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


def against(new, labels=LABELS, **options):
    return study_in_memory(labels, {"old": OLD, "new": new}, **options)


@pytest.mark.parametrize("shape", [(-1,), (-1, 1)])
def test_a_masked_score_is_missing(shape):
    masked = np.ma.array(NEW, mask=IDS < 1005).reshape(shape)
    assert "no score (5 rows have none)" in refusal(masked, using=against)
    assert holds_example(against(masked, missing="drop"), IDS >= 1005)


@pytest.mark.parametrize("names", [["a", "b"], None])
def test_a_multi_index_with_its_levels_swapped(names):
    index = pd.MultiIndex.from_product([range(10), range(10)], names=names)
    labels, old, new = (pd.Series(values[:100], index) for values in (LABELS, OLD, NEW))
    scores = {"old": old, "new": new.swaplevel().sort_index()}
    if names:
        assert holds_example(study_in_memory(labels, scores), slice(100))
    else:
        scores["new"] = new.swaplevel()
        assert "another index" in refusal(labels, scores, using=compare)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("names", [("p1", "p0"), ("1", "0"), ("yes", "no")])
def test_a_frame_of_class_probabilities_is_read_by_its_names(make, names):
    assert holds_example(against(make(dict(zip(names, (NEW, 1 - NEW), strict=True)))))


def test_a_frame_whose_names_are_not_the_classes_is_refused():
    assert "nothing says which" in refusal(pd.DataFrame({"x": NEW, "y": 1 - NEW}), using=against)


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame, np.ndarray.tolist])
@pytest.mark.parametrize(
    ("negative", "positive"), [("no", "Yes"), ("9", "10"), (9, 10), ("No", "Yes")]
)
def test_predict_proba_has_scikit_learns_order(negative, positive, wrap):
    labels = np.where(LABELS, positive, negative)
    model = DummyClassifier().fit(LABELS, labels)
    pairs = np.column_stack([NEW if each == positive else 1 - NEW for each in model.classes_])
    assert holds_example(against(wrap(pairs), labels, positive=positive))


def test_a_lazy_frame():
    assert holds_example(study_in_memory(LABELS, pl.LazyFrame({"old": OLD, "new": NEW})))


def test_pandas_periods_intervals_and_uuids():
    (fold,) = against(
        NEW,
        id=pd.Series([UUID(int=int(each)) for each in IDS]),
        period=pd.Series(pd.PeriodIndex(np.where(IDS % 2, "2025Q4", "2026Q1"), freq="Q")),
        slice={"cut": pd.cut(IDS, [0, 1050, 2000]), "series": pd.cut(pd.Series(IDS), [0, 2000])},
    ).folds
    assert fold.cases.periods.names == ["2025Q4", "2026Q1"]
    assert fold.cases.slices["cut"].names == ["(0, 1050]", "(1050, 2000]"]
    assert fold.cases.slices["series"].names == ["(0, 2000]"]


def test_a_slice_with_a_guards_name():
    cases = against(NEW, guard={"site": SITES}, slice={"site": IDS % 3}).folds[0].cases
    assert cases.guards["site"].names == ["north", "south"]
    assert cases.slices["site (slice)"].names == ["0", "1", "2"]
    cases = against(NEW, guard={"site": SITES}, slice={"site": SITES}).folds[0].cases
    assert (list(cases.guards), cases.slices) == (["site"], {})


def test_none_says_that_there_is_no_such_column():
    found = against(NEW, cluster="none", run="none", fold="none", lower_is_positive="none")
    assert holds_example(found)
    assert not found.clustered
