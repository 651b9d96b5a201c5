import numpy as np
import pandas as pd
import pytest

from comparer import Runs, compare, limits
from tests.inputs.example import (
    IDS,
    ROWS,
    SHUFFLE,
    as_rows,
    rows_of,
    save,
    study,
    study_in_memory,
)
from tests.support import refusal

_rng = np.random.default_rng(1)
NAMES = ["toxic", "severe_toxic", "risk"]
TRUTH = pd.DataFrame(_rng.random((ROWS, 3)) < 0.3, columns=NAMES).astype(int)
A, B = (pd.DataFrame(_rng.dirichlet([1] * 3, ROWS), columns=NAMES) for _ in range(2))
CLASSES = _rng.choice(NAMES, ROWS)


def holds_tasks(found, truth=TRUTH, names=NAMES):
    def expected(name):
        return as_rows(*(table[name][truth[name].notna()] for table in (truth, A, B)))

    return [rows_of(task.folds[0]) for task in found.tasks] == list(map(expected, names))


def shares_units(found):
    """Whether each row, known by a score of its own, has one unit in all tasks."""
    row_of = {round(score, 9): row for name in NAMES for row, score in enumerate(A[name])}
    pairs = {
        (row_of[round(score, 9)], unit)
        for fold in found.folds
        for score, unit in zip(fold.scores["a"][0].tolist(), fold.cases.units, strict=True)
    }
    return len(pairs) == len({unit for _, unit in pairs}) == ROWS == found.rows


def save_wide(truth=TRUTH):
    save("a.csv", A.assign(id=IDS))
    save("b.csv", B[NAMES[::-1]].add_prefix("p_").assign(id=IDS).iloc[SHUFFLE])
    return ["a.csv", "b.csv"], {"labels": save("y.csv", truth.assign(id=IDS)), "multi_label": True}


def long(table, name):
    return table.assign(id=IDS).melt("id", var_name="kind", value_name=name)


def test_labels_meet_their_scores_by_name():
    files, options = save_wide()
    found = study(files, **options)
    assert [task.name for task in found.tasks] == NAMES
    assert holds_tasks(found)
    assert shares_units(found)
    assert found.positives == TRUTH.any(axis=1).sum()
    some = ["risk", "toxic"]
    assert holds_tasks(study(files, label=some, **options), names=some)


def test_labels_meet_an_arrays_scores_by_position():
    np.save("a", A), np.save("b", B)
    options = {"labels": save("y.csv", TRUTH), "multi_label": True}
    assert holds_tasks(study(["a.npy", "b.npy"], **options))
    some = ["risk", "toxic"]
    assert holds_tasks(study(["a.npy", "b.npy"], label=some, **options), names=some)
    np.save("b", B[NAMES[:2]])
    assert refusal(["a.npy", "b.npy"], **options).startswith("b.npy: 2 scores a row")


def test_labels_and_every_model_in_one_file():
    found = study(
        save("all.csv", TRUTH.join(A.add_prefix("a_")).join(B.add_suffix("_b"))), multi_label=True
    )
    assert list(found.runs) == ["a", "b"]
    assert holds_tasks(found)
    save("all.csv", pd.read_csv("all.csv").assign(c_risk=A.risk))
    assert "the model in 'c_risk' has no score for 'toxic'" in refusal("all.csv", multi_label=True)


@pytest.mark.parametrize("labels", [TRUTH, TRUTH.to_numpy(), TRUTH.to_numpy().tolist()])
def test_two_dimensional_labels_in_memory(labels):
    assert holds_tasks(study_in_memory(labels, {"a": A, "b": B.to_numpy()}))


def test_frames_in_another_order_need_labels_with_names():
    scores = {"a": A, "b": B[NAMES[::-1]]}
    assert holds_tasks(study_in_memory(TRUTH, scores))
    assert "in another order" in refusal(TRUTH.to_numpy(), scores, using=compare)


def test_frames_with_default_names_are_matched_by_them():
    truth, a, b = (pd.DataFrame(table.to_numpy()) for table in (TRUTH, A, B))
    assert holds_tasks(study_in_memory(truth, {"a": a, "b": b[[2, 0, 1]]}))
    assert holds_tasks(study_in_memory(truth[[2, 1, 0]], {"a": a, "b": b}), names=NAMES[::-1])


def test_a_label_may_be_missing_for_some_tasks_but_not_for_all():
    truth = TRUTH.assign(risk=TRUTH.risk.where(IDS % 4 > 0))
    scores = {"a": A, "b": B.assign(risk=B.risk.where(IDS % 4 > 0))}
    found = study_in_memory(truth, scores)
    assert holds_tasks(found, truth)
    assert shares_units(found)
    assert ([task.rows for task in found.tasks], found.dropped) == ([120, 120, 90], [])
    assert "column 'risk', position 0: no score" in refusal(TRUTH, scores, using=compare)
    files, options = save_wide(truth.drop(index=7).reindex(truth.index))
    assert refusal(files, **options).startswith("y.csv, line 9, column 'toxic': no label in any")
    assert study(files, missing="drop", **options).dropped[0].unlabelled == 1


def test_a_score_that_one_model_lacks_is_dropped_for_that_task():
    scores = {"a": A, "b": B.assign(risk=B.risk.where(IDS % 4 > 0))}
    found = study_in_memory(TRUTH, scores, missing="drop")
    assert holds_tasks(found, TRUTH.assign(risk=TRUTH.risk.where(IDS % 4 > 0)))
    assert found.dropped[0].positives + found.dropped[0].negatives == 30


