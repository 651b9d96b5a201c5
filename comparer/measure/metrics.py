"""The metrics: one record each. Nothing else lists them.

Each function also says how far an unseen case could move its metric; see docs/method.md.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from comparer.arrays import Floats, ratio
from comparer.measure import ratios
from comparer.measure.readings import Counts, Curve, Reading
from comparer.measure.scope import MISS_COST, VALUE
from comparer.stats import sampling
from comparer.stats.intervals import Resampled

# The curve; the operating point's cut; the cut that matches the reference's recall; the cut as
# its costs are judged; a cut whose threshold is a probability; one whose cases have values; one
# below which rows have no labels; and the cut among the rows that any model flags.
type Source = Literal["curve", "cut", "matched", "priced", "risk", "valued", "known", "flagged"]
SHARE = "share"


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    """In prose. {where} stands for the operating point, and {fpr} for the interval of FPRs."""
    source: Source
    function: Callable[[Any], Resampled]
    """Of a `Curve` if that is the source, and otherwise of `Counts`."""
    direction: int = 1
    """1 if higher is better, -1 if lower is."""
    bounds: tuple[float, float] = (0.0, 1.0)
    unit: str = SHARE
    """A margin carries over between metrics of one unit."""
    needs_positives: bool = True
    needs_negatives: bool = True
    can_decide: bool = True
    in_guards_only: bool = False
    shown: bool = True
    """Otherwise a report shows it only where it decides. The JSON holds it always."""
    shown_to: tuple[str, ...] = ()
    """The audiences that see it even so."""
    amount: str = ""
    """The sample's amount that its cases count by, if it has that."""
    is_per_alert: bool = False
    """Such a metric needs labels for the flagged rows only."""
    holds_the_cut: bool = False
    """In a slice's resamples, since the limit that it is judged by has moved with the cut."""
    influence: Callable[[Floats, Floats, Floats], Floats] | None = None
    """How far one more true case would move it, by the case's rank. See stats/sampling.py."""
    by_row: Callable[[ratios.Treated], tuple[Floats, Floats]] | None = None
    """Each row's terms, if it is a ratio of two sums."""
    spellings: tuple[str, ...] = ()

    @property
    def follows_ranks(self) -> bool:
        """Whether models that order the rows alike have the same value, whatever their scales."""
        return self.source in ("curve", "matched")

    @property
    def follows_roc_auc(self) -> bool:
        return self.function in (_roc_auc, _gini)

    def measure(self, reading: Reading) -> Resampled:
        jumps = isinstance(reading, Counts) and reading.jumps
        return replace(self.function(reading).within(*self.bounds), jumps=jumps)


def _per_positive(at: Reading, lanes: Floats, negatives_that_count: float = math.inf) -> Resampled:
    """A mean over the positives, which one more highly ranked negative could also pull down."""
    return Resampled(lanes, min(at.positive_cases, negatives_that_count), at.positive_cases)


def _roc_auc(curve: Curve) -> Resampled:
    cases = min(curve.positive_cases, curve.negative_cases)
    lanes = ratio(curve.swept.end.area, curve.scope.positives * curve.scope.negatives)
    return Resampled(lanes, cases, cases, floor=0.5)


def _gini(curve: Curve) -> Resampled:
    area = _roc_auc(curve)
    return replace(area, lanes=2 * area.lanes - 1, floor=2 * area.floor - 1)


def _ks(curve: Curve) -> Resampled:
    scope, cases = curve.scope, min(curve.positive_cases, curve.negative_cases)
    gap = np.where(scope.negatives > 0, curve.swept.widest_gap, np.nan)
    return Resampled(ratio(gap, scope.positives), cases, cases, is_biased=True)


def _cases_cost_by_a_higher_negative(curve: Curve) -> float:
    """It would lower the precision of every case below it: by about ln(cases / its place) cases.

    How high it could come is extrapolated from how far apart the top negatives lie.
    """
    above_first, above_fifth, cases = curve.cases_above_negatives
    place = above_first * ((above_first + 1) / (above_fifth + 1)) ** 3
    return min(math.log1p(above_first), math.log((cases + 1) / (place + 1)))


