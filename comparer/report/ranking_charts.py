"""The charts of each model's ranking: cases found, the lead, and the PR and ROC curves."""

from bisect import insort
from collections.abc import Iterable, Sequence
from itertools import pairwise

from comparer.document import types as doc
from comparer.phrasing import count, counted
from comparer.report import points
from comparer.report.page_one import chart_height, draws_value
from comparer.report.pens import BASELINE, GUIDE, ZERO
from comparer.report.plots import HALF, THIRD, WIDE, Axis, Plot, Upright, count_format
from comparer.report.views import pens_of, rounded_up

# Curves that pass this near the perfect corner lie on one another at full scale.
NEAR_PERFECT = 0.08


class RankingCharts:
    def __init__(self, report: doc.Report, curves: doc.Curves) -> None:
        self.report, self.data = report, report.data
        self.pens = pens_of(report)
        self.pair = [report.reference, report.featured]
        self.prevalence = points.prevalence_of(report.data)
        self.fpr_interval, self.thinned = curves.fpr_interval, curves.models
        # Queues are cut one by one, which is no point on the curve of all rows together.
        operating = {} if report.sections.queues else points.operating_points(report)
        self.points = {name: operating[name] for name in self.pens if name in operating}
        self.curves = {
            name: points.through(curves.models[name], operating.get(name), report.data)
            for name in self.pens
        }

    def workload_plots(self, workload: doc.Workload, explorer: doc.Explorer) -> dict[str, Plot]:
        return {
            "cases_found": self._cases_found(explorer.workloads[explorer.start]),
            "lead": self._lead(workload),
        }

    def curve_plots(self) -> dict[str, Plot]:
        plots = {
            "precision_recall": self._precision_recall(THIRD, 0),
            "roc": self._roc(THIRD, 1, 0),
            "roc_zoomed": self._roc(THIRD, min(1, 1.5 * self.fpr_interval[1]), 0),
        }
        curves = self.curves.values()
        if reach := _corner(([1 - p for p in each.precision], each.recall) for each in curves):
            plots["precision_recall_corner"] = self._precision_recall(HALF, 1 - reach)
        if reach := _corner((each.fpr, each.recall) for each in curves):
            plots["roc_corner"] = self._roc(HALF, reach, 1 - reach)
        return plots

    def _points_of_the_pair(self) -> dict[str, points.Point]:
        return {name: self.points[name] for name in self.pair if name in self.points}

    def _workload_marks(self) -> list[Upright]:
        operating = self._points_of_the_pair()
        marks = [
            Upright(point.alerts, counted(point.alerts, "alert"), self.pens[name].colour)
            for name, point in operating.items()
        ]
        if points.shared_workload(list(operating.values())):
            return [Upright(marks[0].x, marks[0].text)]
        return marks

    def _cases_found(self, workload: float) -> Plot:
        operating, population = self._points_of_the_pair(), self.data.population
        right = min(population, max([3 * workload, *(1.2 * p.alerts for p in operating.values())]))
        in_value = draws_value(self.report)
        total = (self.data.value or 0) if in_value else self.prevalence * population
        lines, dots = {}, {}
        for model in (model for model in self.report.models if model.name in self.pair):
            curve, point = self.thinned[model.name], operating.get(model.name)
            shares = curve.value if curve.value and in_value else curve.recall
            places = [
                (
                    population * (self.prevalence * recall + (1 - self.prevalence) * fpr),
                    total * share,
                )
                for fpr, recall, share in zip(curve.fpr, curve.recall, shares, strict=True)
            ]
            if point:
                found = total * (model.metrics["value_found"].value or 0) if in_value else point.tp
                dots[model.name] = point.alerts, found
                insort(places, dots[model.name])
            lines[model.name] = _up_to(right, *zip(*places, strict=True))
        top = max(found[-1] for _, found in lines.values())
        title = "Value found" if in_value else "True cases found"
        plot = Plot(
            WIDE,
            chart_height(self.report),
            Axis("Alerts reviewed, from the top of each model’s list", 0, right),
            Axis(title, 0, 1.2 * top or 1, format=count_format(top)),
        )
        plot.line(BASELINE, [0, right], [0, total * right / population])
        plot.uprights(self._workload_marks())
        for name in self.pair:
            plot.line(self.pens[name], *lines[name], name)
            if name in dots:
                plot.dot(self.pens[name], *dots[name])
        return plot

    def _lead(self, section: doc.Workload) -> Plot:
        featured = self.report.featured
        workloads, lead = section.workloads, section.leads[featured]
        ends = [(each.low or 0, each.high or 0) for each in lead.cases]
        low, high = min(-1, *(e[0] for e in ends)), max(1, *(e[1] for e in ends))
        marked = [point.alerts for point in self._points_of_the_pair().values() if point.alerts]
        left, right = min(workloads + marked), max(workloads + marked)
        steps = (1,) if right > 300 * left else (1, 3)
        ticks = [step * 10.0**power for power in range(-30, 31) for step in steps]
        x = Axis(
            "Alerts reviewed (log scale)",
            left,
            right,
            "log",
            count_format(right / 100),
            [tick for tick in ticks if left <= tick <= right],
        )
        y = Axis(
            "More true cases found by the candidate",
            low * 1.05,
            high + 0.35 * (high - low),
            format=count_format(high - low),
        )
        plot = Plot(WIDE, 200, x, y)
        plot.band(self.pens[featured].colour, workloads, ends)
        plot.line(ZERO, [left, right], [0, 0])
        crossovers = [Upright(x, f"crossover {count(x)}") for x in lead.crossovers[:1]]
        plot.uprights(self._workload_marks() + crossovers)
        plot.line(self.pens[featured], workloads, [each.value for each in lead.cases], featured)
        return plot

    def _precision_recall(self, width: int, low: float) -> Plot:
        title = "Precision, near the perfect corner" if low else "Precision"
        plot = Plot(width, THIRD, _share("Recall", low), _share(title, low))
        plot.line(BASELINE, [0, 1], [self.prevalence] * 2)
        for name, curve in self.curves.items():
            # Steps, as average precision counts them.
            treads = zip(pairwise(curve.recall), curve.precision[1:], strict=True)
            corners = dict.fromkeys((x, y) for xs, y in treads for x in xs)
            plot.line(self.pens[name], [x for x, _ in corners], [y for _, y in corners], name)
        for name, point in self.points.items():
            if point.precision is not None:
                plot.dot(self.pens[name], points.rates_at(point, self.data)[1], point.precision)
        return plot

    def _roc(self, width: int, right: float, low: float) -> Plot:
        ticks = None if right == 1 or low else [0, right / 3, right / 1.5, right]
        x = Axis("False-positive rate", 0, right, format=".2~r", ticks=ticks)
        zoom = ", near the perfect corner" if low else ", zoomed in" if right < 1 else ""
        plot = Plot(width, THIRD, x, _share(f"Recall{zoom}", low))
        plot.band(GUIDE, self.fpr_interval, [(0, 1)] * 2)
        plot.line(BASELINE, [0, right], [0, right])
        for name, curve in self.curves.items():
            plot.line(self.pens[name], *_up_to(right, curve.fpr, curve.recall), name)
        for name, point in self.points.items():
            plot.dot(self.pens[name], *points.rates_at(point, self.data))
        return plot


def _share(title: str, low: float) -> Axis:
    return Axis(title, low, 1, format=".4~f")


def _corner(curves: Iterable[tuple[list[float], list[float]]]) -> float | None:
    """The side of a square that parts the near-perfect curves, given as errors and recalls."""
    gaps = [
        min(max(error, 1 - recall) for error, recall in zip(*curve, strict=True))
        for curve in curves
    ]
    near = [gap for gap in gaps if gap <= NEAR_PERFECT]
    if len(near) < 2 or not max(near):
        return None
    return rounded_up(max(0.002, 3 * max(near)))


def _up_to(
    right: float, xs: Sequence[float], ys: Sequence[float]
) -> tuple[list[float], list[float]]:
    """A line, ended exactly at the right edge."""
    past = next((at for at, x in enumerate(xs) if x > right), None)
    if past is None:
        return list(xs), list(ys)
    share = (right - xs[past - 1]) / (xs[past] - xs[past - 1])
    return [*xs[:past], right], [*ys[:past], ys[past - 1] + share * (ys[past] - ys[past - 1])]
