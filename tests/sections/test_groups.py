import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from comparer import compare
from tests.support import findings, simulate

GROUP = np.array(["a", "b", "c"])[np.arange(3000) % 3]


def rates(labels, flagged, weights):
    tn, fp, fn, tp = confusion_matrix(labels, flagged, sample_weight=weights).ravel()
    return {
        "recall": tp / (tp + fn),
        "fpr": fp / (fp + tn),
        "precision": tp / (tp + fp),
        "flag_rate": (tp + fp) / weights.sum(),
    }


@pytest.mark.parametrize("weights", [np.ones(3000), 1.0 + np.arange(3000) % 7])
def test_each_models_rates_and_gaps_equal_scikit_learns(weights):
    labels, scores = simulate(3000, 0.2)
    scores = {name: (own - 0.5 * (GROUP == "b")).round(1) for name, own in scores.items()}
    result = compare(labels, scores, threshold=1, slice=GROUP, weight=weights, resamples=200)
    (section,) = result.report.sections.slices
    gaps = {}
    for model, own in scores.items():
        expected = {
            name: rates(labels[rows], own[rows] >= 1, weights[rows])
            for name in "abc"
            if (rows := name == GROUP).any()
        }
        for each in section.slices:
            found = each.rates[model]
            assert {key: found[key].value for key in found} == pytest.approx(expected[each.value])
            assert all(rate.low < rate.value < rate.high for rate in found.values())
        for key in expected["a"]:
            values = {name: expected[name][key] for name in expected}
            gap, gaps[model, key] = section.gaps[key][model], np.ptp(list(values.values()))
            assert gap.value == pytest.approx(gaps[model, key])
            assert values[gap.highest] - values[gap.lowest] == pytest.approx(gap.value)
    for key, by_model in section.gaps.items():
        assert by_model["new"].change.value == pytest.approx(gaps["new", key] - gaps["old", key])


def test_a_widened_gap_is_named_and_so_is_a_narrowed_one():
    labels, scores = simulate(3000, 0.2, old=2, new=2)
    options = {"budget": "20%", "slice": GROUP, "resamples": 400}
    assert "gap_widened" not in findings(compare(labels, scores, **options))
    scores["new"] -= 1.5 * labels * (GROUP == "c")
    widened = findings(compare(labels, scores, **options))["gap_widened"]
    assert "`new` widens the gap in recall" in widened.message
    swapped = compare(labels, scores, reference="new", **options)
    assert "`old` narrows the gap in recall" in swapped.report.sections.slices[0].gaps_conclusion
    assert "gap_widened" not in findings(swapped)


def test_a_group_that_the_model_in_use_never_flags_shows_a_recall_of_zero():
    labels, scores = simulate(3000, 0.2)
    scores["old"] -= 9 * (GROUP == "a")
    (section,) = compare(labels, scores, threshold=1, slice=GROUP).report.sections.slices
    recall = next(each for each in section.slices if each.value == "a").rates["old"]["recall"]
    assert recall.value == recall.low == 0 < recall.high < 0.03
