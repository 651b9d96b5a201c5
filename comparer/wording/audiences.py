"""What a clinic and a lender are told beyond the verdict."""

from collections.abc import Callable
from dataclasses import replace

from comparer.document import types as doc
from comparer.phrasing import counted, decimal, listed, names, percent, quoted
from comparer.wording.workload import leaders

# Lenders commonly read a PSI above this as a shift worth looking into.
NOTABLE_PSI = 0.1


def for_page_one(comparison: doc.Comparison, sections: doc.Sections, audience: str) -> str | None:
    """The figures that this reader looks for first."""
    if audience == "clinical":
        keys = {"recall": "sensitivity", "specificity": "specificity"}
        figures = _figures(comparison, keys | {"precision": "PPV", "npv": "NPV"}, percent)
        return figures and f"{figures} {_net_benefit(comparison)}".strip()
    if audience == "credit":
        sentences = [_figures(comparison, {"gini": "Gini", "ks": "KS"}, decimal)]
        if sections.credit and (swaps := sections.credit.swaps):
            sentences.append(swaps.conclusion)
        stability = sections.credit.stability if sections.credit else None
        if stability and _shifts(stability, comparison):
            sentences.append(stability.conclusion)
        return " ".join(filter(None, sentences))
    return None


def _figures(
    comparison: doc.Comparison, labels: dict[str, str], form: Callable[[float | None], str]
) -> str:
    metrics = {model.name: model.metrics for model in comparison.models}
    new, old = metrics[comparison.featured], metrics[comparison.reference]
    changes = [
        (label, f"from {form(old[key].value)} to {form(new[key].value)}")
        for key, label in labels.items()
        if key in comparison.rule.labels and None not in (old[key].value, new[key].value)
    ]
    if not changes:
        return ""
    first, *others = changes
    clauses = [" would go ".join(first), *map(" ".join, others)]
    return f"With {quoted(comparison.featured)}, {listed(clauses)}."


def _net_benefit(comparison: doc.Comparison) -> str:
    candidate = comparison.candidate(comparison.featured)
    gap = candidate.differences.get("net_benefit")
    if gap is None or gap.value is None or gap.low is None or gap.high is None:
        return ""
    value, low, high = (
        "+" * (each > 0) + decimal(1000 * each, 1) for each in (gap.value, gap.low, gap.high)
    )
    return (
        f"The difference in net benefit is {value} true cases per 1,000 rows "
        f"({percent(comparison.rule.confidence)} range {low} to {high})."
    )


def clinical(section: doc.Clinical, comparison: doc.Comparison) -> doc.Clinical:
    new, old = comparison.featured, comparison.reference
    if not section.decision_curve or new not in section.leads:
        lacking = [name for name in (new, old) if name not in section.lines]
        return replace(
            section,
            conclusion=f"The scores of {names(lacking)} are not probabilities, so the two "
            "models’ net benefits cannot be compared.",
        )
    risks = list(map(percent, section.decision_curve.risks))
    claims = [
        f"{quoted(name)} is shown to have the higher net benefit {spans}"
        for name, spans in leaders(
            section.leads[new], risks, comparison.featured, comparison.reference
        ).items()
    ]
    found = ", and ".join(claims) or "neither model is shown to have the higher net benefit"
    return replace(
        section, conclusion=f"Of the risk thresholds from {risks[0]} to {risks[-1]}, {found}."
    )


def credit(section: doc.Credit, comparison: doc.Comparison) -> doc.Credit:
    gains, swaps = section.gains, section.swaps
    migration, stability = section.migration, section.stability
    return doc.Credit(
        gains and replace(gains, conclusion=_gains(gains, comparison)),
        swaps and replace(swaps, conclusion=_swaps(swaps, comparison)),
        migration and replace(migration, conclusion=_migration(migration, comparison)),
        stability and replace(stability, conclusion=_stability(stability, comparison)),
    )


def _gains(section: doc.Gains, comparison: doc.Comparison) -> str:
    new, old = comparison.featured, comparison.reference
    ours, theirs = (percent(section.models[name][0].gain.value) for name in (new, old))
    leads = section.leads[new]
    depths = [percent(at / (len(leads) + 1)) for at in range(1, len(leads) + 1)]
    claims = [
        f"{quoted(name)} is shown to capture more bads {spans}"
        for name, spans in leaders(leads, depths, comparison.featured, comparison.reference).items()
    ]
    found = ", and ".join(claims) or "neither is shown to capture more bads anywhere"
    return (
        f"The riskiest decile of {quoted(new)} holds {ours} of the bads, and that of {quoted(old)} "
        f"{theirs}. By the share of rows declined, {found}."
    )


def _swaps(section: doc.Swaps, comparison: doc.Comparison) -> str:
    swap = section.sets[comparison.featured]

    def described(group: doc.SwapGroup, now: str) -> str:
        rate = group.bad_rate.value
        with_rate = "" if rate is None else f", with a bad rate of {percent(rate)}"
        return f"{counted(group.rows, 'row')} now {now}{with_rate}"

    return (
        f"{quoted(comparison.featured)} would approve {described(swap.swapped_in, 'declined')}. "
        f"It would decline {described(swap.swapped_out, 'approved')}."
    )


def _migration(section: doc.Migration, comparison: doc.Comparison) -> str:
    moves = section.moves[comparison.featured]
    return (
        f"From {quoted(comparison.reference)} to {quoted(comparison.featured)}, "
        f"{percent(moves.stay)} of the rows keep their decile, and {percent(moves.move_far)} move "
        "by two or more."
    )


def _shifts(section: doc.Stability, comparison: doc.Comparison) -> dict[str, list[str]]:
    """For each of the pair whose scores are shown to have shifted: when."""
    periods = {
        name: [
            period
            for period, index in zip(section.periods, section.indices[name], strict=True)
            if (index.low or 0) > NOTABLE_PSI
        ]
        for name in (comparison.featured, comparison.reference)
    }
    return {name: own for name, own in periods.items() if own}


def _stability(section: doc.Stability, comparison: doc.Comparison) -> str:
    against = f"Against {quoted(section.base)}"
    claims = [
        f"of {quoted(name)} have shifted in {names(periods, 4)}"
        for name, periods in _shifts(section, comparison).items()
    ]
    if not claims:
        return f"{against}, neither model’s PSI is shown to be above {NOTABLE_PSI} in any period."
    return f"{against}, the scores {', and those '.join(claims)} (PSI above {NOTABLE_PSI})."
