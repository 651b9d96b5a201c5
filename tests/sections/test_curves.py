import numpy as np
import pytest

from comparer import compare
from tests.support import metrics, simulate


def test_thinned_curves_keep_their_shape_at_the_top():
    labels, scores = simulate(200_000, 0.01)
    result = compare(labels, scores, fpr=(0, 0.001), resamples=40)
    curve = result.report.sections.curves.models["new"]
    assert len(curve.fpr) < 500
    grid = np.linspace(0, 0.001, 10_001)
    drawn = np.interp(grid, curve.fpr, curve.recall).mean()
    assert drawn == pytest.approx(metrics(result, "new").partial_auc.value, rel=0.01)
