import numpy as np
import pytest

from comparer import compare
from tests.support import candidate, findings, simulate


def shifts(night_loss):
    labels, scores = simulate(12_000, 0.05, old=1.8, new=2.6)
    night = np.arange(12_000) % 5 == 0
    scores["new"] -= night_loss * night * labels
    return labels, scores, {"shift": np.where(night, "night", "day")}


@pytest.mark.parametrize("point", [{"budget": 600}, {}, {"cost": (1, 10)}])
def test_a_night_shift_regression_is_named_and_blocks_only_as_a_guard(point):
    labels, scores, shift = shifts(night_loss=1.9)
    sliced = compare(labels, scores, slice=shift, **point)
    assert "`shift` is `night`" in findings(sliced)["slice_worse"].message
    assert sliced.outcomes == {"new": "better"}
    guarded = compare(labels, scores, guard=shift, **point)
    assert (guarded.outcomes, guarded.recommended) == ({"new": "mixed"}, "old")
    assert "`shift` is `night`" in guarded.verdict.headline

    labels, scores, shift = shifts(night_loss=0)
    sound = compare(labels, scores, guard=shift, **point)
    assert sound.outcomes == {"new": "better"}
    assert "slice_worse" not in findings(sound)


def test_slices_are_measured_at_the_overall_cut():
    labels, scores, shift = shifts(night_loss=1)
    night = shift["shift"] == "night"
    recalls = [
        (values >= np.sort(values)[-600])[night & (labels == 1)].mean()
        for values in scores.values()
    ]
    found = compare(labels, scores, slice=shift, budget=600).report.sections.slices[0].slices[1]
    assert (found.value, found.rows, found.positives) == ("night", 2400, labels[night].sum())
    assert found.differences["new"]["recall"].value == pytest.approx(recalls[1] - recalls[0])


def test_many_slices_of_equal_models_raise_few_alarms():
    alarms = 0
    for seed in range(12):
        data = simulate(8000, 0.1, seed, old=1.5, new=1.5)
        result = compare(*data, guard=np.arange(8000) % 20, budget=800, resamples=400)
        alarms += any(guard.shown_worse for guard in candidate(result).guards)
    assert alarms <= 1


def test_tiny_slices_are_not_judged_and_a_long_tail_is_pooled():
    rows = np.arange(2000)
    region = np.select([rows < 1500, rows < 1530], ["large", "small"], rows.astype(str))
    found = compare(*simulate(), slice=region).report.sections.slices[0].slices
    assert [(each.value, each.rows, each.judged) for each in found] == [
        ("large", 1500, True),
        ("small", 30, False),
        ("(470 other values)", 470, True),
    ]
