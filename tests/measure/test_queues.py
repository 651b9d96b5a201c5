"""A budget for each day."""

import numpy as np
import pytest

from comparer import compare
from comparer.inputs.study.study import Groups
from tests import oracle
from tests.support import (
    metrics,
    page_one,
    refusal,
    review_of,
    simulate,
    study_of,
    with_cases,
)

DAY = np.repeat(np.arange(8), [6, 40, 90, 120, 60, 200, 14, 70])


def counts_by_day(labels, scores, weights, budgets):
    """False alerts and cases found, in all the days together."""
    days = [(day == DAY) & (weights > 0) for day in range(8)]
    return np.sum(
        [
            oracle.at_budget(labels[rows], scores[rows], weights[rows], budget)
            for rows, budget in zip(days, budgets, strict=True)
        ],
        axis=0,
    )


@pytest.mark.parametrize("places", [0, 9])
@pytest.mark.parametrize("weight", [None, np.random.default_rng(0).uniform(0.6, 2, 600)])
@pytest.mark.parametrize("budget", [15, "20%"])
def test_each_day_is_ranked_and_cut_by_itself(places, weight, budget):
    labels, scores = simulate(600, 0.2)
    scores = {name: (own + DAY).round(places) for name, own in scores.items()}
    result = compare(labels, scores, budget=budget, per={"day": DAY}, weight=weight, resamples=40)
    weights = np.ones(600) if weight is None else weight
    budgets = [15] * 8 if budget == 15 else 0.2 * np.bincount(DAY, weights)
    queues = result.report.sections.queues
    for name, own in scores.items():
        fp, tp = counts_by_day(labels == 1, own, weights, budgets)
        assert metrics(result, name).precision.value == pytest.approx(tp / (tp + fp))
        assert metrics(result, name).recall.value == pytest.approx(tp / (weights @ labels))
        assert queues.found[name][queues.start] == pytest.approx(tp)


def test_each_resample_is_cut_within_its_days():
    labels, scores = simulate(600, 0.2)
    study = with_cases(study_of(labels, scores), per=Groups(DAY, list("abcdefgh")))
    run = review_of(study, budget=15, per="day", resamples=40).measurement.only_run("new")
    scope = run.curve.scope
    drawn = scope.bootstrap.tally(scope.sample, lambda rows: np.eye(600)[:, rows])
    worked = np.minimum(1, 15 / np.bincount(DAY))
    for lane in range(0, 41, 8):
        weights = drawn[:, lane]
        budgets = worked * np.bincount(DAY, weights)
        expected = counts_by_day(labels == 1, scores["new"], weights, budgets)
        assert (run.cut.counts.fp[lane], run.cut.counts.tp[lane]) == pytest.approx(expected)


def test_a_model_that_only_knows_the_busy_days_wins_the_month_and_no_day():
    rng, day = np.random.default_rng(0), np.arange(6000) // 200
    busy = day % 6 == 0
    labels = rng.random(6000) < np.where(busy, 0.4, 0.04)
    old = rng.normal(size=6000) + labels
    scores = {"old": old, "new": old + 3 * busy + rng.normal(0, 0.1, 6000)}
    assert compare(labels, scores, budget=300).outcomes == {"new": "better"}
    assert compare(labels, scores, budget=10, per=day).outcomes == {"new": "inconclusive"}


def test_page_one_says_what_span_a_budget_covers_and_what_to_deploy():
    labels, scores = simulate(600, 0.2)
    daily = compare(labels, scores, budget=15, per={"day": DAY})
    assert "working the top 15 per day" in daily.verdict.headline
    assert "In the same 110 reviews" in page_one(daily)
    assert "8 days, 2 of them small enough to be worked whole" in page_one(daily)
    assert daily.verdict.models[1].rounded_threshold is None
    assert "all 8 periods together" in page_one(compare(labels, scores, budget=15, period=DAY))


def test_a_budget_that_takes_every_day_whole_is_refused():
    assert "every row" in refusal(*simulate(600), budget=200, per=DAY, using=compare)
