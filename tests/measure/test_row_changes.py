import numpy as np
import pytest

from comparer.measure.metrics import METRICS
from comparer.measure.row_changes import row_changes
from tests.support import (
    fold_of,
    review_of,
    simulate,
    simulate_runs,
    study_of,
    study_of_arms,
    study_of_folds,
    with_cases,
)

LABELS, SCORES = simulate(900, 0.2)
TIED = {model: own.round(1) for model, own in SCORES.items()}
AMOUNTS = np.random.default_rng(0).lognormal(size=(2, 900))
HALVES = np.arange(900).reshape(2, -1)
STUDIES = {
    "weights and ties": study_of(LABELS, TIED, weights=1 + AMOUNTS[0] / 9),
    "runs": study_of(*simulate_runs()),
    "folds": study_of_folds(
        {"": [fold_of(LABELS[r], {m: own[r] for m, own in SCORES.items()}, r) for r in HALVES]}
    ),
    "arms": study_of_arms(
        {m: (LABELS[r], SCORES[m][r]) for m, r in zip(SCORES, HALVES, strict=True)}
    ),
}


def assert_adds_up(review, key, within=1e-6):
    values, metric = review.overall, METRICS[key]
    total = sum(each.changes.sum() for each in row_changes(values, "new", metric))
    gap = values.of("new", metric).value - values.of("old", metric).value
    assert total == pytest.approx(gap, abs=within)
    assert abs(gap) > 1e-3


@pytest.mark.parametrize("design", STUDIES)
def test_the_rows_changes_add_up_to_the_difference(design):
    review = review_of(STUDIES[design], threshold=1, cost=(2, 7), prevalence=0.1, resamples=40)
    for key in ("roc_auc", "recall", "falsely_flagged", "expected_cost"):
        assert_adds_up(review, key)
    # The runs' alerts are pooled, where the metric is a mean of their precisions.
    assert_adds_up(review, "precision", within=1e-3 if design == "runs" else 1e-6)


def test_so_do_those_of_amounts():
    values, costs = AMOUNTS * LABELS
    study = with_cases(study_of(LABELS, SCORES), values=values, miss_costs=costs)
    review = review_of(study, budget=150, value="worth", cost="1:loss", resamples=40)
    for key in ("value_found", "cost_averted", "expected_cost"):
        assert_adds_up(review, key)


def test_so_do_those_of_a_cheapest_threshold_that_is_priced_on_other_rows():
    assert_adds_up(review_of(study_of(LABELS, SCORES), cost=(2, 7), resamples=40), "expected_cost")
