"""Many guarded groups must hide neither one group's loss nor a loss on all the rows."""

import re
from bisect import bisect_left

import numpy as np
import pytest

from comparer import compare, compare_files
from comparer.decide.checks import Check
from comparer.decide.suspects import smaller_families
from comparer.measure.metrics import PRECISION
from comparer.measure.subsets import Subset
from comparer.report.views import guards_shown
from tests.decide.test_unproven import blocking
from tests.support import SAMPLES, candidate, guards, page_one, simulate

ROWS = 8000
LABELS, SCORES = simulate(ROWS, 0.1, old=1.8, new=2.4)
GROUP = np.cumsum(LABELS) % 20
OPTIONS = {"require": "better", "resamples": 500}


def losing(cases):
    """In one group, the candidate is the reference without so many of its best cases."""
    own = np.flatnonzero((LABELS == 1) & (GROUP == 0))
    new = SCORES["new"].copy()
    new[own] = np.where(SCORES["old"][own] > np.quantile(SCORES["old"], 0.9), 9, 0)
    new[own[np.argsort(-SCORES["old"][own])[:cases]]] = 0
    return SCORES | {"new": new}


def test_one_of_twenty_loses_a_third_of_its_finds_while_the_rest_gain(tmp_path):
    result = compare(LABELS, losing(8), guard=GROUP, budget="10%", **OPTIONS)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)
    assert "guard=0: recall" in blocking(result)
    assert "which is unlikely to be chance" in page_one(result)
    result.save(page := tmp_path / "a.html")
    assert "A likely loss blocks" in page.read_text()
    rows = re.findall(r'(?s)<th scope="row">(\d+)<(.*?)</tr>', page.read_text())
    assert [name for name, cells in rows if "◊" in cells] == ["0"]
    assert "◊ withholds the verdict" in page.read_text()
    assert compare(LABELS, losing(2), guard=GROUP, budget="10%", **OPTIONS).passed


def test_a_second_column_does_not_let_in_a_win_that_the_first_turns_away():
    options = {"budget": "10%", **OPTIONS}
    scores = next(
        each
        for each in map(losing, range(3, 12))
        if not compare(LABELS, each, guard=GROUP, **options).passed
    )
    others = {"day": np.arange(ROWS) % 23, "hour": np.arange(ROWS) % 19}
    result = compare(LABELS, scores, guard={"guard": GROUP, **others}, **options)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)
    assert "guard=0: recall" in blocking(result)


@pytest.mark.parametrize(("would_pass", "sizes"), [(True, [2, 3, 4, 1]), (False, [2, 1])])
def test_only_a_candidate_that_would_pass_is_judged_on_each_column(would_pass, sizes):
    places = [{}, {"task": "t"}, {"column": "a"}, {"column": "b"}, {"column": "b"}]
    checks = [Check(PRECISION, Subset({}, **place), "new", "guards", 0) for place in places]
    assert [len(family) for family in smaller_families(checks, would_pass)] == sizes


def test_page_one_names_a_loss_that_only_the_number_of_guards_excuses():
    result = compare(LABELS, losing(6), guard=GROUP, budget="10%", **OPTIONS)
    assert result.passed
    recall = guards(result)["guard=0: recall"]
    said = re.search(
        r"recall .* `guard` is `0`\. It falls from ([\d.]+) to ([\d.]+)\. By itself "
        r"that would block, but among (\d+) guards it may be chance",
        page_one(result),
    )
    assert float(said[2]) - float(said[1]) == pytest.approx(recall.difference.value, abs=1e-3)
    assert int(said[3]) == len(guards(result))
    mild = compare(LABELS, losing(4), guard=GROUP, budget="10%", **OPTIONS)
    assert "By itself" not in page_one(mild)


def test_a_gate_names_the_closest_call_of_a_candidate_that_is_not_featured():
    scores = losing(5) | {"best": SCORES["new"] + LABELS}
    options = {"guard": GROUP, "budget": "10%", **OPTIONS}
    assert "only guard" not in page_one(compare(LABELS, scores, **options))
    result = compare(LABELS, scores | losing(6), **options)
    assert (result.passed, result.verdict.featured) == (True, "best")
    assert re.search(
        r"For `new`, recall .* `guard` is `0` falls from 0.\d+ to 0.\d+, which would block if it",
        result.verdict.gate.message,
    )
    assert "only guard" not in compare(LABELS, losing(6), **options).verdict.gate.message


def test_a_group_too_small_for_a_range_can_be_the_closest_call():
    few = np.flatnonzero(LABELS)[:7]
    scores = {model: own.copy() for model, own in SCORES.items()}
    scores["old"][few], scores["new"][few] = 9, [9, *[-9] * 6]
    group = np.where(np.isin(np.arange(ROWS), few), 99, GROUP)
    result = compare(LABELS, scores, guard=group, budget="10%", **OPTIONS)
    assert ": it falls from 1.000 to 0.143" in candidate(result).guards_allow


def test_the_guards_table_opens_with_the_losses():
    result = compare(LABELS, losing(6), guard=GROUP, budget="10%", **OPTIONS)
    shown = guards_shown(result.report, candidate(result))
    losses = [guard for guard in shown if guard.difference.value < 0]
    assert shown[: len(losses)] == sorted(losses, key=lambda guard: guard.difference.low)
    assert shown[0].name == "guard=0: recall"


