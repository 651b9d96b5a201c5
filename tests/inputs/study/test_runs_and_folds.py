from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from comparer import Runs, compare, limits
from tests.inputs.example import (
    IDS,
    LABELS,
    NEW,
    OLD,
    ROWS,
    SHUFFLE,
    as_rows,
    both,
    frame,
    holds_example,
    rows_of,
    save,
    study,
    study_in_memory,
)
from tests.support import refusal

SEEDS = (1, 2, 10)
FOLDS = {1: IDS % 3, 2: SHUFFLE % 3}


def trained(scores, seed):
    return scores + seed


def stacked(scores, seeds=SEEDS, column="round"):
    return pd.concat([frame(trained(scores, seed)).assign(**{column: seed}) for seed in seeds])


def shuffled(table, seed=0):
    return table.sample(frac=1, random_state=seed)


def holds_runs(found, old=SEEDS, new=SEEDS):
    runs = [trained(OLD, seed) for seed in old] + [trained(NEW, seed) for seed in new]
    return found.rows == ROWS and rows_of(found.folds[0]) == as_rows(LABELS, *runs)


def save_runs(model, scores, seeds=SEEDS):
    Path(model).mkdir()
    return [save(f"{model}/seed{n}.csv", shuffled(frame(trained(scores, n)), n)) for n in seeds]


def test_files_of_one_name_are_runs():
    old, new = save_runs("old", OLD), save_runs("new", NEW)
    for files in (["a=old/*.csv", *(f"b={file}" for file in new)], {"a": old, "b": "new/seed*"}):
        found = study(files)
        assert holds_runs(found)
        assert found.runs["a"] == ["seed1", "seed2", "seed10"]
        assert [each.file for each in found.origin.inputs] == old + new
    assert holds_runs(study(["a=old/*.csv", new[0]]), new=[1])


def test_files_elsewhere_are_shown_by_what_tells_them_apart(monkeypatch):
    old, new = save_runs("old", OLD), save_runs("new", NEW)
    patterns = {name: Path(name, "*.csv").absolute() for name in ("old", "new")}
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert [each.file for each in study(patterns).origin.inputs] == old + new


def test_runs_in_a_column():
    files = [save("old.csv", shuffled(stacked(OLD))), save("new.csv", stacked(NEW, [10, 2]))]
    found = study(files, run="round")
    assert found.runs == {"old": ["1", "2", "10"], "new": ["2", "10"]}
    assert holds_runs(found, new=[2, 10])
    assert holds_runs(study([files[0], save("new.csv", frame(NEW))], run="round"), new=[0])


def test_runs_in_a_long_file_a_wide_file_and_memory():
    long = pd.concat([stacked(OLD).assign(model="a"), stacked(NEW).assign(model="b")])
    assert holds_runs(study(save("long.csv", long), run="round", id=["id", "round"]))
    wide = stacked(OLD).assign(score_2=stacked(NEW).score.to_numpy())
    assert holds_runs(study(save("wide.csv", wide), run="round"))
    assert holds_runs(study_in_memory(wide.label, wide[["score", "score_2"]], run=wide["round"]))
    runs = {name: Runs([trained(s, n) for n in SEEDS]) for name, s in (("a", OLD), ("b", NEW))}
    assert holds_runs(study_in_memory(LABELS, runs))


def test_paired_runs_line_up_by_name_or_else_in_order():
    old, new = save_runs("old", OLD), save_runs("new", NEW)
    assert holds_runs(study({"a": old, "b": new[::-1]}, paired_runs=True))
    other = save_runs("other", NEW, [7, 8, 9])
    assert holds_runs(study({"a": old, "b": other}, paired_runs=True), new=[7, 8, 9])
    for unpaired in ({"a": old, "b": new[:2]}, {"a": old[:2], "b": new[1:]}):
        assert "needs the same runs" in refusal(unpaired, paired_runs=True)
    files = [save("a.csv", stacked(OLD, [1, 2])), save("b.csv", stacked(NEW, [3, 4]))]
    assert "('1' and '2') and 'b' has 2" in refusal(files, run="round", paired_runs=True)
    assert "needs several runs" in refusal([old[0], new[0]], paired_runs=True)


def test_a_run_that_lacks_rows_is_named():
    files = [save("old.csv", stacked(OLD)), save("new.csv", stacked(NEW)[:-1])]
    message = refusal(files, run="round")
    assert message.startswith("new.csv (run '10'): no row has id '1119'")
    assert "--fold" in message
    found = study(files, run="round", missing="drop")
    assert (found.rows, found.dropped[0].model) == (ROWS - 1, "new")


def test_wrong_ways_to_give_runs():
    old, new = save_runs("old", OLD), save_runs("new", NEW)
    assert "given twice" in refusal([f"a={old[0]}", "a=old/*.csv", new[0]])
    assert "no file matches" in refusal(["a=old/*.parquet", new[0]])
    assert "NAME=old/*.csv" in refusal(["old/*.csv", new[0]])
    assert "Two models are named 'x'" in refusal([save("x.csv", frame(OLD)), "x=new/*.csv"])
    many = [f"a={number}.csv" for number in range(limits.RUNS + 1)]
    assert "1,001 runs; the limit is 1,000" in refusal(many)


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda table: shuffled(table.rename(columns={"id": "k"})), {}),
        (lambda table: table, {"id": ["id", "round"], "cluster": "id"}),
        (lambda table: table.drop(columns="id").sort_index(kind="stable"), {}),
        (lambda table: table.drop(columns=["id", "round"]), {}),
        (lambda table: table.rename(columns={"id": "k"})[3:], {}),
        (
            lambda table: table.assign(
                id=range(len(table)), label=np.sort(table.label), seed=table["round"]
            ),
            {},
        ),
    ],
)
def test_stacked_runs_are_not_pooled_unasked(change, options):
    files = both(lambda scores: change(stacked(scores)))
    assert "--run" in refusal(files, **options)
    assert study(files, run="none", **options).rows > 2 * ROWS


