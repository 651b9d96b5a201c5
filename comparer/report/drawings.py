"""Which charts a report has, and their drawings."""

import re
from dataclasses import dataclass
from functools import cache, partial

from markupsafe import Markup

from comparer.document import types as doc
from comparer.report import page_one, score_charts, studies, study_charts, views
from comparer.report.chart_engine import start_drawing
from comparer.report.period_charts import period_plots
from comparer.report.plots import BOTTOM, LEFT, RIGHT, TOP, WIDE, Plot, Upright
from comparer.report.queue_chart import queue_plot
from comparer.report.ranking_charts import RankingCharts

# Users' text is escaped, so it cannot pass for one.
_MARK = "<!--drawing {}-->"


@dataclass(frozen=True)
class Drawing:
    svg: Markup
    width: int
    height: int


def plots_of(report: doc.Report) -> dict[str, Plot]:
    sections, pens = report.sections, views.pens_of(report)
    plots: dict[str, Plot] = {}
    if report.tasks:
        plots["tasks"] = study_charts.tasks_plot(report)
    if repeats := studies.repeats_of(report):
        plots[f"{repeats.noun}s"] = study_charts.repeats_plot(report, repeats.by_model)
    if sections.queues:
        plots["cases_found"] = queue_plot(report, sections.queues)
    if page_one.has_only_a_metric(report):
        plots["deciding"] = study_charts.deciding_plot(report)
        plots["deciding_difference"] = study_charts.difference_plot(report)
    if sections.curves:
        ranking = RankingCharts(report, sections.curves)
        if sections.workload and sections.explorer:
            plots |= ranking.workload_plots(sections.workload, sections.explorer)
        plots |= ranking.curve_plots()
    if spread := sections.distributions:
        for role, name in (("reference", report.reference), ("candidate", report.featured)):
            scores = spread.models[name]
            plots[f"{role}_scores"] = score_charts.scores_by_class(scores, name, pens[name])
    if sections.periods:
        plots |= period_plots(sections.periods, pens)
    if sections.calibration and pens.keys() & sections.calibration.models:
        plots["reliability"] = score_charts.reliability(sections.calibration, pens)
    if sections.clinical:
        plots |= score_charts.clinical_plots(report, sections.clinical)
    elif (cost := sections.cost) and cost.decision_curve:
        plots["decision_curve"] = score_charts.decision_curve(
            report, cost.decision_curve, [Upright(cost.break_even_risk, "break-even")]
        )
    return {name: plot.worded(partial(views.said, report)) for name, plot in plots.items()}


class Drawings:
    """Drawn while the page is filled in, so each holds a mark until `inserted` replaces it."""

    def __init__(self, report: doc.Report, for_phones: bool) -> None:
        plots = plots_of(report)
        self.axes = {name: _axes(plot) for name, plot in plots.items()}
        if for_phones:
            wide = {name: plot for name, plot in plots.items() if plot.width == WIDE}
            plots |= {f"{name}_phone": plot.for_a_phone() for name, plot in wide.items()}
        self.by_name = {
            name: Drawing(Markup(_MARK.format(name)), plot.width, plot.height)
            for name, plot in plots.items()
        }
        self._svgs = cache(start_drawing(plots))

    def inserted(self, page: str) -> str:
        svgs = self._svgs()
        return re.sub(_MARK.format(r"(\w+)"), lambda mark: svgs[mark[1]], page)


def _axes(plot: Plot) -> dict[str, list[float]]:
    """Each axis's two ends, as values and then as pixels, for the explorer's rings."""
    return {
        "x": [plot.x.low, plot.x.high, LEFT, plot.width - RIGHT],
        "y": [plot.y.low, plot.y.high, plot.height - BOTTOM, TOP],
    }
