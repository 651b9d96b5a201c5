import numpy as np
import pytest
from scipy.special import expit

from comparer import compare
from tests.support import metrics, probabilities, simulate


def test_the_cheapest_threshold_and_the_decision_curve():
    labels, logit = probabilities()
    scores = {"old": expit(logit).round(2), "new": expit(logit + 1).round(2)}
    result = compare(labels, scores, cost=(1, 9))

    def cost(threshold):
        flagged = scores["old"] >= threshold
        return np.mean((flagged & ~labels) + 9 * (~flagged & labels))

    assert result.verdict.models[0].threshold == min(np.unique(scores["old"]), key=cost)
    section = result.report.sections.cost
    assert (section.flag_none, section.flag_all) == pytest.approx((cost(2), cost(-1)))
    risk, benefit = section.decision_curve.risks[7], section.decision_curve.net_benefit["new"][7]
    worth = np.where(labels, 1, -risk / (1 - risk))
    assert benefit == pytest.approx(np.mean(worth * (scores["new"] >= risk)), abs=1e-3)


def test_the_cost_of_a_useless_model_is_not_flattered():
    costs = [
        metrics(compare(*simulate(200, 0.5, seed, b=1, a=0), cost=(1, 1), resamples=40), "a")
        for seed in range(40)
    ]
    # Choosing and judging on the same rows would average 0.46.
    assert np.mean([each.expected_cost.value for each in costs]) > 0.485
