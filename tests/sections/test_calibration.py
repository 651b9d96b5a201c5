import pytest
from scipy.special import expit
from sklearn.metrics import brier_score_loss, log_loss

from comparer import compare, compare_files
from tests.support import SAMPLES, findings, probabilities, simulate


def test_miscalibration_is_named_apart_from_the_verdict():
    labels, logit = probabilities()
    scores = {"old": expit(logit), "new": expit(logit + 1.2)}
    result = compare(labels, scores)
    assert result.outcomes == {"new": "equivalent"}
    assert "The scores of `new` should not" in findings(result)["miscalibrated"].message
    for name, found in result.report.sections.calibration.models.items():
        assert found.brier.value == pytest.approx(brier_score_loss(labels, scores[name]))
        assert found.log_loss.value == pytest.approx(log_loss(labels, scores[name]))
    assert found.differences["brier"].low > 0
    assert found.log_loss.baseline == pytest.approx(log_loss(labels, [labels.mean()] * 20_000))


def test_calibrated_scores_pass_and_other_scales_get_no_section():
    labels, logit = probabilities()
    sound = compare(labels, {"old": expit(logit), "new": expit(logit).round(3)})
    assert "miscalibrated" not in findings(sound)
    sections = compare(*simulate()).report.sections
    assert sections.calibration is None
    assert sum(sections.distributions.models["new"].positives) == pytest.approx(1, abs=1e-5)


def test_the_naive_bayes_of_the_sample_is_miscalibrated():
    result = compare_files(SAMPLES / "breast_cancer/scores.csv", resamples=40)
    models = result.report.sections.calibration.models
    (name,) = (name for name in models if "bayes" in name.lower())
    assert models[name].miscalibrated
    assert f"`{name}`" in findings(result)["miscalibrated"].message
