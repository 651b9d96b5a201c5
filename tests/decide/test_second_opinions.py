import numpy as np
import pytest

from comparer import compare
from tests import oracle
from tests.support import candidate, page_one, simulate


def test_the_standard_interval_is_a_plain_bootstraps():
    labels, scores = simulate(400, 0.08, old=2.5, new=3)
    weights = np.random.default_rng(0).poisson(size=(1500, 400))
    gaps = [
        np.diff([oracle.roc_auc(labels == 1, own, drawn) for own in scores.values()])
        for drawn in weights
    ]
    gap = compare(labels, scores).to_dict()["comparisons"][0]["differences"]["roc_auc"]
    plain = np.quantile(gaps, [0.025, 0.975])
    assert list(gap["standard"].values()) == pytest.approx(plain, abs=0.08 * np.ptp(plain))
    assert gap["low"] < gap["standard"]["low"] - 0.2 * np.ptp(plain)


def test_a_significant_delong_beside_an_inconclusive_outcome_is_explained():
    result = compare(*simulate(3000, 0.015, old=3, new=3.8), decide_on="roc_auc")
    found = candidate(result)
    assert found.outcome == "inconclusive"
    assert found.delong.p_value < 0.05
    assert found.dissent.startswith("DeLong’s test")
    assert "rare kind of case" in found.dissent
    assert found.dissent in page_one(result)


@pytest.mark.parametrize("gain", [1.5, 2.5])
def test_opinions_that_agree_get_no_sentence(gain):
    assert candidate(compare(*simulate(old=1.5, new=gain), decide_on="roc_auc")).dissent is None


def test_a_significant_difference_within_the_margin_is_explained():
    found = candidate(compare(*simulate(old=1.5, new=1.9), decide_on="roc_auc", margin=0.2))
    assert found.outcome == "equivalent"
    assert "there is a difference, but it lies within the margin" in found.dissent
