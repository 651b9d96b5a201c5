"""Guards, where a few heavy negatives set a cut or a group's precision."""

import numpy as np

from tests.simulation.gates import gate_part
from tests.simulation.judging import result
from tests.simulation.normal_scores import pair
from tests.support import in_arms

OLD, NEW, RAISED = 2.2, 2.7, 1.1
ABOUT = f"""
Each group has 6,000 rows, of which 4% are positive, before the negatives are thinned and weighted.
The gate is `--require not-worse`. The two models share little of their noise, so chance moves their
cuts far apart. The reference lifts the positives by {OLD}, and a winning candidate by {NEW}. In a
loss it lifts one group's positives by only {OLD}, and its negatives by {RAISED}.

The targets are to fail at most 7% of ties and of wins, and to pass at most 15% of losses.
"""
KINDS = {"tie": (300, 0.07), "win": (100, 0.07), "loss": (100, 0.15)}
DESIGNS = {
    "4 groups, 1 in 30, a live trial": {"groups": 4, "one_in": 30, "of": "arms", "threshold": 2},
    "8 groups of 7 clusters, 1 in 20": {"groups": 8, "one_in": 20, "of": "sites", "budget": "3%"},
    "8 groups, 4 periods, 1 in 20": {"groups": 8, "one_in": 20, "of": "periods", "budget": "3%"},
    "8 tasks, 1 in 60, `--at-fpr 0.02`": {"groups": 8, "one_in": 60, "of": "tasks", "at_fpr": 0.02},
    "5 groups, 1 in 30, `--value`": {"groups": 5, "one_in": 30, "of": "amounts", "budget": "3%"},
}
HELD_OUT = {
    "6 groups, 1 in 20, a live trial": {"groups": 6, "one_in": 20, "of": "arms", "budget": "5%"},
    "5 groups of 7 clusters, 1 in 45": {"groups": 5, "one_in": 45, "of": "sites", "threshold": 2.2},
    "6 tasks, 1 in 40, `--budget 2%`": {"groups": 6, "one_in": 40, "of": "tasks", "budget": "2%"},
    "3 groups, 1 in 50, `--value`": {"groups": 3, "one_in": 50, "of": "amounts", "at_fpr": 0.03},
}


def passes(kind, rng, groups, one_in, of, **point):
    labels, scores = pair(rng, 6000 * groups, 0.04, OLD, OLD if kind == "tie" else NEW, 0.3)
    kept = labels | (rng.random(len(labels)) < 1 / one_in)
    labels, scores, rows = labels[kept], {m: own[kept] for m, own in scores.items()}, kept.sum()
    group, weights = rng.integers(groups, size=rows), np.where(labels, 1, one_in)
    if kind == "loss":
        scores["new"] += (group == 0) * np.where(labels, OLD - NEW, RAISED)
    if of == "arms":
        arms = {"old": slice(rows // 2), "new": slice(rows // 2, None)}
        weights = {model: weights[own] for model, own in arms.items()}
        labels, scores, group = in_arms(arms, labels, scores, group)
        point["unpaired"] = True
    elif of == "sites":
        point["cluster"] = 7 * group + rng.integers(7, size=rows)
    elif of == "periods":
        point["period"] = rng.integers(4, size=rows)
    elif of == "amounts":
        point["value"] = rng.lognormal(3, 1.2, rows)
    point["task" if of == "tasks" else "guard"] = group
    return result(
        rng, labels, scores, id="none", weight=weights, require="not-worse", **point
    ).passed


PART = gate_part("Guards among thinned negatives", 68, ABOUT, passes, KINDS, DESIGNS, HELD_OUT)
