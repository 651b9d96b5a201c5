"""Intervals from made-up resamples, whose right answers are known in closed form."""

import math

import numpy as np
import pytest
from scipy import stats

from comparer.stats.intervals import (
    Inference,
    Interval,
    Resampled,
    between_extremes,
    critical_value,
    widening_for_many,
)
from comparer.stats.variation import Design

RESAMPLES, MANY = 3999, 1e12
NORMAL = np.random.default_rng(0).permutation(stats.norm.ppf(np.arange(1, 4000) / 4000))
NORMAL_QUANTILE = stats.norm.ppf(0.975)


def inference(units=MANY, confidence=0.95, resamples=RESAMPLES):
    return Inference(confidence, 0, Design(resamples, units))


def metric(value, spread=0.0, bias=0.0, cases=MANY, **others):
    lanes = np.r_[value, value + bias + spread * NORMAL]
    return Resampled(lanes, cases, cases, **others).within(0, 1)


def ends(interval):
    return pytest.approx((interval.low, interval.high), abs=1e-6)


@pytest.mark.parametrize("units", [2, 5, 12, MANY])
@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_normal_resamples_give_students_interval(units, confidence):
    found = inference(units, confidence).interval(metric(0.5, 0.01))
    assert ends(found) == stats.t.interval(confidence, units - 1, 0.5, 0.01)
    assert found.standard == pytest.approx(stats.norm.interval(confidence, 0.5, 0.01))


def test_a_family_gets_bonferronis_level():
    found = inference(12).interval(metric(0.5, 0.01), widening_for_many(10, 0.95))
    assert ends(found) == stats.t.interval(0.995, 11, 0.5, 0.01)
    assert widening_for_many(0, 0.95) == widening_for_many(1, 0.95) == pytest.approx(1)


@pytest.mark.parametrize("z", [-3, -1, 0, 0.5, 2])
def test_the_p_value_is_two_sided(z):
    found = inference().difference(metric(0.5 + 0.01 * z, 0.01), metric(0.5))
    assert found.p_value == pytest.approx(2 * stats.norm.sf(abs(z)), abs=6e-4)
    assert found.p_value <= 1


def test_the_least_p_value_is_set_by_the_resamples():
    assert inference().difference(metric(0.9, 0.01), metric(0.1)).p_value == 2 / 4000


@pytest.mark.parametrize("bias", [-0.01, 0.01])
def test_biased_resamples_are_centred_unless_they_jump(bias):
    reach = 0.02 * NORMAL_QUANTILE
    assert ends(inference().interval(metric(0.5, 0.02, bias))) == (0.5 - reach, 0.5 + reach)
    jumping = inference().interval(metric(0.5, 0.02, bias, jumps=True))
    assert ends(jumping) == (0.5 - reach + min(bias, 0), 0.5 + reach + max(bias, 0))


def share_of_an_unseen_case(mean, cases):
    weight = stats.gamma.ppf(0.975, mean)
    return weight / (cases + weight)


def test_a_sample_without_errors_gets_about_jeffreys_interval():
    perfect, hopeless = (inference().interval(metric(value, cases=40)) for value in (1.0, 0.0))
    assert (perfect.low, perfect.high) == pytest.approx(
        (stats.beta.ppf(0.025, 40.5, 0.5), 1), 0.003
    )
    assert (hopeless.low, hopeless.high) == pytest.approx((0, 1 - perfect.low))


def test_an_unseen_case_counts_against_each_side_of_a_difference():
    new, old = metric(0.8, cases=20), metric(0.7, cases=20, floor=0.5, ceiling=0.9)
    share, found = share_of_an_unseen_case(0.25, 20), inference().difference(new, old)
    expected = (0.1 - share * (0.8 + 0.2), 0.1 + share * (0.2 + 0.2))
    assert (found.low, found.high) == pytest.approx(expected, abs=5e-4)
    assert ends(inference().difference(new, new, alike=True)) == (0, 0)


def test_a_case_that_all_models_miss_moves_one_model_and_no_difference():
    thin = metric(1.0, cases_alone=10)
    low = inference().interval(thin).low
    assert low == pytest.approx(1 - share_of_an_unseen_case(0.5, 10), abs=1e-3)
    assert ends(inference().difference(thin, thin)) == (0, 0)


def test_a_floor_falls_by_a_share_of_the_range_and_never_rises():
    bounded = Resampled(np.zeros(2), 1, 1, floor=0.5).within(-1, 1)
    assert (bounded.falling_by(0.1).floor, bounded.falling_by(0.6).floor) == pytest.approx(
        (0.5, -0.2)
    )


def test_intervals_stay_within_what_the_metric_can_be():
    wide = metric(0.5, 0.1)
    assert ends(inference(2).interval(wide)) == (0, 1)
    narrower = metric(0.5).within(0.2, 0.9)
    assert ends(inference(2).difference(wide, narrower)) == (-0.9, 0.8)


def test_undefined_resamples_are_counted_and_left_out():
    lanes = np.r_[metric(0.5, 0.01).lanes, np.full(100, np.nan)]
    found = inference(resamples=4099).interval(Resampled(lanes, MANY, MANY).within(0, 1))
    assert (found.undefined, ends(found)) == (100, stats.norm.interval(0.95, 0.5, 0.01))


@pytest.mark.parametrize(("defined", "expected"), [(0, (0, 1)), (38, (0, 1)), (39, (0.5, 0.5))])
def test_too_few_resamples_rule_out_nothing(defined, expected):
    few = metric(0.5)
    few.lanes[1 + defined :] = np.nan
    found = inference().interval(few)
    assert (ends(found), found.undefined) == (expected, RESAMPLES - defined)
    assert (found.p_value == 1) == (defined < 39)


