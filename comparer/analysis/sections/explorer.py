"""Each model's cut at many workloads, for the explorer and the table of nearby workloads."""

import numpy as np

from comparer.analysis.estimates import score
from comparer.analysis.evaluation import Evaluated, Evaluation
from comparer.analysis.operating import shortest_threshold, thresholds_at, workload_cut
from comparer.document import types as doc
from comparer.phrasing import significant

STOPS = 80
NEARBY = (0.5, 0.75, 1, 1.5, 2)


def explorer(evaluation: Evaluation) -> doc.Explorer:
    population, start = evaluation.scope.population, evaluation.workload
    whole_rows = population >= len(evaluation.table.positive)

    def tidy(rows: float) -> float:
        return min(population, significant(np.ceil(rows) if whole_rows else rows, 3))

    nearby = sorted({start if times == 1 else tidy(start * times) for times in NEARBY})
    spread = np.geomspace(min(start, evaluation.scope.cases) / 20, population, STOPS)
    workloads = sorted({*nearby, population, *(tidy(significant(rows, 2)) for rows in spread)})
    return doc.Explorer(
        workloads,
        workloads.index(start),
        [workloads.index(rows) for rows in nearby],
        {name: _stops(evaluation, model, workloads) for name, model in evaluation.models.items()},
    )


def _stops(evaluation: Evaluation, model: Evaluated, workloads: list[float]) -> doc.Stops:
    scope = evaluation.scope.unresampled
    cuts = [workload_cut(scope, rows) for rows in workloads]
    points = scope.bootstrap.sweep(scope.sample, model.ranking, scope.negative_scale, cuts).points
    sign, to_rows = evaluation.sign(model.name), scope.to_population
    return doc.Stops(
        [
            score(sign * shortest_threshold(model.ranking, threshold))
            for threshold in thresholds_at(scope, model.ranking, points)
        ],
        [significant(point.tp[0] * to_rows, 12) for point in points],
        [significant(point.fp[0] * scope.negative_scale[0] * to_rows, 12) for point in points],
    )
