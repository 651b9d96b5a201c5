"""The scores of really trained models, sampled from a population whose metrics are known."""

from functools import cache, partial

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier

from tests.simulation import grids
from tests.simulation.cells import Cell, Part, paragraphs
from tests.simulation.judging import METRIC_NAMES, against_the_truth, review
from tests.simulation.learners import fitted_scores
from tests.simulation.normal_scores import FPR
from tests.support import study_of

POPULATION, TRAINING_ROWS, BUDGET = 200_000, 8000, 0.05
SIZES, TRIALS, MOST_WRONG = (25, 100, 500), 1000, 0.055
LEARNERS = {
    "logistic": LogisticRegression,
    "boosting": partial(HistGradientBoostingClassifier, max_iter=40, max_depth=4, random_state=0),
    "forest": partial(RandomForestClassifier, 20, random_state=0),
    "network": partial(MLPClassifier, (16,), learning_rate_init=0.01, max_iter=30, random_state=0),
    "naive Bayes": GaussianNB,
}
AREAS = {"roc_auc": roc_auc_score, "average_precision": average_precision_score}
# The reference, the candidate, and the metric on which noise brings the candidate level.
SCENARIOS = {
    "logistic, boosting": ("logistic", "boosting", None),
    "forest, boosting": ("forest", "boosting", None),
    "logistic, boosting level on ROC-AUC": ("logistic", "boosting", "roc_auc"),
    "logistic, boosting level on average precision": ("logistic", "boosting", "average_precision"),
}
HELD_OUT = {
    "naive Bayes, network": ("naive Bayes", "network", None),
    "forest, network level on ROC-AUC": ("forest", "network", "roc_auc"),
}
PAIRS = SCENARIOS | HELD_OUT
ABOUT = f"""
scikit-learn's models are trained on simulated features with interactions, heavy tails and a rare
kind of case. They score {POPULATION:,} more rows, about 5% of them positive, which give the true
values and from which each trial draws. The reference is named first. The forest has 20 trees, and
so many ties. `level` adds just enough noise to the candidate to make a tie on that metric.
Precision is in the top 5%.
"""


def rows_of(rng, rows):
    x = np.c_[rng.standard_normal((rows, 6)), rng.standard_t(3, (rows, 2))]
    log_odds = 1.2 * x[:, 0] + 0.8 * x[:, 1] + 0.9 * x[:, 2] * x[:, 3] + 0.5 * np.abs(x[:, 6])
    return x, rng.random(rows) < expit(log_odds + 4 * (x[:, 4] > 2.4) - 5)


@cache
def population():
    return rows_of(np.random.default_rng(1), POPULATION)


@cache
def scores_of(learner):
    training = rows_of(np.random.default_rng(0), TRAINING_ROWS)
    return fitted_scores(LEARNERS[learner](), *training, population()[0])


def brought_level(labels, scores, other, area):
    log_odds = logit(scores.clip(1e-12, 1 - 1e-12))
    noise, goal = np.random.default_rng(2).standard_normal(len(labels)), area(labels, other)
    size = brentq(lambda size: area(labels, log_odds + size * noise) - goal, 0, 5, xtol=1e-4)
    return log_odds + size * noise


def true_values(labels, scores):
    fpr, recall, _ = roc_curve(labels, scores, drop_intermediate=False)
    found, grid = labels.mean() * recall, np.linspace(0, FPR, 100_001)
    return {name: area(labels, scores) for name, area in AREAS.items()} | {
        "partial_auc": np.interp(grid, fpr, recall).mean(),
        "precision": np.interp(BUDGET, found + (1 - labels.mean()) * fpr, found) / BUDGET,
    }


@cache
def scores_and_truth(reference, candidate, level_on):
    labels, old, new = population()[1], scores_of(reference), scores_of(candidate)
    if level_on:
        new = brought_level(labels, new, old, AREAS[level_on])
    theirs, ours = true_values(labels, old), true_values(labels, new)
    if level_on:
        ours[level_on] = theirs[level_on]  # they differ by the root's tolerance
    return {"old": old, "new": new}, {key: (theirs[key], ours[key]) for key in METRIC_NAMES}


def trial(pair, positives, rng):
    labels, (scores, truth) = population()[1], scores_and_truth(*pair)
    rows = rng.integers(POPULATION, size=round(positives / labels.mean()))
    study = study_of(labels[rows], {name: own[rows] for name, own in scores.items()})
    return against_the_truth(review(rng, study, budget=f"{100 * BUDGET:g}%"), truth)


def write(measured):
    tables = grids.grid_tables(measured, PAIRS, SIZES)
    return paragraphs(ABOUT, grids.legend(SIZES, TRIALS, MOST_WRONG), *tables)


CELLS = [
    Cell(
        grids.cell_name(name, size),
        partial(trial, pair, size),
        TRIALS,
        grids.error_targets(MOST_WRONG, tied=[pair[2]]),
        held_out=name in HELD_OUT,
    )
    for name, pair in PAIRS.items()
    for size in SIZES
]
PART = Part("Trained models", 50, CELLS, write)
