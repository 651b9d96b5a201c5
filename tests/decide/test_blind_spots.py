"""A group that the reference hardly flags, and the false alerts that fixing it may take."""

from pathlib import Path

import numpy as np
import pytest
from scipy.special import logit

from comparer import compare
from tests.support import compare_restated, guards, in_arms, page_one, review_of, simulate, study_of

GATE = {"threshold": 1, "require": "better", "resamples": 200}


def judged(old, new, cases=1000, is_all_labelled=True, by="guard", on_top=1, **options):
    """Each model's finds and false alerts in the north. Elsewhere the candidate is better."""
    blocks = [
        (True, 1, cases, old[0], new[0]),
        (True, 0, 10_000 - cases, old[1], new[1]),
        (False, 1, 1000, 500, 800),
        (False, 0, 9000, 500, 400),
    ]
    norths, classes, sizes, *counts = zip(*blocks, strict=True)
    north, labels = np.repeat(norths, sizes), np.repeat(classes, sizes)
    place = np.concatenate([np.arange(size) for size in sizes])
    scores = {
        model: (place < np.repeat(own, sizes)) * (1 + 0.1 * (labels == on_top) * (model == "new"))
        for model, own in zip(("old", "new"), counts, strict=True)
    }
    if not is_all_labelled:
        labels = np.where(np.maximum(*scores.values()) > 0, labels, np.nan)
    groups = {"guard": {"north": north}, "task": np.where(north, "north", "south")}
    return compare(labels, scores, id="none", **{by: groups[by]}, **GATE | options)


def test_a_fixed_blind_spot_need_not_keep_the_precision_of_its_surest_cases(tmp_path):
    result = judged(old=(100, 5), new=(800, 400))
    precision = guards(result)["north=true: precision"]
    assert precision.difference.high < 0
    assert precision.margin == round(100 / 105 - 800 / (805 + 700 * 506 / 601), 2)
    assert result.outcomes == {"new": "better"}
    assert "where `north` is `true` is accepted: far more cases are found" in page_one(result)
    assert "worse by more than is allowed" in result.report.sections.slices[0].conclusion
    result.save(path := tmp_path / "a.md")
    assert "(a fall of 0.38 is allowed, as far more are found)" in path.read_text()


def test_the_precision_that_is_needed_follows_the_groups_prevalence():
    found, false_alerts = 800 / 4000 * 3000, 505 / 16_000 * 7000
    margin = guards(judged((300, 5), (2400, 300), cases=3000))["north=true: precision"].margin
    assert margin == round(300 / 305 - found / (found + false_alerts), 2)


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        ((100, 5), (800, 1100), {}),
        ((100, 5), (145, 60), {}),
        ((510, 5), (900, 400), {}),
        ((100, 5), (800, 400), {"guard_margin": 0.1}),
        ((100, 5), (800, 1100), {"is_all_labelled": False}),
    ],
    ids=[
        "overdone",
        "few more are found",
        "not blind",
        "a bound is demanded",
        "overdone, on alerts",
    ],
)
def test_otherwise_a_fall_in_precision_blocks(old, new, options):
    assert guards(judged(old, new, **options))["north=true: precision"].blocks


def test_with_labels_on_alerts_alone_it_must_be_as_precise_as_the_reference_is_overall():
    labels, scores = simulate(20_000, 0.05, old=1.8, new=2.4)
    north = np.arange(20_000) % 4 == 0
    scores["old"] -= 1.2 * north
    flagged = scores["old"] >= 2
    known = np.where(flagged | (scores["new"] >= 2), labels, np.nan)
    result = compare(known, scores, guard={"north": north}, **GATE | {"threshold": 2})
    fall = labels[flagged & north].mean() - labels[flagged].mean()
    assert guards(result)["north=true: precision"].margin == round(fall, 2)
    assert result.outcomes == {"new": "better"}


def test_on_alerts_alone_false_alerts_may_grow_as_the_finds_do():
    result = judged((100, 300), (200, 700), is_all_labelled=False)
    assert "north=true: falsely_flagged" not in guards(result)


def test_it_may_be_fixed_in_a_live_trial():
    labels, scores = simulate(40_000, 0.05, old=1.8, new=2.4)
    north = np.arange(40_000) % 4 == 0
    scores["old"] -= 1.2 * north
    arms = {"old": slice(20_000), "new": slice(20_000, None)}
    labels, own, north = in_arms(arms, labels, scores, north)
    result = compare(labels, own, unpaired=True, guard=north, budget="5%", resamples=200)
    assert guards(result)["guard=true: precision"].margin > 0
    assert result.outcomes == {"new": "better"}


