import numpy as np
import pytest
from sklearn.metrics import roc_curve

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


def test_a_short_lists_curve_has_every_point_that_scikit_learn_gives():
    labels, scores = simulate(40, 0.3)
    scores["new"] = scores["new"].round(1)
    curves = compare(labels, scores, resamples=40).report.sections.curves.models
    for model, own in scores.items():
        fpr, recall, _ = roc_curve(labels, own, drop_intermediate=False)
        assert curves[model].fpr == pytest.approx(fpr, abs=1e-3)
        assert curves[model].recall == pytest.approx(recall, abs=1e-3)
