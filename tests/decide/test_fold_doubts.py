"""Cross-validation's scores, where two ways to read them give two verdicts."""

from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from comparer import ComparerError, compare, compare_files
from tests.support import findings, refusal, simulate, write_models

LABELS, SCORES = simulate(1000)
FOLD = np.arange(1000) % 5


def out_of_fold(lifts):
    """The candidate's training gave each fold another lift."""
    labels, scores = simulate(3000, 0.2, old=1.5, new=1.5)
    fold = np.arange(3000) % len(lifts)
    scores["new"] += np.array(lifts)[fold] * labels
    return write_models(labels, scores, cv_fold=fold)


@pytest.mark.parametrize("point", [{}, {"budget": 700}])
def test_pooled_folds_are_refused_where_they_alone_make_the_win(point):
    files = out_of_fold([1.5, 0.9, -0.3, 0.2, -0.2])
    message = refusal(files, **point)
    assert "'new' is better if they are pooled, but inconclusive fold by fold" in message
    assert compare_files(files, fold="none", **point).outcomes == {"new": "better"}


@pytest.mark.parametrize(("lift", "outcome"), [(0.8, "better"), (0, "inconclusive")])
def test_pooled_folds_that_change_nothing_are_only_named(lift, outcome):
    result = compare_files(out_of_fold([lift] * 5), budget=700)
    assert result.outcomes == {"new": outcome}
    assert "`cv_fold`" in findings(result)["folds_pooled"].message


def test_pooled_folds_give_no_win_where_they_cannot_be_tried_apart():
    files = write_models(LABELS, SCORES, fold=np.arange(1000) % 400)
    assert "Pass --fold 'fold'" in refusal(files)


def test_pooled_folds_are_refused_where_their_scales_make_a_loss():
    files = write_models(LABELS, SCORES | {"new": SCORES["new"] + 3 * FOLD}, split=FOLD)
    assert "'new' is worse if they are pooled, but better fold by fold" in refusal(files)


def test_a_budget_in_rows_is_refused_where_only_each_folds_own_lets_a_model_pass():
    scores = SCORES | {"new": np.random.default_rng(0).random(1000)}
    gate = {"fold": FOLD, "id": "none", "margin": 0.1, "require": "non-inferior"}
    message = refusal(LABELS, scores, budget=180, using=compare, **gate)
    assert "about 90% for the first, and 18% for the second" in message
    assert not compare(LABELS, scores, budget="18%", **gate).passed
    warning = findings(compare(LABELS, scores, budget=20, **gate))["budget_per_fold"]
    assert "10% of its rows" in warning.message
    assert "--budget 2%" in warning.message


@pytest.mark.parametrize("options", [{}, {"fold": "Resample"}])
def test_repeats_are_not_taken_for_new_cases(options):
    rng, rows = np.random.default_rng(0), np.arange(1000)
    order = np.concatenate([rng.permutation(rows) for _ in range(3)])
    columns = {"obs": LABELS[order], "rowIndex": order}
    columns["Resample"] = [f"Fold{at % 5}.Rep{at // 1000}" for at in range(3000)]
    for model, own in SCORES.items():
        pd.DataFrame({"score": own[order], **columns}).to_csv(f"{model}.csv", index=False)
    files = ["old.csv", "new.csv"]
    assert "Pass --fold 'Resample' --id 'rowIndex'" in refusal(files, **options)
    assert compare_files(files, fold="Resample", id="rowIndex").verdict.data.rows == 1000


NARROW_WIN = [0.9, 0.1, 0.5, 0.7, 0.3] * 2


def test_folds_without_ids_are_refused_where_repeats_would_undo_the_verdict():
    labels, scores = simulate(6000, 0.2, old=1.5, new=1.5)
    fold = np.arange(6000) % 10
    narrow = scores | {"new": scores["new"] + np.array(NARROW_WIN)[fold] * labels}
    message = refusal(labels, narrow, fold=fold, using=compare)
    assert "'new' is better if no case is in two folds, but may be inconclusive" in message
    assert "is worse if no case" in refusal(
        labels, narrow, fold=fold, reference="new", using=compare
    )
    for settled in ({"id": "none"}, {"id": np.arange(6000)}, {"cluster": np.arange(6000) % 2000}):
        assert compare(labels, narrow, fold=fold, **settled).outcomes == {"new": "better"}
    assert "--id none" in refusal(
        labels, narrow, fold=fold, cluster=np.arange(6000) // 3, using=compare
    )
    wide = scores | {"new": scores["new"] + labels}
    assert compare(labels, wide, fold=fold).outcomes == {"new": "better"}


def test_the_repeats_that_are_tried_are_halves():
    """Ids that make fifths of the rows would leave this win standing."""
    labels, scores = simulate(6000, 0.2, old=1.5, new=1.5)
    fold = np.arange(6000) % 10
    scores["new"] += (np.array(NARROW_WIN)[fold] + 0.1) * labels
    assert "--id none" in refusal(labels, scores, fold=fold, using=compare)


