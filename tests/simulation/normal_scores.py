"""Simulated models with normal scores, whose true metrics are known by integration."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.stats import norm

from tests.support import study_of

FPR, CORRELATION, CLUSTER_ROWS, NEGATIVES_KEPT = 0.05, 0.7, 5, 0.1
SAME, BETTER = ((2, 1), (2, 1)), ((2, 1), (2.5, 1))
CROSS = ((1.65, 0.6), (1.65 * (2.96 / 1.36) ** 0.5, 1.4))


@dataclass(frozen=True)
class Scenario:
    models: tuple[tuple[float, float], ...]
    """The positives' mean and spread under each, the reference first. Negatives are N(0, 1)."""
    tied: bool = False
    clustered: bool = False
    weighted: bool = False
    prevalence: float = 0.02

    @property
    def budget(self):
        """As many alerts as true cases."""
        return f"{100 * self.prevalence:g}%"


def noises(rng, models, rows, correlation=CORRELATION):
    """Standard normal, as [model, row]."""
    shared, *own = rng.standard_normal((1 + models, rows))
    return correlation**0.5 * shared + (1 - correlation) ** 0.5 * np.array(own)


def pair(rng, rows, prevalence, old, new, correlation=CORRELATION):
    """Labels, and two models' scores, which are higher for positives by `old` and by `new`."""
    labels = rng.random(rows) < prevalence
    noise = noises(rng, 2, rows, correlation)
    return labels, {"old": noise[0] + old * labels, "new": noise[1] + new * labels}


def draw(scenario, positives, rng):
    """A study with that many positives on average."""
    rows, models = round(positives / scenario.prevalence), len(scenario.models)
    clusters = weights = None
    positive = rng.random(rows) < scenario.prevalence
    if scenario.weighted:
        positive = positive[positive | (rng.random(rows) < NEGATIVES_KEPT)]
        weights = np.where(positive, 1, 1 / NEGATIVES_KEPT)
    noise = noises(rng, models, len(positive))
    if scenario.clustered:
        # Cases gather in a few clusters, and half the noise is the cluster's.
        clusters = np.arange(rows) // CLUSTER_ROWS
        at_risk = rng.random(clusters[-1] + 1) < 2 * scenario.prevalence
        positive = at_risk[clusters] & (rng.random(rows) < 0.5)
        noise = (noise + noises(rng, models, len(at_risk))[:, clusters]) / 2**0.5
    if not positive.any():
        return draw(scenario, positives, rng)

    scores = {}
    for at, (mean, spread) in enumerate(scenario.models):
        score = np.where(positive, mean + spread * noise[at], noise[at])
        scores[f"m{at}"] = score.round() if scenario.tied else score
    return study_of(positive, scores, weights, clusters)


@cache
def truth(scenario):
    """Each metric's value in the population, for each model."""
    cuts = np.arange(12.5, -9, -1) if scenario.tied else np.linspace(13, -9, 100_001)
    fpr, prevalence = norm.sf(cuts), scenario.prevalence
    grid = np.linspace(0, FPR, 100_001)
    values = {"roc_auc": [], "average_precision": [], "partial_auc": [], "precision": []}
    for mean, spread in scenario.models:
        recall = norm.sf(cuts, mean, spread)
        found = prevalence * recall
        flagged = found + (1 - prevalence) * fpr
        values["roc_auc"].append(np.trapezoid(recall, fpr))
        values["average_precision"].append(np.diff(recall) @ (found / flagged)[1:])
        values["partial_auc"].append(np.trapezoid(np.interp(grid, fpr, recall), grid) / FPR)
        values["precision"].append(np.interp(prevalence, flagged, found) / prevalence)
    return values


@cache
def level_on_average_precision(prevalence):
    """Crossing curves. The candidate's positives spread less, so a few negatives top its list."""

    def scenario(mean):
        return Scenario(((mean, 1.4), (1.65, 0.6)), prevalence=prevalence)

    def gap(mean):
        old, new = truth(scenario(mean))["average_precision"]
        return new - old

    return scenario(brentq(gap, 0.5, 2.5, xtol=1e-7))
