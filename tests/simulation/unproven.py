"""Guards and `not-worse`, where clusters or repeats are too few for a range to show a loss."""

import numpy as np

from tests.simulation.gates import gate_part
from tests.simulation.judging import result
from tests.simulation.normal_scores import pair
from tests.support import as_runs

ROWS, GROUPS = 12_000, 5
ABOUT = f"""
There are {ROWS:,} rows, 12% of them positive, in {GROUPS} guarded groups, under `--budget 12%` and
`--require not-worse` unless a row says otherwise. Each model's lift on the positives varies by
chance, with a standard deviation of 0.1: between sites, or between folds, periods or runs within
each group. In a win, the candidate lifts them by 2.3 where the reference lifts them by 1.8. In a
loss, it also sinks 55% of one group's cases, so that it finds about two fifths fewer there; with
values, it sinks the group's largest fifth. A partial win is level in two of the groups, and is
judged at an FPR of 5% in place of a budget or costs.

The targets are to fail at most 15% of ties and of partial wins and 5% of wins, and to pass at most
15% of losses.
"""
KINDS = {"tie": (300, 0.15), "win": (60, 0.05), "partial win": (200, 0.15), "loss": (200, 0.15)}
DESIGNS = {
    "Independent rows": {},
    "Independent rows, with values": {"valued": True},
    "8 sites in a group": {"by": "cluster", "count": 8},
    "8 sites in a group, with values": {"by": "cluster", "count": 8, "valued": True},
    "3 sites in a group, `--cost 1:6`": {"by": "cluster", "count": 3, "cost": (1, 6)},
    "2 sites in a group, `--at-fpr 0.03`": {"by": "cluster", "count": 2, "at_fpr": 0.03},
    "2 folds": {"by": "fold", "count": 2},
    "2 folds, with values": {"by": "fold", "count": 2, "valued": True},
    "2 runs each": {"by": "run", "count": 2},
    "2 periods": {"by": "period", "count": 2},
}
HELD_OUT = {
    "4 folds, `--at-fpr 0.05`": {"by": "fold", "count": 4, "at_fpr": 0.05},
    "3 runs each, `--threshold 1.4`": {"by": "run", "count": 3, "threshold": 1.4},
    "2 sites in a group, `--budget 8%`": {"by": "cluster", "count": 2, "budget": "8%"},
    "4 sites in a group, with values": {"by": "cluster", "count": 4, "valued": True},
    "3 periods, `--at-fpr 0.08`": {"by": "period", "count": 3, "at_fpr": 0.08},
}


def passes(kind, rng, by=None, count=1, valued=False, **point):
    labels, scores = pair(rng, ROWS, 0.12, 1.8, 1.8 if kind == "tie" else 2.3)
    group, unit = rng.integers(GROUPS, size=ROWS), rng.integers(count, size=ROWS)
    options = point or {"budget": "12%"}
    if kind == "partial win":
        scores["new"] -= 0.5 * (labels & (group < 2))
        # Under a budget or costs, a gain elsewhere moves the cut, and a level group truly loses.
        options = {"at_fpr": 0.05} if {"budget", "cost"} & set(options) else options
    sinks = rng.random(ROWS) < 0.55
    if valued:
        value = options["value"] = rng.lognormal(3, 1.5, ROWS)
        sinks = value > np.quantile(value, 0.8)
    if kind == "loss":
        scores["new"] -= 9 * (labels & sinks & (group == 0))
    luck = {model: rng.normal(0, 0.1, (count, GROUPS)) for model in scores}
    if by == "run":
        scores = as_runs({m: own + labels * luck[m][:, group] for m, own in scores.items()})
    elif by:
        scores = {m: own + labels * luck[m][unit, group] for m, own in scores.items()}
        options[by] = unit * GROUPS + group if by == "cluster" else unit
    if by == "fold":
        options["id"] = "none"
    return result(rng, labels, scores, guard=group, require="not-worse", **options).passed


PART = gate_part(
    "Guards on few clusters, folds, runs or periods", 65, ABOUT, passes, KINDS, DESIGNS, HELD_OUT
)
