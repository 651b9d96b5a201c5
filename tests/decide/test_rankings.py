"""Where a group's ranking is judged beside its cut, and how far it may fall."""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from comparer import compare
from comparer.decide.checks import Check, Evidence
from comparer.decide.rankings import RANKING
from comparer.stats.intervals import Interval
from tests.support import candidate, compare_restated, evenly, findings, guards, page_one, simulate

GATE = {"threshold": 2, "require": "not-worse", "resamples": 200}
NORTH = "north=true: roc_auc"


def regions(old, new, negatives=4000, south=(1.8, 2.4)):
    """Each model's means for the north's cases and negatives, and its lift in the south."""
    sizes = 1000, negatives, 3000, 4 * negatives
    labels, north = (
        np.repeat([True, False] * 2, sizes),
        np.repeat([True, True, False, False], sizes),
    )
    means = {"old": (*old, south[0], 0), "new": (*new, south[1], 0)}
    scores = {m: np.hstack(list(map(evenly, sizes, own, strict=True))) for m, own in means.items()}
    return labels, scores, north


def judged(old, new, negatives=4000, weight=1, by="guard", **options):
    labels, scores, north = regions(old, new, negatives)
    options[by] = {"north": north} if by == "guard" else np.where(north, "north", "south")
    weights = np.where(labels, 1, weight)
    return compare(labels, scores, id="none", weight=weights, **GATE | options)


def lift_with_errors(times):
    """The lift that puts so many times as many pairs in the wrong order as 1.8 does."""
    return -(2**0.5) * norm.ppf(times * norm.cdf(-1.8 / 2**0.5))


@pytest.mark.parametrize(("negatives", "weight"), [(4000, 1), (200, 20)], ids=["all", "thinned"])
@pytest.mark.parametrize(("by", "name"), [("guard", NORTH), ("task", "north: roc_auc")])
def test_flagging_far_more_of_a_group_does_not_hide_a_far_worse_ranking(
    by, name, negatives, weight
):
    result = judged((0.2, -1.6), (0.9, 0), negatives, weight, by)
    assert guards(result)[name].blocks
    assert result.outcomes == {"new": "mixed"}
    assert judged((0.2, -1.6), (1.8, 0), negatives, weight, by).passed


@pytest.mark.parametrize(("times", "is_judged"), [(1.45, False), (1.55, True)])
def test_far_worse_is_half_again_the_pairs_in_the_wrong_order(times, is_judged):
    assert (NORTH in guards(judged((0.2, -1.6), (lift_with_errors(times), 0)))) == is_judged


@pytest.mark.parametrize(("cases", "is_judged"), [(1.25, False), (1.3, True)])
def test_far_more_is_half_again_the_finds(cases, is_judged):
    """The reference finds 159, and the candidate 227 or 242."""
    assert (NORTH in guards(judged((1, -0.8), (cases, cases - 1)))) == is_judged


def test_a_cut_that_finds_more_and_is_no_less_precise_needs_no_ranking():
    """Beyond the margin, that is. Its top rows find less than the reference's would."""
    old, new = (1, -1.6), (1.5, 0)
    assert NORTH in guards(judged(old, new, margin=0.1))
    assert NORTH not in guards(judged(old, new, margin=0.3))


@pytest.mark.parametrize(
    ("negatives", "weight", "is_judged"), [(2150, 4, True), (2250, 4, False), (2150, 3, False)]
)
def test_thinned_negatives_hide_a_ranking_below_50_rows_of_false_alerts(
    negatives, weight, is_judged
):
    """The reference flags 49 or 51 of them."""
    assert (NORTH in guards(judged((1.8, 0), (1.8, 0.7), negatives, weight))) == is_judged


@pytest.mark.parametrize(("given_up", "is_judged"), [(170, False), (210, True)])
def test_a_ranking_is_judged_only_if_its_top_rows_find_a_tenth_less(given_up, is_judged):
    """The candidate lifts the cases further, but for those that it gives up."""
    labels, scores, north = regions((2.8, 0), (4.5, 0), negatives=200)
    scores["new"][:given_up] = -9
    weights = np.where(labels, 1, 20)
    assert (
        NORTH in guards(compare(labels, scores, guard={"north": north}, weight=weights, **GATE))
    ) == is_judged


