"""Who leads at each workload, and why the areas can disagree."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from comparer.decide.checks import Evidence
from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.phrasing import count, decimal, listed, percent, quoted
from comparer.sections.explorer import central_workload


def workload(section: doc.Workload, review: Review, comparison: doc.Comparison) -> doc.Workload:
    leads = {
        name: replace(lead, conclusion=_lead(lead, section.workloads, name, comparison.reference))
        for name, lead in section.leads.items()
    }
    disagreement = roc_auc_dissent(review, comparison)
    if disagreement:
        below = 1 - central_workload(review) / comparison.data.population
        outweighs = (
            f", so the lower {percent(min(round(below, 3), 0.999))} of the list outweighs the top"
            * (below > 0.5)
        )
        disagreement += f" It averages the lead over all workloads alike{outweighs}."
    return replace(section, leads=leads, disagreement=disagreement)


def _lead(lead: doc.Lead, workloads: list[float], candidate: str, reference: str) -> str:
    new, old = quoted(candidate), quoted(reference)
    if lead.shape == "no_difference_shown":
        return (
            f"Looking at all workloads at once, {new} is not shown to find more, or fewer, than "
            f"{old} at any."
        )

    spans = leaders(lead.cases, list(map(count, workloads)), candidate, reference)
    claims = [f"{quoted(name)} is shown to be ahead {own} alerts" for name, own in spans.items()]
    if lead.crossovers:
        return (
            f"The curves cross at about {count(lead.crossovers[0])} alerts: "
            f"{', and '.join(claims)}."
        )
    return f"{claims[0]}, and {old if candidate in spans else new} at no workload."


def leaders(
    leads: Sequence[doc.Estimate], places: list[str], candidate: str, reference: str
) -> dict[str, str]:
    """Where each of the pair is shown to be ahead."""

    def leader(at: int) -> str | None:
        if (leads[at].low or 0) > 0:
            return candidate
        return reference if (leads[at].high or 0) < 0 else None

    spans: dict[str, list[str]] = {}
    for name, run in groupby(range(len(leads)), leader):
        first, *rest = (places[at] for at in run)
        if name:
            spans.setdefault(name, []).append(
                f"from {first} to {rest[-1]}" if rest else f"at {first}"
            )
    return {name: listed(own, 4) for name, own in spans.items()}


def _shown_sign(evidence: Evidence) -> int:
    return (evidence.least_gain > 0) - (evidence.most_gain < 0) if evidence.judged else 0


def roc_auc_dissent(review: Review, comparison: doc.Comparison) -> str | None:
    """ROC-AUC ties, or points the other way, where the top of the list does not."""
    gaps = review.differences[comparison.featured]
    area = gaps["roc_auc"]
    follows_area = review.plan.decider.follows_roc_auc
    at_the_top = 0 if follows_area else _shown_sign(review.featured.deciding)
    at_the_top = at_the_top or _shown_sign(gaps["average_precision"])
    if not at_the_top or at_the_top == _shown_sign(area):
        return None
    ours, theirs = decimal(area.new), decimal(area.old)
    scores = (
        f"{quoted(comparison.featured)} scores {ours} and {quoted(comparison.reference)} {theirs}"
    )
    share = percent(central_workload(review) / comparison.data.population)
    return (
        f"ROC-AUC {'points the other way' if _shown_sign(area) else 'misses the difference'}: "
        f"{f'both score {ours}' if ours == theirs else scores}. That number covers the whole list, "
        + (
            f"and only the top {share} is worked."
            if review.plan.point.is_named
            else "where the others weigh its top."
        )
    )
