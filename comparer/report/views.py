"""The rows and cells that several formats show, so that they show them alike."""

import math
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from comparer.document import types as doc
from comparer.phrasing import (
    decimal,
    exact,
    outcome_word,
    p_value,
    percent,
    quoted,
    signed,
    significant,
)
from comparer.report.pens import PENS, Pen
from comparer.translation import translated

type Format = Callable[[float | None], str]
ROWS_SHOWN = 30
UNDEFINED_ESTIMATE = doc.Estimate(None, None, None)


def span(estimate: doc.Estimate, form: Format = decimal) -> str:
    return "" if estimate.low is None else f"{form(estimate.low)} to {form(estimate.high)}"


def is_open(estimate: doc.Estimate) -> bool:
    """Whether missing labels leave only its bounds."""
    return estimate.value is None and estimate.low is not None


def value_of(estimate: doc.Estimate, form: Format = decimal) -> str:
    return "unknown" if is_open(estimate) else form(estimate.value)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def said(comparison: doc.Comparison, text: str) -> str:
    """A writer's own words, in the audience's."""
    return translated(text, comparison.rule.vocabulary)


def opening(message: str) -> tuple[str, str]:
    """The words up to the first colon, to be set in bold, and the rest."""
    found = re.match(r"[\w ]+:", message)
    return (found[0], message[found.end() :]) if found else ("", message)


def estimate_of(metrics: doc.Metrics, key: str) -> doc.Estimate:
    return getattr(metrics, key, None) or UNDEFINED_ESTIMATE


def has_areas(comparison: doc.Comparison) -> bool:
    """Scarce labels may not support them."""
    return {"roc_auc", "average_precision", "partial_auc"} <= comparison.rule.labels.keys()


def baseline_of(estimate: doc.Estimate) -> str:
    return decimal(estimate.baseline) if isinstance(estimate, doc.Area) else ""


def guard_word(judged: bool, blocks: bool, in_doubt: bool = False) -> str:
    if blocks:
        return "blocks"
    return "in doubt" if in_doubt else "passes" if judged else "not judged"


def candidates_by_merit(comparison: doc.Comparison) -> list[doc.Candidate]:
    """The featured one first."""
    order = [comparison.featured, *(each.model for each in comparison.ranking)]
    return sorted(comparison.comparisons, key=lambda each: order.index(each.candidate))


def pens_of(comparison: doc.Comparison) -> dict[str, Pen]:
    """The reference and the leading candidates. More lines than these cannot be told apart."""
    names = [comparison.reference, *(each.candidate for each in candidates_by_merit(comparison))]
    return dict(zip(names, PENS, strict=False))


def reasons(report: doc.Report) -> list[str]:
    """The sentences of page one that the short formats repeat."""
    featured = candidates_by_merit(report)[0]
    first = report.summary[0]
    more = (featured.explanation, featured.dissent, featured.guards_allow)
    return [first, *(sentence for sentence in more if sentence and sentence not in first)]


def warnings_of(comparison: doc.Comparison) -> list[str]:
    return [each.message for each in comparison.findings if each.level == "warning"]


def notes_of(comparison: doc.Comparison, without: Collection[str] = ()) -> list[str]:
    return [f.message for f in comparison.findings if f.level == "note" and f.code not in without]


def data_line(comparison: doc.Comparison) -> str:
    data = comparison.data
    rate = percent(data.prevalence) + " by weight" * data.weighted
    rows = f"{data.rows:,} rows" + f", in {data.units:,} clusters" * data.clustered
    cases = f"{data.positives:,} true cases ({rate})"
    rows += ", divided between the models" * data.unpaired
    if comparison.tasks:
        cases = f"{len(comparison.tasks):,} tasks, with a mean prevalence of {rate}"
    elif data.labelled is not None:
        cases = f"{data.labelled:,} have labels, and {data.positives:,} of those are true cases"
    return said(comparison, f"{rows}; {cases}")


def roles_line(source: doc.Input) -> str:
    groups: dict[str, list[str]] = {}
    for role, column in source.roles.items():
        how = "inferred" if role in source.inferred else "given"
        groups.setdefault(how, []).append(f"{role} {quoted(column)}")
    return "; ".join(f"{how} {', '.join(roles)}" for how, roles in groups.items())


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    deciding: int | None = None


def metrics_table(comparison: doc.Comparison, candidate: doc.Candidate) -> Table:
    """One candidate against the reference, a row for each metric."""
    models = {model.name: model.metrics for model in comparison.models}
    pair = comparison.reference, candidate.candidate
    rows = []
    for key, label in comparison.rule.labels.items():
        old, new = (estimate_of(models[name], key) for name in pair)
        values = [baseline_of(old), value_of(old), value_of(new)]
        rows.append([capital(label), *values, *_difference_cells(candidate.differences[key])])
    header = ["Metric", "Baseline", *map(quoted, pair), *difference_header(comparison), "p"]
    return Table(header, rows, list(comparison.rule.labels).index(comparison.rule.metric))


