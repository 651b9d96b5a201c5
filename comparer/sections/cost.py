"""What errors cost, beside flagging everything or nothing."""

import numpy as np

from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.scope import MISS_COST
from comparer.sections.calibration import probability_models
from comparer.sections.curves import rounded
from comparer.stats.ranking import counts_above

RISKS = 40


def cost(review: Review) -> doc.Cost | None:
    if not review.plan.offers("priced"):
        return None
    scope = review.measurement.only_fold.scope
    (false_alert, miss), rate = scope.costs, scope.prevalence
    if MISS_COST in scope.amount_totals:
        miss = float(scope.amount_totals[MISS_COST][0] / scope.positives[0])
    break_even = false_alert / (false_alert + miss)
    return doc.Cost(
        "", false_alert * (1 - rate), miss * rate, break_even, _decision_curve(review, break_even)
    )


def _decision_curve(review: Review, break_even: float) -> doc.DecisionCurve | None:
    if not (models := probability_models(review)):
        return None
    scope = review.measurement.only_fold.scope
    risks = np.linspace(0, min(4 * break_even, (1 + break_even) / 2, 0.999), RISKS + 1)
    odds = risks / (1 - risks)
    benefits = {}
    for model, ranking in models.items():
        depths = np.array([ranking.depth_of(risk) for risk in risks])
        tp, fp = counts_above(scope.sample, ranking, depths)
        benefits[model] = rounded((tp - fp * scope.negative_scale[0] * odds) / scope.total[0])
    flag_all = scope.prevalence - (1 - scope.prevalence) * odds
    return doc.DecisionCurve(rounded(risks), rounded(flag_all), benefits)
