"""The clinic's and the lender's numbers, against independent ones, with ties and weights."""

from functools import cache

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn.linear_model import LogisticRegression

from comparer import compare
from comparer.sections import calibration
from comparer.sections.clinical import calibration_lanes
from comparer.sections.credit import counts_through_deciles, stability_indices
from comparer.sections.net_benefit import net_benefits
from tests import oracle
from tests.support import review_of, simulate, study_of

ROWS = 1500
LABELS, RAW = simulate(ROWS, 0.2)
CASES, PLACES = LABELS == 1, np.arange(ROWS)
SCORES = {name: special.expit(own - 2.2).round(2).clip(0.01, 0.99) for name, own in RAW.items()}
WEIGHTS, PERIODS = np.random.default_rng(1).uniform(1, 4, ROWS), PLACES % 3
approx = pytest.approx
with_prevalences = pytest.mark.parametrize("prevalence", [None, 0.05])


@cache
def sections(audience, prevalence=None):
    options = {"weight": WEIGHTS, "threshold": 0.25, "period": PERIODS, "resamples": 200}
    return compare(
        LABELS, SCORES, audience=audience, prevalence=prevalence, **options
    ).report.sections


def restated(weights, prevalence):
    if prevalence is None:
        return weights
    shares = prevalence / weights[CASES].sum(), (1 - prevalence) / weights[~CASES].sum()
    return weights * np.where(CASES, *shares) * weights.sum()


def net_benefit(scores, weights, risk):
    fp, tp = oracle.at_threshold(CASES, scores, weights, risk)
    return (tp - fp * risk / (1 - risk)) / weights.sum()


def calibration_line(scores, weights):
    odds = special.logit(scores)
    fit = LogisticRegression(alpha=0, tol=1e-10).fit(odds[:, None], LABELS, weights)
    intercept = optimize.brentq(lambda a: weights @ (LABELS - special.expit(a + odds)), -9, 9)
    return fit.coef_[0, 0], intercept, weights @ LABELS / (weights @ scores)


def cases_through_deciles(scores, weights):
    drawn = weights > 0
    rows = CASES[drawn], scores[drawn], weights[drawn]
    return np.array([oracle.at_budget(*rows, weights.sum() * at / 10)[1] for at in range(1, 11)])


def deciles(scores, weights):
    above = [weights[scores > s].sum() + weights[scores == s].sum() / 2 for s in scores]
    return (10 * np.array(above) / weights.sum()).astype(int)


def psi(scores, edge_weights, weights, period):
    first = PERIODS == 0
    own = deciles(scores[first], edge_weights[first])
    edges = sorted(scores[first][own == decile].min() for decile in set(own))
    before, after = (
        np.histogram(scores[rows], [-1, *edges[1:], 2], weights=weights[rows])[0]
        for rows in (first, period == PERIODS)
    )
    return stats.entropy(before, after) + stats.entropy(after, before)


@with_prevalences
def test_the_decision_curve_and_its_band(prevalence):
    section, weights = sections("clinical", prevalence).clinical, restated(WEIGHTS, prevalence)
    risks = section.decision_curve.risks
    old, new = (np.array([net_benefit(s, weights, r) for r in risks]) for s in SCORES.values())
    assert section.stated_risk in risks
    assert section.decision_curve.net_benefit["new"] == approx(new, rel=1e-5)
    everyone = [net_benefit(np.ones(ROWS), weights, risk) for risk in risks]
    assert section.decision_curve.flag_all == approx(everyone, rel=1e-5, abs=1e-12)
    assert [each.value for each in section.leads["new"]] == approx(new - old)


def test_the_band_is_wider_than_the_one_threshold_needs_and_the_conclusion_follows_it():
    report = compare(LABELS, SCORES, threshold=0.25, audience="clinical", resamples=400).report
    section, alone = report.sections.clinical, report.comparisons[0].differences["net_benefit"]
    band = dict(zip(section.decision_curve.risks, section.leads["new"], strict=True))
    assert band[0.25].low < alone.low < alone.value < alone.high < band[0.25].high
    ahead = [risk for risk, lead in band.items() if lead.low > 0]
    assert (
        f"`new` is shown to have the higher net benefit from {ahead[0]:.0%}" in section.conclusion
    )
    assert "`old`" not in section.conclusion


@with_prevalences
def test_the_calibration_line(prevalence):
    for name, line in sections("clinical", prevalence).clinical.lines.items():
        expected = calibration_line(SCORES[name], restated(WEIGHTS, prevalence))
        assert [each.value for each in vars(line).values()] == approx(expected, abs=1e-6)
        assert all(each.low < each.value < each.high for each in vars(line).values())


def test_fewer_resamples_on_many_rows_keep_the_values_and_nearly_the_ranges(monkeypatch):
    def estimates():
        options = {"weight": WEIGHTS, "prevalence": 0.05}
        found = compare(LABELS, SCORES, audience="clinical", **options).report.sections
        return found.calibration.models["new"].brier, found.clinical.lines["new"].slope

    full = estimates()
    monkeypatch.setattr(calibration, "MANY_ROWS", 1000)
    for fewer, whole in zip(estimates(), full, strict=True):
        assert fewer.value == approx(whole.value)
        assert fewer.high - fewer.low == approx(whole.high - whole.low, rel=0.2)
        assert fewer.low != whole.low