def test_stacked_arrays_are_not_pooled_unasked():
    table = stacked(OLD)
    scores = {"a": table.score, "b": -table.score}
    assert "120 labels come 3 times" in refusal(
        table.label, scores, cluster=table.id, using=compare
    )


def test_visits_whose_labels_change_are_no_stacked_runs():
    files = both(lambda s: frame(s).assign(patient=IDS // 4, visit=IDS % 4))
    assert holds_example(study(files, cluster="patient"))


def test_evident_folds_are_not_pooled_in_silence():
    files = both(lambda s: frame(s).assign(cv_fold=IDS % 3))
    assert study(files).origin.pooled_folds == "cv_fold"
    assert "Pass --fold 'cv_fold'" in refusal(files, require="better")
    pooled = study(files, require="better", fold="none")
    assert holds_example(pooled)
    assert pooled.origin.pooled_folds is None


@pytest.mark.parametrize("holder", ["old.csv", "truth.csv"])
@pytest.mark.parametrize("has_ids", [True, False])
def test_folds_named_in_one_file(holder, has_ids):
    tables = {"old.csv": {"score": OLD}, "new.csv": {"score": NEW}, "truth.csv": {"label": LABELS}}
    tables[holder]["part"] = FOLDS[1]
    for seed, (name, columns) in enumerate(tables.items()):
        save(name, shuffled(pd.DataFrame({"id": IDS, **columns}), seed) if has_ids else columns)
    found = study(["old.csv", "new.csv"], labels="truth.csv", fold="part")
    for number, fold in enumerate(found.folds):
        assert rows_of(fold) == as_rows(*(each[FOLDS[1] == number] for each in (LABELS, OLD, NEW)))
    assert sorted(np.concatenate([fold.cases.units for fold in found.folds])) == list(range(ROWS))


def repeated(scores):
    return pd.concat([frame(scores).assign(repeat=n, part=folds) for n, folds in FOLDS.items()])


def units_by_score(found):
    pairs = set()
    for fold in found.folds:
        pairs |= set(
            zip(*(runs[0] for runs in fold.scores.values()), fold.cases.units, strict=True)
        )
    return sorted(pairs)


def test_repeated_cross_validation():
    def read(seed):
        files = [
            save(f"{n}.csv", shuffled(repeated(s), seed + n)) for n, s in enumerate([OLD, NEW])
        ]
        return study(files, run="repeat", fold="part")

    found = read(0)
    assert [fold.name for fold in found.folds] == ["1/0", "1/1", "1/2", "2/0", "2/1", "2/2"]
    assert rows_of(found.folds[4]) == as_rows(*(v[FOLDS[2] == 1] for v in (LABELS, OLD, NEW)))
    assert (found.rows, found.tasks[0].rows, found.positives) == (ROWS, ROWS, LABELS.sum())
    assert len(units_by_score(found)) == ROWS
    assert units_by_score(found) == units_by_score(read(5))


def test_repeats_need_ids_and_the_same_folds():
    options = {"run": "repeat", "fold": "part"}
    assert "--id" in refusal(both(lambda s: repeated(s).drop(columns="id")), **options)
    files = [save("old.csv", repeated(OLD)), save("new.csv", repeated(NEW).query("part < 2"))]
    assert refusal(files, **options).startswith("new.csv: no row has id")
    assert "is in fold '1/2'" in refusal(files, missing="drop", **options)
    files = {"a": ["old.csv", save("again.csv", repeated(NEW))], "b": "again.csv"}
    assert "cannot have several runs as well" in refusal(files, **options)


@pytest.mark.parametrize("ids", [["id"], ["id", "split"]])
def test_random_splits_share_their_rows_units(ids):
    splits = [np.arange(0, 70), np.arange(40, 100)]
    files = both(
        lambda s: pd.concat([frame(s).iloc[rows].assign(split=n) for n, rows in enumerate(splits)])
    )
    found = study(files, fold="split", id=ids)
    assert found.rows == len(units_by_score(found)) == 100
    truth = save("truth.csv", frame(0).drop(columns="score"))
    assert study(files, fold="split", labels=truth).rows == 100


def test_folds_that_number_their_rows_anew():
    files = both(lambda s: frame(s).assign(id=IDS % 40, part=(IDS - 1000) // 40))
    assert "another label in another fold" in refusal(files, fold="part")
    assert study(files, fold="part", id=["id", "part"]).rows == ROWS


def test_a_fold_of_one_class_is_refused():
    parts = np.where((LABELS == 0) & (IDS % 2 == 0), "b", "a")
    message = refusal(LABELS, {"a": OLD, "b": NEW}, fold=parts, using=compare)
    assert message.startswith("No positive row is in fold 'b'")
