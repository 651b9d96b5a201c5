"""Guards, where both models make confident mistakes and a few more of them move the cut far."""

import numpy as np

from tests.simulation.gates import gate_part
from tests.simulation.judging import result
from tests.simulation.normal_scores import pair

OLD, NEW, POOR, MISTAKES = 2.2, 2.7, 1.0, 0.02
ABOUT = f"""
Each group has 6,000 rows, of which 4% are positive, and the gate is `--require not-worse`. Each
model raises {MISTAKES:.0%} of the negatives by 4, and not the same ones. So they crowd the top of
the list, and chance moves the cut of all groups together. The reference lifts the positives by
{OLD}, and a winning candidate by {NEW}. In a loss it lifts one group's by only {POOR}.

The targets are to fail at most 7% of ties and of wins, and to pass at most 10% of losses.
"""
KINDS = {"tie": (300, 0.07), "win": (100, 0.07), "loss": (100, 0.1)}
DESIGNS = {
    "4 groups, `--at-fpr 0.02`": {"groups": 4, "one_in": 1, "at_fpr": 0.02},
    "4 groups, 1 in 10, `--budget 3%`": {"groups": 4, "one_in": 10, "budget": "3%"},
    "4 groups, 1 in 10, no operating point": {"groups": 4, "one_in": 10},
}
HELD_OUT = {
    "3 groups, 1 in 5, `--at-fpr 0.025`": {"groups": 3, "one_in": 5, "at_fpr": 0.025},
    "6 groups, 1 in 8, 4% of each of 5 queues": {"groups": 6, "one_in": 8, "queues": 5},
}


def passes(kind, rng, groups, one_in, queues=0, **point):
    rows = 6000 * groups
    labels, scores = pair(rng, rows, 0.04, OLD, OLD if kind == "tie" else NEW, 0.6)
    group = rng.integers(groups, size=rows)
    for own in scores.values():
        own += 4 * (~labels & (rng.random(rows) < MISTAKES))
    if kind == "loss":
        scores["new"] -= (NEW - POOR) * (labels & (group == 0))
    kept = labels | (rng.random(rows) < 1 / one_in)
    if queues:
        point |= {"budget": "4%", "per": rng.integers(queues, size=kept.sum())}
    scores = {model: own[kept] for model, own in scores.items()}
    point |= {"guard": group[kept], "weight": np.where(labels[kept], 1, one_in)}
    return result(rng, labels[kept], scores, id="none", require="not-worse", **point).passed


PART = gate_part("Guards at a cut that chance moves", 69, ABOUT, passes, KINDS, DESIGNS, HELD_OUT)