def test_a_task_may_be_a_blind_spot_unless_it_has_a_threshold_of_its_own():
    precision = guards(judged((100, 5), (800, 200), by="task"))["north: precision"]
    assert precision.margin == round(100 / 105 - (100 / 105 + 0.5) / 2, 2)
    assert precision.difference.high < 0
    assert not precision.blocks
    own = {"north": 0.9, "south": 1}
    assert guards(judged((100, 5), (800, 200), by="task", threshold=own))["north: precision"].blocks


def test_an_allowance_is_shown_only_where_precision_falls():
    judged((100, 5), (800, 200), by="task").save("falls.html")
    assert "a fall of 0.23 is allowed" in Path("falls.html").read_text()
    result = judged((100, 5), (800, 20))
    result.save("rises.html")
    assert guards(result)["north=true: precision"].margin
    assert "as far more are found" not in Path("rises.html").read_text()


def test_half_as_many_again_fix_it():
    assert not guards(judged((100, 5), (155, 60)))["north=true: precision"].blocks


@pytest.mark.parametrize(("old", "new"), [(0, 4), (0, 30), (20, 24)])
def test_extra_finds_earn_the_false_alerts_that_the_references_last_ones_take(old, new):
    result = judged(old=(old, 0), new=(new, 500), cases=30)
    guard = guards(result)["north=true: falsely_flagged"]
    earned = (new - old) * 501 / (501 + old) / 10_000
    assert guard.margin == pytest.approx(earned * (2 if old < 10 else 1), rel=0.05)
    assert guard.blocks


def test_the_last_alerts_are_the_lowest_third():
    """Of 90 alerts, the lowest 30 hold 5 true cases. The others are all true."""
    labels = np.r_[np.ones(60), np.arange(30) % 6 == 0, np.arange(910) % 50 == 0].astype(bool)
    scores = {"old": np.repeat([4.0, 3, 2, 0], [30, 30, 30, 910]), "new": np.arange(1000.0)}
    measured = review_of(study_of(labels, scores), threshold=1, resamples=40).measurement
    assert measured.false_alerts_per_last_find == pytest.approx(26 / 6)


def test_inflated_scores_in_a_rare_group_fix_no_blind_spot():
    """A calibrated reference finds less where cases are rare, and is right to."""
    rng = np.random.default_rng(0)
    prevalence = np.repeat([0.05, 0.25], [5000, 15_000])
    labels, is_rare = rng.random(20_000) < prevalence, prevalence < 0.1
    evidence = {
        model: lift * (rng.standard_normal(20_000) + lift * labels) - lift**2 / 2
        for model, lift in (("old", 1.8), ("new", 2.2))
    }
    scores = {"old": evidence["old"] + logit(prevalence), "new": evidence["new"] + logit(0.25)}
    result = compare(labels, scores, guard={"rare": is_rare}, **GATE | {"threshold": 0})
    assert guards(result)["rare=true: precision"].blocks


@pytest.mark.parametrize("is_all_labelled", [True, False])
def test_nor_does_a_candidate_whose_surest_alerts_are_less_sure(is_all_labelled):
    options = {"is_all_labelled": is_all_labelled}
    assert not guards(judged((100, 5), (800, 400), **options))["north=true: precision"].blocks
    assert guards(judged((100, 5), (800, 400), on_top=0, **options))["north=true: precision"].blocks


@pytest.mark.parametrize("how", [None, "weighted", "repeated", "runs"])
@pytest.mark.parametrize(("false_alerts", "is_fixed"), [(12, True), (14, False)])
def test_the_surest_alerts_may_lose_two_standard_errors(false_alerts, is_fixed, how):
    """Of the north's top 105 rows, the reference has 5 false."""
    place = np.arange(20_000) % 10_000
    north, labels = np.arange(20_000) < 10_000, place < 1000
    rank = np.where(labels, place, place - 1000)
    old = rank < np.where(north, np.where(labels, 100, 5), 500)
    new = (rank < np.where(labels, 800, 400)) * np.where(labels, 3 - rank / 1000, 1)
    new[~labels & (rank < false_alerts)] = 4
    result = compare_restated(how, labels, {"old": old * 1.0, "new": new}, north, **GATE)
    assert (guards(result)["north=true: precision"].margin > 0) == is_fixed
    assert guards(result)["north=true: precision"].blocks != is_fixed


