"""The rows and cells that several formats show, so that they show them alike."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import accumulate

from rich.cells import cell_len

from comparer.document import types as doc
from comparer.phrasing import decimal, outcome_word, p_value, percent, quoted, signed

Format = Callable[[float | None], str]
PAGE_ONE_CHARACTERS = 900
SLICES_SHOWN = 30


def span(estimate: doc.Estimate, form: Format = decimal) -> str:
    return "" if estimate.low is None else f"{form(estimate.low)} to {form(estimate.high)}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def candidates_by_merit(comparison: doc.Comparison) -> list[doc.Candidate]:
    """The featured one first."""
    order = [comparison.featured, *(each.model for each in comparison.ranking)]
    return sorted(comparison.comparisons, key=lambda each: order.index(each.candidate))


def warnings_of(comparison: doc.Comparison) -> list[str]:
    return [each.message for each in comparison.findings if each.level == "warning"]


def notes_of(comparison: doc.Comparison, without: Collection[str] = ()) -> list[str]:
    return [f.message for f in comparison.findings if f.level == "note" and f.code not in without]


def data_line(comparison: doc.Comparison) -> str:
    data = comparison.data
    weighted = " by weight" if data.population != data.rows else ""
    clusters = f", in {data.units:,} clusters" if data.units != data.rows else ""
    return (
        f"{data.rows:,} rows{clusters}; {data.positives:,} true cases "
        f"({percent(data.prevalence)}{weighted})"
    )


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
        old, new = (getattr(models[name], key) for name in pair)
        baseline = decimal(old.baseline) if isinstance(old, doc.Area) else ""
        values = [baseline, decimal(old.value), decimal(new.value)]
        rows.append([capital(label), *values, *_difference_cells(candidate.differences[key])])
    header = ["Metric", "Random", *map(quoted, pair), *_difference_header(comparison)]
    return Table(header, rows, list(comparison.rule.labels).index(comparison.rule.metric))


def candidates_table(comparison: doc.Comparison) -> Table:
    """Every candidate on the deciding metric."""
    key, models = comparison.rule.metric, {model.name: model for model in comparison.models}
    rows = [
        [
            quoted(each.candidate),
            outcome_word(each.outcome),
            decimal(getattr(models[each.candidate].metrics, key).value),
            *_difference_cells(each.differences[key]),
        ]
        for each in candidates_by_merit(comparison)
    ]
    header = ["Candidate", "Outcome", capital(comparison.rule.labels[key])]
    return Table([*header, *_difference_header(comparison)], rows)


def _difference_header(comparison: doc.Comparison) -> list[str]:
    return ["Difference", f"{percent(comparison.rule.confidence)} range", "p"]


def _difference_cells(gap: doc.Difference) -> list[str]:
    return [signed(gap.value), span(gap, signed), p_value(gap.p_value)]


def widest(gaps: Iterable[doc.Estimate], margin: float | None = None) -> float:
    """Half the width of a forest plot that holds these intervals, and the margin."""
    ends = [abs(end) for gap in gaps for end in (gap.low, gap.high) if end is not None]
    reach = max([*ends, margin or 0]) or 0.1
    step = 10.0 ** math.floor(math.log10(reach)) / 2
    return math.ceil(reach / step) * step


def first_warnings(comparison: doc.Comparison) -> list[str]:
    """As many as page one has room for. The record lists the rest."""
    warnings = warnings_of(comparison)
    lengths = list(accumulate(map(len, warnings)))
    fitting = max(2, sum(length <= PAGE_ONE_CHARACTERS for length in lengths))
    more = len(warnings) - fitting
    return warnings[:fitting] + [f"{more} more, under “For the record”."] * (more > 0)


def page_one_lines(report: doc.Report) -> int:
    """About how much text page one holds, so that its type and its chart can make it fit."""
    paragraphs = [*report.summary, *first_warnings(report)]
    headings = 2 * (cell_len(report.headline) // 60 + cell_len(report.sections.record.title) // 50)
    return headings + sum(2 + cell_len(paragraph) // 85 for paragraph in paragraphs)


def slice_candidates(report: doc.Report, section: doc.Slices) -> list[str]:
    """The featured candidate, and the first two that lose in a slice though not overall."""
    featured, *others = candidates_by_merit(report)
    names = [each.candidate for each in others if each.outcome != "worse"]
    return [featured.candidate, *[n for n in names if any(s.worse[n] for s in section.slices)][:2]]


def slices_shown(section: doc.Slices, name: str) -> list[doc.Slice]:
    """A guard may judge thousands: losses are shown first, then the largest."""
    by_need = sorted(range(len(section.slices)), key=lambda at: not section.slices[at].worse[name])
    return [section.slices[at] for at in sorted(by_need[:SLICES_SHOWN])]


def slice_reach(section: doc.Slices, name: str) -> float:
    return widest(gap for s in slices_shown(section, name) for gap in s.differences[name].values())
