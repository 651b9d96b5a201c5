import numpy as np
import pytest
from scipy import stats

from comparer import compare
from comparer.measure.metrics import METRICS
from comparer.stats import bootstrap
from comparer.stats.ranking import Sample
from tests import oracle
from tests.support import candidate, findings, metrics, numbers, review_of, simulate, study_of


def counts(units, resamples, seed=0):
    """Each row's count, as [lane, row]."""

    def each_alone(part):
        tally = bootstrap.Bootstrap(resamples, seed).tally
        return tally(
            Sample(part < 0, part.astype(np.int32)), lambda rows: np.eye(len(part))[:, rows]
        )

    return np.vstack([each_alone(part) for part in np.split(units, range(50, len(units), 50))]).T


@pytest.fixture(scope="module")
def drawn():
    return counts(np.arange(4000), 2000)[1:]


def test_lane_zero_is_the_data_itself():
    assert (counts(np.arange(1000), 40)[0] == 1).all()


def test_counts_are_poisson(drawn):
    shares = np.bincount(drawn.astype(int).ravel())[:6] / drawn.size
    assert shares == pytest.approx(stats.poisson(1).pmf(range(6)), abs=6e-4)
    assert (drawn.mean(), drawn.var()) == pytest.approx((1, 1), abs=3e-3)


@pytest.mark.parametrize("axis", ["units", "resamples"])
def test_counts_are_uncorrelated(drawn, axis):
    series = drawn.T[:600] if axis == "units" else drawn[:600]
    z = np.corrcoef(series)[np.triu_indices(600, 1)] * series.shape[1] ** 0.5
    assert (z.mean(), z.std()) == pytest.approx((0, 1), abs=0.02)
    assert np.abs(z).max() < 5.5


@pytest.mark.parametrize("units", [slice(None), slice(50), slice(0, None, 2), slice(0, None, 64)])
def test_sums_over_regular_sets_of_units_are_poisson(drawn, units):
    part = drawn[:, units]
    z = (part.sum(axis=1) - part.shape[1]) / part.shape[1] ** 0.5
    assert (z.mean(), z.std()) == pytest.approx((0, 1), abs=0.07)
    assert abs(stats.kurtosis(z)) < 0.4


def test_another_seed_gives_other_counts(drawn):
    other = counts(np.arange(4000), 2000, seed=1)[1:]
    assert abs(np.corrcoef(drawn.ravel(), other.ravel())[0, 1]) < 0.002


CUTS = {
    "budget": ("15%", lambda *rows: oracle.at_budget(*rows, 0.15 * rows[2].sum())),
    "at_recall": (0.7, lambda *rows: oracle.at_recall(*rows, 0.7)),
    "at_fpr": (0.1, lambda *rows: oracle.at_fpr(*rows, 0.1)),
    "threshold": (1.0, lambda *rows: oracle.at_threshold(*rows, 1.0)),
}


@pytest.mark.parametrize("point", CUTS)
@pytest.mark.parametrize("places", [0, 6])
@pytest.mark.parametrize("design", ["plain", "clustered", "weighted"])
def test_resampled_values_equal_the_oracles(point, places, design, monkeypatch):
    monkeypatch.setattr(bootstrap, "DRAWS_PER_CHUNK", 41 * 37)  # steps span chunks
    labels, scores = simulate(160, 0.15)
    labels, rng = labels == 1, np.random.default_rng(1)
    scores = {name: values.round(places) for name, values in scores.items()}
    weights = rng.integers(1, 5, 160).astype(float) if design == "weighted" else None
    clusters = rng.integers(60, size=160) if design == "clustered" else None
    study = study_of(labels, scores, weights, clusters)
    setting, cut = CUTS[point]
    options = {point: setting, "fpr": (0.05, 0.3), "resamples": 40}
    values = review_of(study, **options).overall

    for lane, count in list(enumerate(counts(study.folds[0].cases.units, 40)))[::4]:
        rows = labels, scores["new"], count * (1 if weights is None else weights)
        fp, tp = cut(*rows)
        expected = {
            "roc_auc": oracle.roc_auc(*rows),
            "average_precision": oracle.average_precision(*rows),
            "partial_auc": oracle.mean_recall(*rows, 0.05, 0.3),
            "precision": tp / (tp + fp) if tp + fp else np.nan,
            "recall": tp / rows[2][labels].sum(),
        }
        if point == "at_fpr" and lane:
            del expected["precision"]  # resamples do not tell ties apart in a run of negatives
        else:
            expected |= oracle.from_counts(*rows[::2], fp, tp)
        expected |= {"gini": 2 * expected["roc_auc"] - 1, "ks": oracle.ks(*rows)}
        if point == "threshold":
            theirs = cut(labels, scores["old"], rows[2])[1] / rows[2][labels].sum()
            fp, tp = oracle.matching_recall(*rows, theirs)
            expected["precision_at_reference_recall"] = tp / (tp + fp)
        ours = {key: values.of("new", METRICS[key]).lanes[lane] for key in expected}
        assert ours == pytest.approx(expected, abs=1e-9, nan_ok=True)


