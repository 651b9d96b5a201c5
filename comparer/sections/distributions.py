"""Each model's scores, by class."""

import numpy as np

from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.cuts import cases_target
from comparer.phrasing import significant
from comparer.sections.curves import rounded
from comparer.sections.estimates import score
from comparer.stats.bootstrap import Target
from comparer.stats.kernels import BY_FP
from comparer.stats.ranking import counts_above

BINS = 30
LARGEST_DRAWN = 1e30


def distributions(review: Review) -> doc.Distributions:
    return doc.Distributions("", review.for_each_model(lambda model: _distribution(review, model)))


def _distribution(review: Review, model: str) -> doc.Distribution:
    scope = review.measurement.only_fold.scope.unresampled
    ranking, sign = review.measurement.only_run(model).ranking, review.plan.settings.sign(model)
    rows = len(ranking.order)
    drawn = np.array([ranking.depth_of(LARGEST_DRAWN), ranking.depth_of(-LARGEST_DRAWN) - 1])
    high, low = ranking.score_at(drawn.clip(0, rows - 1)).clip(-LARGEST_DRAWN, LARGEST_DRAWN)
    edges = np.linspace(float(high), float(low) if low < high else float(high) - 1, BINS + 1)
    # Infinite scores join the outermost bins.
    depths = np.array([0, *(ranking.depth_of(edge) for edge in edges[1:-1]), rows])
    tp, fp = counts_above(scope.sample, ranking, depths)

    halves = [cases_target(scope, scope.positives / 2), Target(BY_FP, scope.negatives / 2)]
    points = scope.sweep(ranking, halves).reached
    places = np.ceil([point.position[0] for point in points]).clip(1, rows).astype(int) - 1
    medians = [score(significant(sign * each, 3)) for each in ranking.score_at(places)]
    return doc.Distribution(
        [significant(edge, 10) for edge in sign * edges[::-sign]],
        rounded(np.diff(tp)[::-sign] / tp[-1]),
        rounded(np.diff(fp)[::-sign] / fp[-1]),
        *medians,
    )