def risky_north(lift, rows=20_000):
    """The reference ranks it well, and too low. The candidate lifts its cases so far."""
    rng = np.random.default_rng(0)
    north = rng.random(rows) < 1 / 8
    labels = rng.random(rows) < np.where(north, 0.3, 0.05)
    old = rng.standard_normal(rows) + 1.8 * labels - 1.6 * north
    new = rng.standard_normal(rows) + np.where(north, lift, 2.5) * labels
    return labels, {"old": old, "new": new}, north


@pytest.mark.parametrize(("lift", "blocks"), [(0.8, True), (2.5, False)])
def test_the_surest_alerts_are_taken_from_each_queue(lift, blocks):
    labels, scores, north = risky_north(lift)
    day = np.arange(len(labels)) % 10
    scores["new"] += 5 * day
    result = compare(labels, scores, guard=north, per=day, budget=160, resamples=200)
    precision = guards(result)["guard=true: precision"]
    assert (precision.blocks, precision.margin > 0) == (blocks, not blocks)


@pytest.mark.parametrize("old_rows", [12_000, 36_000])
@pytest.mark.parametrize(("lift", "blocks"), [(0.8, True), (2.5, False)])
def test_in_a_live_trial_they_are_the_same_share_of_each_arm(lift, blocks, old_rows):
    labels, scores, north = risky_north(lift, 48_000)
    arms = {"old": slice(old_rows), "new": slice(old_rows, None)}
    labels, own, north = in_arms(arms, labels, scores, north)
    result = compare(labels, own, unpaired=True, guard=north, budget="8%", resamples=200)
    precision = guards(result)["guard=true: precision"]
    assert (precision.blocks, precision.margin > 0) == (blocks, not blocks)


def test_an_arm_with_fewer_cases_does_not_look_less_sure():
    labels, scores, north = risky_north(1.8, 80_000)
    is_old = np.arange(80_000) < 30_000
    arms = {"old": is_old, "new": ~is_old & (~labels | (np.arange(80_000) % 4 == 0))}
    labels, own, north = in_arms(arms, labels, scores, north)
    result = compare(labels, own, unpaired=True, guard=north, budget="8%", resamples=200)
    assert guards(result)["guard=true: precision"].margin > 0


@pytest.mark.parametrize("by", ["weight", "prevalence"])
@pytest.mark.parametrize(("lift", "blocks"), [(0, True), (2.5, False)])
def test_among_thinned_negatives_a_group_is_not_scored_at_random(lift, blocks, by):
    labels, scores, north = risky_north(lift)
    kept = labels | (np.arange(len(labels)) % 20 == 0)
    scores = {model: own[kept] for model, own in scores.items()}
    restoring = {"weight": np.where(labels[kept], 1, 20), "prevalence": labels.mean()}
    options = {by: restoring[by], "budget": "8%", "require": "better", "resamples": 200}
    result = compare(labels[kept], scores, guard=north[kept], **options)
    ranking = guards(result).get("guard=true: roc_auc")
    assert (bool(ranking and ranking.blocks), result.passed) == (blocks, not blocks)


def test_false_alerts_above_a_tie_take_their_places_among_the_surest():
    place = np.arange(20_000) % 10_000
    north, labels = np.arange(20_000) < 10_000, place < 1000
    rank = np.where(labels, place, place - 1000)
    old = 1.0 * (rank < np.where(north, np.where(labels, 100, 5), 500))
    new = (rank < np.where(labels, 800, 400)) + 1.0 * (~labels & (rank < 60))
    result = compare(labels, {"old": old, "new": new}, guard=north, **GATE)
    assert guards(result)["guard=true: precision"].blocks


def test_scores_that_do_not_rank_the_surest_alerts_are_not_held_against_it():
    assert judged((100, 5), (800, 400), on_top=None).outcomes == {"new": "better"}
    labels, scores = simulate(40_000, 0.05, old=2.5, new=2.9)
    north, day = np.arange(40_000) // 10 % 5 == 0, np.arange(40_000) % 10
    scores = {"old": scores["old"] - 1.2 * north, "new": scores["new"] + 3 * day}
    result = compare(labels, scores, guard=north, per=day, budget=200, resamples=200)
    assert result.outcomes == {"new": "better"}


def test_a_larger_margin_is_kept():
    assert guards(judged((100, 5), (800, 400), margin=0.5))["north=true: precision"].margin == 0.5