def test_a_group_that_blocks_under_either_reading_needs_no_ids():
    labels, scores = simulate(6000, 0.2, old=1.5, new=1.5)
    fold, north = np.arange(6000) % 10, np.arange(6000) < 1500
    scores["new"] += np.where(north, -1.3 * np.array(NARROW_WIN)[fold] - 0.1, 1.5) * labels
    assert compare(labels, scores, fold=fold, guard=north).outcomes == {"new": "mixed"}


def test_a_suspect_loss_that_repeats_would_excuse_needs_ids():
    labels, scores = simulate(6000, 0.2, old=1.5, new=1.5)
    fold = np.arange(6000) % 6
    scores["new"] -= np.array([1, 0, 0.6, 0.8, 0.2, 0.2])[fold] * labels
    message = refusal(labels, scores, fold=fold, require="not-worse", using=compare)
    assert "is inconclusive if no case is in two folds, but may be passed by the gate" in message


@pytest.mark.parametrize("options", [{}, {"fold": "fold"}], ids=["pooled", "named"])
def test_a_tables_own_row_numbers_are_no_ids_of_repeated_cases(options):
    labels, scores = simulate(6000, 0.2, old=1.5, new=1.5)
    fold = np.arange(6000) // 600
    scores["new"] += np.array(NARROW_WIN)[fold] * labels
    for model, own in scores.items():
        pd.DataFrame({"fold": fold, "label": labels, "score": own}).to_csv(f"{model}.csv")
    assert "name their id with --id" in refusal(["old.csv", "new.csv"], **options)

    files = write_models(labels, scores, fold=fold)
    assert "name their id with --id" in refusal(files, **options)
    assert compare_files(files, id="id", **options).outcomes == {"new": "better"}
    order = np.random.default_rng(0).permutation(6000)
    dealt = write_models(
        labels[order], {m: own[order] for m, own in scores.items()}, fold=fold[order]
    )
    assert compare_files(dealt, **options).outcomes == {"new": "better"}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_file_for_each_fold_gives_a_fold_column(suffix):
    for model, own in SCORES.items():
        Path(model).mkdir()
        table = pd.DataFrame({"id": range(1000), "label": LABELS, "score": own})
        table["skin_fold"] = np.random.default_rng(0).poisson(20, 1000)
        for fold, part in table.groupby(np.minimum(FOLD, 3)):
            getattr(part, f"to_{suffix}")(f"{model}/{model}_fold{fold}.{suffix}", index=False)
    assert "Pass --fold 'fold'" in refusal(["old", "new"], require="better")
    means = compare_files(["old", "new"], fold="fold").to_frame().value
    assert list(means) == pytest.approx(
        list(compare(LABELS, SCORES, fold=np.minimum(FOLD, 3)).to_frame().value)
    )


@pytest.mark.parametrize("folds", [FOLD + 1, FOLD[::-1]], ids=["numbered", "dealt"])
def test_files_whose_folds_differ_are_told_so(folds):
    files = write_models(LABELS, SCORES, fold=FOLD)
    pd.read_csv(files[1]).assign(fold=folds).to_csv(files[1], index=False)
    assert "same ids, but not in the same folds" in refusal(files, fold="fold", missing="drop")


def test_a_fold_column_among_the_labels_is_no_label():
    labels = {"cat": LABELS, "dog": 1 - LABELS, "fold": FOLD}
    pd.DataFrame({"id": range(1000), **labels}).to_csv("labels.csv", index=False)
    for model, own in SCORES.items():
        pd.DataFrame({"id": range(1000), "cat": own, "dog": -own}).to_csv(
            f"{model}.csv", index=False
        )
    options = {"labels": "labels.csv", "multi_label": True, "fold": "none"}
    assert len(compare_files(["old.csv", "new.csv"], **options).verdict.tasks) == 2


@pytest.mark.parametrize(
    ("column", "are_folds"),
    [
        ({"split": [f"split_{at}" for at in FOLD]}, True),
        ({"outer_fold": np.minimum(FOLD, 1)}, True),
        ({"scaffold_fold": FOLD}, True),
        ({"split": [f"test_{2020 + at}" for at in FOLD]}, False),
        ({"skin_fold": np.random.default_rng(0).poisson(20, 1000)}, False),
    ],
)
def test_only_folds_are_taken_for_folds(column, are_folds):
    files = write_models(LABELS, SCORES, **column)
    with pytest.raises(ComparerError, match="--fold") if are_folds else nullcontext():
        assert compare_files(files, require="better", resamples=100).passed


def test_a_scaffold_is_no_fold():
    Path("parts").mkdir()
    for at, part in pd.DataFrame({"label": LABELS, **SCORES}).groupby(FOLD):
        part.to_csv(f"parts/scaffold_{at}.csv", index=False)
    assert compare_files("parts", require="better", resamples=100).passed
