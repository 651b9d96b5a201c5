import numpy as np

import comparer
from tests.support import candidate, metrics, simulate


def test_an_audit_for_a_budget_gives_no_estimate_that_rests_on_the_rows_below():
    truth, scores = simulate(20_000, 0.02)
    audit = comparer.audit(scores, size=300, budget=400)
    labels = np.full(20_000, np.nan)
    labels[audit.rows] = truth[audit.rows]
    result = comparer.compare(labels, scores, audit_weight=audit.weights, budget=400, resamples=400)

    assert list(result.verdict.rule.labels) == ["precision"]
    assert result.verdict.data.prevalence is None
    recall = metrics(result, "new").recall
    assert recall.value is metrics(result, "new").roc_auc.value is None
    assert recall.low <= truth[np.argsort(-scores["new"])[:400]].sum() / 400 <= recall.high
    assert candidate(result).differences["recall"].value is None
    assert candidate(result).differences["precision"].value > 0


def test_another_models_open_alerts_leave_the_share_of_known_cases_open():
    truth, scores = simulate(4000, 0.05)
    worked = scores["old"] >= np.sort(scores["old"])[-200]
    result = comparer.compare(np.where(worked, truth, np.nan), scores, budget=200, resamples=200)
    in_use = metrics(result, "old")
    assert in_use.precision.value == truth[worked].mean()
    assert in_use.known_cases_found.value is None