def test_an_undefined_value_has_no_interval():
    found = inference().interval(metric(math.nan))
    assert np.isnan([found.low, found.high, found.p_value]).all()
    assert found.undefined == RESAMPLES


def test_a_rounding_error_is_no_difference():
    found = inference().difference(metric(0.1 + 0.2), metric(0.3), alike=True)
    assert (found.low, found.standard, found.p_value) == (0, (0, 0), 1)


def test_other_seeds_lie_two_and_a_half_standard_errors_either_side():
    widest, narrowest = inference().interval(metric(0.5, 0.01)).other_seeds
    assert widest == pytest.approx(stats.norm.interval(1 - 2 * 75 / 4000, 0.5, 0.01))
    assert narrowest == pytest.approx(stats.norm.interval(1 - 2 * 125 / 4000, 0.5, 0.01))


def test_related_differences_are_widened_as_far_as_they_are_independent():
    independent = list(np.random.default_rng(0).normal(3, [[0.1], [1], [2], [9]], (4, 4000)))
    sidak = stats.norm.isf((1 - 0.95**0.25) / 2) / NORMAL_QUANTILE
    widening = inference().widening_for_related
    assert widening(independent) == pytest.approx(sidak, abs=0.02)
    assert widening(independent[:2]) == pytest.approx(2.236 / NORMAL_QUANTILE, abs=0.02)
    constant, undefined = np.zeros(4000), np.full(4000, np.nan)
    assert widening([*independent, constant, undefined]) == widening(independent)
    assert widening(independent[:1] * 4) == widening([constant] * 2) == pytest.approx(1)


@pytest.mark.parametrize(("between_runs", "own_noise"), [(0.02, 0.0), (0.002, 0.02)])
def test_the_runs_own_spread_replaces_the_part_that_resampling_shows(between_runs, own_noise):
    rng = np.random.default_rng(0)
    values = 0.5 + between_runs * stats.zscore(rng.normal(size=(9, 1)), ddof=1)
    runs = np.c_[values, values + 0.005 * NORMAL + rng.normal(0, own_noise, (9, RESAMPLES))]
    found = inference().interval(Resampled(runs.mean(0), MANY, MANY, repeats=runs).within(0, 1))
    shared = np.cov(runs[:, 1:])[~np.eye(9, dtype=bool)].mean()
    assert found.variance.total == pytest.approx(shared + between_runs**2 / 9, rel=0.001)
    low, high = stats.t.interval(0.95, found.variance.freedom, 0.5, found.variance.total**0.5)
    assert found.high - found.low == pytest.approx(high - low, rel=0.05)
    assert found.high + found.low == pytest.approx(1, abs=0.1 * (high - low))


@pytest.mark.parametrize("bias", [-0.01, 0.01])
def test_a_mean_over_parts_allows_for_twice_the_bias_that_resamples_show(bias):
    def difference(**kind):
        return inference().difference(metric(0.6, 0.02, bias, **kind), metric(0.5))

    low, high = stats.norm.interval(0.95, 0.1, 0.02)
    widened = (low - 2 * max(bias, 0), high - 2 * min(bias, 0))
    assert ends(difference(is_biased=True, parts=2)) == widened
    assert ends(difference(is_biased=True)) == (low, high)
    assert ends(difference(parts=2)) == (low, high)


def test_an_open_value_has_the_range_of_both_its_extremes():
    worst, best = Interval(0.1, -0.1, 0.3), Interval(0.4, 0.2, 0.6)
    found = between_extremes(best, worst)
    assert (found.low, found.high, found.extremes) == (-0.1, 0.6, (worst, best))
    assert math.isnan(found.value)
    settled = between_extremes(worst, Interval(0.1, 0, 0.5))
    assert (settled.value, settled.low, settled.high, settled.extremes) == (0.1, -0.1, 0.5, ())


def test_the_critical_value_is_the_normal_quantile():
    assert critical_value(0.95) == pytest.approx(NORMAL_QUANTILE)


def test_a_value_below_the_floor_is_not_lifted_by_an_unseen_case():
    assert inference().interval(metric(0.3, cases=5, floor=0.5)).low == 0.3
    found = inference().difference(metric(0.3, cases=5, floor=0.5), metric(0.1, 0.01))
    assert found.low == pytest.approx(0.2 - 0.01 * NORMAL_QUANTILE)


def test_equal_models_have_a_p_value_of_one_and_one_candidate_needs_no_widening():
    assert inference().difference(metric(0.5), metric(0.5), alike=True).p_value == 1
    assert inference().widening_for_related([metric(0.5, 0.1).lanes]) == 1


def test_runs_alone_give_the_t_interval_of_their_mean():
    values = np.array([0.48, 0.5, 0.51, 0.55])
    runs = np.repeat(values[:, None], 1 + RESAMPLES, axis=1)
    found = inference().interval(Resampled(runs.mean(0), MANY, MANY, repeats=runs).within(0, 1))
    expected = stats.t.interval(0.95, 3, values.mean(), stats.sem(values))
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-4)
    assert found.low + found.high == pytest.approx(2 * values.mean())


def test_few_clusters_do_not_enlarge_the_unseen_row():
    found = Inference(0.95, 0, Design(RESAMPLES, units=3, rows=11)).interval(metric(1.0, cases=40))
    for_rows = stats.t.ppf(0.975, 10) / NORMAL_QUANTILE
    assert 1 - found.low == pytest.approx(for_rows * share_of_an_unseen_case(0.5, 40), rel=0.003)
