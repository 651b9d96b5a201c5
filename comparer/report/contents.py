"""The sections that a report has, in order."""

from markupsafe import Markup

from comparer.document import types as doc
from comparer.phrasing import visible
from comparer.report import studies, views

# These findings are the conclusions of sections of their own.
CONCLUDING = ("curves_cross", "miscalibrated", "prevalence_shift", "slice_worse")


def contents_of(report: doc.Report) -> dict[str, str]:
    """Each section's title, by its anchor."""
    sections, point = report.sections, report.rule.operating_point
    credit = sections.credit
    repeats = {f"{each.noun}s": f"Each {each.noun}" for each in studies.all_repeats(report)}
    disagree = sections.workload and sections.workload.disagreement
    slices = {
        f"slices-{at}": _naming("By {}" + ", a guard" * each.is_guard, each.column)
        for at, each in enumerate(sections.slices, start=1)
    }
    titles = {
        "metrics": views.has_areas(report) and "The models",
        "differences": "The differences",
        "guards": any(views.guards_shown(report, each) for each in report.comparisons)
        and "The guards",
        "tasks": report.tasks and "Each task",
        **repeats,
        "operating-point": point and f"What changes {point}",
        "net-benefit": sections.clinical and "The decision curve",
        "swap-set": credit and credit.swaps and "The swap set",
        "gains": credit and credit.gains and "Gains and lift by decile",
        "migration": credit and credit.migration and "Migration between deciles",
        "stability": credit and credit.stability and "Score stability",
        "workload": sections.workload
        and ("Why the numbers disagree" if disagree else "Who leads at each workload"),
        "curves": sections.curves and "The curves",
        "restated": sections.restated and "Measured and restated",
        "cost": sections.cost and "What errors cost",
        **slices,
        "periods": sections.periods and _naming("Over {}", sections.periods.column),
        "calibration": sections.calibration and "Scores as probabilities",
        "distributions": sections.distributions and "Scores by class",
        "record": "For the record",
        "method": "Method",
        "glossary": "Glossary",
    }
    return {
        anchor: title if isinstance(title, Markup) else views.said(report, title)
        for anchor, title in titles.items()
        if isinstance(title, str)
    }


def evidence_for(finding: doc.Finding, report: doc.Report) -> str | None:
    """The anchor of the section whose conclusion says the same."""
    sections = report.sections
    conclusions = {
        f"slices-{at}": each.conclusion + each.gaps_conclusion
        for at, each in enumerate(sections.slices, 1)
    }
    if sections.periods:
        conclusions["periods"] = sections.periods.conclusion
    return next((anchor for anchor, text in conclusions.items() if finding.message in text), None)


def _naming(title: str, column: str) -> Markup:
    return Markup(title).format(Markup("<code>{}</code>").format(visible(column)))
