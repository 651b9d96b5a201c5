"""Whether the scores can be read as probabilities. No part of the ranking verdict."""

import math

import numpy as np

from comparer.analysis.estimates import difference, ends
from comparer.analysis.evaluation import Evaluated, Evaluation
from comparer.analysis.sections.curves import rounded
from comparer.arrays import Floats, ratio
from comparer.document import types as doc
from comparer.phrasing import decimal, names, percent, quoted
from comparer.stats.calibration import SMALLEST_PROBABILITY, losses, reliability
from comparer.stats.intervals import Resampled


def probability_models(evaluation: Evaluation) -> list[Evaluated]:
    return [
        model
        for model in evaluation.models.values()
        if evaluation.sign(model.name) > 0
        and 0 <= model.ranking.score_at(-1) <= model.ranking.score_at(0) <= 1
        and np.count_nonzero(model.ranking.ends_tie) > 2
    ]


def calibration(evaluation: Evaluation) -> tuple[doc.Calibration | None, list[doc.Finding]]:
    if not (models := probability_models(evaluation)):
        return None, []
    scope, intervals, rate = evaluation.scope, evaluation.intervals, evaluation.scope.prevalence
    measured = _mean_losses(evaluation, models)
    baselines = {
        "brier": rate * (1 - rate),
        "log_loss": -rate * math.log(rate) - (1 - rate) * math.log1p(-rate),
    }
    theirs = measured.get(evaluation.reference.name, {})
    described = {}
    for model in models:
        ours = measured[model.name]
        bins = reliability(scope.sample, model.ranking, float(scope.negative_scale[0]))
        brier, log_loss = (doc.Area(*ends(intervals.of(ours[k])), b) for k, b in baselines.items())
        described[model.name] = doc.Calibrated(
            brier,
            log_loss,
            bins.is_off(scope.positive.unit_weight, scope.negative_row),
            float(bins.expected.sum() / bins.rows.sum()),
            rounded(bins.expected / bins.rows),
            rounded(bins.observed / bins.rows),
            {
                key: difference(intervals.of_difference(ours[key], theirs[key]))
                for key in (theirs if ours is not theirs else ())
            },
        )

    off = [name for name, each in described.items() if each.miscalibrated]
    if not off:
        conclusion = f"The scores of {names(list(described))} are not shown to be miscalibrated."
        return doc.Calibration(conclusion, described), []
    first = described[off[0]]
    at = int(np.abs(np.subtract(first.predicted, first.observed)).argmax())
    conclusion = (
        f"The scores of {names(off)} should not be read as probabilities: where {quoted(off[0])} "
        f"says {decimal(first.predicted[at])}, {percent(first.observed[at])} of the rows are true "
        "cases. This has no bearing on the ranking."
    )
    return doc.Calibration(conclusion, described), [
        doc.Finding("miscalibrated", conclusion, "note")
    ]


def _mean_losses(
    evaluation: Evaluation, models: list[Evaluated]
) -> dict[str, dict[str, Resampled]]:
    scope, sample = evaluation.scope, evaluation.scope.sample

    def summed_losses(side: bool) -> Floats:
        of_class = np.flatnonzero(sample.positive == side)

        def weighted(part: slice) -> list[Floats]:
            rows = of_class[part]
            weights = sample.weights_at(rows)
            return [weights * loss for m in models for loss in losses(m.ranking.scores[rows], side)]

        return scope.bootstrap.tally(sample.units[of_class], weighted)

    means = ratio(summed_losses(True) + summed_losses(False) * scope.negative_scale, scope.total)
    rows = float(scope.total[0]) / scope.positive.unit_weight
    at_chance = -math.log(min(scope.prevalence, 1 - scope.prevalence))
    most = -math.log(SMALLEST_PROBABILITY)
    return {
        model.name: {
            "brier": Resampled(brier, rows, rows),
            "log_loss": Resampled(log_loss, rows, rows, ceiling=at_chance, most=most),
        }
        for model, brier, log_loss in zip(models, means[::2], means[1::2], strict=True)
    }
