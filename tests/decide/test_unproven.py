"""Losses of less than half, which a range cannot show for want of clusters, repeats or cases."""

import numpy as np
import pytest

from comparer import compare
from tests.support import as_runs, candidate, findings, guards, refusal, simulate

ROWS = 12_000
LABELS, SCORES = simulate(ROWS, 0.12, old=1.8, new=2.3)
RNG = np.random.default_rng(0)
SITE, FOLD, LUCK = np.arange(ROWS) % 40, np.arange(ROWS) // 6000, RNG.random(ROWS)
NORTH = SITE < 8
VALUE = RNG.lognormal(3, 1.5, ROWS)
GATE = {"require": "not-worse", "resamples": 200}


def sunk(rows):
    return SCORES | {"new": SCORES["new"] - 9 * rows * LABELS}


def blocking(result):
    return [name for name, each in guards(result).items() if each.blocks]


@pytest.mark.parametrize("design", [{"cluster": SITE}, {"fold": FOLD}], ids=["clusters", "folds"])
def test_a_group_that_loses_a_third_withholds_the_verdict(design):
    options = {"guard": {"north": NORTH}, "budget": "12%", **design, **GATE}
    result = compare(LABELS, sunk(NORTH & (LUCK < 0.5)), **options)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)
    assert -0.25 < guards(result)["north=true: recall"].difference.value < -0.15
    assert "north=true: recall" in blocking(result)
    assert compare(LABELS, SCORES, **options).passed
    assert compare(LABELS, sunk(NORTH & (LUCK < 0.5)), margin=0.25, **options).passed


def a_handful(lost, found=9, scores=SCORES, **options):
    """Of a group of 9 cases, the reference finds so many, and the candidate loses some of them."""
    cases = np.flatnonzero(LABELS)[:9]
    scores = {model: own.copy() for model, own in scores.items()}
    scores["old"][cases] = np.where(np.arange(9) < found, 9, -9)
    scores["new"][cases] = np.where(np.arange(9) < lost, -9, scores["old"][cases])
    is_few = np.isin(np.arange(ROWS), [*cases, np.argmin(SCORES["new"])])
    guard = {"site": np.where(is_few, "few", SITE % 4)}
    return compare(LABELS, scores, guard=guard, at_fpr=0.05, **options, **GATE)


@pytest.mark.parametrize(("lost", "blocks"), [(5, True), (4, False)])
def test_a_handful_of_cases_is_judged_by_the_sign_test(lost, blocks):
    """The other groups plainly gain, and the loss is grave, so the bar is 4.5%: 2⁻⁵ is below it."""
    assert blocking(a_handful(lost)) == ["site=few: recall"] * blocks


@pytest.mark.parametrize(("lost", "blocks"), [(7, True), (6, False)])
def test_level_groups_share_the_chance_of_a_false_alarm(lost, blocks):
    """Among five groups, the bar is 0.9%."""
    level = {"old": SCORES["old"], "new": SCORES["old"] + (LUCK - 0.5) / 2 - 0.01 * LABELS}
    assert blocking(a_handful(lost, scores=level)) == ["site=few: recall"] * blocks


@pytest.mark.parametrize(("lost", "blocks"), [(6, True), (5, False)])
def test_a_loss_that_is_not_grave_needs_twice_the_evidence(lost, blocks):
    cases = np.flatnonzero(LABELS)[:24]
    scores = {model: own.copy() for model, own in SCORES.items()}
    scores["old"][cases], scores["new"][cases] = 9, np.where(np.arange(24) < lost, -9, 9)
    few = np.isin(np.arange(ROWS), cases)
    options = {"cluster": np.where(few, -1, np.arange(ROWS)), "at_fpr": 0.05, **GATE}
    result = compare(LABELS, scores, guard=few, **options)
    assert blocking(result) == ["guard=true: recall"] * blocks


