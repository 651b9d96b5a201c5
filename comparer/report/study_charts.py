"""Page one's charts where there is no one curve: tasks, runs or folds, or a metric alone."""

from functools import partial

from comparer.document import types as doc
from comparer.report import page_one, studies
from comparer.report.pens import FAINT_LINE, GUIDE, INK, Pen
from comparer.report.plots import BOTTOM, WIDE, Axis, Plot
from comparer.report.views import candidates_by_merit, capital, estimate_of, pens_of

ROW = 15
ROW_OF_RUNS, COMPACT_ROW_OF_RUNS = 60, 20
TOP = 4
ROW_OF_A_METRIC = 36
DIFFERENCE = "Candidate minus reference"


def tasks_plot(report: doc.Report) -> Plot:
    """A forest plot under the mean. Tasks that there is no room to name are packed together."""
    rows = studies.task_rows(report, report.featured)
    room = max(10 * ROW, page_one.chart_height(report) - BOTTOM - TOP)
    named = len(rows) if len(rows) < room // ROW else room // ROW // 2 - 1
    packed = rows[named:]
    pitch = ROW if packed else min(1.6 * ROW, room / (named + 1))
    height = room if packed else round(pitch * (named + 1))

    mean = candidates_by_merit(report)[0].differences[report.rule.metric]
    x = _axis(DIFFERENCE, [0, *_ends([mean, *(row.gap for row in rows)])])
    plot = Plot(WIDE, height + BOTTOM + TOP, x, Axis("", -height, 0, ticks=[]))
    colour = pens_of(report)[report.featured].colour

    draw = partial(_draw_range, plot)
    plot.name_row(-pitch / 2, "Mean")
    draw(mean, -pitch / 2, Pen(INK, (), 2.6), INK, 60)
    for at, row in enumerate(rows[:named]):
        y, ink = -pitch * (at + 1.5), colour if row.judged else GUIDE
        plot.name_row(y, f"{'▼ ' * row.blocks}{row.task.name}")
        draw(row.gap, y, Pen(ink), ink, 45)
    if packed:
        top = -pitch * (named + 1)
        step = (height + top) / len(packed)
        plot.name_row((top - height) / 2, f"{len(packed):,} more")
        for at, row in enumerate(packed):
            y, ink = top - step * (at + 0.5), colour if row.judged else GUIDE
            draw(row.gap, y, Pen(FAINT_LINE, (), min(1.4, step / 2)), ink, min(30, 6 * step + 4))
    plot.line(Pen(INK, (), 0.8), [0, 0], [-height, 0])
    return plot


def repeats_plot(report: doc.Report, repeats: dict[str, list[doc.Run]]) -> Plot:
    """A row for each model: a dot for each of its runs or folds, and a bar at its mean."""
    key, pens = report.rule.metric, pens_of(report)
    names = page_one.models_drawn(report)
    means = {model.name: estimate_of(model.metrics, key).value for model in report.models}
    values = {
        name: sorted(
            value
            for run in repeats[name]
            if (value := estimate_of(run.metrics, key).value) is not None
        )
        for name in names
    }
    roomy = min(ROW_OF_RUNS, (page_one.chart_height(report) - BOTTOM - TOP) // len(names))
    pitch = COMPACT_ROW_OF_RUNS if report.tasks else roomy
    x = _axis(capital(report.rule.labels[key]), [v for each in values.values() for v in each])
    plot = Plot(WIDE, pitch * len(names) + BOTTOM + TOP, x, Axis("", -len(names), 0, ticks=[]))
    for at, name in enumerate(names):
        y = -at - 0.5
        plot.name_row(y, name)
        plot.line(Pen(GUIDE, (1, 3), 0.6), [x.low, x.high], [y, y])
        if (mean := means[name]) is not None:
            plot.line(Pen(INK, (), 1.4), [mean, mean], [y - 0.4, y + 0.4])
        for rank, value in enumerate(values[name]):
            # Neighbours stand at different heights, so that equal values stay apart.
            lift = (0, 0.2, -0.2, 0.1, -0.1)[rank % 5]
            plot.dot(pens[name], value, y + lift, 40 if report.tasks else 70)
    return plot


def deciding_plot(report: doc.Report) -> Plot:
    key, pens = report.rule.metric, pens_of(report)
    metrics = {model.name: estimate_of(model.metrics, key) for model in report.models}
    rows = {name: (metrics[name], pens[name]) for name in page_one.models_drawn(report)}
    return _ranges(report, capital(report.rule.labels[key]), rows)


def difference_plot(report: doc.Report) -> Plot:
    gap = candidates_by_merit(report)[0].differences[report.rule.metric]
    plot = _ranges(report, DIFFERENCE, {"Difference": (gap, Pen(INK))})
    plot.line(Pen(INK, (), 0.8), [0, 0], [-1, 0])
    return plot


def _ranges(report: doc.Report, title: str, rows: dict[str, tuple[doc.Estimate, Pen]]) -> Plot:
    x = _axis(title, [0, *_ends([estimate for estimate, _ in rows.values()])])
    height = ROW_OF_A_METRIC * len(rows) + BOTTOM + TOP
    room = max(map(len, ["Difference", report.reference, report.featured]))
    plot = Plot(WIDE, height, x, Axis("", -len(rows), 0, ticks=[]), room)
    for at, (name, (estimate, pen)) in enumerate(rows.items()):
        plot.name_row(-at - 0.5, name)
        _draw_range(plot, estimate, -at - 0.5, Pen(pen.colour, (), 2.6), pen.colour, 90)
    return plot


def _draw_range(
    plot: Plot, found: doc.Estimate, y: float, line: Pen, dot: str, size: float
) -> None:
    if found.low is not None and found.high is not None:
        plot.line(line, [found.low, found.high], [y, y])
    if found.value is not None:
        plot.dot(Pen(dot), found.value, y, size)


def _ends(estimates: list[doc.Estimate]) -> list[float]:
    ends = (end for each in estimates for end in (each.low, each.value, each.high))
    return [end for end in ends if end is not None]


def _axis(title: str, values: list[float]) -> Axis:
    low, high = min(values, default=0), max(values, default=1)
    slack = 0.06 * (high - low) or 0.01
    return Axis(title, low - slack, high + slack)
