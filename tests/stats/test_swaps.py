from itertools import product

import numpy as np
import pytest
from scipy import integrate, stats

from comparer.stats.swaps import (
    chance_for_the_largest,
    chance_of_loss,
    correlation_within,
    design_effect,
)


@pytest.mark.parametrize(("lost", "gained"), [(1, 0), (8, 0), (9, 3), (5, 4)])
def test_equal_rows_give_the_sign_test(lost, gained):
    changes = np.array([-0.1] * lost + [0.1] * gained + [0] * 5)
    exact = stats.binomtest(lost, lost + gained, alternative="greater").pvalue
    assert chance_of_loss(0.1 * (lost - gained), changes) == pytest.approx(exact)


@pytest.mark.parametrize("seed", range(3))
def test_heavy_tails_agree_with_swapping_in_every_way(seed):
    sizes = np.random.default_rng(seed).lognormal(0, 2, 17)
    sums = np.array(list(product((-1, 1), repeat=17))) @ sizes
    assert chance_of_loss(np.quantile(sums, 0.99), sizes) == pytest.approx(0.01, rel=0.15)


def test_many_rows_give_the_normal_tail():
    assert chance_of_loss(250, np.ones(10_000)) == pytest.approx(stats.norm.sf(2.5), rel=1e-3)


@pytest.mark.parametrize("truth", [0, 0.1, 0.8])
def test_the_correlation_leaves_out_what_a_group_of_few_units_shares(truth):
    rng = np.random.default_rng(0)
    units = rng.integers(6000, size=60_000)
    groups = units // 3
    values = rng.normal(0, 5, 2000)[groups] + rng.normal(0, truth**0.5, 6000)[units]
    values += rng.normal(0, (1 - truth) ** 0.5, len(units))
    assert correlation_within(units, groups, values) == pytest.approx(truth, abs=0.012)


def test_two_units_that_differ_count_beside_one_that_does_not():
    units, values = np.arange(8) // 4, np.array([0, 1, 2, 3, 4, 5, 6, 7.0])
    between, within = 32, 10 / 6
    between = (between + within) / 2
    expected = (between - within) / (between + 3 * within)
    assert correlation_within(units, np.zeros(8, int), values) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
def test_the_largest_cases_are_read_where_the_likelihood_ratio_peaks(seed):
    rng = np.random.default_rng(seed)
    stakes, gains = rng.integers(30, size=60), rng.choice([-1, -1, -0.5, 0, 1], 60)

    def ratio(least):
        own = gains[stakes >= least]
        lost, gained = -own[own < 0].sum() / 2, own[own > 0].sum() / 2
        return 2 * integrate.quad(lambda p: (2 * p) ** lost * (2 - 2 * p) ** gained, 0.5, 1)[0]

    large = [least for least in stakes if stakes[stakes > least].sum() < 0.9 * stakes.sum()]
    assert chance_for_the_largest(stakes, gains, 2) == pytest.approx(1 / max(map(ratio, large)))


def test_small_cases_may_be_dropped():
    stakes = np.repeat([100, 1], [10, 100])
    assert chance_for_the_largest(stakes, np.where(stakes > 1, 0.0, -1), 1) == 1


def test_the_largest_cases_seldom_accuse_a_level_model():
    rng, stakes = np.random.default_rng(0), np.arange(300)
    chances = [chance_for_the_largest(stakes, rng.choice([-1, 1], 300), 1) for _ in range(1000)]
    assert 0.01 < np.mean(np.array(chances) < 0.05) < 0.05


def test_copies_count_as_one_row_and_independent_rows_each_for_itself():
    units = np.arange(40) // 8
    assert (design_effect(units, 1), design_effect(units, 0)) == (8, 1)
