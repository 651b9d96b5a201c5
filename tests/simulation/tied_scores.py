"""Guards, where the candidate's scores were cut off or rounded, and so rank little."""

import numpy as np

from tests.simulation.cells import Target, designs_part
from tests.simulation.judging import result
from tests.simulation.normal_scores import pair
from tests.support import findings

OLD, NEW, WEAK, TRIALS = 1.8, 2.4, 0.9, 100
ABOUT = f"""
The reference lifts the positives by {OLD}, and a winning candidate by {NEW}. The candidate's scores
are set to 0 from a little under the cut down, or are rounded down to whole *grades*. In a loss, a
winner is random in one group, or lifts it by only {WEAK}; that is the group which both models score
lower, if one is. The gate is `--require not-worse`.

Where the cut flags too little to tell, such scores leave nothing to judge a group on, and the
verdict is withheld. So the targets are that at most 5.5% of wins and of ties are `mixed`; that at
most 7% of wins fail without being asked for the full scores; and that at most 10% pass with a
random group.
"""
DESIGNS = {
    "20 groups of 30 cases": {"rows": 12_000, "groups": 20, "threshold": 2.2},
    "20 groups of 20 cases, a high cut": {"rows": 8000, "groups": 20, "threshold": 3},
    "8 groups, one 2 lower": {"rows": 12_000, "groups": 8, "lower": 2, "threshold": 2},
    "25 groups, `--budget 3%`": {"rows": 12_000, "groups": 25, "budget": "3%"},
    "6 groups, 1 in 50": {"rows": 8000, "groups": 6, "one_in": 50, "threshold": 2.5},
}
HELD_OUT = {
    "12 groups, `--at-fpr 0.015`": {"rows": 7000, "groups": 12, "at_fpr": 0.015},
    "6 groups, one 1.2 lower, `--budget 4%`": {
        "rows": 9000,
        "groups": 6,
        "lower": 1.2,
        "budget": "4%",
    },
    "10 groups, 1 in 8, grades": {
        "rows": 10_000,
        "groups": 10,
        "one_in": 8,
        "threshold": 2,
        "grades": True,
    },
}
COLUMNS = {
    "mixed win": "Wins `mixed`",
    "mixed tie": "Ties `mixed`",
    "win": "Wins failed",
    "untold": "The same, and not asked",
    "tie": "Ties failed",
    "random": "Random passed",
    "weak": "Weak passed",
}


def _trial(rng, rows, groups, one_in=1, lower=0, grades=False, **point):
    labels, level = pair(rng, rows, 0.05, OLD, OLD)
    kept = labels | (rng.random(rows) < 1 / one_in)
    labels, old, new = labels[kept], level["old"][kept], level["new"][kept]
    group, noise = rng.integers(groups, size=len(labels)), rng.standard_normal(len(labels))
    point |= {"guard": group, "weight": np.where(labels, 1, one_in), "require": "not-worse"}
    offset = lower * (group == 0)

    def judged(scores):
        floor = point.get("threshold", 2.1) - 0.2
        scores = scores - offset
        tied = np.floor(scores) if grades else np.where(scores > floor, scores, 0)
        return result(rng, labels, {"old": old - offset, "new": tied}, id="none", **point)

    better = new + (NEW - OLD) * labels
    win, tie = judged(better), judged(new)
    return {
        "mixed win": win.outcomes["new"] == "mixed",
        "mixed tie": tie.outcomes["new"] == "mixed",
        "win": not win.passed,
        "untold": not win.passed and "tied_scores" not in findings(win),
        "tie": not tie.passed,
        "random": judged(np.where(group == 0, noise, better)).passed,
        "weak": judged(np.where(group == 0, noise + WEAK * labels, better)).passed,
    }


TARGETS = [
    Target("mixed win", most=0.055),
    Target("mixed tie", most=0.055),
    Target("untold", most=0.07),
    Target("random", most=0.1),
]
PART = designs_part(
    "Scores that were cut off or rounded",
    69,
    ABOUT,
    _trial,
    TRIALS,
    TARGETS,
    COLUMNS,
    DESIGNS,
    HELD_OUT,
)
