"""Page one's paragraphs: cases first, rates after."""

from comparer.analysis.evaluation import Evaluation
from comparer.analysis.sections.workload import roc_auc_dissent
from comparer.document import types as doc
from comparer.phrasing import (
    count,
    counted,
    decimal,
    listed,
    names,
    outcome_word,
    percent,
    quoted,
    whole,
)


def summary(
    evaluation: Evaluation, comparison: doc.Comparison, sections: doc.Sections
) -> list[str]:
    candidate = next(c for c in comparison.comparisons if c.candidate == comparison.featured)
    in_cases = [
        _in_cases(evaluation, comparison, candidate, sections),
        _hit_rate(evaluation, candidate),
    ]
    paragraphs = [
        " ".join(filter(None, in_cases)),
        sections.changes and sections.changes.conclusion,
        candidate.explanation,
        roc_auc_dissent(evaluation, comparison),
        _the_others(comparison),
        sections.restated and sections.restated.conclusion,
    ]
    return [paragraph for paragraph in paragraphs if paragraph]


def _in_cases(
    evaluation: Evaluation,
    comparison: doc.Comparison,
    candidate: doc.Candidate,
    sections: doc.Sections,
) -> str:
    settings, scope = evaluation.settings, evaluation.scope
    pair = evaluation.models[candidate.candidate], evaluation.reference
    new, old = (quoted(model.name) for model in pair)
    cuts = [model.cut for model in pair if model.cut]
    if not cuts or not candidate.cases_found:
        at = sections.workload.workloads.index(evaluation.workload)
        ours, theirs = (sections.workload.found[model.name][at] for model in pair)
        return (
            "No operating point was named. To illustrate: in each model’s top "
            f"{count(evaluation.workload)} rows, {new} finds {counted(ours, 'true case')} and "
            f"{old} finds {count(theirs)}, of {count(scope.cases)} in all."
        )
    found = [float(cut.counts.tp[0]) * scope.to_population for cut in cuts]
    alerts = [evaluation.flagged(cut) for cut in cuts]
    finds = f"{new} finds {counted(found[0], 'true case')} and {old} finds {count(found[1])}"
    gain = _gain(candidate.cases_found, comparison.rule.confidence)
    if settings.budget:
        return f"In the same {counted(alerts[0], 'review')}, {finds}: {gain}."
    if settings.at_fpr:
        allowed = settings.at_fpr * (scope.population - scope.cases)
        return f"Within the same allowance of {counted(allowed, 'false alert')}, {finds}: {gain}."
    if settings.at_recall:
        return (
            f"To find {count(found[0])} of the {count(scope.cases)} true cases, {new} raises "
            f"{counted(alerts[0], 'alert')} and {old} raises {count(alerts[1])}."
        )
    sentence = (
        f"{new} raises {counted(alerts[0], 'alert')} and finds {counted(found[0], 'true case')}; "
        f"{old} raises {count(alerts[1])} and finds {count(found[1])}."
    )
    if settings.cost:
        costs = [decimal(1000 * model.metrics["expected_cost"].value, 1) for model in pair]
        return (
            f"At each model’s cheapest threshold, {sentence} In every 1,000 rows, their errors "
            f"cost {costs[0]} and {costs[1]}."
        )
    needs = [evaluation.flagged(model.matched) for model in pair if model.matched]
    matched = (
        f" To find those {count(found[1])}, {new} needs {counted(needs[0], 'alert')} and {old} "
        f"{count(needs[1])}."
    )
    return f"At the stated thresholds, {sentence}{matched if found[1] else ''}"


def _gain(cases: doc.Estimate, confidence: float) -> str:
    value, low, high = cases.value or 0, cases.low or 0, cases.high or 0
    if value < 0:
        low, high = -high, -low
    ends = [whole(low), whole(high)]
    if low <= 0:
        ends = [
            f"{whole(abs(end))} {word}"
            for end, word in ((cases.low or 0, "fewer"), (cases.high or 0, "more"))
        ]
    size = (
        f"{count(abs(value))} {'more' if value > 0 else 'fewer'}"
        if abs(value) >= 0.05
        else "as many"
    )
    return f"{size} ({percent(confidence)} range {ends[0]} to {ends[1]})"


def _hit_rate(evaluation: Evaluation, candidate: doc.Candidate) -> str | None:
    precision = candidate.differences.get("precision")
    if evaluation.settings.threshold or precision is None or precision.value is None:
        return None
    pair = evaluation.models[candidate.candidate], evaluation.reference
    rates = [model.metrics["precision"].value for model in pair] + [evaluation.scope.prevalence]
    alerts = next((n for n in (100, 1000, 10_000) if n * rates[2] >= 0.5), 100_000)
    new, old, chance = (count(round(alerts * rate)) for rate in rates)
    return (
        f"Of every {alerts:,} alerts, {new} would be real, against {old} now and {chance} if "
        "picked at random."
    )


def _the_others(comparison: doc.Comparison) -> str | None:
    groups: dict[str, list[str]] = {}
    for each in comparison.comparisons:
        if each.candidate != comparison.featured:
            groups.setdefault(outcome_word(each.outcome), []).append(each.candidate)
    if not groups:
        return None
    parts = [
        f"{quoted(group[0])} is {outcome}" if len(group) == 1 else f"{len(group)} are {outcome}"
        for outcome, group in groups.items()
    ]
    best, *tied = (each.model for each in comparison.ranking if each.tied_with_best)
    close = f"{names(tied, 3)} cannot be told from it" if tied else "it is clear of all the rest"
    return (
        f"Of the other candidates, against {quoted(comparison.reference)}, {listed(parts)}. "
        f"{quoted(best)} has the best estimate, and {close}."
    )
