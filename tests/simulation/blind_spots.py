"""Guards, where the candidate flags a group that the reference hardly did."""

import numpy as np

from tests.simulation.gates import gate_part
from tests.simulation.judging import result
from tests.simulation.normal_scores import pair
from tests.support import in_arms

OLD, NEW, RAISED = 1.8, 2.4, 0.8
ABOUT = f"""
A twentieth of the rows are positive, and the gate is `--require better`. The reference lifts the
positives by {OLD}, but scores one group lower. In a win, the candidate lifts them by {NEW} in every
group. In a loss it overdoes the fix, and lifts that group's negatives by {RAISED} too. In a
random one, the group is five times as risky, and the candidate scores it at random, but
higher than the reference does.

The targets are to fail at most 5% of wins, and to pass at most 5% of losses.
"""
KINDS = {"win": (100, 0.05), "loss": (100, 0.05), "random loss": (100, 0.05)}
DESIGNS = {
    "4 groups, labels on alerts only": {"groups": 4, "checked": 0.05, "budget": "5%"},
    "4 tasks, `--threshold 2`": {"groups": 4, "by": "task", "threshold": 2},
    "4 groups, `--per` over 10 days": {"groups": 4, "days": 10, "budget": 100},
    "4 groups, a live trial": {"groups": 4, "is_trial": True, "budget": "5%"},
}
HELD_OUT = {
    "6 groups, a milder blind spot, labels on alerts only": {
        "groups": 6,
        "lowered": 0.9,
        "checked": 0.04,
        "budget": "3%",
    },
    "7 tasks, a milder one, `--threshold 1.8`": {
        "groups": 7,
        "lowered": 0.9,
        "by": "task",
        "threshold": 1.8,
    },
    "6 groups, `--per` over 30 days": {"groups": 6, "days": 30, "budget": 60},
    "6 groups, a live trial": {"groups": 6, "is_trial": True, "budget": "7%"},
}


def passes(
    kind, rng, groups, lowered=1.2, by="guard", checked=None, days=0, is_trial=False, **point
):
    rows = 5000 * groups * (2 if is_trial else 1)
    labels, scores = pair(rng, rows, 0.05, OLD, NEW)
    group = rng.integers(groups, size=rows)
    is_blind = group == 0
    scores["old"] -= lowered * is_blind
    if kind == "loss":
        scores["new"] += RAISED * (~labels & is_blind)
    if kind == "random loss":
        labels[is_blind] = rng.random(is_blind.sum()) < 0.25
        noise = rng.standard_normal((2, is_blind.sum()))
        scores["old"][is_blind] = noise[0] + OLD * labels[is_blind] - lowered - 1
        scores["new"][is_blind] = noise[1] + OLD - lowered - 0.6
    if checked:
        is_alert = [own >= np.quantile(own, 1 - checked) for own in scores.values()]
        labels = np.where(np.any(is_alert, axis=0), labels, np.nan)
    if days:
        point["per"] = rng.integers(days, size=rows)
    if is_trial:
        arms = {"old": slice(rows // 2), "new": slice(rows // 2, None)}
        labels, scores, group = in_arms(arms, labels, scores, group)
        point["unpaired"] = True
    return result(rng, labels, scores, id="none", require="better", **{by: group}, **point).passed


PART = gate_part("Guards on a blind spot", 66, ABOUT, passes, KINDS, DESIGNS, HELD_OUT)
