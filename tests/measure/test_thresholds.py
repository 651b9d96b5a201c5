"""A printed threshold, typed into a deployment, flags exactly the rows that the report counts."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from comparer import compare
from tests.support import findings, simulate

SCALES = [
    lambda z: z,
    lambda z: np.round(z),
    lambda z: np.round(expit(z), 1),
    lambda z: np.round(expit(z), 2),
    lambda z: expit(z + 12),
    lambda z: 1e-9 * np.exp(z),
    lambda z: 1e6 + np.round(z, 1),
]
WEIGHTS = [
    lambda rng, rows: None,
    lambda rng, rows: rng.uniform(0.5, 4, rows),
    lambda rng, rows: rng.choice([1, 80], rows, p=[0.95, 0.05]),
]
POINTS = {
    "budget": lambda rng, scores: int(rng.integers(1, 120)),
    "at_recall": lambda rng, scores: round(rng.uniform(0.05, 1), 2),
    "at_fpr": lambda rng, scores: round(rng.uniform(0.002, 0.3), 3),
    "cost": lambda rng, scores: (1, int(rng.integers(1, 30))),
    # As a person would read it from a file, which float32 does not hold exactly.
    "threshold": lambda rng, scores: {n: float(str(rng.choice(s))) for n, s in scores.items()},
}


def drawn(kind, seed):
    rng = np.random.default_rng(seed)
    labels, scores = simulate(rows := int(rng.integers(130, 500)), 0.25, seed)
    signs = {"old": 1, "new": rng.choice([1, -1])}
    scores = {
        name: (signs[name] * rng.choice(SCALES)(own)).astype(rng.choice(["f4", "f8"]))
        for name, own in scores.items()
    }
    options = {kind: POINTS[kind](rng, scores), "weight": rng.choice(WEIGHTS)(rng, rows)}
    return labels == 1, scores, options | {"lower_is_positive": ["new"] * int(signs["new"] < 0)}


@pytest.mark.parametrize("kind", POINTS)
def test_each_printed_threshold_gives_the_printed_counts(kind):
    for seed in range(40):
        labels, scores, options = drawn(kind, seed)
        verdict = compare(labels, scores, resamples=40, **options).verdict
        for model in verdict.models:
            try:
                check_deployed(verdict, model, labels, scores[model.name], options)
            except AssertionError as failure:
                failure.add_note(f"Seed {seed}, {model.name}")
                raise


def check_deployed(verdict, model, labels, scores, options):
    weights = np.ones(len(labels)) if options["weight"] is None else options["weight"]
    sign, printed = -1 if model.lower_is_positive else 1, model.rounded_threshold
    ranked = sign * scores.astype(np.float64)
    flagged = ranked >= (sign * printed.value if printed else np.inf)
    if printed and model.name == verdict.recommended:
        assert (
            float(re.search(r"threshold of (-?[\d.e+-]*\d)", verdict.headline)[1]) == printed.value
        )

    taken = flagged * weights.astype(float)
    if printed:
        assert printed.alerts == pytest.approx(taken.sum())
    if printed and printed.tied:
        last = ranked == ranked[flagged].min()
        assert "budget" in options
        assert printed.tied == pytest.approx(weights[last].sum())
        taken[last] *= printed.take / printed.tied
    counts = model.confusion.tp.value, model.confusion.fp.value
    assert counts == pytest.approx((taken[labels].sum(), taken[~labels].sum()), abs=1e-6)

    def rate(side, rows):
        return np.average(rows[side], weights=weights[side])

    if budget := options.get("budget"):
        assert taken.sum() == pytest.approx(budget)
    if limit := options.get("at_fpr"):
        one_more_score = ranked >= ranked[~flagged].max()
        assert rate(~labels, flagged) <= limit + 1e-9 < rate(~labels, one_more_score)
    if least := options.get("at_recall"):
        one_score_fewer = ranked > ranked[flagged].min()
        assert rate(labels, one_score_fewer) < least - 1e-9 <= rate(labels, flagged)
    if matching := model.matching_threshold:
        matched = ranked >= sign * matching.value
        assert matching.alerts == pytest.approx(weights[matched].sum())
        assert weights[matched & labels].sum() >= verdict.models[0].confusion.tp.value - 1e-6


def test_where_no_threshold_meets_the_limit_the_report_says_so():
    labels, scores = simulate()
    result = compare(labels, scores | {"new": scores["new"].round().clip(-2, 2)}, at_fpr=0.01)
    assert result.verdict.models[1].rounded_threshold is None
    assert "No threshold keeps `new` within" in findings(result)["nothing_flagged"].message
    assert result.recommended == "old"


def test_a_budget_that_ends_in_a_tie_says_how_many_to_take():
    labels, scores = simulate()
    new = scores["new"].round()
    finding = findings(compare(labels, scores | {"new": new}, budget=150))["cut_inside_tie"]
    assert f"take {150 - (new > 2).sum()} of the {(new == 2).sum()} that tie" in finding.message
    assert finding.level == "warning"


def test_a_budget_that_ends_within_one_row_says_that_it_counts_in_part():
    labels, scores = simulate()
    weight = np.where(labels, 1, 1.1)
    result = compare(labels, scores, weight=weight, budget=150, output="a.html")
    assert findings(result)["cut_inside_tie"].message.endswith("include only part of the last.")
    assert "the last in part" in Path("a.html").read_text()
