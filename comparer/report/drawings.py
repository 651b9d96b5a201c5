"""Which charts a report has, and their drawings."""

from dataclasses import dataclass

from markupsafe import Markup

from comparer.document import types as doc
from comparer.report import score_charts, studies, study_charts
from comparer.report.pens import pens_of
from comparer.report.period_charts import period_plots
from comparer.report.plots import BOTTOM, LEFT, RIGHT, TOP, WIDE, Plot
from comparer.report.points import prevalence_of
from comparer.report.ranking_charts import RankingCharts
from comparer.report.svg import to_svgs


@dataclass(frozen=True)
class Drawing:
    svg: Markup
    width: int
    height: int
    axes: dict[str, list[float]]
    """Each axis's two ends, as values and then as pixels, for the explorer's rings."""


def plots_of(report: doc.Report) -> dict[str, Plot]:
    sections, pens = report.sections, pens_of(report)
    plots: dict[str, Plot] = {}
    if report.tasks:
        plots["tasks"] = study_charts.tasks_plot(report)
    if repeats := studies.repeats_of(report):
        plots[f"{repeats.noun}s"] = study_charts.repeats_plot(report, repeats.by_model)
    if sections.curves and sections.workload and sections.explorer:
        plots |= RankingCharts(report, sections.curves).plots(sections.workload, sections.explorer)
    if spread := sections.distributions:
        for role, name in (("reference", report.reference), ("candidate", report.featured)):
            scores = spread.models[name]
            plots[f"{role}_scores"] = score_charts.scores_by_class(scores, name, pens[name])
    if sections.periods:
        plots |= period_plots(sections.periods, pens)
    if sections.calibration and pens.keys() & sections.calibration.models:
        plots["reliability"] = score_charts.reliability(sections.calibration, pens)
    if (cost := sections.cost) and cost.decision_curve:
        plots["decision_curve"] = score_charts.decision_curve(
            cost.decision_curve, cost.break_even_risk, prevalence_of(report.data), pens
        )
    return plots


def draw_charts(report: doc.Report) -> dict[str, Drawing]:
    plots = plots_of(report)
    plots |= {f"{name}_phone": p.for_a_phone() for name, p in plots.items() if p.width == WIDE}
    svgs = to_svgs({name: plot.chart().to_dict(validate=False) for name, plot in plots.items()})
    return {
        name: Drawing(Markup(svgs[name]), plot.width, plot.height, _axes(plot))
        for name, plot in plots.items()
    }


def _axes(plot: Plot) -> dict[str, list[float]]:
    return {
        "x": [plot.x.low, plot.x.high, LEFT, plot.width - RIGHT],
        "y": [plot.y.low, plot.y.high, plot.height - BOTTOM, TOP],
    }
