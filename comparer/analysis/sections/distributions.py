"""Each model's scores, by class."""

import numpy as np

from comparer.analysis.estimates import score
from comparer.analysis.evaluation import Evaluated, Evaluation
from comparer.analysis.operating import cases_cut
from comparer.analysis.sections.curves import rounded
from comparer.document import types as doc
from comparer.phrasing import exact, quoted, significant
from comparer.stats.bootstrap import Cut
from comparer.stats.kernels import BY_FP
from comparer.stats.ranking import counts_above

BINS = 30
LARGEST_DRAWN = 1e30


def distributions(evaluation: Evaluation, featured: str) -> doc.Distributions:
    found = {name: _distribution(evaluation, model) for name, model in evaluation.models.items()}
    new, old = found[featured], found[evaluation.reference.name]
    return doc.Distributions(
        f"A typical true case scores {exact(new.median_positive)} with {quoted(featured)} and "
        f"{exact(old.median_positive)} with {quoted(evaluation.reference.name)}; a typical "
        f"negative, {exact(new.median_negative)} and {exact(old.median_negative)}.",
        found,
    )


def _distribution(evaluation: Evaluation, model: Evaluated) -> doc.Distribution:
    scope, ranking, sign = evaluation.scope.unresampled, model.ranking, evaluation.sign(model.name)
    rows = len(ranking.order)
    drawn = np.array([ranking.depth_of(LARGEST_DRAWN), ranking.depth_of(-LARGEST_DRAWN) - 1])
    high, low = ranking.score_at(drawn.clip(0, rows - 1)).clip(-LARGEST_DRAWN, LARGEST_DRAWN)
    edges = np.linspace(float(high), float(low) if low < high else float(high) - 1, BINS + 1)
    # Infinite scores join the outermost bins.
    depths = np.array([0, *(ranking.depth_of(edge) for edge in edges[1:-1]), rows])
    tp, fp = counts_above(scope.sample, ranking, depths)

    halves = [cases_cut(scope.positives / 2, scope), Cut(BY_FP, scope.negatives / 2)]
    points = scope.bootstrap.sweep(scope.sample, ranking, scope.negative_scale, halves).points
    places = np.ceil([point.position[0] for point in points]).clip(1, rows).astype(int) - 1
    medians = [score(significant(sign * each, 3)) for each in ranking.score_at(places)]
    return doc.Distribution(
        [significant(edge, 10) for edge in sign * edges[::-sign]],
        rounded(np.diff(tp)[::-sign] / tp[-1]),
        rounded(np.diff(fp)[::-sign] / fp[-1]),
        *medians,
    )
