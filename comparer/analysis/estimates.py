"""From resamples to the estimates that the result holds."""

import math
from decimal import Decimal
from typing import Any

import numpy as np

from comparer.analysis.evaluation import Evaluated, Evaluation
from comparer.analysis.operating import Operating, shortest_threshold
from comparer.arrays import ratio
from comparer.document import types as doc
from comparer.phrasing import significant
from comparer.stats.intervals import Interval, Resampled


def defined(value: float) -> float | None:
    return None if math.isnan(value) else float(value) + 0.0


def score(value: float) -> doc.Score:
    if math.isinf(value):
        return "inf" if value > 0 else "-inf"
    return float(value) + 0.0


def ends(interval: Interval, times: float = 1) -> tuple[float | None, float | None, float | None]:
    value, low, high = (
        defined(each * times) for each in (interval.value, interval.low, interval.high)
    )
    return value, low, high


def difference(interval: Interval) -> doc.Difference:
    return doc.Difference(*ends(interval), defined(interval.p_value), interval.undefined)


def unjudged_difference(candidate: Resampled, reference: Resampled) -> doc.Difference:
    """Where there are too few cases for an interval."""
    return difference(Interval(candidate.value - reference.value, math.nan, math.nan))


def describe_model(evaluation: Evaluation, model: Evaluated) -> doc.Model:
    cut, sign = model.cut, evaluation.sign(model.name)
    has_threshold = cut is not None and not math.isnan(cut.threshold)
    return doc.Model(
        name=model.name,
        lower_is_positive=sign < 0,
        threshold=score(sign * cut.threshold) if cut and has_threshold else None,
        rounded_threshold=_threshold(evaluation, model, cut),
        matching_threshold=_threshold(evaluation, model, model.matched),
        metrics=describe_metrics(evaluation, model),
        confusion=_confusion(evaluation, cut) if cut else None,
    )


def describe_metrics(evaluation: Evaluation, model: Evaluated) -> doc.Metrics:
    found = {key: evaluation.intervals.of(metric) for key, metric in model.metrics.items()}
    roc, average, partial = (
        found.pop(key) for key in ("roc_auc", "average_precision", "partial_auc")
    )
    prevalence = evaluation.scope.prevalence
    start, stop = evaluation.settings.fpr
    chance = (start + stop) / 2
    mean_recalls = (partial.value, partial.low, partial.high)
    raw = [each * (stop - start) for each in mean_recalls]
    mcclish = [(1 + (each - chance) / (1 - chance)) / 2 for each in mean_recalls]
    at_cut: dict[str, Any] = {key: doc.Estimate(*ends(each)) for key, each in found.items()}
    return doc.Metrics(
        doc.Area(*ends(roc), 0.5),
        doc.AveragePrecision(*ends(average), prevalence, average.value / prevalence),
        doc.PartialArea(*ends(partial), chance, raw[0], mcclish[0], raw[1:], mcclish[1:]),
        **at_cut,
    )


def _confusion(evaluation: Evaluation, cut: Operating) -> doc.Confusion:
    """Each cell is a rate within its class, times the class as it stands."""
    scope = evaluation.scope
    cells = []
    for flagged, size, cases, rows in (
        (cut.counts.tp, scope.positives, scope.positive_cases, scope.cases),
        (cut.counts.fp, scope.negatives, scope.negative_cases, scope.population - scope.cases),
    ):
        rate = evaluation.intervals.of(Resampled(ratio(flagged, size).clip(0, 1), cases, cases))
        inside = [significant(each * rows, 14) for each in (rate.value, rate.low, rate.high)]
        outside = [max(0.0, significant(rows - inside[at], 14)) for at in (0, 2, 1)]
        cells += [doc.Estimate(*inside), doc.Estimate(*outside)]
    tp, fn, fp, tn = cells
    return doc.Confusion(tp, fp, fn, tn, significant(evaluation.flagged(cut), 12))


def _threshold(
    evaluation: Evaluation, model: Evaluated, cut: Operating | None
) -> doc.Threshold | None:
    if cut is None or math.isnan(cut.threshold):
        return None
    sign, ranking = evaluation.sign(model.name), model.ranking
    is_stated = evaluation.settings.threshold and cut is model.cut
    value = cut.threshold if is_stated else shortest_threshold(ranking, cut.threshold)
    if cut.positions is None:
        return doc.Threshold(score(sign * value), None, None)
    tail = (1 - evaluation.settings.confidence) / 2
    depths = np.ceil(np.nanquantile(cut.positions, [tail, 1 - tail])).clip(1, len(ranking.order))
    scores = sign * ranking.score_at(depths.astype(int) - 1)
    digits = max(3, len(Decimal(repr(value)).normalize().as_tuple().digits))
    bounds = [significant(each, digits) for each in scores] + [sign * value]
    return doc.Threshold(score(sign * value), score(min(bounds)), score(max(bounds)))
