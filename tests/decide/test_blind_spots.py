"""A group that the reference hardly flags, and the false alerts that fixing it may take."""

import numpy as np
import pytest

from comparer import compare
from tests.support import guards, page_one

GATE = {"threshold": 1, "require": "better", "resamples": 200}


def judged(old, new, cases=1000, is_all_labelled=True, by="guard", **options):
    """Each model's finds and false alerts in the north. Elsewhere the candidate is better."""
    blocks = [
        (True, 1, cases, old[0], new[0]),
        (True, 0, 10_000 - cases, old[1], new[1]),
        (False, 1, 1000, 500, 800),
        (False, 0, 9000, 500, 400),
    ]
    norths, classes, sizes, *counts = zip(*blocks, strict=True)
    north, labels = np.repeat(norths, sizes), np.repeat(classes, sizes)
    place = np.concatenate([np.arange(size) for size in sizes])
    scores = {
        model: (place < np.repeat(own, sizes)) * (1 + 0.1 * labels * (model == "new"))
        for model, own in zip(("old", "new"), counts, strict=True)
    }
    if not is_all_labelled:
        labels = np.where(np.maximum(*scores.values()) > 0, labels, np.nan)
    groups = {"guard": {"north": north}, "task": np.where(north, "north", "south")}
    return compare(labels, scores, id="none", **{by: groups[by]}, **GATE | options)


def test_a_fixed_blind_spot_need_not_keep_the_precision_of_its_surest_cases(tmp_path):
    result = judged(old=(100, 5), new=(800, 400))
    precision = guards(result)["north=true: precision"]
    assert precision.difference.high < 0
    assert precision.margin == round(100 / 105 - 600 / 1105, 2)
    assert result.outcomes == {"new": "better"}
    assert "where `north` is `true` is accepted: far more cases are found" in page_one(result)
    assert "worse by more than is allowed" in result.report.sections.slices[0].conclusion
    result.save(path := tmp_path / "a.md")
    assert "(a fall of 0.41 is allowed, as far more are found)" in path.read_text()


def test_the_precision_that_is_needed_follows_the_groups_prevalence():
    found, false_alerts = 800 / 4000 * 3000, 505 / 16_000 * 7000
    margin = guards(judged((300, 5), (2400, 300), cases=3000))["north=true: precision"].margin
    assert margin == round(300 / 305 - found / (found + false_alerts), 2)


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        ((100, 5), (800, 1100), {}),
        ((100, 5), (145, 60), {}),
        ((510, 5), (900, 400), {}),
        ((100, 5), (800, 400), {"guard_margin": 0.1}),
        ((100, 5), (800, 1100), {"is_all_labelled": False}),
    ],
    ids=[
        "overdone",
        "few more are found",
        "not blind",
        "a bound is demanded",
        "overdone, on alerts",
    ],
)
def test_otherwise_a_fall_in_precision_blocks(old, new, options):
    assert guards(judged(old, new, **options))["north=true: precision"].blocks


def test_with_labels_on_alerts_alone_it_must_be_as_precise_as_the_reference_is_overall():
    result = judged((300, 5), (2400, 400), cases=3000, is_all_labelled=False)
    assert guards(result)["north=true: precision"].margin == round(300 / 305 - 800 / 1305, 2)
    assert result.outcomes == {"new": "better"}


def test_a_task_may_be_a_blind_spot_unless_it_has_a_threshold_of_its_own():
    precision = guards(judged((100, 5), (800, 200), by="task"))["north: precision"]
    assert precision.margin == round(100 / 105 - (100 / 105 + 0.5) / 2, 2)
    assert precision.difference.high < 0 and not precision.blocks
    own = {"north": 0.9, "south": 1}
    assert guards(judged((100, 5), (800, 200), by="task", threshold=own))["north: precision"].blocks


def test_half_as_many_again_fix_it():
    assert not guards(judged((100, 5), (155, 60)))["north=true: precision"].blocks


@pytest.mark.parametrize("found", [4, 8, 30])
def test_a_few_finds_earn_their_part_of_the_usual_false_alerts(found):
    result = judged(old=(0, 0), new=(found, 500), cases=30)
    guard = guards(result)["north=true: falsely_flagged"]
    density = (found / 10_000) / ((800 + found) / 20_000)
    assert guard.margin == pytest.approx(2 * 10 * density * 400 / 10_000, rel=0.05)
    assert guard.blocks == (found < 30)


def test_only_the_extra_finds_earn_them():
    guard = guards(judged(old=(20, 0), new=(24, 500), cases=30))["north=true: falsely_flagged"]
    density = (4 / 10_000) / (824 / 20_000)
    assert guard.margin == pytest.approx(10 * density * 400 / 10_000, rel=0.05)


def test_a_larger_margin_is_kept():
    assert guards(judged((100, 5), (800, 400), margin=0.5))["north=true: precision"].margin == 0.5
