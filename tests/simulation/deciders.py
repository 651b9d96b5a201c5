"""Ties on each further metric that can decide."""

from functools import cache, partial

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import norm

from tests import oracle
from tests.simulation.cells import Cell, Part, Target, paragraphs, table
from tests.simulation.judging import is_shown, review
from tests.simulation.normal_scores import noises
from tests.support import study_of

PREVALENCE, CUT, RISK, SIZES, TRIALS = 0.1, 1.3, 0.2, (30, 100, 500), 1000
REFERENCE, CANDIDATE_SPREAD, CANDIDATE_NEGATIVES = (1.65, 0.6), 1.4, -0.15
NAMES = {
    "gini": "Gini",
    "ks": "KS",
    "specificity": "Specificity",
    "npv": "NPV",
    "f1": "F1",
    "mcc": "MCC",
    "net_benefit": "Net benefit",
}
ABOUT = f"""
Prevalence is 10%, at one stated threshold. The two models are unlike: the reference's positives
have a spread of 0.6 and the candidate's 1.4, and the candidate flags fewer negatives, except where
specificity decides. The mean of its positives is set so that the metric ties in the population.
Each cell gives the false `better` · the false `worse` of that metric, before any guard, from
{TRIALS:,} trials. The target for each is at most 5.
"""


def true_value(key, mean, spread, negatives=0.0):
    if key == "gini":
        return 2 * norm.cdf((mean - negatives) / np.hypot(1, spread)) - 1
    if key == "ks":
        cuts = np.linspace(-3, 6, 9001)
        return (norm.sf(cuts, mean, spread) - norm.sf(cuts, negatives)).max()
    tp, fp = PREVALENCE * norm.sf(CUT, mean, spread), (1 - PREVALENCE) * norm.sf(CUT, negatives)
    if key == "net_benefit":
        return tp - fp * RISK / (1 - RISK)
    classes = np.array([True, False]), np.array([PREVALENCE, 1 - PREVALENCE])
    return oracle.from_counts(*classes, fp, tp)[key]


@cache
def level_candidate(key):
    """The means of its positives and of its negatives."""
    if key == "specificity":
        return 2, 0

    def gap(mean):
        ours = true_value(key, mean, CANDIDATE_SPREAD, CANDIDATE_NEGATIVES)
        return ours - true_value(key, *REFERENCE)

    return brentq(gap, 0.5, 4), CANDIDATE_NEGATIVES


def trial(key, positives, rng):
    labels = rng.random(round(positives / PREVALENCE)) < PREVALENCE
    (old, new), (mean, negatives) = noises(rng, 2, len(labels)), level_candidate(key)
    scores = {
        "old": np.where(labels, REFERENCE[0] + REFERENCE[1] * old, old),
        "new": np.where(labels, mean + CANDIDATE_SPREAD * new, negatives + new),
    }
    risks = {name: expit(own - CUT + logit(RISK)) for name, own in scores.items()}
    return is_shown(review(rng, study_of(labels, risks), threshold=RISK, decide_on=key))


def write(measured):
    def figures(cell):
        return f"{cell.percent('better')} · {cell.percent('worse')}"

    rows = [[name, *(figures(measured[f"{name}, {n}"]) for n in SIZES)] for name in NAMES.values()]
    return paragraphs(ABOUT, table(["Positives", *SIZES], rows))


TARGETS = [Target("better", most=0.05), Target("worse", most=0.05)]
CELLS = [
    Cell(f"{name}, {size}", partial(trial, key, size), TRIALS, TARGETS)
    for key, name in NAMES.items()
    for size in SIZES
]
PART = Part("Further deciding metrics", 120, CELLS, write)
