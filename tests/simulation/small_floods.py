"""Guards, where a group's rise in false alerts is as small as its rows can show."""

from tests.simulation.false_alerts import passes
from tests.simulation.gates import gate_part

ABOUT = """
The loss of the last section, at cuts that make it milder. Under the budget, a group's false alerts
rise from about 24 to 47, and in some samples by too little to tell from chance. Page one then still
bounds the loss, and names the group if it is the closest call or allows the largest loss.
A partial win is level in a third of the groups.

The targets are to fail at most 7% of ties and of partial wins, and to pass at most 15% of losses.
"""
KINDS = {
    "tie": (300, 0.07),
    "loss": (200, 0.15),
    "unnamed loss": (200, 0.15),
    "partial win": (200, 0.07),
}
DESIGNS = {
    "20 groups of 40 cases, `--budget 10%`": {"groups": 20, "cases": 40, "budget": "10%"},
    "20 groups of 40 cases, `--cost 1:5`": {"groups": 20, "cases": 40, "cost": (1, 5)},
    "20 groups of 40 cases, no operating point": {"groups": 20, "cases": 40},
}
HELD_OUT = {
    "16 groups of 45 cases, `--cost 1:7`": {"groups": 16, "cases": 45, "cost": (1, 7)},
    "14 groups of 40 cases, `--budget 11%`": {"groups": 14, "cases": 40, "budget": "11%"},
}

PART = gate_part(
    "Guards on a mild rise in false alerts", 65, ABOUT, passes, KINDS, DESIGNS, HELD_OUT
)
