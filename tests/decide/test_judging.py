import numpy as np
import pytest

from comparer import compare
from tests.support import candidate, findings, guards, simulate


def standings(result):
    return {each.model: each.tied_with_best for each in result.verdict.ranking}


def test_one_task_is_no_guard_of_itself():
    result = compare(*simulate())
    assert (list(guards(result)), result.verdict.tasks) == (["roc_auc"], [])


def test_the_lowest_cost_ranks_first():
    result = compare(*simulate(old=1.5, poor=0.5, good=3), cost=(1, 5), resamples=200)
    assert list(standings(result).items()) == [("good", True), ("old", False), ("poor", False)]


def test_a_model_without_a_value_ranks_last():
    thresholds = {"old": 1.5, "idle": 99, "new": 1.5}
    data = simulate(old=1.5, idle=3, new=2.5)
    result = compare(*data, threshold=thresholds, decide_on="precision", resamples=200)
    assert list(standings(result)) == ["new", "old", "idle"]


def test_a_copy_is_level_with_the_best_and_so_is_everyone_on_too_few_cases():
    labels, scores = simulate(old=1.5)
    copied = compare(labels, scores | {"copy": 2 * scores["old"]})
    assert list(standings(copied).items()) == [("old", True), ("copy", True)]
    assert all(standings(compare(*simulate(900, 0.01, old=0, new=9))).values())


def test_a_blocked_leader_gives_way_to_the_next_that_is_better():
    labels, scores = simulate(4000, old=1, leader=4, sound=1.8)
    part = np.arange(4000) % 8 == 0
    scores["leader"] -= 99 * part
    result = compare(labels, scores, guard=part, resamples=400)
    assert result.outcomes == {"leader": "mixed", "sound": "better"}
    assert (next(iter(standings(result))), result.recommended) == ("leader", "sound")


def test_of_candidates_that_are_not_better_the_best_is_featured():
    assert compare(*simulate(old=2.5, poor=0.5, fair=1.5)).verdict.featured == "fair"


def test_a_close_call_names_the_other_outcome():
    labels, scores = simulate(old=1.5, new=1.5)
    gap = candidate(compare(labels, scores)).differences["average_precision"]
    assert 0 < gap.high < -0.8 * gap.low
    result = compare(labels, scores, margin=-gap.low)
    assert result.outcomes == {"new": "inconclusive"}
    assert "could make it equivalent." in findings(result)["seed_sensitive"].message


@pytest.mark.parametrize(("shift", "expected"), [(0.01, "equivalent"), (0.3, "non_inferior")])
def test_a_gain_at_the_stated_thresholds_beyond_the_margin_is_not_equivalent(shift, expected):
    labels, scores = simulate(4000, 0.7, old=2.5)
    scores["new"] = scores["old"] + shift
    assert compare(labels, scores, threshold=2.5, margin=0.05).outcomes == {"new": expected}


def test_no_advice_is_given_once_there_is_a_verdict():
    assert candidate(compare(*simulate())).positives_needed is None