def test_a_label_without_a_true_case_is_still_a_task():
    found = study_in_memory(TRUTH.assign(risk=0), {"a": A, "b": B})
    assert [task.positives for task in found.tasks] == [*TRUTH.sum()[:2], 0]


def test_a_file_that_lacks_a_task_is_named():
    files, options = save_wide()
    save("b.csv", B[NAMES[:2]].assign(id=IDS))
    assert refusal(files, **options).startswith("b.csv: no score for 'risk'")
    rows = long(TRUTH, "label")
    files = [
        save("a.csv", rows.join(long(A, "score").score)),
        save("b.csv", long(B, "score")[:240]),
    ]
    assert refusal(files, task="kind").startswith("b.csv: no row has id '1000, risk'")
    assert "is in task 'risk'" in refusal(files, task="kind", missing="drop")


def test_tasks_in_a_column_share_the_units_of_their_ids():
    truth = TRUTH.assign(risk=TRUTH.risk.where(IDS % 4 > 0))
    files = [
        save("a.csv", long(A, "score")),
        save("b.csv", long(B, "score").sample(frac=1, random_state=0)),
    ]
    for labels in (long(truth, "label"), long(truth, "label").dropna()):
        found = study(files, labels=save("y.csv", labels), task="kind")
        assert holds_tasks(found, truth)
        assert shares_units(found)
        assert not found.dropped
    save("y.csv", long(truth, "label").query("id != 1003"))
    assert refusal(files, labels="y.csv", task="kind").startswith("y.csv: no label for id '1003")


def test_test_sets_do_not_share_units():
    rows = long(TRUTH, "label").assign(a=long(A, "s").s, b=long(B, "s").s)
    assert study(save("all.csv", rows), task="kind", id=["id", "kind"]).rows == 3 * ROWS
    save("all.csv", rows.drop(columns="id"))
    assert "nothing says whether they are the same cases" in refusal("all.csv", task="kind")
    found = study("all.csv", task="kind", id="none")
    assert holds_tasks(found)
    assert len({unit for fold in found.folds for unit in fold.cases.units}) == 3 * ROWS


def test_each_class_against_the_rest():
    in_order = sorted(NAMES)
    truth = pd.DataFrame({name: name == CLASSES for name in NAMES})
    files = [
        save("a.csv", A.assign(label=CLASSES)),
        save("b.csv", B.add_prefix(".pred_").assign(label=CLASSES)),
    ]
    in_memory = study_in_memory(CLASSES, {"a": A, "b": B[in_order].to_numpy()}, one_vs_rest=True)
    for found in (study(files, one_vs_rest=True), in_memory):
        assert [task.name for task in found.tasks] == in_order
        assert holds_tasks(found, truth, in_order)


def test_lists_of_class_scores_need_classes_that_are_positions():
    def files(labels):
        for name, table in (("a", A), ("b", B)):
            pd.DataFrame({"label": labels, "probs": table.to_numpy().tolist()}).to_parquet(
                f"{name}.pq"
            )
        return ["a.pq", "b.pq"]

    found = study(files([NAMES.index(each) for each in CLASSES]), one_vs_rest=True)
    assert holds_tasks(found, pd.DataFrame({name: name == CLASSES for name in NAMES}))
    assert "nothing says which" in refusal(files(CLASSES), one_vs_rest=True)


def test_a_classs_logit_is_no_score():
    assert "softmax" in refusal(CLASSES, {"a": A, "b": np.log(B)}, one_vs_rest=True, using=compare)


def test_everything_at_once():
    def read(order):
        columns = {"cluster": IDS // 2, "weight": 1 + IDS % 3, "fold": IDS // 2 % 2}
        columns |= {"task": np.where(IDS < 1050, "home", "away"), "guard": IDS % 5}
        columns |= {"slice": np.where(IDS < 1010, "rare", "usual"), "period": IDS // 40}
        scores = {"a": Runs([A.iloc[order], A.iloc[order] + 1]), "b": B.iloc[order]}
        given = {name: values[order] for name, values in columns.items()}
        return study_in_memory(TRUTH.iloc[order], scores, lower_is_positive="b", **given)

    found = read(np.arange(ROWS))
    assert [task.name for task in found.tasks] == [
        f"{s}: {n}" for s in ("home", "away") for n in NAMES
    ]
    fold, rows = found.tasks[5].folds[1], (IDS >= 1050) & (IDS // 2 % 2 == 1)
    cases = fold.cases
    got = as_rows(
        cases.positive,
        *fold.scores["a"],
        *fold.scores["b"],
        cases.weights,
        cases.guards["guard"].codes,
    )
    wanted = (TRUTH.risk, A.risk, A.risk + 1, -B.risk, 1 + IDS % 3, IDS % 5)
    assert got == as_rows(*(each[rows] for each in wanted))
    assert cases.slices["slice"].names == ["rare", "usual"]
    assert len(set(cases.units)) == rows.sum() / 2
    again = {task.name: task for task in read(SHUFFLE).tasks}["away: risk"].folds[1]
    assert again.cases.units.tolist() == cases.units.tolist()
    assert again.scores["b"][0].tolist() == fold.scores["b"][0].tolist()


@pytest.mark.parametrize(("option", "most"), [("task", limits.TASKS), ("fold", limits.FOLDS)])
def test_too_many_tasks_or_folds(option, most):
    rows = np.arange(most + 1)
    message = refusal(rows % 2, {"a": rows, "b": -rows}, using=compare, **{option: rows})
    assert f"{most + 1:,} {option}s; the limit is {most:,}" in message