def test_among_few_negatives_the_top_rows_end_near_the_cut():
    """Ten more negatives down, both models have found nearly all."""
    assert NORTH in guards(judged((3, 0), (3, 1), negatives=40, weight=500, threshold=3))


def test_more_finds_do_not_excuse_a_far_worse_ranking_that_is_suspect():
    result = judged((0.2, -1.6), (1.3, 0), negatives=15, weight=200)
    assert guards(result)["north=true: recall"].difference.low > 0
    assert (guards(result)[NORTH].blocks, guards(result)[NORTH].shown_worse) == (True, False)


def test_a_weak_ranking_need_only_lose_half_its_lead():
    assert NORTH in guards(judged((0.6, 0), (1.2, 1.1), negatives=200, weight=20))


def test_ties_below_the_cut_are_no_sign_of_a_worse_ranking():
    labels, scores, north = regions((1.8, 0), (2, 0), negatives=200)
    scores["new"][scores["new"] < 1.9] = 0
    assert roc_auc_score(labels[north], scores["new"][north]) < 0.8
    result = compare(labels, scores, guard={"north": north}, weight=np.where(labels, 1, 20), **GATE)
    assert NORTH not in guards(result)
    assert result.passed


def test_rows_that_folds_repeat_are_counted_once():
    labels, scores, north = regions((1.8, 0), (1.8, 0.7), negatives=2000)
    result = compare_restated("repeated", labels, scores, north, prevalence=0.02, **GATE)
    assert NORTH in guards(result)


def test_other_groups_pay_for_a_fix_from_a_fixed_budget():
    labels, scores, north = regions((-0.4, -2.2), (2.4, 0), south=(1.8, 1.8))
    result = compare(labels, scores, guard={"north": north}, budget=1500, resamples=200)
    found = [(labels & ~north)[np.argsort(-own)[:1500]].sum() for own in scores.values()]
    assert [name for name, guard in guards(result).items() if guard.blocks] == [
        "north=false: recall"
    ]
    assert guards(result)["north=false: recall"].difference.value == pytest.approx(
        (found[1] - found[0]) / 3000, abs=0.001
    )


def coarse(lift=2.6, **options):
    """A candidate with two scores, in groups so small that their ranks are judged."""
    labels, scores = simulate(12_000, 0.05, old=1.8, new=lift)
    scores["new"] = 2.0 * (scores["new"] > 2.2)
    return compare(labels, scores, guard=np.arange(12_000) % 20, **GATE | options)


def rank_margins(result):
    return {g.margin for g in guards(result).values() if g.metric in ("roc_auc", "standing")}


def test_a_top_heavy_winner_may_lose_in_each_group_what_it_does_overall():
    labels, scores = simulate(12_000, 0.05, old=1.8, new=3)
    scores["new"][np.flatnonzero(labels)[::4]] -= 6
    fall = roc_auc_score(labels, scores["old"]) - roc_auc_score(labels, scores["new"])
    result = compare(labels, scores, guard=np.arange(12_000) % 20, **GATE)
    assert rank_margins(result) == {float(f"{fall:.2g}")}
    assert result.outcomes == {"new": "better"}
    result.save("a.md")
    assert f"(a fall of {fall:.2g} is allowed, for a blunter ranking)" in Path("a.md").read_text()


def test_a_winner_with_two_scores_is_better():
    assert coarse().outcomes == {"new": "better"}


@pytest.mark.parametrize(
    ("options", "margin"),
    [
        ({"lift": 1.8}, 0),
        ({"lift": 1.75, "budget": "4%", "threshold": None}, 0),
        ({"guard_margin": 0.01}, 0.01),
        ({"margin": 0.5}, 0.5),
    ],
    ids=["far behind", "a little behind", "a bound is demanded", "a larger margin"],
)
def test_otherwise_the_stated_margin_holds(options, margin):
    assert rank_margins(coarse(**options)) == {margin}


def floored(rows=12_000, lift=1.8, groups=20, floor=2.1, one_in=1, **options):
    """A candidate that scores 0 below the floor."""
    labels, scores = simulate(rows, 0.05, old=1.8, new=lift)
    scores["new"][scores["new"] < floor] = 0
    kept = np.flatnonzero((labels == 1) | (np.arange(rows) % one_in == 0))
    options |= {"guard": np.arange(len(kept)) % groups, "weight": np.where(labels, 1, one_in)[kept]}
    scores = {model: own[kept] for model, own in scores.items()}
    return compare(labels[kept], scores, id="none", **GATE | {"threshold": 2.2} | options)


