import re

import numpy as np
import pytest

from comparer import compare
from tests.support import findings, simulate


@pytest.mark.parametrize("surfacing", [0, 0.02])
def test_labels_from_the_references_own_list_are_noticed(surfacing):
    labels, scores = simulate(20_000, 0.03, old=1.2, new=1.8)
    known = scores["old"] > np.quantile(scores["old"], 0.9)
    known |= np.random.default_rng(0).random(20_000) < surfacing
    message = findings(compare(labels * known, scores, resamples=40))["selective_labels"].message
    assert float(re.search(r"top ([\d.]+)% of the list of `old`", message)[1]) == pytest.approx(
        10, abs=0.5
    )


@pytest.mark.parametrize("gain", [1, 2, 3, 4, 6])
def test_a_strong_model_is_not_taken_for_selective_labels(gain):
    result = compare(*simulate(20_000, 0.02, old=gain, new=gain), resamples=40)
    assert "selective_labels" not in findings(result)


def test_labels_that_are_missing_at_random_are_not_taken_for_selective_ones():
    labels, scores = simulate(20_000, 0.03)
    at_random = np.where(np.arange(20_000) % 5, np.nan, labels)
    assert "selective_labels" not in findings(compare(at_random, scores, missing="drop"))
