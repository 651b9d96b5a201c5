from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn import metrics as sk

from comparer import compare
from tests import oracle
from tests.support import candidate, findings, metrics, numbers, simulate

# A random reference now and then ranks backwards, which is otherwise refused.
compare_random = partial(compare, lower_is_positive="none")


def close(value):
    return pytest.approx(value, abs=1e-10)


@st.composite
def tied_rows(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, levels = draw(st.integers(2, 400)), draw(st.sampled_from([1, 2, 3, 10, 10**6]))
    labels = rng.random(rows) < draw(st.sampled_from([0.02, 0.3, 0.9]))
    labels[:2] = True, False
    scores = {name: np.floor(rng.random(rows) * levels) for name in ("a", "b")}
    return labels, scores, rng


@given(tied_rows(), st.booleans(), st.floats(0.01, 0.99))
def test_areas_equal_scikit_learns(rows, weighted, most_fpr):
    labels, scores, rng = rows
    weight = rng.uniform(0.1, 20, len(labels)) if weighted else None
    result = compare_random(labels, scores, weight=weight, fpr=(0, most_fpr), resamples=40)
    for name, values in scores.items():
        ours, given_ = metrics(result, name), {"sample_weight": weight}
        assert ours.roc_auc.value == close(sk.roc_auc_score(labels, values, **given_))
        assert ours.average_precision.value == close(
            sk.average_precision_score(labels, values, **given_)
        )
        assert ours.partial_auc.mcclish == close(
            sk.roc_auc_score(labels, values, max_fpr=most_fpr, **given_)
        )
        assert ours.average_precision.baseline == close(np.average(labels, weights=weight))


@given(tied_rows(), st.booleans())
def test_counts_at_a_threshold_equal_scikit_learns(rows, weighted):
    labels, scores, rng = rows
    weight = rng.uniform(0.1, 20, len(labels)) if weighted else None
    threshold = rng.choice(scores["a"])
    result = compare_random(labels, scores, weight=weight, threshold=threshold, resamples=40)
    flagged, model = scores["a"] >= threshold, result.verdict.models[0]
    cells = sk.confusion_matrix(labels, flagged, sample_weight=weight).ravel()
    ours = model.confusion
    assert [ours.tn.value, ours.fp.value, ours.fn.value, ours.tp.value] == close(cells)
    assert model.metrics.precision.value == close(
        sk.precision_score(labels, flagged, sample_weight=weight)
    )
    assert model.metrics.false_alerts_per_1000.value == close(1000 * cells[1] / cells.sum())


@given(tied_rows(), st.floats(0, 0.6), st.floats(0.01, 0.4))
def test_partial_area_over_any_interval(rows, start, width):
    labels, scores, _ = rows
    found = metrics(compare_random(labels, scores, fpr=(start, start + width), resamples=40), "a")
    expected = oracle.mean_recall(labels, scores["a"], np.ones(len(labels)), start, start + width)
    assert found.partial_auc.value == close(expected)
    assert found.partial_auc.raw == close(expected * width)
    assert found.partial_auc.baseline == close(start + width / 2)


@given(tied_rows(), st.sampled_from([{"budget": "30%"}, {"at_recall": 0.6}, {"cost": (1, 5)}]))
def test_row_order_changes_no_number(rows, point):
    labels, scores, rng = rows
    order = rng.permutation(len(labels))
    shuffled = {name: values[order] for name, values in scores.items()}
    assert numbers(compare_random(labels[order], shuffled, resamples=40, **point)) == numbers(
        compare_random(labels, scores, resamples=40, **point)
    )


@given(tied_rows())
def test_an_increasing_transform_changes_no_number(rows):
    labels, scores, _ = rows
    moved = {"a": np.log1p(scores["a"]) - 7, "b": scores["b"] ** 2 * 1e-9}
    assert numbers(compare_random(labels, moved, at_fpr=0.2, resamples=40)) == numbers(
        compare_random(labels, scores, at_fpr=0.2, resamples=40)
    )


@given(tied_rows(), st.sampled_from([{"budget": "10%"}, {"at_fpr": 0.1}, {"threshold": 1}, {}]))
def test_intervals_hold_their_estimate_and_stay_in_range(rows, point):
    labels, scores, _ = rows
    frame = compare_random(labels, scores, resamples=100, **point).to_frame()
    shares = frame[frame.metric != "false_alerts_per_1000"]
    differences = ["difference_low", "difference", "difference_high"]
    for columns, least in ((["low", "value", "high"], 0), (differences, -1)):
        ends = shares[columns].dropna().to_numpy(float)
        assert (np.diff(ends) >= -1e-12).all()
        assert ((least <= ends) & (ends <= 1)).all()


def test_a_constant_score_is_at_its_baselines():
    labels, scores = simulate(500)
    found = metrics(compare(labels, {"flat": np.ones(500), **scores}, budget=30), "flat")
    assert found.roc_auc.value == 0.5
    assert found.average_precision.value == found.precision.value == close(0.1)
    assert found.partial_auc.value == close(found.partial_auc.baseline)


def test_precision_is_undefined_when_nothing_is_flagged():
    result = compare(*simulate(500), threshold={"old": 1, "new": 99})
    assert result.to_dict()["models"][1]["metrics"]["precision"] == dict.fromkeys(
        ["value", "low", "high"]
    )
    assert "nothing_flagged" in findings(result)


def test_the_rounded_threshold_flags_exactly_the_budget():
    labels, scores = simulate(5000)
    for model in compare(labels, scores, budget=321).verdict.models:
        threshold = model.rounded_threshold
        assert (scores[model.name] >= threshold.value).sum() == 321
        assert model.threshold == np.sort(scores[model.name])[-321]
        assert threshold.low < threshold.value < threshold.high


def test_lower_is_positive_mirrors_the_scores_and_the_threshold():
    labels, scores = simulate(800)
    mirrored = compare(
        labels,
        scores | {"new": -scores["new"]},
        threshold={"old": 1, "new": -1.5},
        lower_is_positive="new",
    )
    assert numbers(mirrored) == numbers(compare(labels, scores, threshold={"old": 1, "new": 1.5}))
    assert mirrored.verdict.models[1].threshold == -1.5


@pytest.mark.parametrize("places", [0, 1, 9])
def test_delong_equals_the_pairwise_formula(places):
    labels, scores = simulate(600, old=1, new=1.3)
    scores = {name: values.round(places) for name, values in scores.items()}
    z = oracle.delong_z(labels == 1, scores["old"], scores["new"])
    test = candidate(compare(labels, scores)).delong
    assert (test.z, test.p_value) == close((z, 2 * norm.sf(abs(z))))