@pytest.mark.parametrize(
    ("old", "new", "is_allowed"),
    [(3, 2, True), (2, 1, False), (0, 0, False), (12, 5, True), (12, 4, False)],
)
def test_but_not_in_a_group_that_is_given_up(old, new, is_allowed):
    """It has 30 cases, and the candidate finds 63% of all."""
    labels, scores = simulate(12_000, 0.05, old=1.8, new=2.6)
    scores["new"] = 2.0 * (scores["new"] > 2.2)
    north = np.isin(np.arange(12_000), np.flatnonzero(labels)[:30])
    north[np.flatnonzero(labels == 0)[:600]] = True
    for model, finds in (("old", old), ("new", new)):
        scores[model][north] = np.minimum(scores[model][north], 1.9)
        scores[model][np.flatnonzero(north & (labels == 1))[:finds]] = 2
    found = guards(compare(labels, scores, guard={"north": north}, **GATE))
    on_ranks = found.get(NORTH) or found["north=true: standing"]
    assert (on_ranks.margin > 0) == is_allowed


@pytest.mark.parametrize(("false_alerts", "is_allowed"), [(2, True), (3, False)])
def test_nor_in_one_whose_alerts_may_be_random(false_alerts, is_allowed):
    """Three in ten are cases. 5 of 7 such rows have a chance of 2.9%, and 5 of 8 one of 5.8%."""
    labels, scores = simulate(12_000, 0.1, old=1.8, new=2.6)
    cases, negatives = np.flatnonzero(labels)[:150], np.flatnonzero(labels == 0)[:350]
    north = np.isin(np.arange(12_000), [*cases, *negatives])
    scores["old"][north] -= 2
    scores["new"][north | (scores["new"] < 2)] = 0
    scores["new"][[*cases[:5], *negatives[:false_alerts]]] = 2
    result = compare(labels, scores, guard={"north": north}, **GATE)
    assert (guards(result)[NORTH].margin > 0, result.passed) == (is_allowed, is_allowed)


def test_a_blunter_ranking_withholds_the_verdict_where_the_cut_cannot_tell():
    result = floored(8000, lift=2.1, groups=6, floor=2.4, one_in=50, threshold=2.5)
    blocking = [guard for guard in guards(result).values() if guard.blocks]
    assert min(guard.difference.high for guard in blocking) < 0
    assert not any(guard.shown_worse for guard in blocking)
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)
    assert "tied_scores" in findings(result)
    assert "cannot tell whether it matters at the cut" in page_one(result)
    assert min(blocking, key=lambda guard: guard.difference.value).description in page_one(result)


@pytest.mark.parametrize(
    ("fall", "high", "is_worse"),
    [(0.2, -0.19, False), (0.2, -0.21, True), (0.11, -0.05, False), (0.09, -0.05, True)],
)
def test_a_fall_is_shown_beyond_what_bluntness_explains_or_at_thrice_that(fall, high, is_worse):
    check = Check(RANKING, None, "new", "guards", 0, blunt_fall=fall)
    evidence = Evidence(check, Interval(-0.3, -0.5, high), 0.6, 0.9, None)
    assert (evidence.shown_worse, evidence.is_suspect) == (is_worse, not is_worse)


def test_a_weaker_model_without_ties_is_not_told_to_give_its_full_scores():
    result = floored(8000, lift=1.2, groups=6, floor=-9, one_in=50, threshold=2.5)
    assert any(guard.blocks for guard in guards(result).values() if guard.metric == "standing")
    assert "tied_scores" not in findings(result)


@pytest.mark.parametrize(("negatives", "is_judged"), [(200, True), (120, False)])
def test_a_floor_does_not_hide_a_ranking_that_ten_false_alerts_show(negatives, is_judged):
    """The candidate flags 13 or 8 negatives in the north."""
    labels, scores, north = regions((1.8, 0), (1.4, 0.5), negatives)
    scores["new"][scores["new"] < 2] = 0
    result = compare(labels, scores, guard={"north": north}, weight=np.where(labels, 1, 20), **GATE)
    assert (NORTH in guards(result)) == is_judged


