"""The conclusions on slices and periods, and the findings that they give."""

from collections.abc import Sequence
from dataclasses import replace

from comparer.decide.floods import FALSE_ALERTS
from comparer.document import types as doc
from comparer.measure.metrics import METRICS
from comparer.measure.plan import Plan
from comparer.phrasing import counted, decimal, exact, listed, names, percent, quoted
from comparer.sections.groups import RATES
from comparer.wording.labels import short_label

FLOODS = "False alerts are judged only where they may surge, and beyond the rise that is expected. "


def _tolerance(keys: Sequence[str], plan: Plan, is_guard: bool = False) -> str:
    """Completes "worse", where a margin applies to any of these metrics."""
    metrics = [METRICS[key] for key in keys]
    margins = set(filter(None, (plan.margin(each, is_guard) for each in metrics)))
    if not margins:
        return ""
    return (
        f" by more than the margin of {exact(*margins)}"
        if len(margins) == 1
        else " by more than the margin"
    )


def _caption(keys: Sequence[str], plan: Plan, family: str, is_guard: bool = False) -> str:
    at_a_cut = [short_label(key, plan) for key in keys if not METRICS[key].follows_ranks]
    cut = (
        f"For {listed(at_a_cut)}, each model keeps its overall cut, {plan.point.where}. "
        if at_a_cut
        else ""
    )
    floods = FLOODS if FALSE_ALERTS.key in keys else ""
    return (
        f"{cut}{floods}Ranges are widened for the number of {family}. ▼ is shown to be "
        f"worse{_tolerance(keys, plan, is_guard)}."
    )


def _lost_on(losing: Sequence[doc.Slice | doc.Period], name: str, plan: Plan) -> str:
    keys = dict.fromkeys(key for each in losing for key in each.worse[name])
    on_all = all(len(each.worse[name]) == len(keys) for each in losing)
    return listed([short_label(key, plan) for key in keys], joiner="and" if on_all else "or")


def _blocked(section: doc.Slices, comparison: doc.Comparison) -> list[str]:
    featured = comparison.candidate(comparison.featured)
    places = {guard.name.rpartition(": ")[0] for guard in featured.guards if guard.blocks}
    return [each.value for each in section.slices if f"{section.column}={each.value}" in places]


def _has_allowance(section: doc.Slices, comparison: doc.Comparison) -> bool:
    featured = comparison.candidate(comparison.featured)
    own = [guard for guard in featured.guards if guard.name.startswith(f"{section.column}=")]
    return section.is_guard and any(guard.margin for guard in own)


def slices(
    section: doc.Slices, comparison: doc.Comparison, plan: Plan
) -> tuple[doc.Slices, list[doc.Finding]]:
    new, findings = comparison.featured, []
    losing = [each for each in section.slices if each.worse[new]]
    if losing:
        conclusion = (
            f"{quoted(new)} is worse than {quoted(comparison.reference)} on "
            f"{_lost_on(losing, new, plan)} where {quoted(section.column)} is "
            f"{names([each.value for each in losing], joiner='or')}."
        )
        # A failed guard is in the verdict already.
        findings.append(
            doc.Finding("slice_worse", conclusion, "note" if section.is_guard else "warning")
        )
    elif judged := sum(each.judged for each in section.slices):
        tolerance = _tolerance(section.metrics, plan, section.is_guard)
        if not tolerance and _has_allowance(section, comparison):
            tolerance = " by more than is allowed"
        conclusion = (
            f"{quoted(new)} is not shown to be worse{tolerance} in any slice ({judged:,} judged)."
        )
    else:
        conclusion = "No slice has enough cases to be judged."
    if section.is_guard and not losing and (blocked := _blocked(section, comparison)):
        conclusion += (
            f" But the guard withholds the verdict where {quoted(section.column)} is "
            f"{names(blocked, joiner='or')}."
        )
    others = [each.candidate for each in comparison.comparisons if each.candidate != new]
    if losers := [name for name in others if any(each.worse[name] for each in section.slices)]:
        conclusion += f" Shown to be worse in a slice: {names(losers)}."
    gaps_conclusion, widens = _gaps(section, comparison)
    findings += [doc.Finding("gap_widened", gaps_conclusion)] * widens
    worded = replace(
        section,
        conclusion=conclusion,
        rate_labels={key: rate.label for key, rate in RATES.items()},
        gaps_conclusion=gaps_conclusion,
        labels={key: short_label(key, plan) for key in section.metrics},
        caption=_caption(
            section.metrics, plan, "guards" if section.is_guard else "slices", section.is_guard
        ),
    )
    return worded, findings


