"""Simulated models whose true metrics are known by integration."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import norm

from comparer.analysis.table import ScoreTable
from comparer.inputs.study.study import Origin

PREVALENCE, BUDGET_SHARE, FPR = 0.02, 0.02, 0.05
CORRELATION, CLUSTER_ROWS, NEGATIVES_KEPT = 0.7, 5, 0.1


@dataclass(frozen=True)
class Scenario:
    # The positives' (mean, spread) under each model, the reference first. Negatives are N(0, 1).
    models: tuple[tuple[float, float], ...]
    tied: bool = False
    clustered: bool = False
    weighted: bool = False


SAME, BETTER = ((2, 1), (2, 1)), ((2, 1), (2.5, 1))
SCENARIOS = {
    "same": Scenario(SAME),
    "better": Scenario(BETTER),
    "cross": Scenario(((1.65, 0.6), (1.65 * (2.96 / 1.36) ** 0.5, 1.4))),
    "strong": Scenario(((3.2, 1), (3.8, 1))),
    "tied, same": Scenario(SAME, tied=True),
    "tied, better": Scenario(BETTER, tied=True),
    "clustered, same": Scenario(SAME, clustered=True),
    "clustered, better": Scenario(BETTER, clustered=True),
    "weighted, same": Scenario(SAME, weighted=True),
    "weighted, better": Scenario(BETTER, weighted=True),
    "six equal": Scenario(((2, 1),) * 7),
}


def draw(scenario, positives, rng):
    """A test set with that many positives on average."""
    rows = round(positives / PREVALENCE)
    clusters = weights = None
    positive = rng.random(rows) < PREVALENCE
    noise = rng.normal(size=(1 + len(scenario.models), rows))
    if scenario.clustered:
        # Cases gather in a few clusters, and half the noise is the cluster's.
        clusters = np.arange(rows) // CLUSTER_ROWS
        at_risk = rng.random(clusters[-1] + 1) < 2 * PREVALENCE
        positive = at_risk[clusters] & (rng.random(rows) < 0.5)
        noise = (noise + rng.normal(size=(len(noise), len(at_risk)))[:, clusters]) / 2**0.5
    if not positive.any():
        return draw(scenario, positives, rng)
    if scenario.weighted:
        kept = positive | (rng.random(rows) < NEGATIVES_KEPT)
        positive, noise = positive[kept], noise[:, kept]
        weights = np.where(positive, 1, 1 / NEGATIVES_KEPT)

    scores = {}
    for at, (mean, spread) in enumerate(scenario.models):
        own = CORRELATION**0.5 * noise[0] + (1 - CORRELATION) ** 0.5 * noise[at + 1]
        score = np.where(positive, mean + spread * own, own)
        scores[f"m{at}"] = score.round() if scenario.tied else score
    return ScoreTable(positive, scores, "m0", weights, clusters, {}, None, [], {}, Origin())


def truth(scenario):
    """Each metric's value in the population, for each model."""
    cuts = np.arange(12.5, -9, -1) if scenario.tied else np.linspace(13, -9, 400_001)
    fpr = norm.sf(cuts)
    grid = np.linspace(0, FPR, 200_001)
    values = {"roc_auc": [], "average_precision": [], "partial_auc": [], "precision": []}
    for mean, spread in scenario.models:
        recall = norm.sf(cuts, mean, spread)
        found = PREVALENCE * recall
        flagged = found + (1 - PREVALENCE) * fpr
        values["roc_auc"].append(np.trapezoid(recall, fpr))
        values["average_precision"].append(np.diff(recall) @ (found / flagged)[1:])
        values["partial_auc"].append(np.trapezoid(np.interp(grid, fpr, recall), grid) / FPR)
        values["precision"].append(np.interp(BUDGET_SHARE, flagged, found) / BUDGET_SHARE)
    return values