def _average_precision(curve: Curve) -> Resampled:
    positives = curve.scope.positives
    lanes = ratio(curve.swept.precision_sum, positives)
    harm = max(1.0, float(np.nan_to_num(lanes[0])) * _cases_cost_by_a_higher_negative(curve))
    negatives_that_count = float(ratio(positives[0], curve.unseen_negative * harm))
    return replace(_per_positive(curve, lanes, negatives_that_count), is_biased=True)


def _partial_auc(curve: Curve) -> Resampled:
    (start, stop), (low, high) = curve.swept.reached, curve.fpr
    pairs = curve.scope.positives * curve.scope.negatives
    lanes = ratio(stop.area - start.area, pairs * (high - low))
    return replace(_per_positive(curve, lanes, curve.negative_cases * high), is_biased=True)


def _share_of_rows(at: Counts, right: Floats, rows: Floats, right_weight: float) -> Resampled:
    heaviest = max(at.unseen.positive, at.unseen_negative)
    return Resampled(ratio(right, rows), float(rows[0]) / heaviest, float(rows[0]) / right_weight)


def _precision(at: Counts) -> Resampled:
    return _share_of_rows(at, at.tp, at.flagged, at.unseen.positive)


def _npv(at: Counts) -> Resampled:
    return _share_of_rows(at, at.passed, at.passed + at.missed, at.unseen.positive)


def _f1(at: Counts) -> Resampled:
    return _share_of_rows(at, at.tp, (at.flagged + at.scope.positives) / 2, at.unseen.positive)


def recall(at: Counts) -> Resampled:
    # Under an allowance, one more negative at the top pushes cases out.
    allowance = {"alerts": at.flagged, "false alerts": at.false_alerts}.get(at.terms.holds or "")
    room = (
        math.inf if allowance is None else max(1.0, float(ratio(allowance[0], at.unseen_negative)))
    )
    alone = Reading(at.scope).positive_cases
    return replace(_per_positive(at, at.recall, room), cases_alone=alone)


def _amount_found(name: str, at: Counts) -> Resampled:
    total, in_cases = at.scope.amount_totals[name], recall(at)
    # An unseen case may be a large one, and then outweighs many.
    outweighs = at.scope.unseen_amount(name) / (float(ratio(total[0], at.scope.positives[0])) or 1)
    return Resampled(
        ratio(at.amounts[name], total),
        min(in_cases.cases_down, at.positive_cases / outweighs),
        in_cases.cases_up / outweighs,
        cases_alone=in_cases.cases_alone / outweighs,
    )


def specificity(at: Counts) -> Resampled:
    return Resampled(1 - ratio(at.fp, at.scope.negatives), at.negative_cases, at.negative_cases)


def _mcc(at: Counts) -> Resampled:
    scope = at.scope
    classes = scope.positives * (scope.total - scope.positives)
    calls = (at.flagged * (scope.total - at.flagged)).clip(0)
    lanes = ratio(at.tp * at.passed - at.false_alerts * at.missed, np.sqrt(classes.clip(0) * calls))
    rarer = math.sqrt(max(0, classes[0] * calls[0])) / float(scope.total[0])
    cases = rarer / max(at.unseen.positive, at.unseen_negative)
    return Resampled(lanes, cases, cases, floor=0)


def _false_alerts(at: Counts, per_rows: int = 1) -> Resampled:
    rows = float(ratio(at.scope.total[0], at.unseen_negative))
    return Resampled(per_rows * ratio(at.false_alerts, at.scope.total), rows, rows)


def _expected_cost(at: Counts) -> Resampled:
    false_alert, miss = at.scope.costs
    misses = miss * at.missed
    if MISS_COST in at.amounts:
        miss = at.scope.unseen_amount(MISS_COST)
        misses = at.scope.amount_totals[MISS_COST] - at.amounts[MISS_COST]
    cost = false_alert * at.false_alerts + misses + at.cost_doubt
    rows = float(at.scope.total[0]) / at.unseen.positive
    dearest = max(miss, false_alert * at.unseen_negative / at.unseen.positive)
    return Resampled(
        ratio(cost, at.scope.total), rows, rows, ceiling=dearest, most=max(dearest, false_alert)
    )


def _net_benefit(at: Counts) -> Resampled:
    odds = at.terms.risk / (1 - at.terms.risk)
    rows = float(at.scope.total[0]) / at.unseen.positive
    worst = -odds * max(1, at.unseen_negative / at.unseen.positive)
    lanes = ratio(at.tp - odds * at.false_alerts, at.scope.total)
    return Resampled(lanes, rows, rows, least=-1 if math.isnan(odds) else worst)


