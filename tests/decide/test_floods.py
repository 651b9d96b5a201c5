"""False alerts in a group or a task, where recall holds and precision says too little."""

import numpy as np
import pytest

from comparer import audit, compare
from comparer.report.views import guards_shown
from tests.decide.test_unproven import FOLD, GATE, LABELS, LUCK, NORTH, SCORES, SITE, blocking
from tests.simulation.normal_scores import pair
from tests.support import candidate, compare_restated, findings, guards


def flooded(cases):
    """The north keeps so many of its true cases, and the candidate lifts all of its rows."""
    labels = LABELS * (~NORTH | (np.cumsum(LABELS * NORTH) <= cases))
    noise = {"old": SCORES["old"] - 1.8 * LABELS, "new": SCORES["new"] - 2.3 * LABELS}
    sound = {"old": noise["old"] + 1.2 * labels, "new": noise["new"] + 3 * labels}
    return labels, sound, sound | {"new": sound["new"] + 2.2 * NORTH}


@pytest.mark.parametrize(
    ("cases", "options"),
    [
        (0, {"budget": "10%"}),
        (4, {"at_fpr": 0.05}),
        (0, {"cost": (1, 6), "cluster": SITE}),
        (60, {"budget": "20%", "decide_on": "roc_auc"}),
        (30, {"budget": "15%", "fold": FOLD}),
        (0, {"budget": "10%", "margin": 0.4}),
    ],
)
def test_a_group_is_not_flooded_with_false_alerts(cases, options):
    labels, sound, flood = flooded(cases)
    options = {"guard": {"north": NORTH}, **options, **GATE}
    assert "north=true: falsely_flagged" in blocking(compare(labels, flood, **options))
    assert compare(labels, sound, **options).passed


def test_the_gate_says_the_rise_that_is_allowed():
    labels, _, flood = flooded(0)
    result = compare(labels, flood, guard=NORTH, budget="10%", **GATE)
    allowed = guards(result)["guard=true: falsely_flagged"].margin
    assert result.verdict.gate.message.endswith(f", and {allowed} is allowed.")


def test_a_flood_is_not_lost_in_the_moves_of_the_cheapest_threshold():
    rng = np.random.default_rng([3, 17])
    labels, scores = pair(rng, 8000, 0.1, 1.5, 1.9)
    group = rng.integers(20, size=8000)
    scores["new"] += (group == 0) * np.where(labels, -0.4, 0.55)
    result = compare(labels, scores, guard=group, cost=(1, 5), require="better", resamples=400)
    assert blocking(result) == ["guard=0: falsely_flagged"]
    flood = guards(result)["guard=0: falsely_flagged"]
    assert flood.difference.low < 0


def test_a_tasks_own_cheapest_threshold_may_move_without_a_flood():
    def passes(seed):
        rng = np.random.default_rng(seed)
        labels, scores = pair(rng, 8000, 0.1, 1.8, 1.8)
        options = {"id": "none", "cost": (1, 5), "require": "not-worse", "resamples": 200}
        return compare(labels, scores, task=rng.integers(10, size=8000), **options).passed

    assert sum(map(passes, range(6))) >= 5


def test_judged_false_alerts_do_not_pass_for_a_judged_recall():
    labels, sound, _ = flooded(4)
    result = compare(labels, sound, guard={"north": NORTH}, budget="20%", guard_margin=0.3, **GATE)
    assert guards(result)["north=true: falsely_flagged"].judged
    assert "guard_not_judged" in findings(result)
    assert not result.passed


def test_more_alerts_are_no_flood_where_they_find_more_cases():
    scores = SCORES | {"old": SCORES["old"] - 1.5 * NORTH, "new": SCORES["new"] + 0.7 * LABELS}
    assert compare(LABELS, scores, guard={"north": NORTH}, **GATE).outcomes == {"new": "better"}


