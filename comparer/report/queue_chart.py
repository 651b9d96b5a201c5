"""Page one's chart, where each day, shift or queue has a budget of its own."""

from comparer.document import types as doc
from comparer.phrasing import count, counted
from comparer.report.page_one import chart_height, draws_value
from comparer.report.plots import WIDE, Axis, Plot, Upright, count_format
from comparer.report.views import pens_of


def queue_plot(report: doc.Report, queues: doc.Queues) -> Plot:
    pens, pair = pens_of(report), (report.reference, report.featured)
    gain, lines = ("Value", queues.value) if draws_value(report) else ("True cases", queues.found)
    budget, top = queues.budgets[queues.start], max(lines[name][-1] for name in pair)
    if queues.in_percent:
        title, mark = f"Alerts reviewed, as a percentage of each {queues.noun}", f"{budget:g}%"
    else:
        title, mark = f"Alerts reviewed per {queues.noun}", f"{count(budget)} per {queues.noun}"
    found = f"{gain} found in {counted(queues.count, queues.noun)}"
    plot = Plot(
        WIDE,
        chart_height(report),
        Axis(title, 0, queues.budgets[-1]),
        Axis(found, 0, 1.2 * top or 1, format=count_format(top)),
    )
    plot.uprights([Upright(budget, mark)])
    for name in pair:
        plot.line(pens[name], queues.budgets, lines[name], name)
        plot.dot(pens[name], budget, lines[name][queues.start])
    return plot