def test_page_one_says_that_the_smallest_groups_are_guarded_only_together():
    result = compare(LABELS, SCORES, guard={"shop": np.arange(ROWS) % 300}, **GATE)
    assert "other values)`, so a loss" in findings(result)["guard_pools"].message
    assert "guard_pools" not in findings(compare(LABELS, SCORES, guard=SITE, **GATE))


def test_tasks_that_find_the_same_cases_lose_no_money():
    options = {"task": np.arange(ROWS) % 48, "id": "none", "value": VALUE, **GATE}
    result = compare(LABELS, SCORES, at_recall=0.95, **options)
    assert result.passed


def test_page_one_gives_the_fall_that_a_group_without_a_range_passes_with():
    message = findings(a_handful(lost=2, found=8))["guard_not_judged"].message
    assert "from 0.889 to 0.667 in recall at an FPR of 5% where `site` is `few`" in message
    for result in (a_handful(lost=0), a_handful(lost=9), a_handful(lost=2, margin=0.3)):
        assert "fall" not in findings(result)["guard_not_judged"].message


@pytest.mark.parametrize("design", [{}, {"cluster": SITE}], ids=["rows", "clusters"])
def test_a_group_must_not_lose_its_largest_cases(design):
    value = VALUE * np.where(NORTH, 1, 3)
    # Both find this one, but an unseen case is taken to be as large.
    value[np.argmax(SCORES["old"] * LABELS * NORTH * (VALUE < 130))] = 2500
    options = {"guard": {"north": NORTH}, "budget": "12%", "value": value, **design, **GATE}
    result = compare(LABELS, sunk(NORTH & (VALUE > 130)), **options)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)
    assert blocking(result) == ["north=true: value_found"]


def test_one_lost_patient_is_one_case_however_many_images():
    patient = np.arange(ROWS) // 20
    labels, scores = simulate(ROWS // 20, 0.3, old=1.5, new=2.5)
    cases = np.flatnonzero(labels)[:6]
    scores["old"][cases], scores["new"][cases] = 9, [9, 9, 9, 9, -9, -9]
    copies = {model: own[patient] + LUCK / 99 for model, own in scores.items()}
    options = {"guard": {"few": np.isin(patient, cases)}, "budget": "30%", **GATE}
    assert compare(labels[patient], copies, cluster=patient, **options).passed


def test_a_guard_on_the_clusters_themselves_watches_each():
    site = SITE % 10
    scores = sunk((site == 3) & (LUCK < 0.55))
    result = compare(LABELS, scores, guard={"site": site}, cluster=site, budget="12%", **GATE)
    assert "site=3: recall" in blocking(result)


def test_a_ranking_is_watched_in_few_clusters_that_nothing_flags():
    scores = {"old": SCORES["old"], "new": np.where(NORTH, LUCK, SCORES["new"])}
    scores = {model: own - 20 * NORTH for model, own in scores.items()}
    result = compare(LABELS, scores, guard={"north": NORTH}, cluster=SITE, budget="5%", **GATE)
    assert blocking(result) == ["north=true: roc_auc"]


def test_a_test_set_of_few_clusters_is_watched():
    scores, task = sunk(NORTH & (LUCK < 0.45)), np.where(NORTH, "north", SITE % 3)
    result = compare(LABELS, scores, task=task, cluster=SITE, id="none", **GATE)
    assert not guards(result)["north: roc_auc"].judged
    assert [each.name for each in result.verdict.tasks if each.comparisons[0].blocks] == ["north"]


def test_an_arm_of_few_clusters_is_watched():
    scores, arms = sunk(NORTH & (LUCK < 0.6)), {"old": FOLD == 0, "new": FOLD == 1}
    labels, site, north = (
        {model: column[rows] for model, rows in arms.items()}
        for column in (LABELS, SITE + 40 * FOLD, NORTH)
    )
    own = {model: scores[model][rows] for model, rows in arms.items()}
    result = compare(labels, own, unpaired=True, cluster=site, guard=north, budget="12%", **GATE)
    assert "guard=true: recall" in blocking(result)


def test_arms_whose_money_falls_have_no_pairs_of_large_cases():
    scores, arms = sunk(VALUE > 60), {"old": FOLD == 0, "new": FOLD == 1}
    labels, value = ({m: column[rows] for m, rows in arms.items()} for column in (LABELS, VALUE))
    own = {model: scores[model][rows] for model, rows in arms.items()}
    result = compare(labels, own, unpaired=True, cost=(9, value), budget="12%", **GATE)
    assert "cost_averted" in blocking(result)


@pytest.mark.parametrize(("lifts", "passes"), [([-0.2, -0.4], False), ([-0.3, 0.2], True)])
def test_two_runs_fail_not_worse_where_both_lose(lifts, passes):
    runs = {"old": [SCORES["old"]], "new": SCORES["old"] + np.outer(lifts, LABELS)}
    result = compare(LABELS, as_runs(runs), **GATE)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, passes)
    assert ("average precision falls from" in result.verdict.gate.message) != passes


