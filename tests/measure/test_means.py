"""Over runs, folds and tasks, a model's metric is the mean of those of each ranking."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax
from sklearn import metrics as sk

from comparer import compare
from tests.support import as_runs, candidate, metrics, review_of, simulate, simulate_runs, study_of

AREAS = {"roc_auc": sk.roc_auc_score, "average_precision": sk.average_precision_score}


def three_labels():
    rng = np.random.default_rng(0)
    labels = (rng.random((500, 3)) < [0.4, 0.15, 0.05]).astype(int)
    return labels, {name: (rng.normal(size=(500, 3)) + labels).round(1) for name in ("old", "new")}


@pytest.mark.parametrize("weight", [None, 1 + np.arange(500) % 4])
def test_labels_are_macro_averaged(weight):
    labels, scores = three_labels()
    result = compare(labels, scores, weight=weight, threshold=0.5, resamples=40)
    given, ours = {"average": "macro", "sample_weight": weight}, metrics(result, "new")
    for key, area in AREAS.items():
        assert ours[key].value == pytest.approx(area(labels, scores["new"], **given))
    rates = {"precision": sk.precision_score, "recall": sk.recall_score, "f1": sk.f1_score}
    for key, rate in rates.items():
        assert ours[key].value == pytest.approx(rate(labels, scores["new"] >= 0.5, **given))
    own = [task.models[1].metrics.roc_auc.value for task in result.verdict.tasks]
    assert own == pytest.approx(
        AREAS["roc_auc"](labels, scores["new"], **given | {"average": None})
    )
    assert result.verdict.data.rows == 500


def test_classes_are_macro_averaged():
    rng = np.random.default_rng(0)
    classes = rng.choice(4, 400, p=[0.5, 0.3, 0.1, 0.1])
    scores = {n: softmax(rng.normal(size=(400, 4)) + np.eye(4)[classes], 1) for n in ("old", "new")}
    result = compare(classes, scores, one_vs_rest=True, resamples=40)
    expected = sk.roc_auc_score(classes, scores["new"], multi_class="ovr")
    assert metrics(result, "new").roc_auc.value == pytest.approx(expected)


def test_a_label_may_be_missing_for_one_task_only():
    labels, scores = three_labels()
    known = np.ones((500, 3), bool)
    known[::2, 1] = False
    result = compare(np.where(known, labels, np.nan), scores, missing="drop", resamples=40)
    areas = [
        sk.roc_auc_score(labels[rows, at], scores["new"][rows, at])
        for at, rows in enumerate(known.T)
    ]
    assert metrics(result, "new").roc_auc.value == pytest.approx(np.mean(areas))
    assert [task.data.rows for task in result.verdict.tasks] == [500, 250, 500]


def test_each_task_may_have_its_own_threshold():
    labels, scores = simulate(800)
    task = np.where(np.arange(800) % 3, "a", "b")
    thresholds = {"a": 1.0, "b": 2.0}
    for each in compare(labels, scores, task=task, threshold=thresholds).verdict.tasks:
        flagged = (task == each.name) & (scores["new"] >= thresholds[each.name])
        assert each.models[1].confusion.tp.value == labels[flagged].sum()


def test_runs_are_averaged_and_each_has_its_own_threshold():
    labels, scores = simulate_runs(2, 3)
    model = compare(labels, as_runs(scores), budget=90, resamples=40).verdict.models[1]
    areas = [sk.average_precision_score(labels, run) for run in scores["new"]]
    assert [run.metrics.average_precision.value for run in model.runs] == pytest.approx(areas)
    assert model.metrics.average_precision.value == pytest.approx(np.mean(areas))
    assert model.rounded_threshold is None
    for run, own in zip(model.runs, scores["new"], strict=True):
        assert (own >= run.threshold).sum() == 90


def test_folds_are_ranked_apart():
    labels, scores = simulate(1000, 0.3)
    fold = np.arange(1000) % 5
    scores["new"] += 10 * fold
    areas = [sk.roc_auc_score(labels[fold == k], scores["new"][fold == k]) for k in range(5)]
    result = compare(labels, scores, fold=fold, id="none", resamples=40)
    assert metrics(result, "new").roc_auc.value == pytest.approx(np.mean(areas))
    assert np.mean(areas) > 0.9


def test_runs_within_folds_are_averaged_and_add_no_folds():
    labels, scores = simulate_runs(2, 3)
    fold = np.arange(len(labels)) % 4
    options = {"fold": fold, "id": "none", "decide_on": "roc_auc", "resamples": 200}
    result = compare(labels, as_runs(scores), **options)
    areas = np.array(
        [
            [sk.roc_auc_score(labels[fold == k], run[fold == k]) for k in range(4)]
            for run in scores["new"]
        ]
    )
    model = result.verdict.models[1]
    assert [run.metrics.roc_auc.value for run in model.runs] == pytest.approx(areas.mean(axis=1))
    assert [own.metrics.roc_auc.value for own in model.folds] == pytest.approx(areas.mean(axis=0))

    once = {name: runs[0] for name, runs in scores.items()}
    thrice = as_runs({name: np.array([run] * 3) for name, run in once.items()})
    alone, copied = (
        candidate(compare(labels, each, **options)).differences["roc_auc"]
        for each in (once, thrice)
    )
    assert (copied.low, copied.high) == pytest.approx((alone.low, alone.high))


def test_a_runs_luck_widens_the_range_although_all_folds_agree():
    labels, scores = simulate(4000, 0.3, old=1.5, new=1.5)
    runs = {"old": [scores["old"]], "new": [scores["old"] + k * labels for k in (0.1, 0.5, 0.9)]}
    options = {"fold": np.arange(4000) % 10, "id": "none", "decide_on": "roc_auc", "resamples": 200}
    result = compare(labels, as_runs({m: np.array(own) for m, own in runs.items()}), **options)
    areas = [sk.roc_auc_score(labels, run) for run in runs["new"]]
    error = np.std(areas, ddof=1) * np.sqrt(1 / 3 + 1)
    gap = candidate(result).differences["roc_auc"]
    assert (gap.high - gap.low) / 2 == pytest.approx(stats.t.ppf(0.975, 2) * error, rel=0.15)


def test_the_order_of_runs_changes_no_interval():
    labels, scores = simulate_runs(3, 3)
    scores["new"][0, np.argmax(np.where(labels, -9, scores["new"][0]))] = -9
    gaps = [
        review_of(study_of(labels, scores | {"new": runs}), decide_on="roc_auc", resamples=200)
        .judgements["new"]
        .deciding.interval
        for runs in (scores["new"], scores["new"][::-1])
    ]
    assert (gaps[0].low, gaps[0].high) == pytest.approx((gaps[1].low, gaps[1].high))
