"""Follows the advice on sample size, and sees whether it settles the question."""

from functools import partial

import numpy as np

from tests.simulation.cells import Cell, Part, Target, paragraphs, table
from tests.simulation.judging import METRIC_NAMES, review
from tests.simulation.normal_scores import Scenario, draw, truth

SMALL_GAIN, PILOT_POSITIVES, TRIALS = Scenario(((2, 1), (2.15, 1))), 100, 300
ABOUT = f"""
The candidate's positives are N(2.15, 1). A pilot of {PILOT_POSITIVES} positives that is
inconclusive, with an estimate within 20% of the truth, is followed by a new study of the size that
it advises, {TRIALS} times. The advice aims to settle 80% of them, and the target is 70 to 92.
"""


def trial(metric, rng):
    def judged(positives):
        study = draw(SMALL_GAIN, positives, rng)
        return review(rng, study, budget=SMALL_GAIN.budget, decide_on=metric).featured

    old, new = truth(SMALL_GAIN)[metric]
    while True:
        pilot = judged(PILOT_POSITIVES)
        is_near = abs(pilot.deciding.gain / (new - old) - 1) < 0.2
        if is_near and pilot.advice and (advised := pilot.advice.positives):
            return {"advised": advised, "settled": judged(advised).outcome == "better"}


def write(measured):
    rows = [
        [name, f"{np.median(each.values['advised']):,.0f}", each.with_error("settled")]
        for name, each in measured.items()
    ]
    return paragraphs(ABOUT, table(["Metric", "Median positives advised", "Settled"], rows))


CELLS = [
    Cell(name, partial(trial, metric), TRIALS, [Target("settled", 0.7, 0.92)])
    for metric, name in METRIC_NAMES.items()
]
PART = Part("The advice on sample size", 40, CELLS, write)
