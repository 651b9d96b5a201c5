"""One group's loss rests on so few rows that no test can be sure to see it."""

import numpy as np

from tests.simulation.cells import Target, designs_part
from tests.simulation.judging import result
from tests.simulation.normal_scores import pair
from tests.support import guards, in_arms

OLD, NEW, BOUND, TRIALS = 2.2, 2.7, 0.1, 150
ABOUT = f"""
4% of the rows are positive. The reference lifts them by {OLD}, and the candidate by {NEW}, but in
one group by {OLD} too. There it also raises 6% of the negatives by 4 (*mistakes*), or all of them
by 1.1 (*inflated*), or is *random* and sets all scores under the threshold to 0. A group has 5,000
rows before thinning, unless its cases are stated.

A sample may not show such a loss beyond chance. The targets are that at most 10% are called
`better`; that at most 2.5% pass `not-worse` while the guards' ranges rule out the group's true loss
in precision or recall; and that at most 2.5% pass under `--guard-margin {BOUND}`.

The last column has no target. Where thinning leaves each group under 50 negatives, level models
are turned away more often on purpose, and told to keep more negatives.
"""
DESIGNS = {
    "Mistakes, 4 groups, 1 in 30": {"loss": "mistakes", "groups": 4, "one_in": 30},
    "The same, 2 folds": {"loss": "mistakes", "groups": 4, "one_in": 30, "folds": 2},
    "Inflated, 8 groups, 1 in 150": {"loss": "inflated", "groups": 8, "one_in": 150},
    "The same, a live trial": {"loss": "inflated", "groups": 8, "one_in": 150, "is_trial": True},
    "Random, 20 groups of 20 cases": {"loss": "random", "groups": 20, "one_in": 1, "size": 500},
}
HELD_OUT = {
    "Mistakes, 6 groups, 1 in 20": {"loss": "mistakes", "groups": 6, "one_in": 20},
    "Inflated, 5 groups, 1 in 120, 3 folds": {
        "loss": "inflated",
        "groups": 5,
        "one_in": 120,
        "folds": 3,
    },
}
THRESHOLD = 2.5
COLUMNS = {
    "better": "Called `better`",
    "passed": "Passed `not-worse`",
    "unsaid": "Passed, and the loss ruled out",
    "bounded": "Passed the bound",
    "tie": "Ties failed",
}


def _with_loss(rng, loss, labels, scores, is_first):
    new = scores["new"] + (NEW - OLD) * (labels & ~is_first)
    if loss == "mistakes":
        new += 4 * (is_first & ~labels & (rng.random(len(labels)) < 0.06))
    elif loss == "inflated":
        new += 1.1 * (is_first & ~labels)
    else:
        new[is_first] = rng.standard_normal(is_first.sum())
        new[new < THRESHOLD] = 0
    return scores | {"new": new}


def _true_loss(rng, loss, rows=200_000):
    """The larger of those in precision and in recall."""
    labels, scores = pair(rng, rows, 0.04, OLD, OLD)
    scores = _with_loss(rng, loss, labels, scores, np.ones(rows, bool))
    old, new = (
        np.array([labels[own >= THRESHOLD].mean(), (own[labels] >= THRESHOLD).mean()])
        for own in scores.values()
    )
    return max(old - new) if loss != "random" else (old - new)[1]


def _trial(rng, loss, groups, one_in, size=5000, folds=0, is_trial=False):
    labels, level = pair(rng, size * groups, 0.04, OLD, OLD, 0.5)
    kept = labels | (rng.random(len(labels)) < 1 / one_in)
    labels, level, rows = labels[kept], {m: own[kept] for m, own in level.items()}, kept.sum()
    group, weights = rng.integers(groups, size=rows), np.where(labels, 1, one_in)
    options = {"id": "none", "threshold": THRESHOLD, "require": "not-worse"}
    options |= {"fold": rng.integers(folds, size=rows)} if folds else {}

    def judged(scores, **more):
        if not is_trial:
            return result(rng, labels, scores, guard=group, weight=weights, **options, **more)
        arms = {"old": slice(rows // 2), "new": slice(rows // 2, None)}
        own_labels, own_scores, guard = in_arms(arms, labels, scores, group)
        more |= {"unpaired": True, "weight": {m: weights[own] for m, own in arms.items()}}
        return result(rng, own_labels, own_scores, guard=guard, **options, **more)

    scores = _with_loss(rng, loss, labels, level, group == 0)
    found = judged(scores)
    lowest = (guard.difference.low for guard in guards(found).values())
    allowed = -min((low for low in lowest if low is not None), default=0)
    return {
        "better": found.outcomes["new"] == "better",
        "passed": found.passed,
        "unsaid": found.passed and allowed < _true_loss(rng, loss),
        "bounded": found.passed and judged(scores, guard_margin=BOUND).passed,
        "tie": not judged(level).passed,
    }


TARGETS = [Target("better", most=0.1), Target("unsaid", most=0.025), Target("bounded", most=0.025)]
PART = designs_part(
    "Losses that rest on a few rows", 69, ABOUT, _trial, TRIALS, TARGETS, COLUMNS, DESIGNS, HELD_OUT
)
