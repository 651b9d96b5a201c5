"""The report's charts."""

import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from comparer.document import types as doc
from comparer.phrasing import count, significant, visible
from comparer.report.plots import BASELINE, GUIDE, HALF, INK, PENS, THIRD, WIDE, Axis, Pen, Plot
from comparer.report.views import candidates_by_merit, page_one_lines

SHARE = Axis("", 0, 1, format=".1~f")


def pens_of(comparison: doc.Comparison) -> dict[str, Pen]:
    """The reference and the leading candidates. More lines than these cannot be told apart."""
    names = [comparison.reference, *(each.candidate for each in candidates_by_merit(comparison))]
    return dict(zip(names, PENS, strict=False))


def plain_period_labels(periods: doc.Periods) -> bool:
    """Whether the labels can go on an axis. Otherwise the periods are numbered."""
    return all(re.fullmatch(r"[A-Za-z0-9 ./()-]{1,12}", each.label) for each in periods.periods)


class Charts:
    def __init__(self, report: doc.Report, legends: bool = False) -> None:
        self.report, self.sections = report, report.sections
        self.pens = pens_of(report)
        self.pair = [report.reference, report.featured]
        self.plot = partial(Plot, legends=legends)
        self.legends = legends
        self.population = report.data.population
        self.prevalence = report.data.restated_prevalence or report.data.prevalence
        self.workload = self.sections.explorer.workloads[self.sections.explorer.start]

    def available(self) -> dict[str, Callable[[], Plot]]:
        sections = self.sections
        plots: dict[str, Callable[[], Plot]] = {
            "cases_found": self._cases_found,
            "lead": self._lead,
            "precision_recall": self._precision_recall,
            "roc": partial(self._roc, 1),
            "roc_zoomed": partial(self._roc, min(1, 1.5 * sections.curves.fpr_interval[1])),
            "reference_scores": partial(self._scores, self.report.reference),
            "candidate_scores": partial(self._scores, self.report.featured),
        }
        if periods := sections.periods:
            for field in (
                "prevalence",
                "average_precision",
                "restated_average_precision",
                "roc_auc",
            ):
                plots[f"{field}_by_period"] = partial(self._by_period, periods, field)
        if sections.calibration and self.pens.keys() & sections.calibration.models:
            plots["reliability"] = partial(self._reliability, sections.calibration)
        if sections.cost and sections.cost.decision_curve:
            plots["decision_curve"] = partial(self._decision_curve, sections.cost.decision_curve)
        return plots

    def _key(self, name: str) -> str:
        # The number keeps a model called "constructor" from being a key of Vega's.
        number = list(self.pens).index(name) + 1
        return f"{number}. {visible(name)}" if self.legends else str(number)

    def _model(
        self, plot: Plot, name: str, xs: Iterable[float], ys: Iterable[float | None]
    ) -> None:
        plot.line(self._key(name), self.pens[name], xs, ys)

    def _operating_points(self, names: Iterable[str]) -> list[tuple[Pen, float, float]]:
        """Each model's pen, true cases found and false alerts."""
        return [
            (self.pens[model.name], model.confusion.tp.value or 0, model.confusion.fp.value or 0)
            for model in self.report.models
            if model.confusion and model.name in names
        ]

    def _cases_found(self) -> Plot:
        points = self._operating_points(self.pair)
        cases = self.prevalence * self.population
        right = min(
            self.population, max([3 * self.workload, *(1.2 * (p[1] + p[2]) for p in points)])
        )
        lines = {}
        for name in self.pair:
            curve = self.sections.curves.models[name]
            found = [recall * cases for recall in curve.recall]
            rows = [
                tp + fpr * (self.population - cases)
                for tp, fpr in zip(found, curve.fpr, strict=True)
            ]
            lines[name] = _up_to(right, rows, found)
        top = max(found[-1] for _, found in lines.values())
        plot = self.plot(
            WIDE,
            min(340, max(210, 600 - 15 * page_one_lines(self.report))),
            Axis("Alerts reviewed, from the top of each model’s list", 0, right),
            Axis("True cases found", 0, 1.15 * top or 1, format=_count_format(top)),
        )
        plot.line("baseline", BASELINE, [0, right], [0, right * self.prevalence])
        if len({round(tp + fp, 6) for _, tp, fp in points}) == 1:
            plot.upright(self.workload, f"{count(self.workload)} alerts")
        for name, (rows, found) in lines.items():
            self._model(plot, name, rows, found)
        for pen, tp, fp in points:
            plot.dot(pen, tp + fp, tp)
        return plot

    def _lead(self) -> Plot:
        workloads, lead = (
            self.sections.workload.workloads,
            self.sections.workload.leads[self.pair[1]],
        )
        ends = [(each.low or 0, each.high or 0) for each in lead.cases]
        low, high = min(-1, *(e[0] for e in ends)), max(1, *(e[1] for e in ends))
        left, right = workloads[0], max(workloads[-1], self.workload)
        ticks = [
            m * 10.0**p for p in range(-30, 31) for m in ((1,) if right > 300 * left else (1, 3))
        ]
        plot = self.plot(
            WIDE,
            200,
            Axis(
                "Alerts reviewed (log scale)",
                left,
                right,
                "log",
                ticks=[t for t in ticks if left <= t <= right],
                format=_count_format(right / 100),
            ),
            Axis(
                "More true cases found by the candidate",
                low * 1.05,
                high + 0.25 * (high - low),
                format=_count_format(high - low),
            ),
        )
        plot.band(self.pens[self.pair[1]].colour, workloads, ends)
        plot.line("zero", Pen(GUIDE, (), 1), [left, right], [0, 0])
        if self.report.rule.operating_point and self.workload >= left:
            plot.upright(self.workload, f"workload {count(self.workload)}")
        for crossover in lead.crossovers[:1]:
            plot.upright(crossover, f"crossover {count(crossover)}", level=1)
        self._model(plot, self.pair[1], workloads, [each.value for each in lead.cases])
        return plot

    def _precision_recall(self) -> Plot:
        plot = self.plot(
            THIRD, THIRD, replace(SHARE, title="Recall"), replace(SHARE, title="Precision")
        )
        plot.line("baseline", BASELINE, [0, 1], [self.prevalence] * 2)
        for name in self.pens:
            curve = self.sections.curves.models[name]
            # Steps, as average precision counts them.
            steps = [
                (x, y)
                for xs, y in zip(pairwise(curve.recall), curve.precision[1:], strict=True)
                for x in xs
            ]
            self._model(plot, name, *zip(*dict.fromkeys(steps), strict=True))
        for pen, tp, fp in self._operating_points(self.pens):
            if tp + fp:
                plot.dot(pen, tp / (self.prevalence * self.population), tp / (tp + fp))
        return plot

    def _roc(self, right: float) -> Plot:
        ticks = None if right == 1 else [0, right / 3, right / 1.5, right]
        x = Axis("False-positive rate", 0, right, format=".2~r", ticks=ticks)
        plot = self.plot(
            THIRD, THIRD, x, replace(SHARE, title="Recall" + ", zoomed in" * (right < 1))
        )
        plot.band(GUIDE, self.sections.curves.fpr_interval, [(0, 1)] * 2)
        plot.line("baseline", BASELINE, [0, right], [0, right])
        for name in self.pens:
            curve = self.sections.curves.models[name]
            self._model(plot, name, *_up_to(right, curve.fpr, curve.recall))
        cases = self.prevalence * self.population
        for pen, tp, fp in self._operating_points(self.pens):
            plot.dot(pen, fp / (self.population - cases), tp / cases)
        return plot

    def _scores(self, name: str) -> Plot:
        scores = self.sections.distributions.models[name]
        edges, top = scores.edges, max(scores.positives + scores.negatives)
        plot = self.plot(
            HALF,
            150,
            Axis("Score", edges[0], edges[-1], format=".3~g"),
            Axis(
                "Share of the class (square-root scale)",
                0,
                1.05 * top,
                "sqrt",
                ".1~p",
                _root_ticks(top),
            ),
        )
        xs = [x for pair in pairwise(edges) for x in pair]
        plot.band(INK, xs, [(0, share) for share in scores.negatives for _ in "xx"])
        self._model(plot, name, xs, [share for share in scores.positives for _ in "xx"])
        return plot

    def _by_period(self, section: doc.Periods, field: str) -> Plot:
        periods = section.periods
        places = list(range(1, len(periods) + 1))
        labels = json.dumps(["", *(each.label for each in periods)]) + "[datum.value]"
        x = Axis(
            "Period",
            0.5,
            len(periods) + 0.5,
            ticks=places[len(periods) // 8 :: -(-len(periods) // 4)],
            labels=labels if plain_period_labels(section) else None,
        )
        if field == "prevalence":
            rates = [each.prevalence for each in periods]
            plot = self.plot(HALF, 150, x, Axis("Prevalence", 0, 1.15 * max(rates), format=".2~p"))
            plot.line("baseline", BASELINE, [x.low, x.high], [section.common_prevalence] * 2)
            plot.line("prevalence", Pen(INK), places, rates)
            return plot
        title = {
            "average_precision": "Average precision, as measured",
            "restated_average_precision": "Average precision at the common prevalence",
            "roc_auc": "ROC-AUC",
        }[field]
        series = {name: [getattr(each, field)[name] for each in periods] for name in self.pair}
        values = [value for line in series.values() for value in line if value is not None]
        low = math.floor(10 * min([*values, 0.9])) / 10 if field == "roc_auc" else 0
        plot = self.plot(HALF, 150, x, Axis(title, low, 1, format=".2~f"))
        for name, line in series.items():
            self._model(plot, name, places, line)
        return plot

    def _reliability(self, section: doc.Calibration) -> Plot:
        models = {name: section.models[name] for name in self.pens if name in section.models}
        top = min(1, 1.1 * max(max(each.predicted + each.observed) for each in models.values()))
        axis = Axis("Mean score (square-root scale)", 0, top, "sqrt", ticks=_root_ticks(top))
        plot = self.plot(HALF, 230, axis, replace(axis, title="Share that are true cases"))
        plot.line("baseline", BASELINE, [0, top], [0, top])
        for name, each in models.items():
            self._model(plot, name, each.predicted, each.observed)
        return plot

    def _decision_curve(self, curve: doc.DecisionCurve) -> Plot:
        top = self.prevalence
        plot = self.plot(
            WIDE,
            200,
            Axis("Flag at this probability or more", 0, curve.risks[-1]),
            Axis("Net benefit per row", -0.25 * top, 1.2 * top, format=".2~r"),
        )
        plot.line("zero", Pen(GUIDE, (), 1), [0, curve.risks[-1]], [0, 0])
        plot.line("baseline", BASELINE, curve.risks, curve.flag_all)
        if self.sections.cost:
            plot.upright(self.sections.cost.break_even_risk, "break-even")
        for name in (name for name in self.pens if name in curve.net_benefit):
            self._model(plot, name, curve.risks, curve.net_benefit[name])
        return plot


def _up_to(
    right: float, xs: Sequence[float], ys: Sequence[float]
) -> tuple[list[float], list[float]]:
    """A line, ended exactly at the right edge."""
    past = next((at for at, x in enumerate(xs) if x > right), None)
    if past is None:
        return list(xs), list(ys)
    share = (right - xs[past - 1]) / (xs[past] - xs[past - 1])
    return [*xs[:past], right], [*ys[:past], ys[past - 1] + share * (ys[past] - ys[past - 1])]


def _root_ticks(top: float) -> list[float]:
    return [0, *(significant(top * share, 1) for share in (0.05, 0.25, 0.65))]


def _count_format(largest: float) -> str:
    return "~s" if largest >= 50_000 else ",~r"
