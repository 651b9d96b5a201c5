"""A live trial: each model has rows of its own."""

import numpy as np
import pytest
from scipy.stats import norm

from tests import oracle
from tests.support import candidate, findings, metrics, result_of, simulate, study_of_arms


def arm(rows, prevalence, gain, seed):
    labels, scores = simulate(rows, prevalence, seed, own=gain)
    return labels == 1, scores["own"]


def test_roc_auc_agrees_with_the_unpaired_delong_test():
    arms = {"old": arm(3000, 0.2, 1.2, 1), "new": arm(1500, 0.2, 1.35, 2)}
    (old, old_variance), (new, new_variance) = (
        oracle.areas_and_covariance(labels, [scores]) for labels, scores in arms.values()
    )
    gap, error = (new - old).item(), (old_variance + new_variance) ** 0.5
    found = candidate(result_of(study_of_arms(arms), decide_on="roc_auc"))
    ours = found.differences["roc_auc"]
    assert (ours.value, found.delong.z) == pytest.approx((gap, gap / error))
    assert (ours.low, ours.high) == pytest.approx(norm.interval(0.95, gap, error), abs=0.25 * error)


def test_a_budget_is_the_same_share_of_each_arm():
    arms = {"old": arm(3000, 0.1, 1.5, 1), "new": arm(1000, 0.1, 1.5, 2)}
    result = result_of(study_of_arms(arms), budget=300, resamples=200)
    for name, (labels, scores) in arms.items():
        top = labels[np.argsort(-scores)[: len(labels) // 10]]
        assert metrics(result, name).precision.value == pytest.approx(top.mean())
    assert "arms_differ" not in findings(result)


def test_a_richer_arm_is_compared_at_the_common_prevalence():
    arms = {"old": arm(4000, 0.05, 1.5, 1), "new": arm(4000, 0.15, 1.5, 2)}
    result = result_of(study_of_arms(arms), budget="10%", resamples=400)
    assert "at a common 10%" in findings(result)["arms_differ"].message
    labels, scores = arms["new"]
    fp, tp = oracle.at_budget(labels, scores, np.where(labels, 0.1 / 0.15, 0.9 / 0.85), 400)
    assert metrics(result, "new").precision.value == pytest.approx(tp / (tp + fp))
