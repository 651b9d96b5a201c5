"""Page one's charts where a model is more than one ranking: its tasks, and its runs or folds."""

from comparer.document import types as doc
from comparer.report import page_one, studies
from comparer.report.pens import GUIDE, INK, Pen, pens_of
from comparer.report.plots import BOTTOM, WIDE, Axis, Plot
from comparer.report.views import candidates_by_merit, capital, estimate_of

ROW = 15
ROW_OF_RUNS, COMPACT_ROW_OF_RUNS = 46, 20
TOP = 4


def tasks_plot(report: doc.Report) -> Plot:
    """A forest plot under the mean. Tasks that there is no room to name are packed together."""
    rows, rule = studies.task_rows(report, report.featured), report.rule
    room = page_one.chart_height(report) - BOTTOM - TOP
    if studies.repeats_of(report):
        room = max(8 * ROW, room - 2 * COMPACT_ROW_OF_RUNS - BOTTOM)
    lines = room // ROW - 1
    named = len(rows) if len(rows) <= lines else max(3, lines // 2)
    pitch = min(1.6 * ROW, room / (len(rows) + 1)) if named == len(rows) else ROW
    packed = len(rows) - named
    packed_pitch = (room - ROW * (named + 1)) / packed if packed else 0
    height = room if packed else round(pitch * (named + 1))

    mean = candidates_by_merit(report)[0].differences[rule.metric]
    gaps = [mean, *(row.gap for row in rows if row.gap)]
    ends = [end for gap in gaps for end in (gap.low, gap.value, gap.high) if end is not None]
    x = _axis("Candidate minus reference", [0, *ends])
    plot = Plot(WIDE, height + BOTTOM + TOP, x, Axis("", -height, 0, ticks=[]))
    plot.line(Pen(INK, (), 0.8), [0, 0], [-height, 0])
    colour = pens_of(report)[report.featured].colour

    def draw(gap: doc.Estimate | None, y: float, pen: Pen, size: float) -> None:
        if gap and gap.low is not None and gap.high is not None:
            plot.line(pen, [gap.low, gap.high], [y, y])
        if gap and gap.value is not None:
            plot.dot(pen, gap.value, y, size)

    plot.name_row(-pitch / 2, "Mean")
    draw(mean, -pitch / 2, Pen(INK, (), 2.6), 80)
    for at, row in enumerate(rows):
        ink = colour if row.judged else GUIDE
        if at < named:
            y = -pitch * (at + 1.5)
            plot.name_row(y, f"{'▼ ' * row.blocks}{row.task.name}")
            draw(row.gap, y, Pen(ink), 45)
        else:
            y = -ROW * (named + 1) - packed_pitch * (at - named + 0.5)
            draw(row.gap, y, Pen(ink, (), min(1.4, 0.5 * packed_pitch)), min(30, 8 * packed_pitch))
    if packed:
        plot.name_row(-(height + ROW * (named + 1)) / 2, f"{packed:,} more")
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


def _axis(title: str, values: list[float]) -> Axis:
    low, high = min(values, default=0), max(values, default=1)
    slack = 0.06 * (high - low) or 0.01
    return Axis(title, low - slack, high + slack)