def candidates_table(comparison: doc.Comparison) -> Table:
    """Every candidate on the deciding metric."""
    key, models = comparison.rule.metric, {model.name: model for model in comparison.models}
    rows = [
        [
            quoted(each.candidate),
            outcome_word(each.outcome),
            value_of(estimate_of(models[each.candidate].metrics, key)),
            *_difference_cells(each.differences[key]),
        ]
        for each in candidates_by_merit(comparison)
    ]
    header = ["Candidate", "Outcome", capital(comparison.rule.labels[key])]
    return Table([*header, *difference_header(comparison), "p"], rows)


def guards_shown(comparison: doc.Comparison, candidate: doc.Candidate) -> list[doc.Guard]:
    """The riskiest first, as only so many fit. Tasks have a table of the deciding metric."""
    rule = comparison.rule

    def risk(guard: doc.Guard) -> tuple[bool, bool, bool, float]:
        gap = guard.difference
        least_gain = min(_gain(rule, guard, end) for end in (gap.low, gap.high))
        return not guard.blocks, not guard.judged, _gain(rule, guard, gap.value) >= 0, least_gain

    guards = [
        guard
        for guard in candidate.guards
        if guard.task is None
        or (guard.metric != rule.metric and (guard.blocks or _has_allowance(rule, guard)))
    ]
    return sorted(guards, key=risk)


def _gain(rule: doc.Rule, guard: doc.Guard, difference: float | None) -> float:
    traits = rule.traits.get(guard.metric)
    return (difference or 0) * (traits.direction if traits else 1)


def _has_allowance(rule: doc.Rule, guard: doc.Guard) -> bool:
    """A limit that comes from the data, which the reader cannot know, on a figure that loses."""
    is_stated = guard.margin in (0, rule.margin, rule.guard_margin)
    return not is_stated and _gain(rule, guard, guard.difference.value) < 0


def guard_heading(comparison: doc.Comparison, guard: doc.Guard) -> str:
    heading = capital(guard.description)
    if not _has_allowance(comparison.rule, guard):
        return heading
    if guard.metric == "precision":
        return f"{heading} (a fall of {exact(guard.margin)} is allowed, as far more are found)"
    if guard.metric in ("roc_auc", "standing"):
        return f"{heading} (a fall of {exact(guard.margin)} is allowed, for a blunter ranking)"
    return f"{heading} (a rise of {exact(guard.margin)} is allowed)"


def guards_table(comparison: doc.Comparison, candidate: doc.Candidate) -> Table:
    rows = [
        [
            guard_heading(comparison, guard),
            value_of(guard.difference, signed),
            span(guard.difference, signed),
            guard_word(guard.judged, guard.blocks, guard.in_doubt),
        ]
        for guard in guards_shown(comparison, candidate)
    ]
    return Table(["Guard", *difference_header(comparison), "Result"], rows)


def difference_header(comparison: doc.Comparison) -> list[str]:
    return ["Difference", f"{percent(comparison.rule.confidence)} range"]


def _difference_cells(gap: doc.Difference) -> list[str]:
    return [value_of(gap, signed), span(gap, signed), p_value(gap.p_value)]


def widest(gaps: Iterable[doc.Estimate], margin: float | None = None) -> float:
    """Half the width of a forest plot that holds these intervals, and the margin."""
    ends = [abs(end) for gap in gaps for end in (gap.low, gap.high) if end is not None]
    return rounded_up(max([*ends, margin or 0]) or 0.1)


def rounded_up(reach: float) -> float:
    step = 10.0 ** math.floor(math.log10(reach)) / 2
    return significant(math.ceil(reach / step) * step, 3)


def candidates_to_detail(comparison: doc.Comparison, losers: Collection[str]) -> list[str]:
    """The featured candidate, and the first two of the losers that are not worse overall."""
    featured, *others = candidates_by_merit(comparison)
    hidden = [c.candidate for c in others if c.candidate in losers and c.outcome != "worse"]
    return [featured.candidate, *hidden[:2]]


def guard_candidates(comparison: doc.Comparison) -> list[doc.Candidate]:
    by_name = {each.candidate: each for each in comparison.comparisons}
    blocked = [
        name for name, c in by_name.items() if any(g.blocks for g in guards_shown(comparison, c))
    ]
    return [by_name[name] for name in candidates_to_detail(comparison, blocked)]


def has_plain_labels(periods: doc.Periods) -> bool:
    """Whether the labels can go on an axis. Otherwise the periods are numbered."""
    return all(re.fullmatch(r"[A-Za-z0-9 ./()-]{1,12}", each.label) for each in periods.periods)
