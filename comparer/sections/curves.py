"""ROC and precision-recall curves, thinned for drawing."""

from dataclasses import replace

import numpy as np

from comparer.arrays import Floats, Ints
from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.scope import VALUE
from comparer.phrasing import significant
from comparer.stats.ranking import Ranking, Sample, counts_above

POINTS_PER_SPACING = 50


def curves(review: Review) -> doc.Curves:
    drawn = review.for_each_model(lambda model: _curve(review, model))
    return doc.Curves("", list(review.plan.settings.fpr), drawn)


def rounded(values: Floats) -> list[float]:
    """Enough digits to draw with."""
    return [significant(value, 6) for value in values]


def value_above(sample: Sample, ranking: Ranking, depths: Ints) -> Floats:
    """What the true cases within each number of top rows are worth."""
    weights = sample.weights_at(slice(None)) * sample.amounts[VALUE]
    return counts_above(replace(sample, weights=weights), ranking, depths)[0]


def _spread(count: int) -> Ints:
    """Places spaced both evenly and geometrically, which keeps the shape near the top."""
    even, geometric = (space(1, count, POINTS_PER_SPACING) for space in (np.linspace, np.geomspace))
    return np.unique(np.concatenate([even, geometric]).round() - 1).astype(np.int64)


def _curve(review: Review, model: str) -> doc.Curve:
    scope, ranking = review.measurement.only_fold.scope, review.measurement.only_run(model).ranking
    rows = len(ranking.order)
    positives = np.flatnonzero(ranking.positive)
    # Near-perfect models differ among their last cases.
    last_cases = np.geomspace(1, len(positives), POINTS_PER_SPACING // 2).astype(int)
    corners = positives[np.concatenate([_spread(len(positives)), -last_cases])]
    zoomed = _spread(min(rows, int(2 * review.plan.settings.fpr[1] * rows) + len(positives)))
    places = np.unique(np.concatenate([corners, (corners - 1).clip(0), _spread(rows), zoomed]))
    depths = np.unique(ranking.through_ties(places + 1))
    tp, fp = counts_above(scope.sample, ranking, depths)
    precision = tp / (tp + fp * scope.negative_scale[0])
    worth = value_above(scope.sample, ranking, depths) if VALUE in scope.sample.amounts else None
    return doc.Curve(
        [0.0, *rounded(fp / fp[-1])],
        [0.0, *rounded(tp / tp[-1])],
        rounded(np.concatenate([precision[:1], precision])),
        [0.0, *rounded(worth / worth[-1])] if worth is not None and worth[-1] else None,
    )
