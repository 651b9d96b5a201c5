"""ROC and precision-recall curves, thinned for drawing."""

import numpy as np

from comparer.analysis.evaluation import Evaluated, Evaluation
from comparer.arrays import Floats, Ints
from comparer.document import types as doc
from comparer.phrasing import decimal, percent, quoted, significant
from comparer.stats.ranking import counts_above

POINTS_PER_SPACING = 50


def curves(evaluation: Evaluation, featured: str) -> doc.Curves:
    start, stop = evaluation.settings.fpr
    new, old = (evaluation.models[name] for name in (featured, evaluation.reference.name))
    shares = [percent(model.metrics["partial_auc"].value) for model in (new, old)]
    areas = [decimal(model.metrics["average_precision"].value) for model in (new, old)]
    conclusion = (
        f"While flagging {percent(start)} to {percent(stop)} of the negatives, {quoted(new.name)} "
        f"finds {shares[0]} of the true cases on average and {quoted(old.name)} {shares[1]}; their "
        f"precision averages {areas[0]} and {areas[1]} over the whole list."
    )
    drawn = {name: _curve(evaluation, model) for name, model in evaluation.models.items()}
    return doc.Curves(conclusion, [start, stop], drawn)


def rounded(values: Floats) -> list[float]:
    """Enough digits to draw with."""
    return [significant(value, 6) for value in values]


def _spread(count: int) -> Ints:
    """Places spaced both evenly and geometrically, which keeps the shape near the top."""
    even, geometric = (space(1, count, POINTS_PER_SPACING) for space in (np.linspace, np.geomspace))
    return np.unique(np.concatenate([even, geometric]).round() - 1).astype(np.int64)


def _curve(evaluation: Evaluation, model: Evaluated) -> doc.Curve:
    scope, ranking = evaluation.scope, model.ranking
    rows = len(ranking.order)
    positives = np.flatnonzero(ranking.positive)
    corners = positives[_spread(len(positives))]
    zoomed = _spread(min(rows, int(2 * evaluation.settings.fpr[1] * rows) + len(positives)))
    places = np.unique(np.concatenate([corners, (corners - 1).clip(0), _spread(rows), zoomed]))
    depths = np.unique([ranking.depth_of(score) for score in ranking.score_at(places)])
    tp, fp = counts_above(scope.sample, ranking, depths)
    precision = tp / (tp + fp * scope.negative_scale[0])
    return doc.Curve(
        [0.0, *rounded(fp / fp[-1])],
        [0.0, *rounded(tp / tp[-1])],
        rounded(np.concatenate([precision[:1], precision])),
    )
