"""Guards, where a group is ranked far worse and its cut cannot tell."""

import numpy as np

from tests.simulation.gates import gate_part
from tests.simulation.judging import result
from tests.simulation.normal_scores import pair

OLD, NEW, POOR = 1.8, 2.4, 0.9
ABOUT = f"""
A twentieth of the rows are positive, the negatives are thinned and weighted, and the gate is
`--require not-worse`. The reference lifts the positives by {OLD}, and a winning candidate by {NEW}.
In a fix, the reference scores one group 1.2 lower. The next two candidates are better at the cut,
and have a lower ROC-AUC everywhere: one gives up a quarter of the cases, and one has two scores.
In both losses, one group's ROC-AUC falls from 0.90 to 0.74. In the first it keeps its recall. In
the second it is five times as risky, and the reference hardly flags it.

At a fixed recall no fix is harmless: the other groups' recall truly falls, from 0.55 to 0.50.

The targets are to fail at most 7% of ties and of each kind of win, and to pass at most 10% of
losses.
"""
KINDS = {
    "tie": (300, 0.07),
    "win": (100, 0.07),
    "fix": (100, 0.07),
    "top-heavy win": (100, 0.07),
    "coarse win": (100, 0.07),
    "loss": (100, 0.1),
    "risky loss": (100, 0.1),
}
DESIGNS = {
    "4 groups, 1 in 20, `--budget 5%`": {"groups": 4, "one_in": 20, "budget": "5%"},
    "4 groups, not thinned, `--budget 5%`": {"groups": 4, "one_in": 1, "budget": "5%"},
    "10 groups, 1 in 30, `--cost 1:5`": {"groups": 10, "one_in": 30, "cost": (1, 5)},
    "4 tasks, 1 in 20, `--threshold 2`": {"groups": 4, "one_in": 20, "by": "task", "threshold": 2},
}
HELD_OUT = {
    "6 groups, 1 in 25, `--at-fpr 0.03`": {"groups": 6, "one_in": 25, "at_fpr": 0.03},
    "12 groups, 1 in 15, `--threshold 1.8`": {"groups": 12, "one_in": 15, "threshold": 1.8},
    "8 groups, 1 in 40, `--at-recall 0.5`": {"groups": 8, "one_in": 40, "at_recall": 0.5},
}


def passes(kind, rng, groups, one_in, by="guard", **point):
    rows = 5000 * groups
    labels, scores = pair(rng, rows, 0.05, OLD, OLD if kind == "tie" else NEW)
    group = rng.integers(groups, size=rows)
    is_first = group == 0
    if kind == "fix":
        scores["old"] -= 1.2 * is_first
    if kind == "top-heavy win":
        scores["new"] += labels * np.where(rng.random(rows) < 0.25, -3, 1)
    if kind == "coarse win":
        scores["new"] = 2.0 * (scores["new"] + 0.2 * labels > 2.2)
    if kind == "loss":
        scores["new"] += is_first * np.where(labels, OLD - NEW, OLD - POOR)
    if kind == "risky loss":
        labels[is_first] = rng.random(is_first.sum()) < 0.25
        noise = rng.standard_normal((2, is_first.sum()))
        scores["old"][is_first] = noise[0] + OLD * labels[is_first] - 2.2
        scores["new"][is_first] = noise[1] + POOR * labels[is_first]
    kept = labels | (rng.random(rows) < 1 / one_in)
    scores = {model: own[kept] for model, own in scores.items()}
    point |= {by: group[kept], "weight": np.where(labels[kept], 1, one_in)}
    return result(rng, labels[kept], scores, id="none", require="not-worse", **point).passed


PART = gate_part(
    "Guards on a group's ranking",
    67,
    ABOUT,
    passes,
    KINDS,
    DESIGNS,
    HELD_OUT,
    without=["8 groups, 1 in 40, `--at-recall 0.5`: fix"],
)
