"""Runs, folds and periods, against the published analyses written the slow way."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from comparer import compare
from comparer.stats.variation import Design, Prior, poisson_shortfall, prior_from_tasks, variance_of
from tests import oracle
from tests.support import (
    as_runs,
    candidate,
    findings,
    fold_of,
    review_of,
    simulate,
    simulate_runs,
    study_of,
    study_of_folds,
)

ON_ROC_AUC = {"decide_on": "roc_auc", "resamples": 4000}


def reach(gap):
    return (gap.high - gap.low) / 2


@pytest.mark.parametrize(("runs", "spread"), [(3, 0.3), (5, 0.1), (8, 0.02)])
@pytest.mark.parametrize("paired", [True, False])
def test_runs_agree_with_obuchowski_and_rockette(runs, spread, paired):
    labels, scores = simulate_runs(runs, runs, 0.2, spread, rows=1200)
    expected = (oracle.paired_runs if paired else oracle.unpaired_runs)(labels, *scores.values())
    gap = review_of(study_of(labels, scores), paired_runs=paired, **ON_ROC_AUC).featured.deciding
    assert gap.interval.value == pytest.approx(expected.gap)
    assert gap.interval.variance.total == pytest.approx(expected.variance, rel=0.06)
    # The unseen case adds a little.
    assert 0.96 < reach(gap.interval) / expected.reach < 1.12


def test_pairing_takes_out_what_runs_of_one_name_share():
    labels, scores = simulate_runs(4, 4, gain=0.4, spread=0)
    shared = np.array([[-0.5], [-0.2], [0.2], [0.5]]) * labels
    runs = as_runs({name: own + shared for name, own in scores.items()})
    assert compare(labels, runs).outcomes == {"new": "inconclusive"}
    assert compare(labels, runs, paired_runs=True).outcomes == {"new": "better"}


@pytest.mark.parametrize("single", ["old", "new"])
def test_one_run_borrows_the_spread_of_several(single):
    labels, scores = simulate_runs(**{"old": 5, "new": 5, single: 1}, spread=0.3)
    (several,) = (runs for runs in scores.values() if len(runs) > 1)
    spread = np.var([roc_auc_score(labels, run) for run in several], ddof=1)
    variance = review_of(study_of(labels, scores), **ON_ROC_AUC).featured.deciding.interval.variance
    assert variance.repeats == pytest.approx(spread * (1 + 1 / 5))


def test_two_single_runs_borrow_the_spread_of_a_third_model():
    labels, scores = simulate_runs(1, 5, spread=0.3)
    spread = np.var([roc_auc_score(labels, run) for run in scores["new"]], ddof=1)
    review = review_of(study_of(labels, scores | {"once": scores["new"][0]}), **ON_ROC_AUC)
    assert review.judgements["once"].deciding.interval.variance.repeats == pytest.approx(2 * spread)


@pytest.mark.parametrize(("repeats", "splits"), [(1, 5), (3, 5), (1, 3)])
def test_folds_agree_with_nadeau_and_bengios_corrected_t(repeats, splits):
    labels, scores = simulate(3000, 0.3, old=1.2, new=1.2)
    rng, folds, gaps = np.random.default_rng(0), [], []
    for _ in range(repeats):
        for at, rows in enumerate(rng.permutation(3000).reshape(splits, -1)):
            own = {name: values[rows] for name, values in scores.items()}
            own["new"] = own["new"] + labels[rows] * 0.2 * at
            folds.append(fold_of(labels[rows], own, rows))
            gaps.append(np.diff([roc_auc_score(labels[rows], each) for each in own.values()])[0])
    variance = (1 / len(gaps) + 1 / (splits - 1)) * np.var(gaps, ddof=1)
    gap = review_of(study_of_folds({"": folds}), **ON_ROC_AUC).featured.deciding.interval
    assert (gap.value, gap.variance.total) == pytest.approx((np.mean(gaps), variance))
    expected = stats.t.ppf(0.975, len(gaps) - 1) * variance**0.5
    assert reach(gap) == pytest.approx(expected, rel=0.06)


def test_folds_that_agree_by_chance_still_vary_as_their_rows_do():
    lanes = np.r_[0.1, np.random.default_rng(0).normal(0.1, 0.02, 500)]
    variance = variance_of(lanes, [np.array([lanes] * 5)], Design(500, 300, fold_overlap=0.25))
    assert (variance.total, variance.freedom) == pytest.approx((lanes[1:].var(), 4))


@pytest.mark.parametrize("option", ["period", "cluster"])
def test_groups_that_differ_give_a_t_interval_over_the_groups(option):
    labels, scores = simulate(24_000, 0.25, old=1.2, new=1.2)
    group = np.arange(24_000) % 12
    scores["new"] += labels * np.linspace(-0.5, 0.5, 12)[group]
    gaps = [
        np.diff([roc_auc_score(labels[group == g], own[group == g]) for own in scores.values()])[0]
        for g in range(12)
    ]
    result = compare(labels, scores, resamples=1000, **{option: group})
    expected = stats.t.ppf(0.975, 11) * stats.sem(gaps)
    assert reach(candidate(result).differences["roc_auc"]) == pytest.approx(expected, rel=0.1)
    assert ("varies_over_time" in findings(result)) == (option == "period")


def test_steady_periods_cost_little():
    labels, scores = simulate(6000)
    plain, dated = (
        candidate(compare(labels, scores, period=period)).differences["roc_auc"]
        for period in (None, np.arange(6000) % 40)
    )
    assert 1 <= reach(dated) / reach(plain) < 1.25


@pytest.mark.parametrize("units", [2, 5, 12, 60, 199])
def test_the_shortfall_of_a_poisson_bootstrap_of_a_mean(units):
    drawn = np.arange(1, 600)
    chances = stats.poisson.pmf(drawn, units)
    shown = (units - 1) / units * np.average(1 / drawn, weights=chances)
    assert poisson_shortfall(units) == pytest.approx(max(1, 1 / units / shown))


@pytest.mark.parametrize("units", [0, 1, 1.5, 200, 10**6])
def test_no_shortfall_is_applied_where_it_has_no_meaning_or_no_size(units):
    assert poisson_shortfall(units) == 1


def test_degrees_of_freedom_are_satterthwaites():
    rng = np.random.default_rng(0)
    by_row, by_period = rng.normal(0, 1, 400), rng.normal(0, 3, 200)
    runs = np.array([[-2], [0], [2]]) + np.r_[0, by_row, by_period]
    variance = variance_of(runs.mean(axis=0), [runs], Design(400, units=31, periods=5))
    terms = np.array([by_row.var(), 4 / 3, by_period.var() * poisson_shortfall(5) - by_row.var()])
    assert (variance.rows, variance.repeats, variance.periods) == pytest.approx(terms)
    assert variance.freedom == pytest.approx(terms.sum() ** 2 / (terms**2 / [30, 2, 4]).sum())
    assert variance.total == pytest.approx(terms.sum())


@pytest.mark.parametrize(
    ("periods", "freedom", "lacks"), [(2, 4 / 3, True), (3, 3, True), (6, 12, False)]
)
def test_periods_that_agree_bound_the_degrees_of_freedom(periods, freedom, lacks):
    lanes = np.r_[0, np.random.default_rng(0).normal(0, 1, 400), np.zeros(200)]
    variance = variance_of(lanes, [lanes[None]], Design(400, units=500, periods=periods))
    assert (variance.freedom, variance.lacks_periods) == (pytest.approx(freedom), lacks)


def tasks_with_ratios(ratios, runs=4):
    """The variance between runs in each task is that ratio to the variance of its resamples."""
    rng, tasks = np.random.default_rng(0), []
    for ratio in ratios:
        scale = rng.uniform(0.005, 0.02)
        lanes = scale * np.array([0, 1, -1])
        new, old = rng.normal(0, scale * (ratio * runs / 2) ** 0.5, (2, runs, 1))
        tasks.append([new + 1.5 * lanes, old + 0.5 * lanes])
    return tasks


def test_the_prior_of_many_tasks_recovers_how_their_variances_were_drawn():
    ratios = 3 * 6 / np.random.default_rng(1).chisquare(6, 1500)
    prior = prior_from_tasks(tasks_with_ratios(ratios), Design(2, 100))
    assert prior.ratio == pytest.approx(3, rel=0.06)
    assert prior.freedom == pytest.approx(6, rel=0.2)


def test_tasks_lend_no_more_freedom_than_there_are_tasks_and_at_most_twenty():
    def prior(copies, others=()):
        return prior_from_tasks([*tasks_with_ratios([1]) * copies, *others], Design(2, 100))

    assert (prior(4).freedom, prior(50).freedom) == pytest.approx((4, 20))
    without_runs, without_rows = (
        [np.array([[0, 1, -1]] * 2), np.zeros((2, 3))],
        [np.eye(2)[:, [0] * 3]] * 2,
    )
    assert prior(3, [without_runs, without_rows]) is None


def test_a_prior_moderates_the_variance_between_runs():
    runs = np.array([[-2], [0], [2]]) + np.array([0, 2, -2])
    design = Design(2, units=1e9, prior=Prior(ratio=0.5, freedom=6))
    variance = variance_of(runs.mean(axis=0), [runs], design)
    assert variance.repeats == pytest.approx((6 * 0.5 * 4 + 2 * 4 / 3) / 8)
    assert variance.freedom == pytest.approx(8 * (variance.total / variance.repeats) ** 2)


def test_two_of_anything_are_enough_to_vary():
    two, one = np.array([[-1.0], [1.0]]) + np.zeros(3), np.zeros((1, 3))

    def between(repeats, lender=None, **design):
        return variance_of(one[0], repeats, Design(2, 100, **design), lender).total

    assert between([two, two]) == pytest.approx(2 / 2 + 2 / 2)
    assert between([two, one]) == pytest.approx(2 / 2 + 2)
    assert between([one, one], lender=two) == pytest.approx(2 + 2)
    assert between([two, 0 * two], fold_overlap=1) == pytest.approx((1 / 2 + 1) * 2)
    assert between([one, one], lender=one) == between([one, one], fold_overlap=1) == 0
    by_period = variance_of(np.array([0, 0, 0, -1, 1.0]), [one], Design(2, 100, periods=2))
    assert (by_period.total, by_period.freedom) == pytest.approx((poisson_shortfall(2), 1))
