import numpy as np
import pytest

from comparer import compare
from tests.support import findings, simulate


def crossing():
    labels, scores = simulate(30_000, 0.02, old=0, new=0)
    old = np.where(labels, 0.6 * scores["old"] + 1.65, scores["old"])
    new = np.where(labels, 1.4 * scores["new"] + 2.4342, scores["new"])
    return labels, {"old": old, "new": new}


def found_in_top(labels, scores, rows):
    return labels[np.argsort(-scores)[: int(rows)]].sum()


def test_a_crossing_is_placed_and_the_tie_in_roc_auc_explained():
    labels, scores = crossing()
    result = compare(labels, scores, budget=300)
    workload = result.report.sections.workload
    (crossover,) = workload.leads["new"].crossovers
    leads = [
        found_in_top(labels, scores["new"], rows) - found_in_top(labels, scores["old"], rows)
        for rows in (crossover * 0.7, crossover / 0.7)
    ]
    assert leads[0] > 0 > leads[1]
    assert "curves_cross" in findings(result)
    assert "ROC-AUC misses the difference" in workload.disagreement
    for rows, found in zip(workload.workloads, workload.found["new"], strict=True):
        assert found == pytest.approx(found_in_top(labels, scores["new"], rows))


@pytest.mark.parametrize(("gain", "shape"), [(1.5, "no_difference_shown"), (2.2, "ahead")])
def test_noise_is_no_crossing(gain, shape):
    data = [simulate(5000, 0.04, seed, old=1.5, new=gain) for seed in range(20)]
    found = [compare(*each, budget=200, resamples=400).report.sections.workload for each in data]
    assert not any(each.leads["new"].crossovers for each in found)
    # The band is allowed to miss one time in twenty.
    assert sum(each.leads["new"].shape == shape and not each.disagreement for each in found) >= 17
