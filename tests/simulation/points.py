"""Ties at each kind of operating point, on continuous scores and on scores of a few levels."""

from dataclasses import replace
from functools import partial

from tests.simulation.cells import Cell, Part, Target, paragraphs, table
from tests.simulation.judging import is_better, review
from tests.simulation.normal_scores import SAME, Scenario, draw

SIZES, TRIALS = (20, 50, 200, 1000), 1200
RARE, COMMON = Scenario(SAME), Scenario(SAME, prevalence=0.2)
LEVELS = replace(COMMON, tied=True)
FIRST_GRID = {
    "`--threshold 2`": (RARE, {"threshold": 2}),
    "`--at-recall 0.8`": (RARE, {"at_recall": 0.8}),
    "`--at-fpr 0.01`": (RARE, {"at_fpr": 0.01}),
    "`--cost 1:20`": (RARE, {"cost": (1, 20)}),
    "`--prevalence 0.002`": (RARE, {"prevalence": 0.002}),
}
# Whole scores of 2 or more flag 6.7% of the negatives and 69.1% of the positives.
OTHERS = {
    "levels, `--at-fpr 0.03`": (LEVELS, {"at_fpr": 0.03}),
    "levels, `--at-fpr 0.067`, on a step": (LEVELS, {"at_fpr": 0.067}),
    "levels, `--at-recall 0.8`": (LEVELS, {"at_recall": 0.8}),
    "levels, `--at-recall 0.69`, on a step": (LEVELS, {"at_recall": 0.69}),
    "levels, `--threshold 2`": (LEVELS, {"threshold": 2}),
    "common, `--cost 1:3`, on precision": (COMMON, {"cost": (1, 3), "decide_on": "precision"}),
    "common, `--cost 1:3`, on recall": (COMMON, {"cost": (1, 3), "decide_on": "recall"}),
}
HELD_OUT = {
    "levels, `--at-fpr 0.3`": (LEVELS, {"at_fpr": 0.3}),
    "levels, `--cost 1:8`": (LEVELS, {"cost": (1, 8)}),
}
POINTS = FIRST_GRID | OTHERS | HELD_OUT
ABOUT = f"""
False `better` between the equal models of `same`, on the metric that each option makes decide.
Prevalence is 2%, or 20% in `common` and `levels`. In `levels`, scores are rounded to whole numbers,
so a cut takes or leaves a large tie; on a step, chance decides which. Each figure is from
{TRIALS:,} trials. The target is at most 4 at 2% prevalence, and 5.5 at 20%.
"""


def trial(scenario, options, positives, rng):
    return {"false better": is_better(review(rng, draw(scenario, positives, rng), **options))}


def write(measured):
    rows = [
        [
            name + " †" * (name in HELD_OUT),
            *(measured[f"{name}, {size}"].with_error("false better") for size in SIZES),
        ]
        for name in POINTS
    ]
    return paragraphs(ABOUT, table(["Positives", *(f"{size:,}" for size in SIZES)], rows))


CELLS = [
    Cell(
        f"{name}, {size}",
        partial(trial, *point, size),
        TRIALS,
        [Target("false better", most=0.04 if name in FIRST_GRID else 0.055)],
        held_out=name in HELD_OUT,
    )
    for name, point in POINTS.items()
    for size in SIZES
]
PART = Part("Operating points", 30, CELLS, write)
