"""The models over time, with the prevalence held still."""

from comparer.analysis.estimates import defined, difference, unjudged_difference
from comparer.analysis.evaluation import Evaluation
from comparer.analysis.metrics import measure_areas
from comparer.analysis.scope import Scope
from comparer.analysis.slices import rows_by_code
from comparer.arrays import Ints, ratio
from comparer.document import types as doc
from comparer.phrasing import counted, decimal, names, percent, quoted
from comparer.stats.intervals import Resampled
from comparer.stats.ranking import rank

AP = "average_precision"
# A prevalence this many times the overall one, or that much smaller, shifts precision visibly.
LARGE_SHIFT = 1.5


def periods(evaluation: Evaluation, featured: str) -> tuple[doc.Periods | None, list[doc.Finding]]:
    values = evaluation.table.periods
    if values is None:
        return None, []
    measured = evaluation.scope.as_measured()
    groups = rows_by_code(values.codes, len(values.names))
    scopes = [measured.within(rows) for rows in groups]
    stretch = evaluation.intervals.stretch_for_independent(sum(s.is_enough for s in scopes))
    found = [
        _period(evaluation, *each, stretch)
        for each in zip(values.names, groups, scopes, strict=True)
    ]

    findings = []
    if shift := _prevalence_shift(evaluation, measured, scopes, found):
        findings.append(doc.Finding("prevalence_shift", shift, "note"))
    gaps = {each.label: each.differences[featured] for each in found if each.judged}
    new, old = quoted(featured), quoted(evaluation.reference.name)
    if worse := [label for label, gap in gaps.items() if (gap.high or 0) < 0]:
        findings.append(
            doc.Finding("period_worse", f"{new} is worse than {old} in {names(worse)}.")
        )
    ahead = sum((gap.value or 0) > 0 for gap in gaps.values())
    opening = (
        f"At one common prevalence, {new} has the higher average precision in {ahead} of "
        f"{counted(len(gaps), 'period')} large enough to judge."
        if gaps
        else "No period has enough cases to judge."
    )
    conclusion = " ".join([opening, *(each.message for each in findings)])
    column = evaluation.settings.period or ""
    return doc.Periods(column, conclusion, evaluation.scope.prevalence, found), findings


def _period(
    evaluation: Evaluation, label: str, rows: Ints, scope: Scope, stretch: float
) -> doc.Period:
    settings = evaluation.settings
    restated = scope.at_prevalence(evaluation.scope.prevalence)
    common, own = {}, {}
    for name, scores in evaluation.table.scores.items():
        ranking = rank(scores[rows], scope.sample.positive)
        own[name] = measure_areas(scope.unresampled, ranking, settings)[0]
        wanted = restated if scope.is_enough else restated.unresampled
        common[name] = measure_areas(wanted, ranking, settings)[0][AP]

    theirs, differences = common[evaluation.reference.name], {}
    for model in evaluation.candidates:
        ours = common[model.name]
        differences[model.name] = unjudged_difference(ours, theirs)
        if scope.is_enough:
            intervals, alike = scope.intervals(settings.confidence), model.name in evaluation.alike
            differences[model.name] = difference(
                intervals.of_difference(ours, theirs, stretch, alike)
            )
    return doc.Period(
        label,
        len(rows),
        int(scope.sample.positive.sum()),
        scope.prevalence,
        scope.is_enough,
        {name: defined(areas[AP].value) for name, areas in own.items()},
        {name: defined(area.value) for name, area in common.items()},
        {name: defined(areas["roc_auc"].value) for name, areas in own.items()},
        differences,
    )


def _prevalence_shift(
    evaluation: Evaluation, whole: Scope, scopes: list[Scope], found: list[doc.Period]
) -> str | None:
    def rate(scope: Scope) -> Resampled:
        rows = scope.population / whole.positive.unit_weight
        return Resampled(ratio(scope.positives, scope.total), rows, rows)

    intervals = evaluation.intervals
    stretch = intervals.stretch_for_independent(len(scopes))
    shifted = []
    for scope, period in zip(scopes, found, strict=True):
        gap = intervals.of_difference(rate(scope), rate(whole), stretch)
        large = not 1 / LARGE_SHIFT < scope.prevalence / whole.prevalence < LARGE_SHIFT
        if large and (gap.low > 0 or gap.high < 0):
            shifted.append(period)
    if not shifted:
        return None
    period = max(shifted, key=lambda each: abs(each.prevalence - whole.prevalence))
    name = evaluation.reference.name
    return (
        f"True cases are {percent(period.prevalence)} of the rows in {quoted(period.label)}, "
        f"against {percent(whole.prevalence)} overall. That alone moves the average precision of "
        f"{quoted(name)} there from {decimal(period.restated_average_precision[name])} to "
        f"{decimal(period.average_precision[name])}."
    )
