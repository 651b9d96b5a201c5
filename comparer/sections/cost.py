"""What errors cost, beside flagging everything or nothing."""

import numpy as np

from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.scope import MISS_COST
from comparer.sections.calibration import probability_models
from comparer.sections.net_benefit import RISKS, decision_curve, highest_risk, net_benefits


def cost(review: Review) -> doc.Cost | None:
    if not review.plan.offers("priced"):
        return None
    scope = review.measurement.only_fold.scope
    (false_alert, miss), rate = scope.costs, scope.prevalence
    if MISS_COST in scope.amount_totals:
        miss = float(scope.amount_totals[MISS_COST][0] / scope.positives[0])
    break_even = false_alert / (false_alert + miss)
    return doc.Cost(
        "",
        false_alert * (1 - rate),
        miss * rate,
        break_even,
        _decision_curve(review, break_even),
        out_of_fold=review.measurement.only_run(review.study.reference).cut.is_priced_out_of_fold,
    )


def _decision_curve(review: Review, break_even: float) -> doc.DecisionCurve | None:
    if not (models := probability_models(review)):
        return None
    scope = review.measurement.only_fold.scope.unresampled
    risks = np.linspace(0, highest_risk(break_even), RISKS + 1)
    benefits = {model: net_benefits(scope, ranking, risks) for model, ranking in models.items()}
    return decision_curve(scope, risks, benefits)
