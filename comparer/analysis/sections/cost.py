"""What errors cost, beside flagging everything or nothing."""

import numpy as np

from comparer.analysis.evaluation import Evaluation
from comparer.analysis.sections.calibration import probability_models
from comparer.analysis.sections.curves import rounded
from comparer.document import types as doc
from comparer.phrasing import decimal, quoted
from comparer.stats.ranking import counts_above

RISKS = 40


def cost(evaluation: Evaluation) -> doc.Cost | None:
    if not evaluation.settings.cost:
        return None
    false_alert, miss = evaluation.settings.cost
    rate = evaluation.scope.prevalence
    flag_all, flag_none = false_alert * (1 - rate), miss * rate
    lowest, name = min((m.metrics["expected_cost"].value, n) for n, m in evaluation.models.items())
    verdict = (
        "is the cheapest" if lowest < min(flag_all, flag_none) else "is no cheaper than no model"
    )
    break_even = false_alert / (false_alert + miss)
    return doc.Cost(
        f"{quoted(name)} {verdict}, at {decimal(lowest)} a row. Flagging nothing costs "
        f"{decimal(flag_none)}, and flagging everything {decimal(flag_all)}.",
        flag_all,
        flag_none,
        break_even,
        _decision_curve(evaluation, break_even),
    )


def _decision_curve(evaluation: Evaluation, break_even: float) -> doc.DecisionCurve | None:
    if not (models := probability_models(evaluation)):
        return None
    scope = evaluation.scope
    risks = np.linspace(0, min(4 * break_even, (1 + break_even) / 2, 0.999), RISKS + 1)
    odds = risks / (1 - risks)
    benefits = {}
    for model in models:
        depths = np.array([model.ranking.depth_of(risk) for risk in risks])
        tp, fp = counts_above(scope.sample, model.ranking, depths)
        benefits[model.name] = rounded((tp - fp * scope.negative_scale[0] * odds) / scope.total[0])
    flag_all = scope.prevalence - (1 - scope.prevalence) * odds
    return doc.DecisionCurve(rounded(risks), rounded(flag_all), benefits)
