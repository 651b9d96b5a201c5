"""Each task is a guard."""

import numpy as np
import pytest

from comparer import compare
from tests.support import findings, fold_of, guards, page_one, result_of, simulate, study_of_folds


def labels_of(gains, runs=1, rows=800):
    tasks, rng = {}, np.random.default_rng(0)
    for at, gain in enumerate(gains):
        labels, scores = simulate(rows, 0.15, at, old=1.5, new=gain)
        scores = {name: own + rng.normal(0, 0.2, (runs, rows)) for name, own in scores.items()}
        tasks[f"t{at}"] = [fold_of(labels, scores)]
    return study_of_folds(tasks)


@pytest.mark.parametrize(
    ("runs", "point"), [(1, {}), (1, {"budget": "15%"}), (1, {"threshold": 1.2}), (2, {}), (3, {})]
)
def test_one_ruined_task_among_twenty_blocks_a_win(runs, point):
    result = result_of(labels_of([2.1] * 7 + [0.2] + [2.1] * 12, runs), resamples=400, **point)
    assert result.outcomes == {"new": "mixed"}
    assert [task.name for task in result.verdict.tasks if task.comparisons[0].blocks] == ["t7"]
    assert "for the task `t7`" in result.verdict.headline
    assert "ahead on 19 of 20 tasks, and does least well on `t7`" in page_one(result)


def test_a_gain_on_every_task_is_a_win():
    assert result_of(labels_of([2.1] * 5), resamples=400).outcomes == {"new": "better"}


def test_a_task_with_too_few_cases_is_not_judged():
    parts = [simulate(800, share, old=1.5, new=2.5) for share in (0.2, 0.005)]
    labels = np.concatenate([labels for labels, _ in parts])
    scores = {name: np.concatenate([own[name] for _, own in parts]) for name in ("old", "new")}
    result = compare(labels, scores, task=np.repeat(["common", "rare"], 800), id="none")
    assert [task.comparisons[0].judged for task in result.verdict.tasks] == [True, False]
    assert "`rare`" in findings(result)["guard_not_judged"].message


def test_tasks_that_share_rows_share_resamples():
    labels, scores = simulate(1500, 0.3)

    def width(*units):
        tasks = {str(at): [fold_of(labels, scores, own)] for at, own in enumerate(units)}
        gap = result_of(study_of_folds(tasks)).verdict.comparisons[0].differences["roc_auc"]
        return gap.high - gap.low

    rows = np.arange(1500)
    assert width(rows, rows) == pytest.approx(width(rows), rel=0.04)
    assert width(rows, rows + 1500) == pytest.approx(width(rows) / 2**0.5, rel=0.08)


def test_under_a_guard_margin_a_task_with_too_few_cases_blocks():
    tasks = {
        name: [fold_of(*simulate(800, share, old=1, new=3))]
        for name, share in (("common", 0.2), ("rare", 0.005))
    }
    result = result_of(study_of_folds(tasks), guard_margin=0.5, require="not-worse")
    assert [task.comparisons[0].blocks for task in result.verdict.tasks] == [False, True]
    assert not result.passed


def three_tasks(rows=2000):
    parts = [simulate(rows, 0.15, at) for at in range(3)]
    labels = np.concatenate([labels for labels, _ in parts])
    scores = {name: np.concatenate([own[name] for _, own in parts]) for name in ("old", "new")}
    return labels, scores, np.repeat(list("abc"), rows)


def test_a_task_where_the_reference_finds_nothing_is_named_and_still_guarded():
    labels, scores, task = three_tasks()
    scores["old"][task == "a"] -= 9
    scores["new"][task == "a"] = np.random.default_rng(0).normal(2, 1, 2000)
    result = compare(labels, scores, task=task, id="none", threshold=2, resamples=200)
    assert result.outcomes == {"new": "mixed"}
    assert guards(result)["a: roc_auc"].shown_worse
    assert "averaged over 2 tasks" in page_one(result)
    assert "leaves out `a`" in findings(result)["left_out_of_mean"].message


def test_a_candidate_cannot_win_by_flagging_nothing_in_some_folds():
    labels, scores, fold = three_tasks()
    scores["new"][fold == "a"] -= 9
    options = {"threshold": 2, "decide_on": "precision", "require": "not-worse"}
    result = compare(labels, scores, fold=fold, resamples=200, **options)
    assert "is undefined: a model has nothing to flag" in page_one(result)
    assert not result.passed


def test_page_one_says_that_each_task_has_the_whole_budget():
    result = result_of(labels_of([2.1] * 2), budget=100, resamples=40)
    assert "Each task has the whole budget" in page_one(result)


@pytest.mark.parametrize(("bound", "passes"), [(0.001, False), (0.9, True)])
def test_a_guard_margin_holds_tasks_that_are_judged_on_their_cost(bound, passes):
    options = {"cost": "1:5", "guard_margin": bound, "require": "better"}
    assert result_of(labels_of([3, 3, 1.5]), resamples=200, **options).passed == passes
