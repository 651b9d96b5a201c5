"""The charts of the scores' own values: their spread, their calibration and their net benefit."""

from dataclasses import replace
from itertools import pairwise

from comparer.document import types as doc
from comparer.phrasing import significant
from comparer.report.pens import BASELINE, INK, ZERO, Pen
from comparer.report.plots import HALF, WIDE, Axis, Plot, Upright
from comparer.report.points import prevalence_of
from comparer.report.views import pens_of


def scores_by_class(scores: doc.Distribution, name: str, pen: Pen) -> Plot:
    edges, top = scores.edges, max(scores.positives + scores.negatives)
    x = Axis("Score", edges[0], edges[-1], format=".3~g")
    y = Axis("Share of the class (square-root scale)", 0, 1.05 * top, "sqrt", ".1~p", _ticks(top))
    plot = Plot(HALF, 150, x, y)
    xs = [edge for pair in pairwise(edges) for edge in pair]
    plot.band(INK, xs, [(0, share) for share in scores.negatives for _ in range(2)])
    plot.line(pen, xs, [share for share in scores.positives for _ in range(2)], name)
    return plot


def reliability(section: doc.Calibration, pens: dict[str, Pen]) -> Plot:
    models = {name: section.models[name] for name in pens if name in section.models}
    top = min(1, 1.1 * max(max(each.predicted + each.observed) for each in models.values()))
    axis = Axis("Mean score (square-root scale)", 0, top, "sqrt", ticks=_ticks(top))
    plot = Plot(HALF, 200, axis, replace(axis, title="Share that are true cases"))
    plot.line(BASELINE, [0, top], [0, top])
    for name, each in models.items():
        plot.line(pens[name], each.predicted, each.observed, name)
    return plot


def decision_curve(report: doc.Report, curve: doc.DecisionCurve, marks: list[Upright]) -> Plot:
    cases, pens = 1000 * prevalence_of(report.data), pens_of(report)
    y = Axis("Net benefit per 1,000 rows", -0.25 * cases, 1.2 * cases, format=".3~r")
    plot = _against_risk(curve, 200, y, marks)
    plot.line(BASELINE, curve.risks, [1000 * each for each in curve.flag_all])
    for name in (name for name in pens if name in curve.net_benefit):
        plot.line(pens[name], curve.risks, [1000 * each for each in curve.net_benefit[name]], name)
    return plot


def clinical_plots(report: doc.Report, section: doc.Clinical) -> dict[str, Plot]:
    if not (curve := section.decision_curve):
        return {}
    marks = [Upright(section.stated_risk, "stated threshold")] if section.stated_risk else []
    if cost := report.sections.cost:
        marks.append(Upright(cost.break_even_risk, "break-even"))
    plots = {"net_benefit": decision_curve(report, curve, marks)}
    if leads := section.leads.get(report.featured):
        ends = [(1000 * (each.low or 0), 1000 * (each.high or 0)) for each in leads]
        low, high = min(0, *(end[0] for end in ends)), max(0, *(end[1] for end in ends))
        slack = 0.1 * (high - low) or 1
        y = Axis("The difference, per 1,000 rows", low - slack, high + 2 * slack, format=".3~r")
        plot, pen = _against_risk(curve, 160, y, marks), pens_of(report)[report.featured]
        plot.band(pen.colour, curve.risks, ends)
        plot.line(pen, curve.risks, [1000 * (each.value or 0) for each in leads], report.featured)
        plots["net_benefit_lead"] = plot
    return plots


def _against_risk(curve: doc.DecisionCurve, height: int, y: Axis, marks: list[Upright]) -> Plot:
    x = Axis("Flag at this probability or more", 0, curve.risks[-1], format=".3~p")
    plot = Plot(WIDE, height, x, y)
    plot.line(ZERO, [0, curve.risks[-1]], [0, 0])
    plot.uprights(marks)
    return plot


def _ticks(top: float) -> list[float]:
    """About evenly spaced on a square-root scale."""
    return [0, *(significant(top * share, 1) for share in (0.05, 0.25, 0.65))]
