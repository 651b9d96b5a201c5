"""Each section's conclusion, said from the numbers that the section holds."""

from dataclasses import replace

from comparer.document import types as doc
from comparer.measure.plan import Plan
from comparer.phrasing import count, counted, decimal, exact, names, percent, quoted


def _pair(comparison: doc.Comparison) -> list[doc.Model]:
    """The featured candidate, and the reference."""
    by_name = {model.name: model for model in comparison.models}
    return [by_name[comparison.featured], by_name[comparison.reference]]


def curves(section: doc.Curves, comparison: doc.Comparison) -> doc.Curves:
    start, stop = section.fpr_interval
    new, old = pair = _pair(comparison)
    shares = [percent(model.metrics.partial_auc.value) for model in pair]
    areas = [decimal(model.metrics.average_precision.value) for model in pair]
    return replace(
        section,
        conclusion=f"While flagging {percent(start)} to {percent(stop)} of the negatives, "
        f"{quoted(new.name)} finds {shares[0]} of the true cases on average and {quoted(old.name)} "
        f"{shares[1]}; their precision averages {areas[0]} and {areas[1]} over the whole list.",
    )


def changes(section: doc.Changes, comparison: doc.Comparison) -> doc.Changes:
    new, old = quoted(comparison.featured), quoted(comparison.reference)
    overlap = section.overlaps[comparison.featured]
    return replace(
        section,
        conclusion=f"{new} finds {counted(overlap.only_candidate, 'case')} that {old} misses, and "
        f"{old} finds {count(overlap.only_reference)} that {new} misses.",
    )


def distributions(section: doc.Distributions, comparison: doc.Comparison) -> doc.Distributions:
    new, old = section.models[comparison.featured], section.models[comparison.reference]
    return replace(
        section,
        conclusion=f"A typical true case scores {exact(new.median_positive)} with "
        f"{quoted(comparison.featured)} and {exact(old.median_positive)} with "
        f"{quoted(comparison.reference)}; a typical negative, {exact(new.median_negative)} and "
        f"{exact(old.median_negative)}.",
    )


def calibration(section: doc.Calibration) -> doc.Calibration:
    off = [name for name, each in section.models.items() if each.miscalibrated]
    if not off:
        conclusion = (
            f"The scores of {names(list(section.models))} are not shown to be miscalibrated."
        )
        return replace(section, conclusion=conclusion)
    examples = [_worst_bin(name, section.models[name]) for name in off[:2]]
    return replace(
        section,
        conclusion=f"The scores of {names(off)} should not be read as probabilities: "
        f"{'; '.join(examples)}. This has no bearing on the ranking.",
    )


def _worst_bin(name: str, scores: doc.Calibrated) -> str:
    at = scores.worst_bin or 0
    return (
        f"where {quoted(name)} says {decimal(scores.predicted[at])}, "
        f"{percent(scores.observed[at])} of the rows are true cases"
    )


def prices(plan: Plan) -> str:
    false_alert, miss = plan.settings.cost or (1, 1)
    miss_costs = f"its {quoted(miss)}" if isinstance(miss, str) else exact(miss)
    return f"A false alert costs {exact(false_alert)} and a miss {miss_costs}."


def cost(section: doc.Cost, comparison: doc.Comparison, plan: Plan) -> doc.Cost:
    lowest, name = min(
        (model.metrics["expected_cost"].value or 0, model.name) for model in comparison.models
    )
    beats_no_model = lowest < min(section.flag_all, section.flag_none)
    verdict = "has the lowest estimate" if beats_no_model else "is no cheaper than no model"
    return replace(
        section,
        conclusion=f"{prices(plan)} "
        f"{quoted(name)} {verdict}, at {decimal(lowest)} a row. Flagging nothing costs "
        f"{decimal(section.flag_none)}, and flagging everything {decimal(section.flag_all)}.",
    )


def restated(section: doc.Restated, data: doc.Data) -> doc.Restated:
    return replace(
        section,
        conclusion="The verdict and its figures are restated at a prevalence of "
        f"{percent(data.restated_prevalence)}; the data has {percent(data.prevalence)}. That "
        "assumes each class was sampled at random, and says nothing of a retrained model.",
    )