@pytest.mark.parametrize("cases", [0, 5])
def test_a_task_is_not_flooded_at_a_stated_threshold(cases):
    labels, sound, flood = flooded(cases)
    options = {"task": np.where(NORTH, "clean", SITE % 2), "id": "none", "threshold": 1.2, **GATE}
    result = compare(labels, flood, **options)
    assert blocking(result) == ["clean: falsely_flagged"]
    assert "for the task `clean`" in result.report.headline
    assert [each.name for each in guards_shown(result.report, candidate(result))][:1] == blocking(
        result
    )
    assert compare(labels, sound, **options).outcomes == {"new": "better"}


@pytest.mark.parametrize(
    ("here", "elsewhere", "blocks"), [(3, 1, True), (2, 1, False), (3, 2, False)]
)
def test_a_flood_is_over_twice_what_the_other_groups_get(here, elsewhere, blocks):
    labels = LABELS * ~NORTH
    place = np.arange(len(labels)) // 40 % 10
    old = 1.0 * (place < 1) + 2 * labels
    new = 1.0 * (place < np.where(NORTH, here, elsewhere)) + 2 * labels
    result = compare(labels, {"old": old, "new": new}, guard=NORTH, threshold=1, **GATE)
    assert guards(result)["guard=true: falsely_flagged"].blocks == blocks


