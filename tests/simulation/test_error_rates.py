"""A quick, seeded slice of `make simulate`. Each bound leaves room for so few trials."""

import numpy as np
import pytest

from comparer import compare
from tests.simulation.scenarios import SCENARIOS, draw, truth
from tests.simulation.trials import false_wins, run_cell


@pytest.mark.parametrize("name", ["cross", "tied, better", "clustered, better", "weighted, better"])
def test_the_integrated_truth_matches_a_large_sample(name):
    table = draw(SCENARIOS[name], 12_000, np.random.default_rng(0))
    result = compare(table.positive, table.scores, weight=table.weights, budget="2%", resamples=40)
    measured = result.to_frame().groupby("metric").value.agg(list)
    for metric, values in truth(SCENARIOS[name]).items():
        assert measured[metric] == pytest.approx(values, abs=0.02)


def test_crossing_curves_with_few_positives_are_seldom_called_better():
    cell = run_cell("cross", 20, trials=300, resamples=400)["roc_auc"]
    assert cell["false_better"] <= 0.05
    assert cell["plain_false_better"] > 0.08


@pytest.mark.parametrize("name", ["clustered, same", "weighted, same", "tied, same", "six equal"])
def test_ties_are_seldom_called_better_and_intervals_cover(name):
    for cell in run_cell(name, 50, trials=100, resamples=400).values():
        assert cell["false_better"] <= 0.06
        assert min(cell["covers"], cell["covers_alone"]) >= 0.88


def test_a_true_win_is_found():
    cells = run_cell("better", 200, trials=50, resamples=400)
    for metric in ("roc_auc", "average_precision"):
        assert cells[metric]["power"] >= 0.92
        assert cells[metric]["width"] < 1.2 * cells[metric]["plain_width"]


def test_choosing_the_cheapest_threshold_does_not_buy_a_false_win():
    assert false_wins("--cost 1:20", 50, trials=400, resamples=200) <= 0.03
