"""A few negatives can halve a group's precision, or move a whole cut, by chance."""

import numpy as np
import pytest

from comparer import compare
from comparer.decide.checks import make_check
from comparer.decide.tallies import rows_of_false_alerts
from comparer.decide.unproven import with_rows_asked
from comparer.inputs.study.study import Groups
from tests.support import (
    evenly,
    fold_of,
    guards,
    review_of,
    simulate,
    study_of,
    study_of_arms,
    study_of_folds,
    with_cases,
)

GATE = {"id": "none", "require": "not-worse", "resamples": 200}


def blocking(result):
    return {name for name, guard in guards(result).items() if guard.blocks}


def two_regions(negatives=200):
    """Each has 200 cases. Also each row's place among those of its class and region."""
    sizes = [200, negatives] * 2
    labels, north = (
        np.repeat([True, False] * 2, sizes),
        np.repeat([True, True, False, False], sizes),
    )
    return labels, north, np.concatenate(list(map(np.arange, sizes)))


def with_false_alerts(count, by=None, in_south=0):
    """The reference raises none, and the candidate so many in the north."""
    labels, north, place = two_regions()
    old = 1.0 * (labels & (place < 80))
    scores = {"old": old, "new": old + (~labels & (place < np.where(north, count, in_south)))}
    design = {by: place % 4 + 4 * north * (by == "cluster")} if by else {}
    weights = np.where(labels, 1, 30)
    return compare(
        labels, scores, guard={"north": north}, weight=weights, threshold=1, **design, **GATE
    )


@pytest.mark.parametrize(
    ("count", "by", "blocks"),
    [(4, None, False), (4, "period", False), (9, "cluster", False), (10, "cluster", True)],
)
def test_precision_falls_only_on_more_than_a_few_heavy_rows(count, blocks, by):
    precision = guards(with_false_alerts(count, by=by))["north=true: precision"]
    assert precision.difference.value < -0.5
    assert precision.blocks == blocks


@pytest.mark.parametrize(("count", "blocks"), [(4, False), (8, True)])
def test_the_guard_on_false_alerts_counts_those_rows(count, blocks):
    assert ("north=true: falsely_flagged" in blocking(with_false_alerts(count))) == blocks


@pytest.mark.parametrize(("in_south", "blocks"), [(0, True), (3, False)])
def test_it_takes_more_of_them_where_false_alerts_grow_elsewhere_too(in_south, blocks):
    result = with_false_alerts(20, "cluster", in_south)
    assert ("north=true: falsely_flagged" in blocking(result)) == blocks


def with_negatives_on_top(on_top, negatives=200, from_below=False):
    """The candidate ranks as the reference does, but for so many negatives in the north."""
    labels, north, place = two_regions(negatives)
    old = np.tile(np.r_[evenly(200, 2), evenly(negatives, 0)], 2)
    is_raised = place < on_top if from_below else place >= negatives - on_top
    new = np.where(north & ~labels & is_raised, 9, old)
    return labels, {"old": old, "new": new}, north, place


@pytest.mark.parametrize(("allowed", "collapses"), [(49, False), (50, True)])
@pytest.mark.parametrize("limit", ["at_fpr", "budget"])
def test_a_cut_that_under_50_negatives_set_may_halve_a_tasks_recall(limit, allowed, collapses):
    point = {"at_fpr": allowed / 200} if limit == "at_fpr" else {"budget": 20 * allowed}
    check = asked("recall", on_top=50, in_both=30, decide_on="recall", **point)
    assert check.collapses == collapses


@pytest.mark.parametrize("by", ["fold", "period"])
@pytest.mark.parametrize(("lift", "passes"), [(0, False), (1.4, False), (2.6, True)])
def test_but_not_where_far_more_negatives_lie_above_the_same_recall(lift, passes, by):
    labels, scores = simulate(2000, 0.5, old=2.6, new=lift)
    options = {by: np.arange(2000) % 2, "prevalence": 0.005, "budget": "0.5%"}
    assert compare(labels, scores, **options, **GATE).passed == passes


def pushed_out(extra=0, by="cluster"):
    """Four heavy negatives push cases out of both regions. The north loses `extra` more."""
    labels, scores, north, place = with_negatives_on_top(0)
    scores["new"][~labels & np.isin(place, [189, 190])] = 9
    scores["new"][north & labels & (place >= 200 - extra)] = 1.4
    options = {"weight": np.where(labels, 1, 20), "budget": 400}
    design = {by: place % 7 + 7 * north} if by == "cluster" else {by: place % 4}
    return compare(labels, scores, guard={"north": north}, **design, **options, **GATE)


@pytest.mark.parametrize("by", ["cluster", "period"])
def test_a_group_must_lose_more_than_heavy_negatives_push_out_of_the_whole_list(by):
    result = pushed_out(by=by)
    assert guards(result)["north=true: recall"].difference.value < -0.04
    assert not blocking(result)
    assert "north=true: recall" in blocking(pushed_out(50, by))


@pytest.mark.parametrize(("loses_large_cases", "passes"), [(False, True), (True, False)])
def test_money_must_fall_further_than_the_number_of_cases(loses_large_cases, passes):
    labels, scores, _, place = with_negatives_on_top(0)
    scores["new"][~labels & np.isin(place, [189, 190])] = 9
    is_large = labels & (place % 5 == 0)
    scores["new"][is_large & (place >= 140) & loses_large_cases] = 1
    value, weight = np.where(is_large, 5.0, 1), np.where(labels, 1, 20)
    value[199] = 150  # both find it, and it blurs the range
    result = compare(labels, scores, value=value, weight=weight, budget=400, **GATE)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, passes)


