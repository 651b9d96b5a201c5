"""What each case is worth, and what missing it costs."""

import re

import numpy as np
import pytest

from comparer import compare
from tests.support import (
    candidate,
    findings,
    metrics,
    review_of,
    simulate,
    study_of,
    with_cases,
)

AMOUNTS = np.random.default_rng(1).lognormal(5, 1, 800)


def value_in_top(labels, scores, weights, rows):
    """The last tie counts pro rata."""
    found, room = 0.0, rows
    for score in sorted(set(scores[weights > 0]), reverse=True):
        tie = scores == score
        share = min(1, max(room, 0) / weights[tie].sum())
        found, room = (
            found + share * (weights * labels * AMOUNTS)[tie].sum(),
            room - weights[tie].sum(),
        )
    return found


@pytest.mark.parametrize("places", [0, 9])
@pytest.mark.parametrize("weight", [None, 1 + np.arange(800) % 3])
def test_the_value_found_equals_a_slow_loops(places, weight):
    labels, scores = simulate(800, 0.2)
    scores = {name: own.round(places) for name, own in scores.items()}
    result = compare(labels, scores, budget=130, value=AMOUNTS, weight=weight, resamples=200)
    weights = np.ones(800) if weight is None else weight
    old, new = (value_in_top(labels, own, weights, 130) for own in scores.values())
    assert candidate(result).decided_on == "value_found"
    total = weights @ (labels * AMOUNTS)
    assert metrics(result, "new").value_found.value == pytest.approx(new / total)
    assert candidate(result).value_found.value == pytest.approx(new - old)
    money_then_cases = rf"{new:,.0f}\D+{old:,.0f}: {new - old:,.0f} more.* finds [\d.]+ true cases"
    assert re.search(money_then_cases, result.report.summary[0])


def test_resampled_values_equal_the_slow_loops():
    labels, scores = simulate(800, 0.2)
    study = with_cases(study_of(labels, scores), values=AMOUNTS * labels)
    review = review_of(study, budget="20%", value="amount", resamples=40)
    scope, lanes = (
        review.measurement.only_fold.scope,
        review.overall.of("new", review.plan.decider).lanes,
    )
    drawn = scope.bootstrap.tally(scope.sample, lambda rows: np.eye(800)[:, rows])
    for lane in range(0, 41, 8):
        weights = drawn[:, lane]
        found = value_in_top(labels, scores["new"], weights, 0.2 * weights.sum())
        assert lanes[lane] == pytest.approx(found / (weights @ (labels * AMOUNTS)))


def test_one_large_case_makes_no_verdict():
    labels, scores = simulate(800, 0.2, old=1.5, new=1.5)
    large = np.flatnonzero(labels)[0]
    scores["old"][large], scores["new"][large] = -9, 9
    amounts = np.where(np.arange(800) == large, 0.5 * AMOUNTS @ labels, AMOUNTS)
    result = compare(labels, scores, budget=130, value=amounts)
    assert candidate(result).differences["value_found"].value > 0.25
    assert result.outcomes == {"new": "inconclusive"}
    assert "from 1 large case" in findings(result)["few_cases_carry_gain"].message


@pytest.mark.parametrize("miss", [12.0, AMOUNTS], ids=["flat", "by case"])
@pytest.mark.parametrize("point", [{"threshold": 1.2}, {"budget": 130}])
def test_costs_beside_an_operating_point_price_it(miss, point):
    labels, scores = simulate(800, 0.2)
    result = compare(labels, scores, cost=(3, miss), resamples=40, **point)
    flagged = scores["new"] >= point.get("threshold", np.sort(scores["new"])[-130])
    cost = np.where(labels, miss * ~flagged, 3 * flagged).mean()
    assert metrics(result, "new").expected_cost.value == pytest.approx(cost)


def test_the_cheapest_threshold_counts_each_miss_at_its_own_cost():
    labels, scores = simulate(800, 0.2)

    def cost(threshold):
        flagged = scores["new"] >= threshold
        return np.where(labels, AMOUNTS * ~flagged, 40 * flagged).sum()

    result = compare(labels, scores, cost=(40, AMOUNTS), resamples=40)
    assert result.verdict.models[1].threshold == min(scores["new"], key=cost)


