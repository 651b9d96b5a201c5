import re
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import ks_2samp
from sklearn import metrics as sk

from comparer import compare
from comparer.measure.metrics import METRICS, Metric
from comparer.stats.intervals import Resampled
from tests import oracle
from tests.support import candidate, metrics, refusal, simulate


def risks(places):
    labels, scores = simulate(500, 0.3)
    return labels == 1, {name: expit(own - 1).round(places) for name, own in scores.items()}


@pytest.mark.parametrize("places", [1, 9])
@pytest.mark.parametrize("weight", [None, np.random.default_rng(0).uniform(0.5, 9, 500)])
def test_further_metrics_equal_independent_ones(places, weight):
    labels, scores = risks(places)
    result = compare(labels, scores, threshold=0.4, weight=weight, resamples=40)
    weights, given = np.ones(500) if weight is None else weight, {"sample_weight": weight}
    expected = {}
    for name, own in scores.items():
        flagged = own >= 0.4
        worth = [
            (1 if case else -0.4 / 0.6) * flag for case, flag in zip(labels, flagged, strict=True)
        ]
        expected[name] = {
            "gini": 2 * sk.roc_auc_score(labels, own, **given) - 1,
            "ks": oracle.ks(labels, own, weights),
            "specificity": sk.recall_score(labels, flagged, pos_label=0, **given),
            "npv": sk.precision_score(labels, flagged, pos_label=0, **given),
            "f1": sk.f1_score(labels, flagged, **given),
            "mcc": sk.matthews_corrcoef(labels, flagged, **given),
            "net_benefit": np.average(worth, weights=weight),
        }
    for key, value in expected["new"].items():
        assert metrics(result, "new")[key].value == pytest.approx(value), key
        gap = candidate(result).differences[key]
        assert gap.value == pytest.approx(value - expected["old"][key])
        assert gap.low < gap.value < gap.high


@pytest.mark.parametrize("places", [1, 9])
def test_ks_equals_scipys(places):
    labels, scores = risks(places)
    expected = ks_2samp(scores["new"][labels], scores["new"][~labels], method="asymp").statistic
    assert metrics(compare(labels, scores), "new").ks.value == pytest.approx(expected)


@pytest.mark.parametrize("key", ["gini", "ks", "specificity", "npv", "f1", "mcc", "net_benefit"])
def test_each_further_metric_can_decide_and_is_shown_only_then(key):
    labels, scores = simulate(3000, 0.3, old=1, new=2.5)
    scores = {"old": expit(scores["old"] - 0.5), "new": expit(scores["new"] - 1.25)}
    result = compare(labels, scores, threshold=0.5, decide_on=key, resamples=200)
    assert (result.outcomes, candidate(result).decided_on) == ({"new": "better"}, key)
    assert key in result.verdict.rule.labels
    assert key not in compare(labels, scores, threshold=0.5, resamples=40).verdict.rule.labels


def test_net_benefit_needs_one_threshold_that_is_a_probability():
    for threshold in (1.5, {"old": 0.3, "new": 0.4}):
        message = refusal(*risks(9), threshold=threshold, decide_on="net_benefit", using=compare)
        assert "needs one --threshold" in message
    assert metrics(compare(*simulate(), threshold=0.5), "new").net_benefit.value is None


def test_a_metric_with_a_negative_range_takes_one_record(monkeypatch):
    def shortfall(at):
        cases = at.positive_cases
        return Resampled(-10 * at.missed / at.scope.positives, cases, cases)

    record = Metric("shortfall", "shortfall {where}", "cut", shortfall, bounds=(-10, 0), unit="pt")
    monkeypatch.setitem(METRICS, "shortfall", record)
    labels, scores = simulate()
    result = compare(labels, scores, budget=200, decide_on="shortfall", output="report.html")
    old, new = (labels[np.argsort(-own)[:200]].sum() / 20 - 10 for own in scores.values())

    stored = result.to_dict()
    estimate = stored["models"][1]["metrics"]["shortfall"]
    assert estimate["value"] == pytest.approx(new)
    assert new - 1 < estimate["low"] < new < estimate["high"] < new + 1 < 0
    assert stored["comparisons"][0]["differences"]["shortfall"]["value"] == pytest.approx(new - old)
    assert (result.outcomes, stored["rule"]["metric"]) == ({"new": "better"}, "shortfall")
    for text in (repr(result), Path("report.html").read_text()):
        assert "shortfall in the top 200" in text.lower()
        row = re.sub("<[^>]*>", " ", text).replace("−", "-")
        assert re.search(rf"(?s)top 200.{{0,400}}{old:.3f}.{{0,200}}{new:.3f}", row)
