"""Guards, where a group keeps its recall and pays for it in false alerts."""

import numpy as np

from tests.simulation.gates import gate_part
from tests.simulation.judging import result
from tests.simulation.normal_scores import pair
from tests.support import candidate

OLD, NEW, RAISED = 1.5, 1.9, 0.55
ABOUT = f"""
A tenth of the rows are positive, and the gate is `--require not-worse`. The reference lifts the
positives by {OLD}, and the candidate by {NEW}. In a loss it lifts one group's positives by only
{OLD}, and its negatives by {RAISED}. At a threshold of 1.5, recall there stays level, the FPR rises
from 7% to 17%, and precision falls from 0.45 to 0.25.

The targets are to fail at most 7% of ties and 5% of wins, and to pass at most 15% of losses.
"""
KINDS = {"tie": (300, 0.07), "win": (100, 0.05), "loss": (200, 0.15)}
DESIGNS = {
    "20 groups of 40 cases, `--threshold 1.5`": {"groups": 20, "cases": 40, "threshold": 1.5},
    "20 groups of 40 cases, 5 folds": {"groups": 20, "cases": 40, "folds": 5, "threshold": 1.5},
}
HELD_OUT = {
    "12 groups of 35 cases, `--at-fpr 0.08`": {"groups": 12, "cases": 35, "at_fpr": 0.08},
    "10 groups of 60 cases, `--budget 15%`": {"groups": 10, "cases": 60, "budget": "15%"},
    "15 groups of 50 cases, 4 folds": {"groups": 15, "cases": 50, "folds": 4, "threshold": 1.3},
}


def judged(kind, rng, groups, cases, folds=0, **point):
    rows = 10 * groups * cases
    labels, scores = pair(rng, rows, 0.1, OLD, OLD if kind == "tie" else NEW)
    group = rng.integers(groups, size=rows)
    if kind.endswith("loss"):
        scores["new"] += (group == 0) * np.where(labels, OLD - NEW, RAISED)
    if kind == "partial win":
        scores["new"] -= (NEW - OLD) * (labels & (group < groups / 3))
    design = {"fold": rng.integers(folds, size=rows), "id": "none"} if folds else {}
    return result(rng, labels, scores, guard=group, require="not-worse", **point, **design)


def passes(kind, rng, **design):
    found = judged(kind, rng, **design)
    if kind == "unnamed loss" and "`guard` is `0`" in (candidate(found).guards_allow or ""):
        return False
    return found.passed


PART = gate_part("Guards on false alerts", 64, ABOUT, passes, KINDS, DESIGNS, HELD_OUT)
