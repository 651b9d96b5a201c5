"""The share of the value found, where amounts have heavy tails."""

from functools import partial

import numpy as np
from scipy.stats import norm

from tests.simulation.cells import Cell, Part, Target, paragraphs, rates_table
from tests.simulation.judging import FALSE_OUTCOMES, is_shown, review
from tests.simulation.normal_scores import noises
from tests.support import study_of, with_cases

PREVALENCE, FPR, LIFT, TRIALS = 0.05, 0.05, 2, 1000
CUT = float(norm.isf(FPR))
ABOUT = """
Amounts are log-normal, and the two models find the same share of the value in the population. In
`alike`, the models are exchangeable, under a budget of 5%. In `small cases`, at an FPR of 5%, the
candidate is better on the many small cases and worse on the few large ones, which a sample often
lacks. The target for a false `better` is at most 5.
"""


def trial(cases, sigma, slope, rng):
    """The candidate's lift changes by `slope` with each standard deviation of the log amount."""
    labels = rng.random(round(cases / PREVALENCE)) < PREVALENCE
    size, noise = rng.standard_normal(len(labels)), noises(rng, 2, len(labels))
    # Weighted by amount, sizes are N(sigma, 1), and this lift finds as much as the reference's.
    lift = CUT + (LIFT - CUT) * np.hypot(1, slope) + slope * (size - sigma)
    scores = {"old": noise[0] + LIFT * labels, "new": noise[1] + lift * labels}
    study = with_cases(study_of(labels, scores), values=np.exp(sigma * size) * labels)
    point = {"at_fpr": FPR} if slope else {"budget": "5%"}
    return is_shown(review(rng, study, value="amount", **point))


def cell(cases, sigma, slope, held_out=False):
    name = f"{'small cases' if slope else 'alike'}, sigma {sigma:g}, {cases:,} cases"
    targets = [Target("better", most=0.05)]
    return Cell(name, partial(trial, cases, sigma, slope), TRIALS, targets, held_out)


def write(measured):
    return paragraphs(ABOUT, rates_table("Scenario", measured.values(), FALSE_OUTCOMES))


CELLS = [
    *(cell(n, sigma, slope) for slope in (0, -0.4) for sigma in (1, 2) for n in (50, 200, 1000)),
    cell(100, 1.5, -0.2, held_out=True),
]
PART = Part("Value", 110, CELLS, write)
