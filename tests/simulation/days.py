"""A budget for each day, where the days differ."""

from functools import partial

import numpy as np

from comparer.inputs.study.study import Groups
from tests.simulation.cells import Cell, Part, Target, paragraphs, rates_table
from tests.simulation.judging import is_better, review
from tests.simulation.normal_scores import noises
from tests.support import study_of, with_cases

ROWS_A_DAY, BUDGET = 150, 10
ABOUT = f"""
A day has about {ROWS_A_DAY} rows and a budget of {BUDGET}. Its size, its prevalence (about 5%) and
the level of its scores vary. With `drift`, so does the lift that each model gives its positives,
with a standard deviation of 0.4, independently from day to day. The models tie in the long run, and
the target is at most 5.
"""


def trial(days, drift, rng):
    sizes = 1 + rng.poisson(ROWS_A_DAY * rng.gamma(4, 1 / 4, days))
    day = np.repeat(np.arange(days), sizes)
    labels = rng.random(len(day)) < rng.beta(4, 76, days)[day]
    lifts = rng.normal(1.8, drift, (2, days))[:, day]
    old, new = noises(rng, 2, len(day)) + rng.normal(0, 0.5, (2, days))[:, day] + lifts * labels
    queues = Groups(day, list(map(str, range(days))))
    study = with_cases(study_of(labels, {"old": old, "new": new}), per=queues)
    return {"better": is_better(review(rng, study, budget=BUDGET, per="day"))}


def cell(days, drift, trials, held_out=False):
    name = f"{days} days{', drift' * bool(drift)}"
    return Cell(name, partial(trial, days, drift), trials, [Target("better", most=0.05)], held_out)


def write(measured):
    return paragraphs(ABOUT, rates_table("Span", measured.values(), {"better": "False `better`"}))


CELLS = [
    cell(10, 0, 1000),
    cell(10, 0.4, 1000),
    cell(30, 0.4, 1000),
    cell(90, 0.4, 600, held_out=True),
    cell(365, 0.4, 300),
]
PART = Part("A budget for each day", 100, CELLS, write)
