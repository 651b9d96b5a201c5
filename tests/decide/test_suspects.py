"""The bars that a loss must clear, on checks whose chances are given."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from comparer.decide.checks import Check, Evidence, make_check
from comparer.decide.suspects import is_money_in_doubt, with_suspects
from comparer.decide.unproven import with_rows_asked
from comparer.measure.large_cases import stakes_and_gains
from comparer.measure.metrics import METRICS
from comparer.measure.subsets import Subset
from comparer.stats.intervals import Interval
from comparer.stats.variation import Variance
from tests.support import review_of, simulate, study_of, with_cases

STEADY = Variance(0.01, 0.01, 0, 0, freedom=99)


def evidence(gain=-0.1, low=-0.5, variance=STEADY, role="guards", group="a", **chances):
    check = Check(METRICS["recall"], Subset({}, None, "site", group), "new", role, 0, **chances)
    return Evidence(check, Interval(gain, low, 0.5, variance=variance), 0.8 + gain, 0.8, None)


def is_suspect(first, *others, beside=()):
    return with_suspects([first, *others], 0.95, beside)[0].is_suspect


@pytest.mark.parametrize(
    ("bar", "given"),
    [
        (0.0225, {}),
        (0.045, {"gain": -0.21}),
        (0.0225, {"gain": -0.19}),
        (0.0225, {"gain": -0.21, "role": "decides"}),
        (0.0225 / 2, {"gain": -0.21, "counts_amounts": True}),
        (0.0225, {"gain": -0.05, "low": -0.07, "counts_amounts": True}),
    ],
)
def test_the_bar_for_one_check(bar, given):
    assert is_suspect(evidence(by_swaps=0.99 * bar, **given))
    assert not is_suspect(evidence(by_swaps=1.01 * bar, **given))


def whole(**given):
    found = evidence(counts_amounts=True, **given)
    return replace(found, check=replace(found.check, subset=Subset({})))


def test_all_the_money_is_in_doubt_where_it_falls_and_may_fall_by_a_tenth():
    assert is_money_in_doubt(whole(gain=-0.001, low=-0.09))
    assert not is_money_in_doubt(whole(gain=-0.001, low=-0.07))
    assert not is_money_in_doubt(whole(gain=-1e-10))
    assert not is_money_in_doubt(evidence(counts_amounts=True))


def test_the_guard_on_all_the_money_shares_its_chance_with_none_and_needs_none_for_a_quarter():
    groups = [evidence(group=name) for name in "abc"]
    assert is_suspect(whole(by_swaps=0.011), *groups)
    assert not is_suspect(whole(by_swaps=0.012, gain=-0.19), *groups)
    assert is_suspect(whole(gain=-0.21))
    assert not is_suspect(whole(gain=-0.21, role="decides"))


def test_a_rounding_error_is_no_loss():
    none = Variance(0, 0, 0, 0, freedom=3)
    assert not is_suspect(evidence(-5e-11, variance=none, by_swaps=0.0))
    assert is_suspect(evidence(-1e-5, variance=none))


def test_runs_that_agree_do_not_undercut_the_rows_variance():
    agreeing = Variance(0.01, 1e-5, 1e-5, 0, freedom=4)
    assert [is_suspect(evidence(gain, variance=agreeing)) for gain in (-0.16, -0.18)] == [False] * 2
    assert is_suspect(evidence(-0.21, variance=agreeing))


@pytest.mark.parametrize(("low", "counts"), [(-0.09, True), (-0.07, False)])
def test_the_largest_cases_count_where_the_range_allows_a_loss_of_a_tenth(low, counts):
    assert is_suspect(evidence(-0.01, low, by_large_cases=1e-6, counts_amounts=True)) == counts


def test_a_group_where_the_models_are_alike_is_not_counted():
    alike = evidence(0.0, variance=Variance(0, 0, 0, 0, freedom=99), group="b")
    assert is_suspect(evidence(by_swaps=0.02), alike)


@pytest.mark.parametrize(("gain", "is_counted"), [(0.0, True), (0.12, True), (0.14, False)])
def test_a_group_that_plainly_gains_is_not_counted(gain, is_counted):
    assert is_suspect(evidence(by_swaps=0.02), evidence(gain, group="b")) != is_counted


@pytest.mark.parametrize(("luck", "borrowed"), [(0.5, 1), (1.4, 1.4), (3, 3 + 2 * 1.5)])
def test_luck_elsewhere_is_corrected_for_shared_training_where_it_is_beyond_chance(luck, borrowed):
    """Eight other groups of two folds give it a standard error of a half."""
    calm = Variance(1e-4, 0, 1e-4, 0, freedom=1, correction=3)
    others = [evidence(variance=replace(calm, repeats=3e-4 * luck))] * 8
    bar = norm.ppf(0.0225) * np.sqrt(1e-4 * (1 / 4 + 3 / 4 * borrowed))
    assert is_suspect(evidence(1.01 * bar, variance=calm), beside=others)
    assert not is_suspect(evidence(0.99 * bar, variance=calm), beside=others)


def ranged(chance, gain=-0.1, group="a", metric="recall", **given):
    """Its range, widened by half for its family, would show its loss at that chance."""
    reach = 1.5 * norm.ppf(0.975) * gain / norm.ppf(chance)
    found = evidence(gain, group=group, **given)
    subset = found.check.subset if group else Subset({})
    check = replace(found.check, metric=METRICS[metric], subset=subset)
    return Evidence(check, replace(found.interval, high=gain + reach), 0.8 + gain, 0.8, None, 1.5)


LEVEL, GAINS = evidence(0.0, group="level"), evidence(0.3, group="gains")


@pytest.mark.parametrize(
    ("bar", "given", "others", "would_pass"),
    [
        (0.0225, {}, [GAINS], False),
        (0.0225 / 2, {}, [GAINS, LEVEL], True),
        (0.0225 / 2, {}, [ranged(0.99, 0.3, None)], False),
        (0.0225, {}, [ranged(0.99, 0.3, None)], True),
        (0.0225 / 2, {"gain": -0.21}, [LEVEL], False),
        (0.0225, {"gain": -0.21}, [LEVEL], True),
        (0.0225 / 2, {}, [ranged(0.99, 0.3, "b", "value_found", counts_amounts=True)], True),
        (0.0225 / 2, {}, [ranged(0.4, -0.01, "b", "precision")], True),
        (0.0225, {}, [GAINS, ranged(0.4, -0.01, "gains", "precision")], True),
    ],
)
def test_the_bar_for_an_ordinary_range(bar, given, others, would_pass):
    def is_suspect_at(chance):
        family = [ranged(chance, **given), *others]
        return with_suspects(family, 0.95, would_pass=would_pass)[0].is_suspect

    assert is_suspect_at(0.99 * bar)
    assert not is_suspect_at(1.01 * bar)


@pytest.mark.parametrize(("others", "own"), [(3, 9 / 12), (30, 9 / 29)])
def test_before_a_pass_the_other_groups_say_how_much_ten_folds_vary(others, own):
    calm = Variance(1e-4, 0, 2e-4, 0, freedom=9, correction=2)
    gains = [evidence(0.2, variance=calm, group=str(at)) for at in range(others)]
    bar = norm.ppf(0.0225) * np.sqrt(1e-4 * (4 * own + 1 - own))

    def is_suspect_at(gain, would_pass=True):
        family = [evidence(gain, variance=replace(calm, repeats=4e-4)), *gains]
        return with_suspects(family, 0.95, would_pass=would_pass)[0].is_suspect

    assert is_suspect_at(1.01 * bar)
    assert not is_suspect_at(0.99 * bar)
    assert not is_suspect_at(2 * bar, would_pass=False)


def test_false_alerts_learn_from_precision_how_much_folds_vary():
    calm = Variance(1e-4, 0, 2e-4, 0, freedom=4, correction=2)

    def on(metric, gain, variance, group):
        found = evidence(gain, variance=variance, group=group)
        return replace(found, check=replace(found.check, metric=METRICS[metric]))

    def is_suspect_beside(metric):
        rise = on("falsely_flagged", 0.03, replace(calm, repeats=4e-4), "a")
        family = [rise, *(on(metric, 0.2, calm, str(at)) for at in range(20))]
        return with_suspects(family, 0.95, would_pass=True)[0].is_suspect

    assert is_suspect_beside("precision")
    assert not is_suspect_beside("recall")


def test_without_groups_a_range_is_read_as_it_stands():
    family = [ranged(0.015, group=None), ranged(0.99, 0.3, None, "roc_auc")]
    assert not with_suspects(family, 0.95, would_pass=True)[0].is_suspect


LABELS, SCORES = simulate(2000, 0.2, old=2, new=1.2)
AMOUNTS = np.random.default_rng(0).lognormal(3, 1.5, 2000)
COST = METRICS["expected_cost"]


def priced(scores=SCORES, copies=1, amounts=AMOUNTS, **options):
    rows = np.arange(2000).repeat(copies)
    clusters = {"clusters": rows} if copies > 1 else {}
    study = study_of(LABELS[rows], {model: own[rows] for model, own in scores.items()}, **clusters)
    study = with_cases(study, miss_costs=(amounts * LABELS)[rows])
    return review_of(study, cost="20:loss", resamples=40, **options).overall


def asked(values):
    check = make_check(values.measurement.plan, COST, values.subset, "new", "decides")
    return with_rows_asked(check, values, values)


def test_costs_are_compared_halfway_between_the_models_false_alerts():
    values = priced()
    counts = [values.measurement.only_run(model).cut.counts.fp[0] for model in SCORES]
    old, new = (
        (own[LABELS == 0] > own[LABELS == 1, None]).sum(axis=1) <= np.mean(counts)
        for own in SCORES.values()
    )
    stakes, gains = stakes_and_gains(values, "new", COST, at_equal_recall=False)
    assert abs(counts[0] - counts[1]) > 20
    assert (list(stakes), list(gains)) == (list(AMOUNTS[LABELS == 1]), list(1.0 * new - old))


def test_signs_are_not_swapped_at_a_cheapest_threshold_of_costs_by_row():
    assert asked(priced()).by_swaps == 1
    assert asked(priced(threshold=1)).by_swaps < 0.05


def test_copies_of_a_large_case_count_once():
    alone, copied = (asked(priced(copies=n, threshold=1)).by_large_cases for n in (1, 4))
    assert alone < 1e-3
    assert np.log(copied) == pytest.approx(np.log(alone), rel=0.05)


def test_the_largest_cases_are_not_asked_where_money_is_gained():
    amounts, scores = AMOUNTS.copy(), {model: own.copy() for model, own in SCORES.items()}
    giant = np.argmax(LABELS)
    amounts[giant], scores["old"][giant], scores["new"][giant] = 1e6, -9, 9
    assert asked(priced(scores, amounts=amounts, threshold=1)).by_large_cases == 1
