"""Each metric the slow, obvious way, on weighted rows."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import stats


def curve(labels, scores, weights):
    """(false alerts, cases found) at each distinct threshold, from the top."""
    points = [(0.0, 0.0)]
    for threshold in sorted(set(scores), reverse=True):
        flagged = scores >= threshold
        points.append((weights[flagged & ~labels].sum(), weights[flagged & labels].sum()))
    return points


def roc_auc(labels, scores, weights):
    high, low = scores[labels][:, None], scores[~labels][None, :]
    pairs = np.outer(weights[labels], weights[~labels])
    return (pairs * ((high > low) + (high == low) / 2)).sum() / pairs.sum()


def average_precision(labels, scores, weights):
    steps = pairwise(curve(labels, scores, weights))
    total = sum((tp - before) * tp / (tp + fp) for (_, before), (fp, tp) in steps if tp > before)
    return total / weights[labels].sum()


def mean_recall(labels, scores, weights, start, stop):
    points = np.array(curve(labels, scores, weights))
    area = 0.0
    for (x0, y0), (x1, y1) in pairwise(points / points[-1]):
        left, right = max(x0, start), min(x1, stop)
        if left < right:
            area += (right - left) * (y0 + (y1 - y0) * ((left + right) / 2 - x0) / (x1 - x0))
    return area / (stop - start)


def _first_point(points, measure, target):
    for before, after in pairwise(np.array(points)):
        if measure(*after) > measure(*before) and measure(*after) >= target:
            share = (target - measure(*before)) / (measure(*after) - measure(*before))
            return tuple(before + share * (after - before))
    return points[-1]


def at_budget(labels, scores, weights, rows):
    return _first_point(curve(labels, scores, weights), lambda fp, tp: fp + tp, rows)


def matching_recall(labels, scores, weights, recall):
    """For whole weights: a part of a case cannot be found."""
    cases = math.ceil(recall * weights[labels].sum() - 1e-9)
    return _first_point(curve(labels, scores, weights), lambda _, tp: tp, cases)


def at_recall(labels, scores, weights, recall):
    cases = recall * weights[labels].sum() - 1e-9
    return next(point for point in curve(labels, scores, weights) if point[1] >= cases)


def at_fpr(labels, scores, weights, rate):
    allowed = rate * weights[~labels].sum() + 1e-9
    return [point for point in curve(labels, scores, weights) if point[0] <= allowed][-1]


def ks(labels, scores, weights):
    points = np.array(curve(labels, scores, weights))
    return max(recall - fpr for fpr, recall in points / points[-1])


def from_counts(labels, weights, fp, tp):
    fn, tn = weights[labels].sum() - tp, weights[~labels].sum() - fp
    product = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return {
        "specificity": tn / (tn + fp),
        "npv": tn / (tn + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "mcc": (tp * tn - fp * fn) / math.sqrt(product) if product else math.nan,
    }


def at_threshold(labels, scores, weights, threshold):
    flagged = scores >= threshold
    return weights[flagged & ~labels].sum(), weights[flagged & labels].sum()


def areas_and_covariance(labels, runs):
    """As in DeLong, DeLong and Clarke-Pearson (1988), from every pair of rows."""
    wins = [(np.sign(s[labels][:, None] - s[~labels]) + 1) / 2 for s in runs]
    covariance = sum(
        np.cov([each.mean(axis) for each in wins]) / wins[0].shape[1 - axis] for axis in (0, 1)
    )
    return np.array([each.mean() for each in wins]), covariance


def delong_z(labels, old, new):
    areas, covariance = areas_and_covariance(labels, [old, new])
    contrast = np.array([-1, 1])
    return contrast @ areas / math.sqrt(contrast @ covariance @ contrast)


class RunsAnalysis(NamedTuple):
    """Of a difference in mean ROC-AUC."""

    gap: float
    variance: float
    freedom: float

    @property
    def reach(self):
        return stats.t.ppf(0.975, self.freedom) * math.sqrt(self.variance)

    @property
    def low(self):
        return self.gap - self.reach


def _mean_off_diagonal(block):
    return block[~np.eye(len(block), dtype=bool)].mean()


def paired_runs(labels, old, new):
    """Obuchowski and Rockette's analysis of variance, with Hillis's degrees of freedom."""
    runs = len(old)
    areas, covariance = areas_and_covariance(labels, [*old, *new])
    areas = areas.reshape(2, runs)
    interaction = sum(
        (areas[model, run] - areas[model].mean() - areas[:, run].mean() + areas.mean()) ** 2
        for model in range(2)
        for run in range(runs)
    ) / (runs - 1)
    same_model = np.mean(
        [
            _mean_off_diagonal(block)
            for block in (covariance[:runs, :runs], covariance[runs:, runs:])
        ]
    )
    other_model = _mean_off_diagonal(covariance[:runs, runs:])
    error = interaction + runs * max(same_model - other_model, 0)
    freedom = error**2 / (interaction**2 / (runs - 1))
    return RunsAnalysis(areas[1].mean() - areas[0].mean(), 2 * error / runs, freedom)


def unpaired_runs(labels, old, new):
    """The same where each model has runs of its own."""
    areas, covariance = areas_and_covariance(labels, [*old, *new])
    sides = slice(len(old)), slice(len(old), None)
    terms = [(areas[side].var(ddof=1) / len(areas[side]), len(areas[side]) - 1) for side in sides]
    rows = sum(_mean_off_diagonal(covariance[side, side]) for side in sides)
    variance = sum(term for term, _ in terms) + max(0, rows - 2 * covariance[sides].mean())
    freedom = variance**2 / sum(term**2 / freedom for term, freedom in terms)
    return RunsAnalysis(areas[sides[1]].mean() - areas[sides[0]].mean(), variance, freedom)