@pytest.mark.parametrize("by", ["guard", "task"])
def test_a_group_that_scores_low_may_lose_what_the_floor_would_cost_the_reference_there(by):
    labels, scores, north = regions((0.8, -1), (0.8, -1), negatives=1000, south=(1.8, 1.8))
    scores["new"][scores["new"] < 2] = 0
    rows = np.arange(len(labels)) % 8 == 0
    labels, north, scores = labels[rows], north[rows], {m: s[rows] for m, s in scores.items()}
    groups = {"guard": {"north": north}, "task": np.where(north, "north", "south")}
    result = compare(labels, scores, id="none", **{by: groups[by]}, **GATE)
    assert result.passed
    if by == "guard":
        ranked = (north & labels) | ~labels
        old, new = (roc_auc_score(labels[ranked], own[ranked]) for own in scores.values())
        assert guards(result)["north=true: standing"].margin == pytest.approx(old - new, abs=0.006)


def test_the_references_own_ties_are_not_broken_to_excuse_a_candidate():
    labels, scores = simulate(12_000, 0.05, old=1.8, new=2.6)
    scores = {"old": 2.0 * (scores["old"] > 2), "new": scores["new"].round()}
    rows = np.argsort(labels)
    labels, scores = labels[rows], {model: own[rows] for model, own in scores.items()}
    assert max(rank_margins(compare(labels, scores, guard=rows % 20, id="none", **GATE))) < 0.03


def test_ties_that_cost_next_to_nothing_excuse_nothing():
    labels, scores = simulate(12_000, 0.05, old=1.8, new=2.2)
    scores["new"] = scores["new"].round(1)
    assert rank_margins(compare(labels, scores, guard=np.arange(12_000) % 20, **GATE)) == {0}


def test_a_few_cases_short_of_the_reference_above_a_floor_is_not_worse():
    """To match it, the list must be worked into the floor, where precision drops off a cliff."""
    labels, scores = simulate(8000, 0.1, old=2.5, new=2.5)
    bar = np.sort(scores["new"][labels == 1])[-((scores["old"] >= 2.5) & (labels == 1)).sum() + 14]
    scores["new"] = np.where(scores["new"] >= bar, scores["new"] - bar + 2.5, 0)
    result = compare(labels, scores, threshold=2.5, resamples=400)
    gap = candidate(result).differences["precision_at_reference_recall"]
    assert gap.high >= gap.standard.high > 0
    assert result.outcomes == {"new": "inconclusive"}
    assert "tied_scores" in findings(result)
    floor = scores["new"] == 0
    needed = (~floor).sum() + 14 * floor.sum() / labels[floor].sum()
    assert f"8,000 alerts, or {needed:.0f} with only part of its last tie" in page_one(result)


def test_a_cut_too_short_to_rule_out_a_grave_loss_excuses_no_ranking():
    labels, scores = simulate(12_000, 0.05, old=1.8, new=1.0)
    scores["new"][np.flatnonzero(labels)[:5]] = 9
    guard = np.arange(12_000) % 20
    result = compare(labels, scores, guard=guard, budget=5, require="not-worse", resamples=200)
    assert rank_margins(result) == {0}
    assert not result.passed


def test_no_fall_is_allowed_where_an_area_decides():
    labels, scores = simulate(12_000, 0.05, old=1.8, new=3.5)
    scores["new"][np.flatnonzero(labels)[:150]] = -9
    result = compare(labels, scores, guard=np.arange(12_000) % 20, resamples=200)
    assert rank_margins(result) == {0}


@pytest.mark.parametrize("by", ["guard", "task"])
def test_a_coarse_winner_is_not_taken_to_halve_each_groups_lead(by):
    labels, scores = simulate(40_000, 0.05, old=1.8, new=2.6)
    scores["new"] = 3.0 * (scores["new"] > 3)
    kept = (labels == 1) | (np.arange(40_000) % 5 == 0)
    options = {by: np.arange(kept.sum()) % 3, "prevalence": 0.05, "threshold": 2.6, "id": "none"}
    result = compare(labels[kept], {m: own[kept] for m, own in scores.items()}, **GATE | options)
    assert roc_auc_score(labels, scores["new"]) < 0.69
    assert not rank_margins(result)
    assert result.outcomes == {"new": "better"}
