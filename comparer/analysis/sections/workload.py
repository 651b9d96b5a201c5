"""Cases found against workload: who leads where, and why the areas can disagree."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from comparer.analysis import verdict
from comparer.analysis.estimates import ends
from comparer.analysis.evaluation import Evaluated, Evaluation
from comparer.arrays import ratio
from comparer.document import types as doc
from comparer.phrasing import count, counted, decimal, percent, quoted, significant
from comparer.stats.intervals import Resampled


def workload(evaluation: Evaluation, comparison: doc.Comparison) -> doc.Workload:
    leads = {model.name: _lead(evaluation, model) for model in evaluation.candidates}
    found = {
        name: [
            significant(cases, 12) for cases in model.found[:, 0] * evaluation.scope.to_population
        ]
        for name, model in evaluation.models.items()
    }
    disagreement = _disagreement(evaluation, comparison, leads[comparison.featured])
    return doc.Workload(evaluation.workloads, found, leads, disagreement)


def _lead(evaluation: Evaluation, model: Evaluated) -> doc.Lead:
    scope, intervals = evaluation.scope, evaluation.intervals
    ours, theirs = (ratio(each.found, scope.positives) for each in (model, evaluation.reference))
    # One band for all workloads at once, so that noise does not pass for a crossing.
    stretch = intervals.stretch_for_family(list(ours - theirs))
    cases = scope.positive_cases
    gaps = []
    for rows, *pair in zip(evaluation.workloads, ours, theirs, strict=True):
        room = max(1.0, rows / scope.to_population / scope.negative_row)
        most = min(1.0, rows / scope.cases)
        new, old = (Resampled(lanes, min(cases, room), cases) for lanes in pair)
        gap = intervals.of_difference(new, old, stretch, model.name in evaluation.alike)
        gaps.append(replace(gap, low=max(gap.low, -most), high=min(gap.high, most)))

    signs = [(gap.low > 0) - (gap.high < 0) if scope.is_enough else 0 for gap in gaps]
    clear = [at for at, sign in enumerate(signs) if sign]
    values = [gap.value * scope.cases for gap in gaps]
    crossovers = [
        _crossover(evaluation.workloads, values, before)
        for before, after in pairwise(clear)
        if signs[before] != signs[after]
    ]
    estimates = [doc.Estimate(*ends(gap, scope.cases)) for gap in gaps]
    new_name, old_name = quoted(model.name), quoted(evaluation.reference.name)
    if not clear:
        conclusion = (
            f"Looking at all workloads at once, {new_name} is not shown to find more, or fewer, "
            f"than {old_name} at any."
        )
        return doc.Lead("no_difference_shown", [], conclusion, estimates)
    first, second = (new_name, old_name)[:: signs[clear[0]]]
    if crossovers:
        again = " They cross again further down." if len(crossovers) > 1 else ""
        conclusion = (
            f"The curves cross: {first} finds more true cases up to about {count(crossovers[0])} "
            f"alerts, and {second} finds more beyond.{again}"
        )
        return doc.Lead("crosses", crossovers, conclusion, estimates)
    span = [count(evaluation.workloads[at]) for at in (clear[0], clear[-1])]
    where = f"at {span[0]}" if len(clear) == 1 else f"between {span[0]} and {span[1]}"
    conclusion = (
        f"{first} is ahead {where} alerts, and {second} is not shown to be ahead at any workload."
    )
    return doc.Lead("ahead" if signs[clear[0]] > 0 else "behind", [], conclusion, estimates)


def _crossover(workloads: list[float], lead: list[float], clear: int) -> float:
    """Where the lead, clear at one workload, next changes sign."""
    after = next(at for at in range(clear, len(lead)) if lead[at] * lead[clear] <= 0)
    share = lead[after - 1] / (lead[after - 1] - lead[after])
    return significant(workloads[after - 1] * (workloads[after] / workloads[after - 1]) ** share, 2)


def _shown_sign(key: str, gap: doc.Difference) -> int:
    if gap.low is None or gap.high is None:
        return 0
    low, high = verdict.upwards(key, gap.low, gap.high)
    return (low > 0) - (high < 0)


def roc_auc_dissent(evaluation: Evaluation, comparison: doc.Comparison) -> str | None:
    """For page one: ROC-AUC ties, or points the other way, where the top of the list does not."""
    candidate = next(c for c in comparison.comparisons if c.candidate == comparison.featured)
    signs = {key: _shown_sign(key, gap) for key, gap in candidate.differences.items()}
    at_the_top = signs[comparison.rule.metric] if comparison.rule.metric != "roc_auc" else 0
    at_the_top = at_the_top or signs["average_precision"]
    if not at_the_top or at_the_top == signs["roc_auc"] or not evaluation.scope.is_enough:
        return None
    new, old = evaluation.models[comparison.featured], evaluation.reference
    areas = [decimal(model.metrics["roc_auc"].value) for model in (new, old)]
    share = percent(evaluation.workload / evaluation.scope.population)
    scores = f"{quoted(new.name)} scores {areas[0]} and {quoted(old.name)} {areas[1]}"
    return (
        f"ROC-AUC {'points the other way' if signs['roc_auc'] else 'misses the difference'}: "
        f"{f'both score {areas[0]}' if areas[0] == areas[1] else scores}. That number "
        "covers the whole list, "
        + (f"and only the top {share} is worked." if old.cut else "where the others weigh its top.")
    )


def _disagreement(evaluation: Evaluation, comparison: doc.Comparison, lead: doc.Lead) -> str | None:
    if not (dissent := roc_auc_dissent(evaluation, comparison)):
        return None
    values = np.array([each.value or 0 for each in lead.cases])
    extremes = [
        f"{'ahead' if values[at] > 0 else 'behind'} by {counted(abs(values[at]), 'case')} at "
        f"{count(evaluation.workloads[at])} alerts"
        for at in sorted({int(values.argmax()), int(values.argmin())})
        if values[at]
    ]
    below = 1 - evaluation.workload / evaluation.scope.population
    return (
        f"{dissent} It averages the lead over all workloads alike, so the lower {percent(below)} "
        f"of the list outweighs the top. At the extremes, {quoted(comparison.featured)} is "
        f"{' and '.join(extremes) or 'level'}."
    )
