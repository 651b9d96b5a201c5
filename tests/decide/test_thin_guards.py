"""Guards where one labelled row below the cuts stands for hundreds."""

import numpy as np
import pytest

from comparer import audit, compare
from tests.support import findings, guards, simulate

ROWS, BUDGET = 30_000, 800
LABELS, SCORES = simulate(ROWS, 0.05, old=1.3, new=2.4)
REGION = np.where(np.arange(ROWS) % 8 == 0, "west", "east")
RUINED = SCORES | {"new": SCORES["new"] - 9 * (REGION == "west")}


def audited(scores, seed, drawn_for=None, **options):
    worked = np.where(scores["old"] >= np.sort(scores["old"])[-BUDGET], LABELS, np.nan)
    drawn = audit(scores, labels=worked, size=300, seed=seed, **drawn_for or {"budget": BUDGET})
    labels = np.where(drawn.weights > 0, LABELS, np.nan)
    return compare(labels, scores, audit_weight=drawn.weights, resamples=200, **options)


@pytest.mark.parametrize("seed", range(4))
def test_an_audit_shows_a_group_that_is_no_longer_flagged(seed):
    options = {"budget": BUDGET, "guard": {"region": REGION}}
    ruined = audited(RUINED, seed, **options)
    assert ruined.outcomes == {"new": "mixed"}
    assert guards(ruined)["region=west: flagged_cases_found"].difference.value == -1
    assert "below_chance" not in findings(ruined)
    assert audited(SCORES, seed, **options).outcomes == {"new": "better"}


def test_so_does_a_weighted_sample_of_the_rows_below_the_cuts():
    alerts = np.logical_or.reduce([own >= np.sort(own)[-BUDGET] for own in RUINED.values()])
    kept = alerts | (np.random.default_rng(0).random(ROWS) < 0.01)
    result = compare(
        LABELS[kept],
        {model: own[kept] for model, own in RUINED.items()},
        weight=np.where(alerts, 1, 100)[kept],
        guard={"region": REGION[kept]},
        budget=BUDGET // 2,
        resamples=200,
    )
    assert guards(result)["region=west: flagged_cases_found"].shown_worse


def test_an_audit_shows_recall_that_is_lost_at_the_stated_thresholds():
    point = {"threshold": {"old": 2.2, "new": 4.4}}
    assert guards(audited(SCORES, 0, point, **point))["flagged_cases_found"].shown_worse


def test_a_heavy_row_does_not_outweigh_the_cases_that_are_known():
    place = np.argsort(np.argsort(-SCORES["old"]))
    known = place < BUDGET
    # One negative within the budget stands for the next 2,000 rows.
    weights = known + 2000.0 * (place == np.min(place[~known & (LABELS == 0)]))
    weights += 136 * ((place >= 2800) & (place % 136 == 0))
    labels = np.where(weights > 0, LABELS, np.nan)
    result = compare(labels, SCORES, audit_weight=weights, budget=BUDGET + 50, resamples=40)
    assert result.verdict.models[0].confusion.tp.value >= LABELS[known].sum() - 1e-6