def test_the_closest_call_is_named_beside_a_noisier_group():
    group = np.where((GROUP == 1) & (np.arange(ROWS) % 3 == 0), 20, GROUP)
    scores = losing(6)
    scores["new"] = np.where(group == 20, SCORES["old"][::-1] + 2.2 * LABELS, scores["new"])
    said = page_one(compare(LABELS, scores, guard=group, budget="10%", **OPTIONS))
    named = "the guard on recall in the top 10% where `guard` is `0`"
    assert f"`20`. The closest call is {named}: it falls" in said


def test_groups_do_not_let_in_a_model_that_a_guard_on_all_the_rows_turns_away():
    """The candidate is better at the top of the list, and worse further down."""
    old = SCORES["old"]
    scores = {"old": old, "new": old + LABELS * np.where(old > 1, 0.7, -0.53)}
    assert blocking(compare(LABELS, scores, **OPTIONS)) == ["roc_auc"]
    result = compare(LABELS, scores, guard=GROUP, **OPTIONS)
    assert guards(result)["roc_auc"].difference.high > 0
    assert (blocking(result), result.passed) == (["roc_auc"], False)


def folds(count):
    return {"fold": np.arange(ROWS) % count, "id": "none"}


@pytest.mark.parametrize("design", [{}, folds(3), folds(5)])
def test_groups_do_not_let_a_shifted_scale_pass_not_worse(design):
    labels, scores = simulate(ROWS, 0.1, old=1.8, new=1.8)
    options = {"threshold": 1.5, "require": "not-worse", "resamples": 500, **design}
    for shift in np.arange(0, 0.3, 0.03):
        shifted = scores | {"new": scores["new"] - shift}
        alone = compare(labels, shifted, **options)
        assert alone.passed or not compare(labels, shifted, guard=GROUP, **options).passed
    assert not alone.passed


@pytest.mark.parametrize("design", [{}, folds(10)])
def test_groups_do_not_let_in_a_model_that_a_task_turns_away(design):
    task = np.arange(ROWS) // 70 % 3
    options = {"task": task, "id": "none", "budget": "10%", **design, **OPTIONS}
    losses = np.arange(0.6, 1.5, 0.03)
    ever_worse = [SCORES | {"new": SCORES["new"] - loss * LABELS * (task == 0)} for loss in losses]
    first = bisect_left(ever_worse, True, key=lambda s: not compare(LABELS, s, **options).passed)
    scores = ever_worse[first]
    assert blocking(compare(LABELS, scores, **options)) == ["0: precision"]
    assert "0: precision" in blocking(compare(LABELS, scores, guard=GROUP, **options))


def test_tasks_do_not_blunt_a_guard_on_all_the_rows():
    labels, scores = simulate(ROWS, 0.1, old=1.8, new=1.8)
    options = {"task": GROUP // 2, "id": "none", "threshold": 1.5, "resamples": 500}
    for shift in np.arange(0, 0.3, 0.02):
        result = compare(labels, scores | {"new": scores["new"] - shift}, **options)
        if (recall := guards(result)["recall"]).blocks:
            break
    assert recall.difference.standard.high < 0 < recall.difference.high


def test_groups_do_not_excuse_a_loss_in_the_worst_case_of_missing_labels():
    labels, scores = simulate(ROWS, 0.1, old=1.8, new=2.4)
    highest = np.maximum(*scores.values())
    known = np.where((highest > 1.3) & (np.arange(ROWS) % 50 > 0), labels, np.nan)
    options = {"require": "not-worse", "resamples": 500}
    for threshold in np.arange(2.1, 2.5, 0.02):
        options["threshold"] = {"old": 1.5, "new": threshold}
        if not (alone := compare(known, scores, **options)).passed:
            break
    assert blocking(alone) == ["known_cases_found"]
    assert "known_cases_found" in blocking(compare(known, scores, guard=GROUP, **options))


def test_the_luck_in_groups_does_not_excuse_a_loss_on_the_deciding_metric():
    labels, scores = simulate(ROWS, 0.1, old=1.8, new=1.65)
    options = {"decide_on": "roc_auc", "require": "not-worse", "resamples": 200, **folds(3)}
    group = np.arange(ROWS) % 10
    # Each group swings from fold to fold, and together they cancel out.
    scores["new"] += labels * 0.8 * (options["fold"] - 1) * np.where(group < 5, 1, -1)
    alone = compare(labels, scores, **options)
    assert (alone.outcomes, alone.passed) == ({"new": "inconclusive"}, False)
    guarded = compare(labels, scores, guard=group, **options)
    assert (blocking(guarded), guarded.passed) == ([], False)


def test_a_ranking_that_may_fall_is_no_suspect_where_far_more_cases_are_found():
    files = [SAMPLES / "alert_triage" / name for name in ("prod.csv", "candidate.csv")]
    result = compare_files(files, budget=250, cluster="customer", guard="shift")
    assert guards(result)["shift=night: recall"].difference.low > 0
    assert guards(result)["shift=night: roc_auc"].difference.standard.high < 0
    assert result.outcomes == {"candidate": "better"}
    assert "By itself" not in page_one(result)
