"""For a clinic: the decision curve with a band on the difference, and the calibration line."""

import numpy as np

from comparer.arrays import Floats, ratio
from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.metrics import METRICS
from comparer.measure.scope import Scope
from comparer.phrasing import significant
from comparer.sections.calibration import probability_models, resampling_for_scores
from comparer.sections.estimates import ends
from comparer.sections.net_benefit import RISKS, decision_curve, highest_risk, net_benefits
from comparer.sections.sums import restated_sums, restated_weights, unpulled
from comparer.stats.calibration_line import fitted_line, log_odds, newton_step, newton_terms
from comparer.stats.intervals import Inference, Resampled
from comparer.stats.ranking import Ranking


def clinical(review: Review) -> doc.Clinical:
    if not (models := probability_models(review)):
        return doc.Clinical("", None, {}, None, {})
    scope, reference = review.measurement.only_fold.scope, review.study.reference
    inference = review.overall.inference(METRICS["roc_auc"])
    stated = review.plan.point.terms.risk if review.plan.offers("risk") else None
    risks = _risks(stated, scope.prevalence)
    benefits = {model: net_benefits(scope, ranking, risks) for model, ranking in models.items()}
    leads = {
        model: _lead(own, benefits[reference], inference)
        for model, own in benefits.items()
        if model != reference and reference in benefits
    }
    lines = _lines(review, models)
    return doc.Clinical("", decision_curve(scope, risks, benefits), leads, stated, lines)


def _risks(stated: float | None, prevalence: float) -> Floats:
    """Round numbers, and the stated one."""
    highest = highest_risk(max(stated or 0, prevalence))
    step = significant(highest / RISKS, 1)
    risks = {significant(step * at, 6) for at in range(1, int(highest / step + 1e-9) + 1)}
    return np.array(sorted(risks | {stated} if stated else risks))


def _lead(new: list[Resampled], old: list[Resampled], inference: Inference) -> list[doc.Estimate]:
    """One band for all probabilities at once."""
    pairs = list(zip(new, old, strict=True))
    widening = inference.widening_for_related([ours.lanes - theirs.lanes for ours, theirs in pairs])
    return [doc.Estimate(*ends(inference.difference(*pair, widening))) for pair in pairs]


def _lines(review: Review, models: dict[str, Ranking]) -> dict[str, doc.CalibrationLine]:
    scope, inference = resampling_for_scores(review)

    def estimate(lanes: Floats) -> doc.Estimate:
        return doc.Estimate(*ends(inference.interval(unpulled(lanes))))

    return {
        model: doc.CalibrationLine(*map(estimate, calibration_lanes(scope, ranking)))
        for model, ranking in models.items()
    }


def calibration_lanes(scope: Scope, ranking: Ranking) -> tuple[Floats, Floats, Floats]:
    """The slope, the intercept at a slope of 1, and observed over expected.

    A resample takes one Newton step from the data's line, as refitting would take many passes.
    """
    odds, weights = log_odds(ranking.scores), restated_weights(scope)

    def line_in_lanes(free_slope: bool) -> Floats:
        line = fitted_line(odds, scope.sample.positive, weights, free_slope)
        sums = restated_sums(scope, lambda rows, side: newton_terms(odds[rows], side, line))
        return line[:, None] + newton_step(sums, free_slope)

    (expected,) = restated_sums(scope, lambda rows, _: [ranking.scores[rows]])
    return line_in_lanes(True)[1], line_in_lanes(False)[0], ratio(scope.positives, expected)
