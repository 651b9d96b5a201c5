import re

import numpy as np
import pytest
from scipy.stats import norm

from comparer import compare
from tests import oracle
from tests.support import as_runs, candidate, page_one, simulate, simulate_runs

FOR_POWER = norm.ppf(0.975) + norm.ppf(0.8)


def with_a_gap(z, rows=3000):
    """Scores whose difference in ROC-AUC is about z standard errors, and the exact figure."""
    labels, scores = simulate(rows, 0.2, old=1, new=1)
    measured = oracle.delong_z(labels == 1, *scores.values())
    scores["new"] += labels * (z - measured) * 0.0375
    return labels, scores, oracle.delong_z(labels == 1, *scores.values())


@pytest.mark.parametrize("z", [0.7, 1.4, -1])
def test_the_cases_needed_follow_the_textbook_formula(z):
    labels, scores, z = with_a_gap(z)
    needed = candidate(compare(labels, scores, decide_on="roc_auc")).positives_needed
    assert needed == pytest.approx(600 * (FOR_POWER / z) ** 2, rel=0.2)


def test_a_margin_brings_the_goal_nearer():
    labels, scores, z = with_a_gap(0.5)
    gain = candidate(compare(labels, scores)).differences["roc_auc"].value
    needed = candidate(compare(labels, scores, decide_on="roc_auc", margin=gain)).positives_needed
    assert needed == pytest.approx(600 * (FOR_POWER / (2 * z)) ** 2, rel=0.2)


def test_an_estimate_near_zero_is_never_told_that_no_data_would_do():
    found = candidate(compare(*with_a_gap(0.05)[:2], decide_on="roc_auc"))
    assert found.positives_needed is None
    assert "about 2,400 true cases would halve the range" in found.explanation


def test_a_budget_of_rows_must_grow_with_the_data():
    data = simulate(800, old=1.5, new=1.4)
    assert "stay 10% of the rows" in candidate(compare(*data, budget=80)).explanation
    assert "must grow" not in candidate(compare(*data, budget="10%")).explanation


def uneven_groups():
    labels, scores = simulate(6000, 0.2, old=1.5, new=1.6)
    group = np.arange(6000) % 12
    scores["new"] += labels * np.linspace(-0.8, 0.8, 12)[group]
    return labels, scores, group


@pytest.mark.parametrize(("option", "lack"), [("cluster", "clusters"), ("period", "periods")])
def test_the_advice_names_what_is_lacking(option, lack):
    labels, scores, group = uneven_groups()
    assert compare(labels, scores).outcomes == {"new": "better"}
    explanation = candidate(compare(labels, scores, **{option: group})).explanation
    assert re.search(rf"about \d+ {lack}.* would settle it; this data has 12\.", explanation)


def test_more_runs_are_advised_where_runs_vary_most_and_more_cases_where_rows_do():
    labels, scores = simulate_runs(3, 3, gain=0.3, spread=0.4, rows=8000)
    found = candidate(compare(labels, as_runs(scores), resamples=400))
    assert (found.outcome, found.positives_needed) == ("inconclusive", None)
    assert f"about {found.runs_needed} runs of each model would settle it" in found.explanation

    labels, scores = simulate_runs(8, 8, gain=0.1, spread=0)
    found = candidate(compare(labels, as_runs(scores)))
    assert (found.outcome, found.runs_needed) == ("inconclusive", None)
    assert found.positives_needed > 150


def test_two_periods_that_agree_are_told_to_add_periods():
    labels, scores = simulate(6000, 0.15, old=1.5, new=1.65)
    labels, period = np.tile(labels, 2), np.arange(12_000) // 6000
    scores = {model: np.tile(own, 2) for model, own in scores.items()}
    assert compare(labels, scores, slice=period, run="none").outcomes == {"new": "better"}
    result = compare(labels, scores, period=period)
    assert result.outcomes == {"new": "inconclusive"}
    assert re.search(r"about \d periods would settle it", candidate(result).explanation)
    assert "from period to period" in candidate(result).dissent


@pytest.mark.parametrize(
    ("prevalence", "weight", "options", "is_said"),
    [
        (0.6, 20, {}, True),
        (0.4, 20, {}, False),
        (0.6, 2, {}, False),
        (0.6, 20, {"threshold": 1, "decide_on": "recall"}, False),
    ],
)
def test_where_fewer_negatives_than_cases_were_sampled_they_are_asked_for_first(
    prevalence, weight, options, is_said
):
    labels, scores = simulate(600, prevalence, old=1.5, new=1.5)
    result = compare(labels, scores, weight=np.where(labels, 1, weight), resamples=200, **options)
    assert result.outcomes == {"new": "inconclusive"}
    assert ("first keep more of those" in page_one(result)) == is_said
