"""Scores for all rows, and labels for some."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from comparer import compare
from tests.support import (
    candidate,
    findings,
    guards,
    page_one,
    refusal,
    result_of,
    simulate,
    study_of,
    with_cases,
)

LABELS, SCORES = simulate(6000, 0.05)
TOP = {name: own >= np.sort(own)[-200] for name, own in SCORES.items()}
EITHER = TOP["old"] | TOP["new"]


def labelled_only(rows, weights=None):
    return with_cases(study_of(LABELS * rows, SCORES, weights), labelled=rows)


@pytest.mark.parametrize("point", [{"budget": 200}, {"budget": 50}, {"threshold": 2.6}])
def test_precision_on_labelled_alerts_is_the_fully_labelled_one(point):
    scarce, full = result_of(labelled_only(EITHER), **point), compare(LABELS, SCORES, **point)
    for ours, theirs in zip(scarce.verdict.models, full.verdict.models, strict=True):
        assert ours.metrics.precision.value == pytest.approx(theirs.metrics.precision.value)
        assert ours.confusion.tp.value == theirs.confusion.tp.value
        assert ours.rounded_threshold.value == theirs.rounded_threshold.value
    assert candidate(scarce).decided_on == "precision"


def test_no_number_is_given_that_the_labels_cannot_support():
    result = result_of(labelled_only(EITHER), budget=200)
    assert result.outcomes == {"new": "better"}
    stored = result.to_dict()
    known = {"precision", "known_cases_found"}
    for estimates in (stored["models"][1]["metrics"], stored["comparisons"][0]["differences"]):
        assert {key for key, each in estimates.items() if each["low"] is not None} == known
        assert {key for key, each in estimates.items() if each["value"] is not None} == known
    cells = stored["models"][1]["confusion"]
    assert [cells["fn"]["value"], cells["tn"]["value"], stored["data"]["prevalence"]] == [None] * 3
    for section in ("curves", "workload", "explorer", "calibration", "distributions"):
        assert stored["sections"][section] is None
    assert "at random" not in page_one(result)
    assert "recall, the areas" in findings(result)["flagged_labels_only"].message


@pytest.mark.parametrize(
    "options", [{}, {"at_recall": 0.5}, {"budget": 200, "decide_on": "recall"}]
)
def test_a_question_that_needs_every_label_is_refused(options):
    assert "comparer audit" in refusal(labelled_only(EITHER), using=result_of, **options)


def extremes(labelled):
    """The least and the most by which the candidate's precision can lead."""
    known = LABELS[labelled] @ (1 * TOP["new"] - TOP["old"])[labelled]
    only_old, only_new = (TOP[a] & ~TOP[b] & ~labelled for a, b in (("old", "new"), ("new", "old")))
    return (known - only_old.sum()) / 200, (known + only_new.sum()) / 200


def test_unlabelled_alerts_that_could_reverse_the_verdict_leave_it_open():
    result = result_of(labelled_only(TOP["old"]), budget=200, require="not-worse")
    worst, best = extremes(TOP["old"])
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)
    assert f"is −{-worst:.3f} (range" in candidate(result).explanation
    assert f"and +{best:.3f} (range" in candidate(result).explanation
    needed = (EITHER & ~TOP["old"]).sum()
    assert f"needed for {needed} flagged rows" in findings(result)["labels_lacking"].message


def test_a_few_unlabelled_alerts_leave_a_clear_verdict_standing():
    labelled = EITHER & (np.arange(6000) % 30 > 0)
    result = result_of(labelled_only(labelled), budget=200)
    gap, (worst, best) = candidate(result).differences["precision"], extremes(labelled)
    assert result.outcomes == {"new": "better"}
    assert gap.value is None
    assert 0 < gap.low < worst < best < gap.high


def test_an_audit_keeps_exact_cuts_and_estimates_the_cases():
    chance = np.where(TOP["old"] != TOP["new"], 0.8, np.where(EITHER, 0.3, 0.02))
    drawn = np.random.default_rng(0).random(6000) < chance
    result = result_of(replace(labelled_only(drawn, 1 / chance), audited=True), budget=200)
    for model in result.verdict.models:
        top = TOP[model.name]
        cells = top & TOP["old"] & TOP["new"], top & (TOP["old"] != TOP["new"])
        found = sum(cell.sum() * LABELS[cell & drawn].mean() for cell in cells)
        precision = model.metrics.precision
        assert precision.value == pytest.approx(found / 200)
        assert precision.low < LABELS[top].mean() < precision.high
        assert (SCORES[model.name] >= model.rounded_threshold.value).sum() == 200


@pytest.mark.parametrize("key", ["precision", "known_cases_found"])
def test_a_slices_range_holds_that_of_every_labelling(key):
    # The reference flags more rows of this slice, so a case that both flag favours the candidate.
    rng = np.random.default_rng(0)
    in_slice = ~TOP["new"] | TOP["old"] | (rng.random(6000) < 0.3)
    is_open = EITHER & (rng.random(6000) < 0.3)
    group = {"part": np.where(in_slice, "in", "out")}

    def gap(labels):
        known = np.where(EITHER, labels, np.nan)
        result = compare(known, SCORES, budget=200, guard=group, resamples=100)
        return guards(result)[f"part=in: {key}"].difference

    ours = gap(np.where(is_open, np.nan, LABELS))
    kinds = [TOP["old"] & TOP["new"], ~TOP["old"], ~TOP["new"]]
    for are_cases in product([0, 1], repeat=3):
        filled = gap(np.where(is_open, np.select(kinds, are_cases), LABELS))
        assert ours.low - 0.01 <= filled.low < filled.high <= ours.high + 0.01
