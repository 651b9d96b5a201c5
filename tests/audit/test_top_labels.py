"""Labels that only the top of each list has, and files of alerts."""

import numpy as np
import pytest

from comparer import Runs, compare, compare_files
from tests.audit.example import (
    BUDGET,
    FLAGGED,
    IDS,
    LABELS,
    QUICK,
    ROWS,
    SCORES,
    only,
    precisions,
    top,
    true_precisions,
    write_labels,
    write_scores,
)
from tests.inputs.example import study, study_in_memory
from tests.support import candidate, findings, metrics, refusal, simulate

ALERTS = {model: top(model) for model in SCORES}
AT_RANDOM = np.random.default_rng(1).random((2, ROWS))


@pytest.mark.parametrize("missing", ["refuse", "drop"])
@pytest.mark.parametrize("where", ["blank", "absent"])
def test_precision_is_exact_and_recall_is_not_given(where, missing):
    if where == "blank":
        files, options = write_scores(label=only(FLAGGED)), {}
    else:
        files, options = write_scores(), {"labels": write_labels(FLAGGED)}
    result = compare_files(files, budget=BUDGET, missing=missing, **options, **QUICK)
    assert precisions(result) == pytest.approx(true_precisions())
    assert result.verdict.data.rows == ROWS
    assert metrics(result, "new").recall.value is metrics(result, "new").roc_auc.value is None


def test_two_top_lists_count_in_a_small_table():
    labels, scores = simulate(30, 0.3)
    worked = np.any([own >= np.sort(own)[-8] for own in scores.values()], axis=0)
    found = study_in_memory(np.where(worked, labels, np.nan), scores, budget=8)
    assert found.folds[0].cases.labelled.sum() == worked.sum() < found.rows == 30


def test_a_random_sample_beside_the_alerts_does_not_hide_them():
    found = study_in_memory(only(top("old") | (AT_RANDOM[0] < 0.3)), SCORES, missing="drop")
    assert found.rows == ROWS


def test_low_scores_may_be_the_top():
    scores = {"old": -SCORES["old"], "new": SCORES["new"]}
    assert study_in_memory(only(top("old")), scores, lower_is_positive="old").rows == ROWS


@pytest.mark.parametrize("share", [0.05, 0.5, 0.99])
def test_labels_missing_at_random_are_refused_or_dropped(share):
    labelled = AT_RANDOM[0] < share
    assert "no label. Fill it in" in refusal(only(labelled), SCORES, using=compare, budget=BUDGET)
    assert study_in_memory(only(labelled), SCORES, missing="drop").rows == labelled.sum()


def test_a_weighted_sample_is_still_dropped_to():
    chances = np.where(FLAGGED, 1, 0.02)
    labelled = AT_RANDOM[0] < chances
    found = study_in_memory(only(labelled), SCORES, weight=1 / chances, missing="drop")
    assert found.rows == labelled.sum()


def test_the_references_labels_alone_give_no_verdict():
    result = compare(only(top("old")), SCORES, budget=BUDGET, **QUICK)
    assert candidate(result).outcome == "inconclusive"
    assert (
        f"{(FLAGGED & ~top('old')).sum()} flagged rows"
        in findings(result)["labels_lacking"].message
    )


def test_a_slice_is_not_made_up_for_rows_without_labels():
    known = write_labels(FLAGGED, shift=IDS % 2)
    assert "--slice needs a value for every row" in refusal(
        write_scores(), labels=known, slice="shift"
    )


@pytest.mark.parametrize(
    ("named", "options"),
    [
        ("--fold", {"fold": IDS % 3}),
        ("--task", {"task": IDS % 7}),
        ("--per", {"per": IDS % 3}),
        ("--value", {"value": IDS}),
        ("--weight", {"weight": 1 + IDS % 2}),
        ("--prevalence", {"prevalence": 0.1}),
        ("--cost", {"cost": (1, 9)}),
        ("Several runs", {"scores": {"old": Runs(list(SCORES.values())), "new": SCORES["new"]}}),
    ],
)
def test_what_does_not_combine_is_named(named, options):
    options = {"scores": SCORES, "budget": 50, "missing": "drop"} | options
    message = refusal(only(FLAGGED), using=compare, **options)
    assert message.startswith(named)
    assert "only the top of each list" in message


@pytest.mark.parametrize("options", [{}, {"budget": BUDGET}, {"budget": 80}, {"missing": "drop"}])
def test_files_of_alerts_give_the_precision_of_the_whole_table(options):
    result = compare_files(write_scores(ALERTS, label=LABELS), **options, **QUICK)
    assert precisions(result) == pytest.approx(true_precisions(options.get("budget", BUDGET)))
    assert result.verdict.data.rows == FLAGGED.sum()
    assert metrics(result, "new").recall.value is None


def test_alerts_may_run_backwards_and_have_their_labels_apart():
    files = write_scores(ALERTS, {"old": -SCORES["old"], "new": SCORES["new"]})
    options = {"labels": write_labels(slice(None)), "lower_is_positive": "old"}
    assert precisions(compare_files(files, **options, **QUICK)) == pytest.approx(true_precisions())


def test_a_threshold_that_flags_every_row_shows_nested_lists_to_be_alerts():
    scores = {"old": SCORES["old"], "new": SCORES["old"] - 0.5}
    files = write_scores({m: own >= 2 for m, own in scores.items()}, scores, label=LABELS)
    assert study(files, threshold=2).alerts_only
    assert "A model that skips rows" in refusal(files)


def test_lists_that_share_nothing_are_alerts_only_if_the_budget_takes_them_whole():
    kept = {"old": IDS < 1100, "new": IDS[-100] <= IDS}
    files = write_scores(kept, label=LABELS)
    assert study(files, budget=100).alerts_only
    assert "--unpaired" in refusal(files, budget=20)


@pytest.mark.parametrize(
    "kept",
    [
        {"old": IDS > 0, "new": top("new", 3000)},
        {"old": AT_RANDOM[0] < 0.9, "new": AT_RANDOM[1] < 0.9},
        {"old": AT_RANDOM[0] < 0.2, "new": AT_RANDOM[1] < 0.2},
    ],
    ids=["its low rows", "some each", "other splits"],
)
def test_a_model_that_skipped_rows_is_refused(kept):
    assert "A model that skips rows" in refusal(write_scores(kept, label=LABELS), budget=BUDGET)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"budget": "1%"}, "as a number of rows"),
        ({"budget": BUDGET + 20}, "lists only 200 alerts"),
        ({"threshold": 0}, "well short of --threshold 0"),
    ],
)
def test_a_cut_that_the_lists_cannot_show_is_refused(options, words):
    assert words in refusal(write_scores(ALERTS, label=LABELS), **options)
