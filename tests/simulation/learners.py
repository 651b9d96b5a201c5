"""Learners that are equal by construction, really trained, over seeds and over folds."""

import warnings
from functools import cache, partial

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

from tests.simulation.cells import Cell, Part, Target, paragraphs, rates_table
from tests.simulation.judging import METRIC_NAMES, better_by_metric, review
from tests.support import fold_of, study_of, study_of_folds

METRICS = ("roc_auc", "average_precision")
SHARED, OWN = 3, 6
FEATURES = {
    "old": np.r_[:SHARED, SHARED : SHARED + OWN],
    "new": np.r_[:SHARED, SHARED + OWN : SHARED + 2 * OWN],
}
EFFECTS = np.r_[[0.9] * SHARED, [0.2] * 2 * OWN]
SEEDS, POPULATION, TEST_ROWS, CROSS_VALIDATED_ROWS = 60, 30_000, 2000, 300
SEEDED = {
    "network": partial(MLPClassifier, (12,), learning_rate_init=0.02, max_iter=15),
    "forest": partial(RandomForestClassifier, 5, min_samples_leaf=5),
}
REFITTED = {
    "logistic regression": partial(LogisticRegression, solver="liblinear"),
    "tree": partial(DecisionTreeClassifier, min_samples_leaf=15, random_state=0),
    "naive Bayes": GaussianNB,
}
ABOUT = f"""
scikit-learn's learners on simulated features, with about a third of the rows positive. The target
for a false `better` is at most 5.

- **Seeds**: one learner is trained on one data set with {SEEDS} seeds. A trial deals some of them
  to each side, and draws {TEST_ROWS:,} test rows.
- **Folds**: a trial draws {CROSS_VALIDATED_ROWS} rows, and cross-validates one learner on two sets
  of features. The sets share {SHARED} strong features, and each has {OWN} equally weak ones of its
  own.
"""


def rows_of(rng, rows):
    features = rng.standard_normal((rows, len(EFFECTS)))
    return features, rng.random(rows) < expit(features @ EFFECTS - 1)


def fitted_scores(learner, features, labels, scored):
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        return learner.fit(features, labels).predict_proba(scored)[:, 1]


@cache
def trained_with_each_seed(learner):
    rng = np.random.default_rng(0)
    training, (features, labels) = rows_of(rng, 600), rows_of(rng, POPULATION)
    learners = (SEEDED[learner](random_state=seed) for seed in range(SEEDS))
    return labels, np.array([fitted_scores(each, *training, features) for each in learners])


def seeds(learner, counts, rng):
    labels, scores = trained_with_each_seed(learner)
    rows = rng.choice(POPULATION, TEST_ROWS, replace=False)
    dealt = scores[np.ix_(rng.choice(SEEDS, sum(counts), replace=False), rows)]
    study = study_of(labels[rows], {"old": dealt[: counts[0]], "new": dealt[counts[0] :]})
    return better_by_metric(review(rng, study), METRICS)


def folds(learner, count, repeats, rng):
    features, labels = rows_of(rng, CROSS_VALIDATED_ROWS)
    made = []
    for _ in range(repeats):
        fold_of_row = rng.permutation(len(labels)) % count
        for fold in range(count):
            tested = fold_of_row == fold
            scores = {
                model: fitted_scores(
                    REFITTED[learner](),
                    features[~tested][:, own],
                    labels[~tested],
                    features[tested][:, own],
                )
                for model, own in FEATURES.items()
            }
            made.append(fold_of(labels[tested], scores, np.flatnonzero(tested)))
    return better_by_metric(review(rng, study_of_folds({"": made})), METRICS)


def cell(name, trial, trials, held_out=False):
    return Cell(name, trial, trials, [Target(metric, most=0.05) for metric in METRICS], held_out)


def write(measured):
    columns = {metric: METRIC_NAMES[metric] for metric in METRICS}
    return paragraphs(ABOUT, rates_table("Learner", measured.values(), columns))


CELLS = [
    cell("network, 3 seeds each", partial(seeds, "network", (3, 3)), 1000),
    cell("network, 5 seeds each", partial(seeds, "network", (5, 5)), 1000),
    cell("network, 5 seeds against 1", partial(seeds, "network", (5, 1)), 1000),
    cell("forest, 5 seeds each", partial(seeds, "forest", (5, 5)), 1000, held_out=True),
    cell("logistic regression, 5 folds", partial(folds, "logistic regression", 5, 1), 1000),
    cell("logistic regression, 3 × 5 folds", partial(folds, "logistic regression", 5, 3), 700),
    cell("tree, 5 folds", partial(folds, "tree", 5, 1), 1000),
    cell("tree, 3 × 5 folds", partial(folds, "tree", 5, 3), 700),
    cell("naive Bayes, 10 folds", partial(folds, "naive Bayes", 10, 1), 700, held_out=True),
]
PART = Part("Trained learners, over seeds and folds", 80, CELLS, write)