def _gaps(section: doc.Slices, comparison: doc.Comparison) -> tuple[str, bool]:
    """The conclusion, and whether any gap is shown to widen."""
    new, old, column = comparison.featured, comparison.reference, quoted(section.column)
    changes: dict[str, list[str]] = {"widens": [], "narrows": []}
    for key, gaps in section.gaps.items():
        change = gaps[new].change
        if change and ((widens := (change.low or 0) > 0) or (change.high or 0) < 0):
            changes["widens" if widens else "narrows"].append(
                f"{RATES[key].label} (from {decimal(gaps[old].value)} to "
                f"{decimal(gaps[new].value)})"
            )
    if claims := [f"{verb} the gap in {listed(own)}" for verb, own in changes.items() if own]:
        return f"Between the groups of {column}, {quoted(new)} {', and '.join(claims)}.", bool(
            changes["widens"]
        )
    if not section.gaps:
        return "", False
    return (
        f"{quoted(new)} is not shown to widen, or narrow, any gap between the groups of {column}.",
        False,
    )


def periods(
    section: doc.Periods, comparison: doc.Comparison, plan: Plan
) -> tuple[doc.Periods, list[doc.Finding]]:
    new, old, findings = comparison.featured, comparison.reference, []
    if shifted := [each for each in section.periods if each.prevalence_shifts]:
        findings.append(
            doc.Finding("prevalence_shift", _shift(shifted, section, comparison), "note")
        )
    if losing := [each for each in section.periods if each.worse[new]]:
        message = (
            f"{quoted(new)} is worse than {quoted(old)} on {_lost_on(losing, new, plan)} in "
            f"{names([each.label for each in losing])}."
        )
        findings.append(doc.Finding("period_worse", message))
    gaps = [each.compared[new][plan.decider.key] for each in section.periods]
    judged = [gap.value or 0 for gap in gaps if gap.low is not None]
    ahead = sum(plan.decider.direction * gap > 1e-12 for gap in judged)
    opening = (
        f"On {short_label(plan.decider.key, plan)}, {quoted(new)} is ahead in {ahead} of "
        f"{counted(len(judged), 'period')} large enough to judge."
        if judged
        else "No period has enough cases to judge."
    )
    worded = replace(
        section,
        conclusion=" ".join([opening, *(each.message for each in findings)]),
        labels={key: short_label(key, plan) for key in section.metrics},
        caption=_caption(section.metrics, plan, "periods"),
    )
    return worded, findings


def _shift(shifted: list[doc.Period], section: doc.Periods, comparison: doc.Comparison) -> str:
    overall, name = comparison.data.prevalence or 0, comparison.reference
    period = max(shifted, key=lambda each: abs(each.prevalence - overall))
    shift = (
        f"True cases are {percent(period.prevalence)} of the rows in {quoted(period.label)}, "
        f"against {percent(overall)} overall."
    )
    if period.average_precision[name] is None or period.restated_average_precision[name] is None:
        return shift
    return (
        f"{shift} The average precision of {quoted(name)} there is "
        f"{decimal(period.average_precision[name])} as measured, and would be "
        f"{decimal(period.restated_average_precision[name])} at a prevalence of "
        f"{percent(section.common_prevalence)}."
    )