def test_an_amount_given_as_a_weight_is_questioned():
    result = compare(*simulate(800), weight={"amount": AMOUNTS}, resamples=40)
    assert "--value" in findings(result)["weight_like_money"].message


def cheap_finds(rows):
    """The candidate finds more cases, but not the large ones."""
    labels, scores = simulate(rows, 0.1, old=1.5, new=2.6)
    is_large = np.arange(rows) % 4 == 0
    scores["new"] -= 2.6 * labels * is_large
    return labels, scores, np.where(is_large, 1000.0, 10.0)


@pytest.mark.parametrize(
    "point", [{"threshold": 2}, {"at_recall": 0.4}, {"budget": 800, "cost": True}]
)
def test_more_cases_for_less_money_is_no_win(point):
    labels, scores, amounts = cheap_finds(10_000)
    money = {"cost": (1, amounts)} if "cost" in point else {"value": amounts}
    result = compare(labels, scores, resamples=200, margin=0.001, **point | money)
    assert result.outcomes == {"new": "mixed"}
    assert [g.metric for g in candidate(result).guards if g.blocks] in (
        ["value_found"],
        ["cost_averted"],
    )


@pytest.mark.parametrize("by", ["guard", "task"])
def test_money_that_is_lost_in_one_group_blocks_a_win(by):
    labels, scores = simulate(20_000, 0.1, old=1.5, new=2.6)
    is_large, is_in = np.arange(20_000) % 5 == 0, np.arange(20_000) % 4 == 0
    scores["new"] -= 2.6 * labels * is_large * is_in
    options = {by: is_in, "value": np.where(is_large, 1000.0, 10.0), "id": "none"}
    result = compare(labels, scores, threshold=2, resamples=200, **options)
    assert [g.metric for g in candidate(result).guards if g.blocks] == ["value_found"]


def with_two_large_cases_lost(size, false_alert=0.1, **options):
    labels, scores = simulate(3000, 0.1, old=1.5, new=2.1)
    costs, lost = np.ones(3000), np.flatnonzero(labels)[:2]
    costs[lost], scores["old"][lost], scores["new"][lost] = size, 9, -9
    return compare(labels, scores, budget=300, cost=(false_alert, costs), resamples=200, **options)


def test_a_win_in_cases_is_withheld_while_the_money_falls_and_may_fall_far(tmp_path):
    result = with_two_large_cases_lost(35, require="better")
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)
    assert "is safe to use" in result.report.headline
    for text in (candidate(result).explanation, result.verdict.gate.message):
        assert "cost averted in the top 300 falls from" in text
    result.save(markdown := tmp_path / "a.md", page := tmp_path / "a.html")
    assert re.search(r"cost averted.*\| in doubt", markdown.read_text())
    assert ">in doubt<" in page.read_text()
    assert with_two_large_cases_lost(35, require="not-worse").passed
    assert with_two_large_cases_lost(35, margin=0.1).outcomes == {"new": "better"}
    assert with_two_large_cases_lost(35, false_alert=1).outcomes == {"new": "better"}
    assert with_two_large_cases_lost(15).outcomes == {"new": "better"}


def test_at_a_recall_level_money_may_fall_by_chance():
    labels, scores = simulate(3000, 0.1, old=1.5, new=2.1)
    values, lost = np.ones(3000), np.flatnonzero(labels)[:2]
    values[lost], scores["old"][lost], scores["new"][lost] = 15, 9, -9
    result = compare(labels, scores, at_recall=0.7, value=values, resamples=200)
    assert candidate(result).differences["value_found"].value < -0.05
    assert result.outcomes == {"new": "better"}


def test_a_win_on_a_named_metric_says_that_it_finds_less_value():
    labels, scores, amounts = cheap_finds(10_000)
    result = compare(
        labels, scores, budget=800, value=amounts, decide_on="precision", resamples=200
    )
    assert result.recommended == "new"
    assert "less value" in findings(result)["less_value"].message


def test_a_margin_on_the_cost_can_be_met_at_stated_thresholds():
    labels, scores = simulate(20_000)
    scores["new"] = scores["old"] + np.random.default_rng(1).normal(0, 0.01, 20_000)
    options = {"threshold": 2, "cost": "1:5", "decide_on": "cost", "margin": 0.02}
    assert compare(labels, scores, resamples=200, **options).outcomes == {"new": "equivalent"}
