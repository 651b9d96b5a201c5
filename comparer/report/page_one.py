"""What page one has room for."""

from itertools import accumulate

from rich.cells import cell_len

from comparer.document import types as doc
from comparer.report import studies, views
from comparer.report.views import pens_of

WARNING_CHARACTERS = 900
GATE_CHARACTERS = 600


def warnings_shown(report: doc.Comparison) -> list[doc.Finding]:
    """The record lists the rest."""
    warnings = [each for each in report.findings if each.level == "warning"]
    lengths = accumulate(len(each.message) for each in warnings)
    return warnings[: max(2, sum(length <= WARNING_CHARACTERS for length in lengths))]


def gate_shown(gate: doc.Gate) -> str:
    """The whole message or, where many miss, its opening and the first miss."""
    if len(gate.message) <= GATE_CHARACTERS or len(gate.misses) < 2:
        return gate.message
    return f"{views.opening(gate.message)[0]} {next(iter(gate.misses.values()))}"


def has_only_a_metric(report: doc.Report) -> bool:
    """Whether it has no curve, task, run or fold to draw, as where labels are scarce."""
    return not (report.sections.curves or report.tasks or studies.repeats_of(report))


def draws_value(report: doc.Report) -> bool:
    """Where money decides, a chart of cases could show a tie under a win."""
    curves, queues = report.sections.curves, report.sections.queues
    has_values = queues.value if queues else curves and curves.models[report.reference].value
    return report.rule.metric == "value_found" and bool(has_values)


def models_drawn(report: doc.Report) -> list[str]:
    """Rows of runs have room for more than the pair that page one is about."""
    if studies.repeats_of(report) and not report.tasks:
        return list(pens_of(report))
    return [report.reference, report.featured]


def chart_height(report: doc.Report) -> int:
    return min(340, max(200, 630 - 15 * _lines(report)))


def _lines(report: doc.Report) -> int:
    """About how much text it holds, so that its chart can leave room."""
    paragraphs = [*report.summary, *(each.message for each in warnings_shown(report))]
    if report.gate:
        paragraphs.append(gate_shown(report.gate))
    headings = 2 * (cell_len(report.headline) // 60 + cell_len(report.sections.record.title) // 50)
    return headings + sum(2 + cell_len(paragraph) // 85 for paragraph in paragraphs)
