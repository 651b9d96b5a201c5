"""The metrics: a record and a function for each.

Each function also says how far an unseen case could move its metric; see docs/method.md.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from comparer.analysis.deciders import MATCHED_PRECISION
from comparer.analysis.scope import Scope
from comparer.arrays import Floats, ratio
from comparer.options.settings import Settings
from comparer.phrasing import exact, percent
from comparer.stats.bootstrap import Cut, Point, Swept
from comparer.stats.intervals import Resampled
from comparer.stats.kernels import BY_FP
from comparer.stats.ranking import Ranking


@dataclass(frozen=True)
class Counts:
    """The flagged positives and (unscaled) negatives, in each lane."""

    tp: Floats
    fp: Floats
    cost_doubt: Floats | float = 0.0

    def flagged(self, scope: Scope) -> Floats:
        return self.tp + self.fp * scope.negative_scale


_From = TypeVar("_From", Swept, Counts)


@dataclass(frozen=True)
class Metric(Generic[_From]):
    label: str
    measure: Callable[[Scope, _From, Settings], Resampled]
    direction: int = 1
    """1 if higher is better, -1 if lower is."""


def _roc_auc(scope: Scope, swept: Swept, _: Settings) -> Resampled:
    cases = min(scope.positive_cases, scope.negative_cases)
    lanes = ratio(swept.end.area, scope.positives * scope.negatives)
    return Resampled(lanes, cases, cases, floor=0.5)


def _average_precision(scope: Scope, swept: Swept, _: Settings) -> Resampled:
    lanes = ratio(swept.precision_sum, scope.positives)
    return _per_positive(scope, lanes, float(ratio(scope.positives[0], scope.negative_row)))


def _partial_auc(scope: Scope, swept: Swept, settings: Settings) -> Resampled:
    start, stop = swept.points[:2]
    width = settings.fpr[1] - settings.fpr[0]
    lanes = ratio(stop.area - start.area, scope.positives * scope.negatives * width)
    return _per_positive(scope, lanes, scope.negative_cases * settings.fpr[1])


def _precision(scope: Scope, counts: Counts, _: Settings) -> Resampled:
    flagged = counts.flagged(scope)
    heaviest = max(scope.positive.unit_weight, scope.negative_row)
    alerts = float(flagged[0])
    return Resampled(
        ratio(counts.tp, flagged), alerts / heaviest, alerts / scope.positive.unit_weight
    )


def _recall(scope: Scope, counts: Counts, settings: Settings) -> Resampled:
    lanes = ratio(counts.tp, scope.positives)
    # Under an allowance, one more negative at the top pushes cases out.
    allowance = counts.flagged(scope) if settings.budget else counts.fp * scope.negative_scale
    limited = settings.budget or settings.at_fpr
    room = max(1.0, float(ratio(allowance[0], scope.negative_row))) if limited else np.inf
    return _per_positive(scope, lanes, room)


def _false_alerts(scope: Scope, counts: Counts, _: Settings) -> Resampled:
    lanes = 1000 * ratio(counts.fp * scope.negative_scale, scope.total)
    rows = float(ratio(scope.total[0], scope.negative_row))
    return Resampled(lanes, rows, rows, ceiling=1000, most=1000)


def _expected_cost(scope: Scope, counts: Counts, settings: Settings) -> Resampled:
    false_alert, miss = settings.cost or (1, 1)
    cost = false_alert * counts.fp * scope.negative_scale + miss * (scope.positives - counts.tp)
    case = scope.positive.unit_weight
    rows = float(scope.total[0]) / case
    dearest = max(miss, false_alert * scope.negative_row / case)
    return Resampled(
        ratio(cost + counts.cost_doubt, scope.total),
        rows,
        rows,
        ceiling=dearest,
        most=max(false_alert, miss),
    )


def _per_positive(scope: Scope, lanes: Floats, negatives_that_count: float) -> Resampled:
    """A mean over the positives, which one more highly ranked negative could also pull down."""
    return Resampled(lanes, min(scope.positive_cases, negatives_that_count), scope.positive_cases)


AREA_METRICS = {
    "roc_auc": Metric("ROC-AUC", _roc_auc),
    "average_precision": Metric("average precision", _average_precision),
    "partial_auc": Metric("partial AUC over FPR {fpr}", _partial_auc),
}
CUT_METRICS = {
    "precision": Metric("precision {where}", _precision),
    "recall": Metric("recall {where}", _recall),
    "false_alerts_per_1000": Metric("false alerts per 1,000 rows", _false_alerts, -1),
    "expected_cost": Metric("expected cost per row", _expected_cost, -1),
    MATCHED_PRECISION: Metric("precision at the reference’s recall", _precision),
}


def _record(key: str) -> Metric[Swept] | Metric[Counts]:
    return AREA_METRICS[key] if key in AREA_METRICS else CUT_METRICS[key]


def direction(key: str) -> int:
    return _record(key).direction


def label(key: str, settings: Settings) -> str:
    fpr = f"{exact(settings.fpr[0])} to {exact(settings.fpr[1])}"
    is_the_aim = key == "recall" and settings.at_recall
    where = "at the operating point" if is_the_aim else operating_point_phrase(settings)
    return _record(key).label.format(fpr=fpr, where=where)


def operating_point_phrase(settings: Settings) -> str | None:
    if budget := settings.budget:
        return f"in the top {budget if budget.is_percent else f'{budget.amount:,.0f}'}"
    if settings.at_recall:
        return f"at a recall of {percent(settings.at_recall)}"
    if settings.at_fpr:
        return f"at an FPR of {percent(settings.at_fpr)}"
    if settings.cost:
        return "at the cheapest threshold"
    return "at the stated threshold" if settings.threshold else None


def measure_areas(
    scope: Scope, ranking: Ranking, settings: Settings, cuts: Sequence[Cut] = ()
) -> tuple[dict[str, Resampled], list[Point]]:
    """One sweep gives every area, and the points of any further cuts."""
    ends = [Cut(BY_FP, rate * scope.negatives) for rate in settings.fpr]
    swept = scope.bootstrap.sweep(scope.sample, ranking, scope.negative_scale, [*ends, *cuts])
    areas = {
        key: _kept_in_range(m.measure(scope, swept, settings)) for key, m in AREA_METRICS.items()
    }
    return areas, swept.points[len(ends) :]


def measure_cut(key: str, scope: Scope, counts: Counts, settings: Settings) -> Resampled:
    return _kept_in_range(CUT_METRICS[key].measure(scope, counts, settings))


def _kept_in_range(metric: Resampled) -> Resampled:
    """Sums of weights can overshoot by a rounding error."""
    return replace(metric, lanes=metric.lanes.clip(0, metric.most))
