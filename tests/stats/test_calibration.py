import numpy as np
import pytest
from scipy.special import expit

from comparer.stats.calibration import reliability
from comparer.stats.ranking import Sample, rank


def share_called_off(slope, rows, centre, trials=100):
    rng, called = np.random.default_rng(0), []
    for _ in range(trials):
        stated = rng.normal(centre, 1.2, rows)
        labels = rng.random(rows) < expit(centre + slope * (stated - centre))
        sample = Sample(labels, np.arange(rows, dtype=np.int32), None, None)
        called.append(reliability(sample, rank(expit(stated), labels), 1, (1, 1)).is_off)
    return np.mean(called)


@pytest.mark.parametrize("slope", [1.5, 1 / 1.5])
@pytest.mark.parametrize(("rows", "centre"), [(2000, 0), (5000, -3)])
def test_a_wrong_slope_is_caught(slope, rows, centre):
    assert share_called_off(slope, rows, centre, trials=30) >= 0.9


@pytest.mark.parametrize(("rows", "centre"), [(100, 0), (500, -3), (5000, -3), (5000, -6)])
def test_calibrated_scores_seldom_raise_an_alarm(rows, centre):
    assert share_called_off(1, rows, centre) <= 0.04