def test_flooded_tasks_do_not_hide_each_other():
    is_clean = SITE < 30
    labels, task = LABELS * ~is_clean, np.where(is_clean, SITE // 3, 99)
    scores = {"old": LUCK + labels * 0.5, "new": LUCK + labels * 0.9 + 0.3 * is_clean}
    result = compare(labels, scores, task=task, id="none", threshold=0.95, **GATE)
    assert len(blocking(result)) == 10


def test_a_task_of_true_cases_alone_keeps_its_recall():
    task = np.where(NORTH & (LABELS == 1), "known", SITE % 2)
    options = {"task": task, "id": "none", "threshold": 1.2, **GATE}
    scores = SCORES | {"new": SCORES["new"] - 9 * (task == "known")}
    assert blocking(compare(LABELS, scores, **options)) == ["known: recall"]
    assert compare(LABELS, SCORES, **options).passed


@pytest.mark.parametrize(
    ("lift", "cost", "blocks"), [(0, None, False), (1, None, True), (1, (1, 90), False)]
)
def test_a_blind_spot_may_be_fixed_at_the_usual_false_alerts_or_at_less_cost(lift, cost, blocks):
    labels, sound, _ = flooded(60)
    scores = {"old": sound["old"] - 9 * NORTH, "new": sound["new"] + lift * NORTH}
    result = compare(labels, scores, guard=NORTH, threshold=1.2, cost=cost, **GATE)
    in_groups = [name for name in blocking(result) if name.startswith("guard=")]
    assert in_groups == ["guard=true: falsely_flagged"] * blocks


def test_fewer_false_alerts_elsewhere_make_no_flood_here():
    labels = LABELS * ~NORTH
    scores = {"old": LUCK + labels * 0.7, "new": LUCK + labels - 0.09 * ~NORTH}
    assert compare(labels, scores, guard=NORTH, threshold=0.9, **GATE).passed


def swollen(false_alerts, found=20, elsewhere=200, how=None, **options):
    """In the north, the reference has 200 false alerts in 2,000, and finds 20 cases of 40."""
    place = np.arange(6000)
    north, labels = place < 2040, (place < 40) | (place >= 4040)

    def flags(cases, here, there, others):
        starts = {0: cases, 40: here, 2040: there, 4040: others}
        return sum(1.0 * ((at <= place) & (place < at + count)) for at, count in starts.items())

    scores = {"old": flags(20, 200, 200, 1000), "new": flags(found, false_alerts, elsewhere, 1900)}
    scores = {model: own + 0.1 * labels for model, own in scores.items()}
    result = compare_restated(how, labels, scores, north, threshold=1, **GATE, **options)
    return guards(result).get("north=true: falsely_flagged")


@pytest.mark.parametrize(
    ("bar", "given"),
    [
        (300, {}),
        (420, {"found": 28}),
        (360, {"elsewhere": 240}),
        (300, {"how": "weighted"}),
        (300, {"how": "repeated"}),
    ],
)
def test_false_alerts_are_watched_where_they_may_be_half_again_what_the_finds_earn(bar, given):
    two_errors_short = round((np.sqrt(bar + 1) - 1) ** 2)
    assert swollen(two_errors_short + 4, **given).blocks
    assert swollen(two_errors_short - 4, **given) is None


def test_where_plainly_more_is_found_they_must_be_half_again():
    assert swollen(456, found=30).blocks
    assert swollen(444, found=30) is None


def among_twenty(false_alerts, losing, usual=24, cases=40, found=20, **options):
    """The reference has the usual ones in each group. `losing` others get one more."""
    place, group = np.arange(8000) % 400, np.arange(8000) // 400
    labels = place < np.where(group <= losing, cases, 40)
    raised = np.r_[false_alerts, [usual + 1] * losing, [2] * (19 - losing)][group]
    old = np.where(labels, place < 20, (place >= 40) & (place < 40 + usual))
    new = np.where(labels, place >= 40 - np.where(group, found, 20), place >= 400 - raised)
    scores = {"old": old + 0.1 * labels, "new": new + 0.1 * labels}
    options = {"threshold": 1, "decide_on": "precision", **options}
    return guards(compare(labels, scores, guard=group, **options))


@pytest.mark.parametrize(
    ("false_alerts", "losing", "given", "blocks"),
    [
        (43, 0, {}, True),
        (46, 4, {}, False),
        (49, 4, {}, True),
        (56, 19, {}, True),
        (75, 0, {"cases": 0}, True),
        (75, 15, {"cases": 0}, False),
        (19, 15, {"usual": 4, "found": 21}, False),
        (19, 15, {"usual": 4, "found": 21, "cost": (1, 5)}, True),
    ],
)
def test_only_groups_whose_alerts_get_worse_blunt_that_guard(false_alerts, losing, given, blocks):
    assert among_twenty(false_alerts, losing, **given)["guard=0: falsely_flagged"].blocks == blocks


def test_false_alerts_within_what_is_earned_are_not_watched():
    assert "guard=1: falsely_flagged" not in among_twenty(4, losing=1, usual=4)


@pytest.mark.parametrize(
    ("options", "is_watched"),
    [
        ({"margin": 0.03}, True),
        ({"margin": 0.04}, False),
        ({"decide_on": "roc_auc"}, True),
        ({"cost": (1, 5), "found": 22}, True),
        ({"cost": (1, 90), "found": 22}, False),
    ],
)
def test_they_are_not_watched_where_the_fall_in_precision_is_acceptable(options, is_watched):
    assert (swollen(350, **options) is not None) == is_watched


def test_without_an_operating_point_they_are_watched_at_the_nominal_workload():
    scores = SCORES | {"new": SCORES["new"] + 0.8 * NORTH}
    result = compare(LABELS, scores, guard={"north": NORTH}, **GATE)
    assert "north=true: falsely_flagged" in blocking(result)
    assert compare(LABELS, SCORES, guard={"north": NORTH}, **GATE).passed


UNDER_A_BUDGET = {"guard": {"north": NORTH}, "budget": "10%"}


def audited(labels, scores):
    sheet, known = audit(scores, size=800, **UNDER_A_BUDGET), np.full(len(labels), np.nan)
    known[sheet.rows] = labels[sheet.rows]
    return compare(known, scores, audit_weight=sheet.weights, **UNDER_A_BUDGET, **GATE)


def test_an_audits_heavy_rows_do_not_raise_the_limit(tmp_path):
    labels, _, scores = flooded(0)
    result = audited(labels, scores)
    name = "north=true: falsely_flagged"
    assert blocking(result) == [name]
    limit = guards(result)[name].margin
    # The audit only estimates the group's size, of which the limit is a share.
    assert limit < 1.5 * guards(compare(labels, scores, **UNDER_A_BUDGET, **GATE))[name].margin
    for path in (tmp_path / "a.md", tmp_path / "a.html"):
        result.save(path)
        assert f"a rise of {limit} is allowed" in path.read_text()


def test_an_audits_limit_stays_low_where_the_reference_has_no_alert():
    labels, _, scores = flooded(0)
    scores["old"] = scores["old"] - 9 * NORTH
    result = audited(labels, scores)
    assert 0 < guards(result)["north=true: falsely_flagged"].margin < 0.01
