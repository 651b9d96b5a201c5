"""Clusters, weights and restated prevalence."""

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from comparer import compare
from tests.support import candidate, findings, metrics, numbers, refusal, simulate


def width(result, key="roc_auc"):
    gap = candidate(result).differences[key]
    return gap.high - gap.low


def rows_of(scores, rows):
    return {name: values[rows] for name, values in scores.items()}


def test_copies_of_a_row_add_no_evidence_when_they_are_one_cluster():
    labels, scores = simulate(1000)
    copies = np.repeat(np.arange(1000), 9)
    original = width(compare(labels, scores))
    clustered = compare(labels[copies], rows_of(scores, copies), cluster=copies)
    assert width(clustered) == pytest.approx(original, rel=0.08)
    assert width(compare(labels[copies], rows_of(scores, copies))) < 0.4 * original
    assert candidate(clustered).delong is None
    assert "clustered" in findings(clustered)["delong_omitted"].message


def test_a_zero_weight_equals_an_absent_row():
    labels, scores = simulate(600)
    weight = np.arange(600) % 4
    kept = weight > 0
    with_zeros = compare(labels, scores, weight=weight, budget=80)
    without = compare(labels[kept], rows_of(scores, kept), weight=weight[kept], budget=80)
    assert with_zeros.to_dict() == without.to_dict()
    assert candidate(with_zeros).delong is None


@pytest.mark.parametrize("point", [{"budget": 150}, {"at_recall": 0.6}, {"at_fpr": 0.03}])
def test_a_weight_counts_as_that_many_rows_but_not_as_that_much_evidence(point):
    labels, scores = simulate(600)
    weight = 1 + np.arange(600) % 5
    copies = np.repeat(np.arange(600), weight)
    weighted = compare(labels, scores, weight=weight, **point)
    copied = compare(labels[copies], rows_of(scores, copies), **point)
    assert list(weighted.to_frame().value) == pytest.approx(list(copied.to_frame().value))
    assert weighted.verdict.models[0].threshold == copied.verdict.models[0].threshold
    assert weighted.report.sections.explorer.models["new"].tp[-1] == weight @ labels
    assert width(weighted) > 1.4 * width(copied)
    assert weighted.verdict.data.rows == 600


def test_the_scale_of_the_weights_does_not_matter():
    labels, scores = simulate(600)
    weight = np.random.default_rng(0).uniform(1, 9, 600)
    small, large = (
        compare(labels, scores, weight=weight * times, budget="10%").to_frame()
        for times in (1e-4, 1e4)
    )
    ends = ["value", "low", "high", "difference_low", "difference_high"]
    np.testing.assert_allclose(small[ends], large[ends], atol=1e-9)


def test_an_enriched_set_restated_recovers_the_population():
    labels, scores = simulate(400_000, 0.01)
    kept = (labels == 1) | (np.arange(400_000) % 11 == 0)
    result = compare(labels[kept], rows_of(scores, kept), prevalence=0.01, budget="1%")
    assert result.verdict.data.prevalence == pytest.approx(0.1, abs=0.002)
    for name, values in scores.items():
        truth = average_precision_score(labels, values)
        restated, measured = metrics(result, name), result.report.sections.restated.measured[name]
        assert restated.average_precision.value == pytest.approx(truth, abs=0.02)
        assert restated.average_precision.low < truth < restated.average_precision.high
        assert restated.average_precision.baseline == pytest.approx(0.01)
        top = labels[np.argsort(-values)[:4000]].mean()
        assert restated.precision.value == pytest.approx(top, abs=0.02)
        assert measured.average_precision.value > truth + 0.2
        assert measured.roc_auc == restated.roc_auc
    assert "sampled at random" in result.report.summary[-1]


def test_weights_of_one_change_nothing():
    labels, scores = simulate(400)
    assert numbers(compare(labels, scores, weight=np.ones(400))) == numbers(compare(labels, scores))


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf])
def test_an_unusable_weight_is_refused(bad):
    weight = np.where(np.arange(100) == 7, bad, 1)
    assert "weight, position 7" in refusal(*simulate(100), weight=weight, using=compare)