def asked(metric, negatives=200, on_top=0, is_slice=False, weight=20, in_both=0, **options):
    """A guard on the north, as a slice or a task, once its rows are asked."""
    labels, scores, north, place = with_negatives_on_top(on_top, negatives, from_below=True)
    scores["old"][north & ~labels & (place < in_both)] = 9
    weights = np.where(labels, 1.0, weight)
    if is_slice:
        regions = Groups(north.astype(np.int32), ["south", "north"])
        study = with_cases(study_of(labels, scores, weights), guards={"region": regions})
    else:
        own = {"north": north, "south": ~north}
        study = study_of_folds(
            {
                name: [
                    fold_of(labels[at], {m: s[at] for m, s in scores.items()}, None, weights[at])
                ]
                for name, at in own.items()
            }
        )
    guards = review_of(study, resamples=40, **options).featured.guards
    checks = [each.check for each in guards if "north" in each.check.subset.place]
    return next(check for check in checks if check.metric.key == metric)


@pytest.mark.parametrize(("weight", "is_swapped"), [(20, True), (1, False)])
def test_a_groups_area_is_swapped_among_thinned_negatives(weight, is_swapped):
    check = asked("roc_auc", on_top=100, weight=weight, threshold=2)
    assert (check.by_swaps < 0.001) == is_swapped


@pytest.mark.parametrize(("elsewhere", "blocks"), [(False, True), (True, False)])
def test_negatives_on_top_must_be_plainer_where_both_models_have_them_elsewhere(elsewhere, blocks):
    labels, scores, north, place = with_negatives_on_top(0)
    scores["new"][north & ~labels & (place < 16)] = scores["old"][
        north & ~labels & (place == 20)
    ] = 9
    for start, own in zip((0, 30), scores.values(), strict=True):
        own[~north & ~labels & (place >= start) & (place < start + 20) & elsewhere] = 9
    options = {"guard": {"north": north}, "weight": np.where(labels, 1, 20), "threshold": 2}
    result = compare(labels, scores, confidence=0.999, **options, **GATE | {"resamples": 2000})
    assert guards(result)["north=true: roc_auc"].blocks == blocks


def inflated_in_the_north(negatives, by):
    """Beside seven level groups, which share the chance of a false alarm."""
    labels = np.tile(np.repeat([True, False], [200, negatives]), 8)
    old = np.tile(np.r_[evenly(200, 2), evenly(negatives, 0)], 8)
    region = np.repeat(np.arange(8), 200 + negatives)
    new, rng = old.copy(), np.random.default_rng(0)
    for own in range(8):
        for side in (labels, ~labels):
            new[(region == own) & side] = rng.permutation(old[(region == own) & side])
    scores = {"old": old, "new": new + by * ((region == 0) & ~labels)}
    options = {"guard": region, "weight": np.where(labels, 1, 100), "threshold": 2.5}
    return compare(labels, scores, **options, **GATE)


@pytest.mark.parametrize(
    ("negatives", "by", "passes"), [(49, 0.55, False), (50, 0.55, True), (30, 0.45, True)]
)
def test_under_50_thinned_negatives_a_far_worse_ranking_needs_less_proof(negatives, by, passes):
    result = inflated_in_the_north(negatives, by)
    assert "guard=0: roc_auc" in guards(result)
    assert result.passed == passes
    assert ("too few sampled negatives to be sure" in result.verdict.gate.message) != passes


@pytest.mark.parametrize(("on_top", "is_plain"), [(6, False), (30, True)])
def test_many_negatives_on_top_are_plain_however_few_set_the_cut(on_top, is_plain):
    options = {"on_top": on_top, "weight": 40, "budget": 200}
    assert asked("precision", **options).has_rough_spread != is_plain
    assert asked("recall", decide_on="recall", **options).collapses == is_plain


def test_a_slices_cut_is_set_by_the_negatives_of_the_whole_list():
    """Those of the north alone would be too few."""
    assert asked("recall", on_top=60, is_slice=True, at_fpr=0.15).collapses


def test_large_cases_are_compared_at_equal_recall_where_heavy_negatives_move_the_cut():
    """The order of the cases is the same, and those near the cut are worth most."""
    labels, scores, _, place = with_negatives_on_top(5, from_below=True)
    study = study_of(labels, scores, np.where(labels, 1.0, 20))
    study = with_cases(study, values=np.where((place > 95) & (place < 125), 50.0, 1) * labels)
    overall = review_of(study, budget=400, value="amount", resamples=40).overall
    plan = overall.measurement.plan
    check = make_check(plan, plan.decider, overall.subset, "new", "guards")
    check = with_rows_asked(check, overall, overall)
    assert check.by_swaps < 0.01
    assert check.by_large_cases == 1


def test_a_trials_false_alerts_are_counted_as_on_its_smaller_arm():
    arms = {"old": 2000, "new": 500}
    own = {m: (np.arange(rows) % 2 == 0, np.arange(rows) % 100 * 1.0) for m, rows in arms.items()}
    overall = review_of(study_of_arms(own), threshold=90, resamples=40).overall
    assert rows_of_false_alerts(overall, "new") == pytest.approx((25, 25))