def test_restating_reweights_the_negatives_of_every_resample():
    labels, scores = simulate(200, 0.2)
    labels = labels == 1
    values = review_of(study_of(labels, scores), prevalence=0.01, resamples=40).overall
    for lane, count in enumerate(counts(np.arange(200), 40)[:8]):
        weights = np.where(labels, 0.01 / count[labels].sum(), 0.99 / count[~labels].sum()) * count
        assert values.of("old", METRICS["average_precision"]).lanes[lane] == pytest.approx(
            oracle.average_precision(labels, scores["old"], weights)
        )


def test_interval_ends_agree_with_a_plain_paired_bootstrap():
    labels, scores = simulate(4000, 0.25, old=1.0, new=1.2)
    rng = np.random.default_rng(0)
    plain = np.zeros((2000, 2))
    orders = {name: np.argsort(-values) for name, values in scores.items()}
    for gaps in plain:
        drawn = np.bincount(rng.integers(4000, size=4000), minlength=4000)
        for sign, order in zip((-1, 1), orders.values(), strict=True):
            hits = np.repeat(labels[order], drawn[order])
            found, cases = hits.cumsum(), hits.sum()
            gaps[0] += sign * found[hits == 0].mean() / cases
            gaps[1] += sign * (found / np.arange(1, 4001)) @ hits / cases

    ours = candidate(compare(labels, scores)).differences
    for key, gaps in zip(("roc_auc", "average_precision"), plain.T, strict=True):
        # Each end has a Monte Carlo error of 0.06 standard deviations, in either method.
        expected = pytest.approx(np.quantile(gaps, [0.025, 0.975]), abs=0.25 * gaps.std())
        assert (ours[key].low, ours[key].high) == expected


def test_a_sample_without_errors_still_has_an_interval():
    labels = np.arange(200) < 12
    perfect = metrics(compare(labels, {"a": -np.arange(200), "b": labels}, threshold=-11), "a")
    for estimate in (perfect.roc_auc, perfect.average_precision, perfect.precision):
        assert (estimate.value, estimate.high) == (1, 1)
        assert estimate.low < 0.95
    # Clopper and Pearson give 0.735 for 12 of 12, and Jeffreys 0.815.
    assert 0.72 < perfect.precision.low < 0.83


@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_p_values_and_outcomes_agree_with_the_intervals(confidence):
    outcomes = set()
    for seed in range(25):
        data = simulate(600, seed=seed, old=1.5, new=1.8)
        found = candidate(compare(*data, budget=60, confidence=confidence, resamples=499))
        for gap in found.differences.values():
            assert (gap.p_value <= 1 - confidence + 1e-9) == (gap.low > 0 or gap.high < 0)
        assert (found.outcome == "better") == (found.differences["precision"].low > 0)
        outcomes.add(found.outcome)
    assert outcomes == {"better", "inconclusive"}


def test_resamples_without_a_positive_are_counted():
    result = compare(*simulate(200, 0.01))
    undefined = candidate(result).differences["roc_auc"].undefined_resamples
    assert undefined == pytest.approx(2000 * np.exp(-2), abs=50)
    assert f"{undefined} for ROC-AUC" in findings(result)["undefined_resamples"].message


def test_the_seed_fixes_the_intervals():
    first, again, other = (numbers(compare(*simulate(400), seed=seed)) for seed in (5, 5, 6))
    assert first == again != other
