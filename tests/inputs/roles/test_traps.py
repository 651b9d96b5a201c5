"""Files that give a confident wrong answer when read naively."""

import numpy as np
import pandas as pd
import pytest

from comparer import compare_files
from tests.inputs.example import (
    IDS,
    LABELS,
    NEW,
    OLD,
    ROWS,
    SHUFFLE,
    against_old,
    both,
    frame,
    read_rightly,
    save,
)
from tests.support import refusal


def confidence(scores):
    return np.maximum(scores, 1 - scores).round(4)


@pytest.mark.parametrize("truth", ["truth", "is_fraud"])
def test_a_label_column_that_is_the_prediction(truth):
    files = both(lambda s: {"id": IDS, "proba": s, "label": (s > 0.5) * 1, truth: LABELS})
    assert "--label" in refusal(files)
    read_rightly(files, label=truth)


def test_a_predicted_label_that_is_spelled_unlike_the_truth():
    files = both(lambda s: {"fraud": LABELS, "label": np.where(s > 0.5, "yes", "no"), "score": s})
    assert "'label' and 'fraud'" in refusal(files)


def test_wekas_confidence_in_the_predicted_class():
    def weka(scores):
        return {
            "inst#": np.arange(1, ROWS + 1),
            "actual": np.where(LABELS, "2:yes", "1:no"),
            "predicted": np.where(scores > 0.5, "2:yes", "1:no"),
            "error": np.where((scores > 0.5) != LABELS, "+", ""),
            "prediction": confidence(scores),
        }

    assert read_rightly(both(weka)).verdict.inputs[0].roles["predicted class"] == "predicted"


def test_pycarets_confidence_in_the_predicted_class():
    def pycaret(scores):
        predicted = (scores > 0.5) * 1
        return {
            "churn": LABELS,
            "prediction_label": predicted,
            "prediction_score": confidence(scores),
        }

    read_rightly(both(pycaret))


def test_a_score_that_may_be_a_confidence_is_asked_about():
    files = both(lambda s: {"y_true": LABELS, "y_pred": (s > 0.5) * 1, "prob": confidence(s)})
    assert "--predicted 'y_pred'" in refusal(files)
    read_rightly(files, predicted="y_pred")


def test_the_negative_classs_column_alone():
    assert "negative class" in refusal(both(lambda s: {"label": LABELS, "prob_0": 1 - s}))


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (frame(NEW)[:-1], "119 rows and old.csv has 120"),
        (frame(NEW).assign(label=LABELS[SHUFFLE]), "same test set in the same order"),
        (frame(NEW).sort_values("score"), "sorted by its own score"),
        (frame(NEW).sort_values("score").drop(columns="label"), "sorted by its own score"),
    ],
)
def test_files_without_ids_that_do_not_line_up(table, words):
    old = save("old.csv", frame(OLD).drop(columns="id"))
    assert words in refusal([old, save("new.csv", table.drop(columns="id"))])


def test_files_each_sorted_by_label_and_score():
    files = both(lambda s: frame(s).drop(columns="id").sort_values(["label", "score"]))
    assert "sorted by its own score" in refusal(files)


def test_a_kept_index_pairs_shuffled_rows():
    tables = [frame(OLD).drop(columns="id"), frame(NEW).drop(columns="id").iloc[SHUFFLE]]
    read_rightly([save(f"{at}.csv", each, index=True) for at, each in enumerate(tables)])


def test_ids_are_text():
    odd = ["7", "007", "7.0", "NA", "null", str(2**64), str(2**64 + 1), "a", "A"]
    ids = [*odd, *map(str, IDS[len(odd) :])]
    old, new = (frame(scores).assign(id=ids) for scores in (OLD, NEW))
    read_rightly([save("old.csv", old), save("new.csv", new.iloc[SHUFFLE])])
    new.iloc[SHUFFLE].to_json("new.jsonl", orient="records", lines=True)
    read_rightly(["old.csv", "new.jsonl"])


def test_padded_ids_do_not_match_bare_ones():
    message = refusal(against_old(frame(NEW).assign(id=[f"0{each}" for each in IDS])))
    assert "No id is in every file" in message


def test_absent_rows_are_refused_or_dropped_for_all():
    badly_ranked = frame(NEW).query("label == 1").nsmallest(5, "score").index
    files = against_old(frame(NEW).drop(badly_ranked))
    message = refusal(files)
    assert message.startswith(f"new.csv: no row has id '{IDS[min(badly_ranked)]}'")
    assert f"line {min(badly_ranked) + 2} of old.csv (5 absent in all)" in message
    assert "--missing drop" in message
    data = compare_files(files, missing="drop").verdict.data
    assert (data.rows, data.dropped[0].model, data.dropped[0].positives) == (ROWS - 5, "new", 5)


def changed(column, value):
    table = frame(NEW).astype(object)
    table.loc[10, column] = value
    return table


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (changed("id", 1003), "column 'id': id '1003' is also on line 5. Remove the repeat"),
        (changed("id", ""), "column 'id': no id"),
        (changed("label", 1 - LABELS[10]), "column 'label': id '1010' has another label"),
        (changed("label", 2), "column 'label': '2' is a third label"),
        (changed("label", 0.6), "column 'label': '0.6' is a third label"),
        (changed("label", ""), "column 'label': no label"),
        (changed("score", "NaN"), "column 'score': no score. Fill it in, or pass --missing drop"),
    ],
)
def test_a_bad_row_is_named_with_its_remedy(table, words):
    assert refusal(against_old(table)).startswith(f"new.csv, line 12, {words}")


def test_a_single_class():
    message = refusal(both(lambda s: frame(s).assign(label=0)))
    assert message.startswith("old.csv, column 'label': the only label is '0'")


def test_a_model_that_failed_to_score_does_not_vanish_from_a_wide_file():
    wide = save("all.csv", {"label": LABELS, "a": OLD, "b": NEW, "c": np.nan})
    assert "column 'c': no score" in refusal(wide)


def test_files_must_agree_on_a_shared_column():
    files = [save(f"{at}.csv", frame(OLD).assign(site=(IDS + at) % 2)) for at in range(2)]
    assert "has another slice" in refusal(files, slice="site")


def test_a_repeating_column_named_like_an_id_is_a_grouping():
    read_rightly(both(lambda s: pd.DataFrame({"user_id": IDS // 3, "label": LABELS, "score": s})))
