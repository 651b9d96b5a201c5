"""The charts over time."""

import json
import math

from comparer.document import types as doc
from comparer.report.pens import BASELINE, INK, Pen
from comparer.report.plots import HALF, Axis, Plot
from comparer.report.views import has_plain_labels

HEIGHT = 150


def period_plots(section: doc.Periods, pens: dict[str, Pen]) -> dict[str, Plot]:
    periods = section.periods
    places = list(range(1, len(periods) + 1))
    labels = json.dumps(["", *(each.label for each in periods)]) + "[datum.value]"
    middle, step = math.ceil(len(periods) / 2), math.ceil(len(periods) / 3)
    x = Axis(
        "Period",
        0.5,
        len(periods) + 0.5,
        ticks=[place for place in (middle - step, middle, middle + step) if place in places],
        labels=labels if has_plain_labels(section) else None,
    )

    def of_models(title: str, values: list[dict[str, float | None]], low: float = 0) -> Plot:
        plot = Plot(HALF, HEIGHT, x, Axis(title, low, 1, format=".2~f"))
        for name, pen in pens.items():
            plot.line(pen, places, [each[name] for each in values], name)
        return plot

    rates = [each.prevalence for each in periods]
    prevalence = Plot(HALF, HEIGHT, x, Axis("Prevalence", 0, 1.15 * max(rates), format=".2~p"))
    prevalence.line(BASELINE, [x.low, x.high], [section.common_prevalence] * 2)
    prevalence.line(Pen(INK), places, rates)
    areas = [each.roc_auc[name] for each in periods for name in pens]
    lowest = min([0.9, *(area for area in areas if area is not None)])
    return {
        "prevalence_by_period": prevalence,
        "average_precision_by_period": of_models(
            "Average precision, as measured", [each.average_precision for each in periods]
        ),
        "restated_average_precision_by_period": of_models(
            "Average precision at the common prevalence",
            [each.restated_average_precision for each in periods],
        ),
        "roc_auc_by_period": of_models(
            "ROC-AUC", [each.roc_auc for each in periods], math.floor(10 * lowest) / 10
        ),
    }
