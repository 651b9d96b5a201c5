"""How far each cell moves the models' difference, and so what range an audit will give."""

from dataclasses import dataclass

import numpy as np

from comparer.arrays import Floats
from comparer.auditing.cells import Cells
from comparer.inputs.study.study import Study
from comparer.measure.metrics import METRICS, Metric
from comparer.measure.plan import Plan
from comparer.stats.intervals import critical_value, widening_for_many
from comparer.wording.labels import label

# A range allows for a true case that the audit missed, about as if this many had been seen.
UNSEEN_CASES = 0.7
# Linearising overstates an area's range. This is fitted to the simulation.
AREA_SCALE = 0.86


@dataclass(frozen=True)
class Forecast:
    metric: str
    """In words."""
    half_width: float
    """Of the range of the difference: the widest, among several candidates."""
    prevalence: float | None
    """The share of true cases that this assumes, unless the files hold alerts alone."""


def area_of(plan: Plan) -> Metric:
    """The decider, or what stands in for it over the whole list."""
    return plan.decider if plan.decider.influence else METRICS["average_precision"]


def influences(cells: Cells, case_chances: Floats, metric: Metric) -> dict[str, Floats]:
    """By model: how far one more true case in each cell would move an area."""
    assert metric.influence
    cases = case_chances * cells.sizes
    return {m: metric.influence(own, cases, cells.sizes) for m, own in cells.above.items()}


def flag_weights(cells: Cells) -> dict[str, Floats]:
    """The same for precision."""
    return {m: shares / (float(shares @ cells.sizes) or 1.0) for m, shares in cells.flagged.items()}


def forecast(
    cells: Cells, case_chances: Floats, chances: Floats, study: Study, plan: Plan
) -> Forecast:
    """By the linearised variance, which counts a row that is certain to be labelled too: the
    verdict is about rows yet to come."""
    is_at_cut = bool(cells.flagged) and not plan.decider.influence
    metric = METRICS["precision"] if is_at_cut else area_of(plan)
    moves = flag_weights(cells) if is_at_cut else influences(cells, case_chances, metric)
    weights = 1 / np.where(chances > 0, chances, np.inf)
    squared_weights = cells.known + cells.unlabelled * weights

    def variance(model: str) -> float:
        gap = moves[model] - moves[study.reference]
        sway = gap**2 * squared_weights
        share = float(case_chances @ sway) / (float(sway.sum()) or 1.0)
        sampled = sway.sum() * share * (1 - share)
        unseen = np.square(gap * weights)[cells.unlabelled > 0].max()
        return float(sampled + UNSEEN_CASES * unseen)

    variances = list(map(variance, study.candidates))
    confidence = plan.settings.confidence
    bar = critical_value(confidence) * widening_for_many(len(variances), confidence)
    bar *= 1 if is_at_cut else AREA_SCALE
    prevalence = float(np.average(case_chances, weights=cells.sizes))
    return Forecast(
        label(metric, plan),
        min(1.0, bar * float(np.sqrt(max(variances)))),
        None if study.alerts_only else prevalence,
    )