def test_scores_that_part_the_classes_have_no_slope_and_others_no_curve():
    scores = {"old": RAW["old"], "new": 0.2 * SCORES["new"] + 0.7 * LABELS}
    result = compare(LABELS, scores, audience="clinical", resamples=100, output="out.html")
    section = result.report.sections.clinical
    assert (list(section.lines), section.leads) == (["new"], {})
    assert section.lines["new"].slope.value is None
    assert section.conclusion.startswith("The scores of `old` are not probabilities")


@with_prevalences
def test_gains_and_lift(prevalence):
    gains, weights = sections("credit", prevalence).credit.gains, restated(WEIGHTS, prevalence)
    through = {name: cases_through_deciles(scores, weights) for name, scores in SCORES.items()}
    for name, found in gains.models.items():
        rates = np.diff(through[name], prepend=0) / (weights.sum() / 10)
        assert [each.gain.value for each in found] == approx(through[name] / through[name][-1])
        assert [each.bad_rate.value for each in found] == approx(rates, abs=1e-9)
        assert [each.lift.value for each in found] == approx(rates / rates.mean(), abs=1e-9)
    lead = (through["new"] - through["old"]) / through["old"][-1]
    assert [each.value for each in gains.leads["new"]] == approx(lead[:-1], abs=1e-9)


@with_prevalences
def test_the_swap_set(prevalence):
    swap, weights = (
        sections("credit", prevalence).credit.swaps.sets["new"],
        restated(WEIGHTS, prevalence),
    )
    old, new = (scores >= 0.25 for scores in SCORES.values())
    groups = {
        "swapped_in": old & ~new,
        "swapped_out": new & ~old,
        "flagged_by_both": old & new,
        "flagged_by_neither": ~old & ~new,
    }
    for name, rows in groups.items():
        group = getattr(swap, name)
        assert group.rows == approx(weights[rows].sum())
        assert group.bad_rate.value == approx(np.average(LABELS[rows], weights=weights[rows]))


@with_prevalences
def test_migration_hides_the_cells_of_a_few_rows(prevalence):
    moves = sections("credit", prevalence).credit.migration.moves["new"]
    weights = restated(WEIGHTS, prevalence)
    old, new = (deciles(scores, weights) for scores in SCORES.values())
    for before, after in np.ndindex(10, 10):
        rows = (old == before) & (new == after)
        share = None if 0 < rows.sum() < 10 else approx(weights[rows].sum() / weights.sum())
        assert moves.shares[before][after] == share
    assert moves.stay == approx(weights[old == new].sum() / weights.sum())
    assert moves.move_far == approx(weights[abs(old - new) > 1].sum() / weights.sum())


@with_prevalences
def test_the_stability_index(prevalence):
    section, weights = (
        sections("credit", prevalence).credit.stability,
        restated(WEIGHTS, prevalence),
    )
    for name, scores in SCORES.items():
        expected = [psi(scores, weights, weights, period) for period in (1, 2)]
        assert [each.value for each in section.indices[name]] == approx(expected)
    assert "neither model’s PSI" in section.conclusion


def test_a_shift_in_one_models_scores_reaches_page_one():
    scores = RAW | {"new": RAW["new"] + 9 * (PERIODS == 2)}
    report = compare(LABELS, scores, period=PERIODS, audience="credit", resamples=100).report
    assert "the scores of `new` have shifted in `2` (PSI" in report.summary[1]


def test_no_table_singles_out_a_few_rows():
    old = RAW["old"][:90]
    new = np.where(old == old.max(), old.min(), old)
    result = compare(LABELS[:90], {"old": old, "new": new}, budget=20, audience="credit")
    section = result.report.sections.credit
    assert (section.gains, section.migration) == (None, None)
    swap = section.swaps.sets["new"]
    assert (swap.swapped_in.rows, swap.swapped_in.bad_rate.value) == (1, None)
    assert swap.flagged_by_both.bad_rate.value is not None


@with_prevalences
def test_resampled_values_equal_the_oracles_on_the_same_clusters(prevalence):
    study = study_of(LABELS, SCORES, WEIGHTS, PLACES // 2)
    measurement = review_of(study, resamples=40, prevalence=prevalence).measurement
    scope, ranking = measurement.only_fold.scope, measurement.only_run("new").ranking
    counts = scope.bootstrap.tally(scope.sample, lambda rows: np.eye(ROWS)[:, rows])
    assert (counts[::2] == counts[1::2]).all()

    risks, scores = np.array([0.1, 0.25, 0.5]), SCORES["new"]
    benefits, through = net_benefits(scope, ranking, risks), counts_through_deciles(scope, ranking)
    indices = stability_indices(scope, ranking, [PLACES[period::3] for period in range(3)])
    lines = np.array(calibration_lanes(scope, ranking))
    for lane in range(1, 5):
        weights = restated(WEIGHTS * counts[:, lane], prevalence)
        expected = [net_benefit(scores, weights, risk) for risk in risks]
        assert [each.lanes[lane] for each in benefits] == approx(expected)
        cases = cases_through_deciles(scores, weights)
        assert [each.recall[lane] for each in through] == approx(cases / cases[-1])
        expected = [psi(scores, restated(WEIGHTS, prevalence), weights, at) for at in (1, 2)]
        assert [each.lanes[lane] for each in indices] == approx(expected)
        # One Newton step stands in for a refit.
        errors = np.abs(lines[:, lane] - calibration_line(scores, weights)) / lines.std(axis=1)
        assert (errors < [0.3, 0.1, 1e-9]).all()
