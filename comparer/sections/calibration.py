"""Whether the scores can be read as probabilities. No part of the ranking verdict."""

import math
from dataclasses import replace

from comparer.arrays import Floats, Ints, ratio
from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.metrics import METRICS
from comparer.measure.scope import Scope
from comparer.sections.curves import rounded
from comparer.sections.estimates import difference, ends
from comparer.sections.sums import restated_sums
from comparer.stats.calibration import SMALLEST_PROBABILITY, losses, reliability
from comparer.stats.intervals import Inference, Resampled
from comparer.stats.ranking import Ranking

# These ranges decide nothing, so many rows get fewer resamples: enough for 12 in each tail.
MANY_ROWS, FEW_RESAMPLES, IN_BOTH_TAILS = 100_000, 500, 25


def probability_models(review: Review) -> dict[str, Ranking]:
    rankings = {model: review.measurement.only_run(model).ranking for model in review.study.runs}
    return {
        model: ranking
        for model, ranking in rankings.items()
        if review.plan.settings.sign(model) > 0 and ranking.is_probability
    }


def resampling_for_scores(review: Review) -> tuple[Scope, Inference]:
    scope = review.measurement.only_fold.scope
    inference = review.overall.inference(METRICS["roc_auc"])
    resamples = max(FEW_RESAMPLES, round(IN_BOTH_TAILS / (1 - inference.confidence)))
    if len(scope.sample.positive) <= MANY_ROWS or resamples >= scope.bootstrap.resamples:
        return scope, inference
    fewer = Scope.of(scope.sample, replace(scope.bootstrap, resamples=resamples), scope.sampling)
    design = replace(inference.design, resamples=resamples)
    return fewer.at_prevalence(review.plan.prevalence), replace(inference, design=design)


def calibration(review: Review) -> doc.Calibration | None:
    if not (models := probability_models(review)):
        return None
    scope, inference = resampling_for_scores(review)
    measured, rate = _mean_losses(scope, models), scope.prevalence
    baselines = {
        "brier": rate * (1 - rate),
        "log_loss": -rate * math.log(rate) - (1 - rate) * math.log1p(-rate),
    }
    negative_scale = float(scope.negative_scale[0])
    row_weights = (
        max(scope.unseen.positive, scope.case_cluster_weight),
        scope.unseen.negative * negative_scale,
    )
    theirs = measured.get(review.study.reference, {})
    described = {}
    for model, ranking in models.items():
        ours = measured[model]
        bins = reliability(scope.sample, ranking, negative_scale, row_weights)
        brier, log_loss = (
            doc.Area(*ends(inference.interval(ours[k])), b) for k, b in baselines.items()
        )
        described[model] = doc.Calibrated(
            brier,
            log_loss,
            bins.is_off,
            float(bins.expected.sum() / bins.rows.sum()),
            rounded(bins.expected / bins.rows),
            rounded(bins.observed / bins.rows),
            {
                key: difference(inference.difference(ours[key], theirs[key]))
                for key in (theirs if ours is not theirs else ())
            },
            bins.worst_bin,
        )
    return doc.Calibration("", described)


def _mean_losses(scope: Scope, models: dict[str, Ranking]) -> dict[str, dict[str, Resampled]]:
    def all_losses(rows: Ints, side: bool) -> list[Floats]:
        return [loss for each in models.values() for loss in losses(each.scores[rows], side)]

    means = ratio(restated_sums(scope, all_losses), scope.total)
    rows = float(scope.total[0]) / scope.unseen.positive
    at_chance = -math.log(min(scope.prevalence, 1 - scope.prevalence))
    most = -math.log(SMALLEST_PROBABILITY)
    return {
        model: {
            "brier": Resampled(brier, rows, rows).within(0, 1),
            "log_loss": Resampled(log_loss, rows, rows, ceiling=at_chance).within(0, most),
        }
        for model, brier, log_loss in zip(models, means[::2], means[1::2], strict=True)
    }
