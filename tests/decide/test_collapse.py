"""A ruin must not pass merely because there is too little independent data to prove it."""

import numpy as np
import pytest

from comparer import audit, compare
from comparer.inputs.study.study import Groups
from tests.support import as_runs, guards, page_one, review_of, simulate, study_of, with_cases

ROWS = 12_000
LABELS, SCORES = simulate(ROWS, 0.08, old=1.5, new=2.6)
SITE = np.arange(ROWS) % 60
GROUP = {"area": np.where(SITE < 6, "rural", "urban")}
RUINED = SCORES | {"new": SCORES["new"] - 9 * (SITE < 6)}
GATE = {"require": "not-worse", "resamples": 200}


@pytest.mark.parametrize(
    "design", [{"fold": np.arange(ROWS) // 6000}, {"cluster": SITE}], ids=["folds", "clusters"]
)
def test_a_group_that_is_no_longer_found_withholds_the_verdict(design):
    options = {"guard": GROUP, "budget": "8%", **design, **GATE}
    ruined = compare(LABELS, RUINED, **options)
    assert (ruined.outcomes, ruined.passed) == ({"new": "inconclusive"}, False)
    assert guards(ruined)["area=rural: recall"].blocks
    assert "verdict where `area` is `rural`" in ruined.report.sections.slices[0].conclusion
    assert "to 0.000, though on too little independent data" in ruined.verdict.gate.message
    assert compare(LABELS, SCORES, **options).passed


@pytest.mark.parametrize(
    ("before", "after", "blocks"),
    [(100, 50, True), (100, 51, False), (10, 0, True), (9, 0, False), (30, 15, False)],
)
def test_a_collapse_is_a_fall_by_half_and_by_three_standard_errors(before, after, blocks):
    cases = np.flatnonzero((SITE < 9) & (LABELS == 1))
    scores = {model: own - 9 * (SITE < 9) for model, own in SCORES.items()}
    scores["old"][cases[:before]] = scores["new"][cases[:after]] = 9
    few = {"few": Groups(1 * (SITE < 9), ["no", "yes"])}
    study = with_cases(study_of(LABELS, scores, clusters=SITE), guards=few)

    def collapses(**options):
        review = review_of(study, budget="8%", resamples=40, **options)
        return any(guard.check.collapses for guard in review.featured.guards)

    assert collapses() == blocks
    assert not collapses(margin=0.9)


@pytest.mark.parametrize("point", [{}, {"at_recall": 0.5}, {"cost": "1:20"}])
def test_two_runs_do_not_let_a_useless_model_through(point):
    noise = np.random.default_rng(0).normal(size=(2, ROWS))
    runs = {"old": SCORES["old"] + noise / 9, "new": noise + np.outer([0, 0.9], LABELS)}
    result = compare(LABELS, as_runs(runs), **point, **GATE)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)


def test_two_runs_do_not_hide_a_threshold_that_finds_little():
    noise = np.random.default_rng(0).normal(size=(2, ROWS))
    runs = {"old": SCORES["old"] + noise / 9, "new": SCORES["new"] + noise / 9 + [[0], [0.5]]}
    result = compare(LABELS, as_runs(runs), threshold={"old": 1.2, "new": 4}, **GATE)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)
    assert guards(result)["recall"].blocks


def test_money_can_collapse_where_cases_do_not():
    is_large = np.arange(ROWS) // 60 % 3 == 0
    scores = SCORES | {"new": SCORES["new"] - 9 * (SITE < 9) * is_large}
    options = {"value": np.where(is_large, 1000.0, 10.0), "cluster": SITE, "budget": "8%"}
    result = compare(LABELS, scores, guard={"few": SITE < 9}, **options, **GATE)
    assert [name for name, g in guards(result).items() if g.blocks] == ["few=true: value_found"]


def test_chance_in_a_small_arm_or_in_a_few_heavy_rows_is_no_collapse():
    arms = {"old": np.arange(ROWS) >= 500, "new": np.arange(ROWS) < 500}
    labels, scores, groups = (
        {model: column[rows] for model, rows in arms.items()}
        for column in (LABELS, SCORES["old"], SITE % 8)
    )
    trial = compare(labels, scores, unpaired=True, guard=groups, budget="3%", **GATE)
    assert min(each.difference.value or 0 for each in guards(trial).values()) < -0.2
    assert trial.passed

    old_only = (LABELS == 1) & (SITE < 6) & (SCORES["old"] > 2)
    heavy = np.isin(np.arange(ROWS), np.flatnonzero(old_only)[:2])
    scores = SCORES | {"new": SCORES["new"] - 9 * heavy}
    weighted = compare(LABELS, scores, weight=1 + 99 * heavy, guard=GROUP, threshold=2, **GATE)
    assert not guards(weighted)["area=rural: recall"].blocks


def test_two_folds_do_not_hide_a_ruined_task():
    task = np.arange(ROWS) % 3
    noise = np.random.default_rng(0).normal(size=ROWS)
    fold = np.arange(ROWS) // 6000
    scores = SCORES | {"new": np.where(task == 0, noise + 0.5 * fold * LABELS, SCORES["new"])}
    result = compare(LABELS, scores, task=task, fold=fold, id="none", **GATE)
    assert not result.passed
    assert [each.comparisons[0].blocks for each in result.verdict.tasks] == [True, False, False]


@pytest.mark.parametrize("seed", range(3))
def test_an_audit_that_meets_few_of_a_sunk_groups_cases_does_not_pass_it(seed):
    drawn = audit(RUINED, size=500, seed=seed)
    labels = np.where(drawn.weights > 0, LABELS, np.nan)
    assert not compare(labels, RUINED, audit_weight=drawn.weights, guard=GROUP, **GATE).passed


def test_an_audit_spends_more_labels_on_a_small_group_that_is_guarded():
    small = SITE < 3
    plain, guarded = (audit(SCORES, size=300, budget="8%", guard=by) for by in (None, small))
    assert small[plain.rows].mean() < 0.08
    assert 0.15 < small[guarded.rows].mean() < 0.3
    flagged = small & (SCORES["new"] > np.quantile(SCORES["new"], 0.92))
    assert guarded.weights[flagged].sum() == pytest.approx(flagged.sum(), rel=0.25)


def test_missing_labels_cannot_turn_a_failed_guard_into_a_win():
    noise = np.random.default_rng(0).normal(1, 1, ROWS)
    scores = SCORES | {"new": np.where(SITE < 6, noise, SCORES["new"])}
    old, new = (own >= 2 for own in scores.values())
    options = {"guard": GROUP, "threshold": 2, **GATE}
    assert (
        compare(np.where(old | new, LABELS, np.nan), scores, **options).outcomes["new"] == "mixed"
    )
    result = compare(np.where(old | (new & (SITE >= 6)), LABELS, np.nan), scores, **options)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)
    assert "depending on rows that have no label" in page_one(result)


def test_the_short_formats_say_what_loss_the_guards_allow():
    result = compare(LABELS, SCORES, guard={"rare": SITE < 1}, budget="8%", resamples=200)
    assert "the data still allows a loss of up to" in repr(result)
