"""Each model's own rates in each slice, and the gaps between the slices."""

import math
from dataclasses import replace

from comparer.arrays import ratio
from comparer.decide.breakdowns import MOST_SLICES_SHOWN, Group
from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.metrics import PRECISION, RECALL, Metric, specificity
from comparer.measure.readings import Counts
from comparer.measure.values import Values
from comparer.sections.estimates import difference, ends
from comparer.sections.rough import total_is_unknown
from comparer.stats.gaps import change_in_gap, extremes
from comparer.stats.intervals import Interval, Resampled, widening_for_many
from comparer.stats.support import FEWEST_UNITS


def _fpr(at: Counts) -> Resampled:
    passed = specificity(at)
    return replace(passed, lanes=1 - passed.lanes)


def _flag_rate(at: Counts) -> Resampled:
    rows = float(at.scope.total[0]) / max(at.unseen.positive, at.unseen_negative)
    return Resampled(ratio(at.flagged, at.scope.total), rows, rows)


RATES = {
    rate.key: rate
    for rate in (
        replace(RECALL, label="recall"),
        Metric("fpr", "FPR", "cut", _fpr, needs_positives=False),
        replace(PRECISION, label="precision"),
        Metric("flag_rate", "flag rate", "cut", _flag_rate, needs_positives=False),
    )
}


def rates_and_gaps(
    review: Review, groups: list[Group]
) -> tuple[dict[str, dict[str, dict[str, doc.Estimate]]], dict[str, dict[str, doc.Gap]]]:
    """Rates by slice, model and key; gaps by key and model. Of a guard's many, the first only."""
    shown = [] if total_is_unknown(review.measurement) else groups[:MOST_SLICES_SHOWN]
    values = {group.subset.value or "": Values(review.measurement, group.subset) for group in shown}
    rates = {
        name: {
            model: {
                key: doc.Estimate(*ends(_rate(own, model, rate))) for key, rate in RATES.items()
            }
            for model in review.study.runs
        }
        for name, own in values.items()
    }
    apart = {
        name: values[name]
        for group in shown
        if not group.is_pooled and (name := group.subset.value)
    }
    judged = {
        key: {n: v for n, v in apart.items() if _can_judge(v, rate)} for key, rate in RATES.items()
    }
    judged = {key: own for key, own in judged.items() if len(own) > 1}
    widening = widening_for_many(len(judged), review.plan.settings.confidence)
    return rates, {key: _gaps(review, own, RATES[key], widening) for key, own in judged.items()}


def _rate(values: Values, model: str, rate: Metric) -> Interval:
    value = values.of(model, rate).value
    return (
        Interval(value)
        if math.isnan(value) or values.lacking(rate)
        else values.interval(model, rate)
    )


def _can_judge(values: Values, rate: Metric) -> bool:
    each_model = [values.of(model, rate) for model in values.study.runs]
    return not values.lacking(rate) and all(
        not math.isnan(each.value) and each.cases_up >= FEWEST_UNITS for each in each_model
    )


def _gaps(
    review: Review, slices: dict[str, Values], rate: Metric, widening: float
) -> dict[str, doc.Gap]:
    names, reference = list(slices), review.study.reference
    rates = {model: [own.of(model, rate) for own in slices.values()] for model in review.study.runs}
    inference = min(
        (own.inference(rate) for own in slices.values()), key=lambda each: each.design.units
    )
    gaps = {}
    for model, own in rates.items():
        highest, lowest = extremes(own)
        change = (
            None
            if model == reference
            else change_in_gap(own, rates[reference], inference, widening)
        )
        gap = own[highest].value - own[lowest].value
        gaps[model] = doc.Gap(
            gap, names[highest], names[lowest], difference(change) if change else None
        )
    return gaps