METRICS = {
    metric.key: metric
    for metric in (
        Metric(
            "roc_auc",
            "ROC-AUC",
            "curve",
            _roc_auc,
            influence=sampling.roc_auc_influence,
            by_row=ratios.cases_found,
            spellings=("auc",),
        ),
        Metric(
            "average_precision",
            "average precision",
            "curve",
            _average_precision,
            influence=sampling.average_precision_influence,
            spellings=("pr_auc", "ap"),
        ),
        Metric(
            "partial_auc", "partial AUC over FPR {fpr}", "curve", _partial_auc, spellings=("pauc",)
        ),
        Metric(
            "standing",
            "rank of true cases in the whole list",
            "curve",
            _roc_auc,
            can_decide=False,
            in_guards_only=True,
        ),
        Metric("gini", "Gini", "curve", _gini, bounds=(-1, 1), shown=False, shown_to=("credit",)),
        Metric("ks", "KS", "curve", _ks, shown=False, shown_to=("credit",)),
        Metric(
            "value_found",
            "share of the value found {where}",
            "valued",
            partial(_amount_found, VALUE),
            needs_negatives=False,
            amount=VALUE,
            by_row=ratios.cases_found,
            spellings=("value",),
        ),
        Metric(
            "cost_averted",
            "share of the cases’ cost averted {where}",
            "cut",
            partial(_amount_found, MISS_COST),
            needs_negatives=False,
            can_decide=False,
            in_guards_only=True,
            amount=MISS_COST,
            by_row=ratios.cases_found,
        ),
        Metric(
            "precision",
            "precision {where}",
            "cut",
            _precision,
            is_per_alert=True,
            by_row=ratios.true_alerts,
            spellings=("ppv",),
        ),
        Metric(
            "known_cases_found",
            "share of the known true cases found {where}",
            "known",
            recall,
            needs_negatives=False,
            can_decide=False,
            by_row=ratios.cases_found,
        ),
        Metric(
            "flagged_cases_found",
            "share of all models’ finds",
            "flagged",
            recall,
            needs_negatives=False,
            can_decide=False,
            in_guards_only=True,
            by_row=ratios.cases_found,
        ),
        Metric(
            "recall",
            "recall {where}",
            "cut",
            recall,
            needs_negatives=False,
            by_row=ratios.cases_found,
            spellings=("sensitivity",),
        ),
        Metric(
            "false_alerts_per_1000",
            "false alerts per 1,000 rows",
            "cut",
            partial(_false_alerts, per_rows=1000),
            direction=-1,
            bounds=(0, 1000),
            unit="per 1,000 rows",
            can_decide=False,
        ),
        Metric(
            "falsely_flagged",
            "share of rows falsely flagged {where}",
            "cut",
            _false_alerts,
            direction=-1,
            unit="share of rows",
            needs_positives=False,
            can_decide=False,
            in_guards_only=True,
            is_per_alert=True,
            holds_the_cut=True,
            by_row=ratios.false_alerts,
        ),
        Metric(
            "specificity",
            "specificity {where}",
            "cut",
            specificity,
            shown=False,
            shown_to=("clinical",),
        ),
        Metric(
            "npv",
            "negative predictive value {where}",
            "cut",
            _npv,
            shown=False,
            shown_to=("clinical",),
        ),
        Metric("f1", "F1 {where}", "cut", _f1, shown=False),
        Metric("mcc", "MCC {where}", "cut", _mcc, bounds=(-1, 1), shown=False),
        Metric(
            "net_benefit",
            "net benefit {where}",
            "risk",
            _net_benefit,
            bounds=(-math.inf, 1),
            unit="cases per row",
            shown_to=("clinical",),
            shown=False,
        ),
        Metric(
            "expected_cost",
            "expected cost per row",
            "priced",
            _expected_cost,
            direction=-1,
            bounds=(0, math.inf),
            unit="cost",
            amount=MISS_COST,
            by_row=ratios.cost,
            spellings=("cost",),
        ),
        Metric(
            "precision_at_reference_recall",
            "precision at the reference’s recall",
            "matched",
            _precision,
        ),
    )
}
PRECISION, RECALL = METRICS["precision"], METRICS["recall"]
COST = METRICS["expected_cost"]
