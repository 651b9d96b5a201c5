"""A slice's resamples follow the cut that each resample of the whole list has."""

from dataclasses import replace

import numpy as np
import pytest

from comparer import compare
from comparer.inputs.study.study import Groups
from comparer.measure.metrics import METRICS
from comparer.measure.subsets import everything
from comparer.measure.values import Values
from tests.support import guards, review_of, simulate, study_of, with_cases

ROWS = 6000
LABELS, SCORES = simulate(ROWS, 0.1, old=1.5, new=1.5)
# Confident mistakes crowd the cut, so that a few more of them push many cases out.
for seed, own in enumerate(SCORES.values()):
    own += 3.5 * ((LABELS == 0) & (np.random.default_rng(seed).random(ROWS) < 0.02))
POINTS = [{"at_fpr": 0.02}, {"budget": "4%"}, {"at_recall": 0.3}]


def counts_in(rows, study, source="cut", **options):
    measurement = review_of(study, resamples=1000, **options).measurement
    (fold,) = measurement.folds
    subset = replace(everything(measurement), rows={fold: rows})
    return Values(measurement, subset).parts[0].readings("new", source)[0]


@pytest.mark.parametrize(
    ("options", "source"),
    [
        *((point, "cut") for point in POINTS),
        ({"budget": "4%", "per": "day"}, "cut"),
        ({"budget": "4%", "cost": (1, 5)}, "priced"),
        ({"threshold": 2}, "matched"),
    ],
)
def test_slices_add_up_to_the_whole_list_in_every_resample(options, source):
    days = Groups(np.arange(ROWS, dtype=np.int32) % 2, ["a", "b"]) if "per" in options else None
    study = with_cases(study_of(LABELS, SCORES), values=np.arange(ROWS) % 7 + 1.0, per=days)
    whole, *slices = (
        counts_in(rows, study, source, value="amount", **options)
        for rows in (None, *np.split(np.arange(ROWS), [1500]))
    )
    assert sum(each.tp for each in slices) == pytest.approx(whole.tp)
    assert sum(each.fp for each in slices) == pytest.approx(whole.fp)
    assert sum(each.amounts["value"] for each in slices) == pytest.approx(whole.amounts["value"])


def test_a_slices_finds_vary_as_in_a_slow_bootstrap():
    rng, found = np.random.default_rng(0), []
    for rows in rng.integers(ROWS, size=(1000, ROWS)):
        scores, positive = SCORES["new"][rows], LABELS[rows] == 1
        is_flagged = scores > np.quantile(scores[~positive], 0.98)
        found.append(np.mean(is_flagged[positive & (rows < ROWS // 2)]))
    counts = counts_in(np.arange(ROWS // 2), study_of(LABELS, SCORES), at_fpr=0.02)
    with_the_cut_held = np.sqrt(np.mean(found) * (1 - np.mean(found)) / LABELS[: ROWS // 2].sum())
    assert np.std(found) > 1.3 * with_the_cut_held
    assert np.std(counts.recall) == pytest.approx(np.std(found), rel=0.1)


def test_a_slice_far_from_the_cut_does_not_move_with_it():
    far = np.flatnonzero(SCORES["new"] < 0.5)
    assert not counts_in(far, study_of(LABELS, SCORES), at_fpr=0.02).tp.any()


def test_a_chance_move_of_the_cut_is_not_every_groups_loss():
    labels, scores = simulate(20_000, 0.3, old=2, new=2)
    negatives = np.flatnonzero(labels == 0)
    scores["new"] = scores["old"].copy()
    # Of 28 false alerts allowed, confident mistakes take 17 in one model and 26 in the other.
    scores["old"][negatives[:17]] = scores["new"][negatives[-26:]] = 9
    options = {"at_fpr": 0.002, "resamples": 500}
    result = compare(labels, scores, guard=np.arange(20_000) % 2, **options)
    assert guards(result)["guard=0: recall"].difference.value < -0.03
    assert not any(guard.blocks for guard in guards(result).values())


def test_a_flood_is_judged_with_the_cut_held():
    """Its limit grows with the false alerts elsewhere, which is where a move of the cut shows."""
    overall = review_of(study_of(LABELS, SCORES), at_recall=0.3, resamples=1000).overall
    nearly_all = replace(overall.subset, rows={overall.parts[0].fold: np.arange(1, ROWS)})
    values = Values(overall.measurement, nearly_all)
    held = values.of("new", METRICS["falsely_flagged"]).lanes
    moving = values.of("new", METRICS["false_alerts_per_1000"]).lanes / 1000
    assert held[0] == pytest.approx(moving[0])
    assert np.std(held) == pytest.approx(np.sqrt(held[0] * (1 - held[0]) / ROWS), rel=0.1)
    assert np.std(moving) > 1.2 * np.std(held)
