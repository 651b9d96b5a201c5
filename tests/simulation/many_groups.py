"""Guards, where so many groups share the chance of a false alarm that a loss can hide."""

from tests.simulation.gates import gate_part
from tests.simulation.judging import result
from tests.simulation.normal_scores import pair

OLD, NEW, SUNK = 1.8, 2.3, 0.85
ABOUT = f"""
A tenth of the rows are positive, and the gate is `--require not-worse`. The reference lifts the
positives by {OLD}, and the candidate by {NEW}. In a loss it lifts one group's by only {SUNK}, so
that recall there falls from about 0.55 to 0.2. A partial win is level in a third of the groups, and
is judged at an FPR of 5%, where their cut stays put.

The targets are to fail at most 7% of ties and of partial wins, and to pass at most 10% of losses.
"""
KINDS = {"tie": (400, 0.07), "partial win": (300, 0.07), "loss": (300, 0.1)}
DESIGNS = {
    "20 groups of 40 cases, `--budget 10%`": {"groups": 20, "cases": 40, "budget": "10%"},
    "8 groups of 40 cases, no operating point": {"groups": 8, "cases": 40},
    "20 groups of 40 cases, 5 folds": {"groups": 20, "cases": 40, "folds": 5, "budget": "10%"},
    "12 groups of 40 cases, and columns of 10 and 4": {
        "groups": 12,
        "cases": 40,
        "others": (10, 4),
        "budget": "10%",
    },
}
HELD_OUT = {
    "12 groups of 50 cases, `--at-fpr 0.04`": {"groups": 12, "cases": 50, "at_fpr": 0.04},
    "30 groups of 45 cases, `--budget 12%`": {"groups": 30, "cases": 45, "budget": "12%"},
    "15 groups of 50 cases, 10 folds": {"groups": 15, "cases": 50, "folds": 10, "budget": "10%"},
    "10 groups of 45 cases, and four more columns": {
        "groups": 10,
        "cases": 45,
        "others": (2, 3, 6, 8),
        "at_fpr": 0.06,
    },
}


def passes(kind, rng, groups, cases, folds=0, others=(), **point):
    rows = 10 * groups * cases
    labels, scores = pair(rng, rows, 0.1, OLD, OLD if kind == "tie" else NEW)
    group = rng.integers(groups, size=rows)
    if kind == "partial win":
        scores["new"] -= (NEW - OLD) * (labels & (group < groups / 3))
        point = {"at_fpr": 0.05}
    if kind == "loss":
        scores["new"] -= (NEW - SUNK) * (labels & (group == 0))
    design = {"fold": rng.integers(folds, size=rows), "id": "none"} if folds else {}
    columns = {f"other {at}": rng.integers(count, size=rows) for at, count in enumerate(others)}
    guard = {"guard": group, **columns}
    return result(rng, labels, scores, guard=guard, require="not-worse", **point, **design).passed


PART = gate_part("Guards on many groups", 63, ABOUT, passes, KINDS, DESIGNS, HELD_OUT)