def test_two_folds_fail_not_worse_where_money_is_lost():
    options = {"fold": FOLD, "value": VALUE, "budget": "12%", **GATE}
    result = compare(LABELS, sunk(VALUE > 200), **options)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)


def a_few_large_cases(lost):
    """Of 40 cases in a group, the candidate loses the largest few."""
    cases, value = np.flatnonzero(LABELS)[:40], np.full(ROWS, 100.0)
    value[cases] = np.concatenate([1000 * 0.6 ** np.arange(lost), np.full(40 - lost, 5)])
    scores = {model: own.copy() for model, own in SCORES.items()}
    scores["old"][cases] = 9
    scores["new"][cases] = np.where(np.arange(40) < lost, -9, 9)
    guard = {"few": np.where(np.isin(np.arange(ROWS), cases), "true", (SITE // 2).astype(str))}
    return compare(LABELS, scores, guard=guard, value=value, budget="12%", **GATE)


@pytest.mark.parametrize(("lost", "blocks"), [(8, True), (7, False)])
def test_money_that_halves_needs_a_chance_of_1_in_200_among_many_guards(lost, blocks):
    assert blocking(a_few_large_cases(lost)) == ["few=true: value_found"] * blocks


def with_a_giant(scores):
    """Both models find one case that is worth more than any other, and blurs every range."""
    return np.where(
        np.arange(ROWS) == np.argmax(LABELS * NORTH * np.min([*scores.values()], 0)), 9000, VALUE
    )


@pytest.mark.parametrize("by", ["value", "cost"])
def test_gains_in_small_cases_do_not_hide_the_loss_of_the_largest(by):
    scores = sunk(NORTH & (VALUE > 200))
    scores["new"] += 1.2 * LABELS * (VALUE <= 200)
    amounts = with_a_giant(scores)
    money = {"value": amounts, "budget": "12%"} if by == "value" else {"cost": (9, amounts)}
    result = compare(LABELS, scores, guard={"north": NORTH}, **money, **GATE)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)
    assert blocking(result) == [
        f"north=true: {'value_found' if by == 'value' else 'expected_cost'}"
    ]


def heavy_costs(seed, lift):
    labels, scores = simulate(4000, 0.1, seed=seed, old=1.6, new=lift)
    costs = np.random.default_rng(seed).lognormal(4, 1.8, 4000)
    return compare(labels, scores, cost=(40, costs), **GATE).passed


def test_heavy_tailed_costs_fail_a_weaker_model_and_pass_an_equal_one():
    assert sum(heavy_costs(seed, lift=0.9) for seed in range(25)) <= 1
    assert sum(heavy_costs(seed, lift=1.6) for seed in range(25)) >= 23


@pytest.mark.parametrize(
    ("lift", "giant", "passes"), [(-0.6, 1, False), (0, 1, True), (-0.6, 2, True)]
)
def test_far_fewer_cases_and_no_more_value_fail_not_worse(lift, giant, passes):
    """Only the small cases are ranked lower, and each model finds six large ones of its own."""
    large, value = np.flatnonzero(LABELS)[:12], np.ones(ROWS)
    scores = {"old": SCORES["old"].copy(), "new": SCORES["old"] + lift * LABELS + (LUCK - 0.5) / 2}
    value[large] = np.repeat([2000, 2000 * giant], 6)
    scores["old"][large], scores["new"][large] = np.repeat([9, -9], 6), np.repeat([-9, 9], 6)
    result = compare(LABELS, scores, value=value, budget="12%", **GATE)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, passes)


def test_a_cheapest_threshold_that_moves_for_all_is_no_loss_of_a_few_clusters():
    tied = {
        "old": np.where(LUCK < 0.3, 1, 3) * LABELS + (LUCK > 0.9),
        "new": np.where(LUCK < 0.3, 0, 3) * LABELS + LUCK / 9,
    }
    kind = np.where(NORTH & (LABELS == 1), "card", "other")
    result = compare(LABELS, tied, guard=kind, cluster=SITE, cost=(1, 3), **GATE)
    assert guards(result)["guard=card: recall"].difference.value < -0.25
    assert not [name for name in blocking(result) if "card" in name]


def test_luck_that_all_slices_show_is_no_loss_in_one():
    region = SITE % 8
    luck = np.where(region == 0, -0.55, 0.6 * (2 * FOLD - 1))
    options = {"fold": FOLD, "guard": region, "threshold": 1.5, **GATE}
    lucky = compare(LABELS, {"old": SCORES["old"], "new": SCORES["old"] + luck * LABELS}, **options)
    assert "guard=0: recall" not in blocking(lucky)
    alone = SCORES["old"] + luck * LABELS * (region == 0)
    steady = compare(LABELS, {"old": SCORES["old"], "new": alone}, **options)
    assert "guard=0: recall" in blocking(steady)


def test_many_runs_leave_a_loss_to_the_range():
    lifts = np.resize([-0.3, 0.3], 12) - 0.17
    runs = {"old": [SCORES["old"]] * 12, "new": SCORES["old"] + np.outer(lifts, LABELS)}
    assert compare(LABELS, as_runs(runs), **GATE).passed


def test_runs_that_vary_in_money_are_no_suspects():
    runs = {"old": [SCORES["old"]], "new": SCORES["old"] + np.outer([-0.9, 0.3, -0.6, 0.5], LABELS)}
    assert compare(LABELS, as_runs(runs), value=VALUE, budget="12%", **GATE).passed


def test_a_rare_label_that_falls_to_chance_is_shown_worse():
    labels, scores = simulate(3000, 0.01, seed=1, old=1.6, new=0)
    labels, common = np.concatenate([labels, LABELS]), {m: [scores[m], SCORES[m]] for m in scores}
    scores, rare = {m: np.concatenate(own) for m, own in common.items()}, np.arange(15_000) < 3000
    as_task = compare(labels, scores, task=np.where(rare, "rare", "common"), **GATE)
    assert guards(as_task)["rare: roc_auc"].shown_worse
    assert "common: roc_auc" not in guards(as_task)
    assert guards(compare(labels, scores, guard=rare, **GATE))["guard=true: roc_auc"].shown_worse


def test_a_loss_of_money_that_the_guards_allow_is_named():
    result = compare(LABELS, SCORES, guard={"few": SITE < 2}, cost=(9, VALUE), resamples=200)
    assert "in expected cost per row where `few` is `true`, and" in candidate(result).guards_allow

    value = np.where(np.arange(ROWS) == np.argmax(LABELS * (SITE < 2)), 30_000, VALUE)
    result = compare(LABELS, SCORES, guard={"few": SITE < 2}, value=value, budget="12%", **GATE)
    assert "a few cases outweigh the rest" in guards(result)["few=true: value_found"].message
    assert "`true`" in findings(result)["money_not_judged"].message


def test_a_guard_margin_without_a_guard_is_refused():
    assert "there is none" in refusal(LABELS, SCORES, budget=900, guard_margin=0.1, using=compare)
