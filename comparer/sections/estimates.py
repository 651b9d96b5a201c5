"""From resamples to the estimates that the result holds."""

import math
from collections.abc import Callable
from decimal import Decimal

import numpy as np

from comparer.document import types as doc
from comparer.measure.cuts import Cut
from comparer.measure.metrics import METRICS, Metric, recall, specificity
from comparer.measure.plan import Plan
from comparer.measure.readings import Counts
from comparer.measure.thresholds import FEWEST_DIGITS, printed_threshold
from comparer.measure.values import Values
from comparer.phrasing import significant
from comparer.sections.rough import as_borne, total_is_unknown
from comparer.stats.intervals import Interval, Resampled


def defined(value: float) -> float | None:
    return float(value) + 0.0 if math.isfinite(value) else None


def score(value: float) -> doc.Score:
    if math.isinf(value):
        return "inf" if value > 0 else "-inf"
    return float(value) + 0.0


def ends(interval: Interval, times: float = 1) -> tuple[float | None, float | None, float | None]:
    value, low, high = (
        defined(each * times) for each in (interval.value, interval.low, interval.high)
    )
    return value, low, high


def difference(interval: Interval) -> doc.Difference:
    has_standard = not math.isnan(interval.standard[0])
    standard = doc.Bounds(*map(defined, interval.standard)) if has_standard else None
    return doc.Difference(*ends(interval), defined(interval.p_value), interval.undefined, standard)


def metrics(values: Values, model: str) -> doc.Metrics:
    return _metrics(values, model, lambda metric: values.interval(model, metric))


def point_metrics(values: Values, model: str, run: int | None = None) -> doc.Metrics:
    """Without intervals; of one run, if its place is given."""

    def value_of(metric: Metric) -> Interval:
        found = values.of(model, metric)
        return Interval(found.runs[run] if found.runs and run is not None else found.value)

    return _metrics(values, model, value_of)


def _metrics(values: Values, model: str, interval_of: Callable[[Metric], Interval]) -> doc.Metrics:
    plan = values.measurement.plan
    found = {m.key: as_borne(interval_of(m), m, values.measurement) for m in plan.metrics}
    described = doc.Metrics({key: doc.Estimate(*ends(each)) for key, each in found.items()})
    if all(map(values.rows_of, (True, False))) and not total_is_unknown(values.measurement):
        average, baseline = found["average_precision"], _prevalence(values, model)
        described["roc_auc"] = doc.Area(*ends(found["roc_auc"]), 0.5)
        described["average_precision"] = doc.AveragePrecision(
            *ends(average), baseline, average.value / baseline
        )
        described["partial_auc"] = _partial_area(found["partial_auc"], *plan.settings.fpr)
    return described


def _prevalence(values: Values, model: str) -> float:
    return float(np.mean([part.scope.prevalence for part in values.parts_of(model)]))


def _partial_area(mean_recall: Interval, start: float, stop: float) -> doc.PartialArea:
    chance = (start + stop) / 2
    known = [each for each in ends(mean_recall) if each is not None]
    raw = [each * (stop - start) for each in known]
    mcclish = [(1 + (each - chance) / (1 - chance)) / 2 for each in known]
    return doc.PartialArea(*ends(mean_recall), chance, raw[0], mcclish[0], raw[1:], mcclish[1:])


def _in_rows(rate: Resampled, rows: float) -> Resampled:
    return Resampled(rate.lanes.clip(0, 1) * rows, rate.cases_down, rate.cases_up).within(0, rows)


def _found(at: Counts) -> Resampled:
    cases = min(at.positive_cases, recall(at).cases_alone)
    return _in_rows(Resampled(at.recall, cases, at.positive_cases), at.scope.cases)


def _passed(at: Counts) -> Resampled:
    return _in_rows(specificity(at), at.scope.population - at.scope.cases)


# Each cell is a rate within its class, times the class as it stands.
FOUND = Metric("tp", "", "cut", _found, bounds=(0, math.inf))
PASSED = Metric("tn", "", "cut", _passed, bounds=(0, math.inf))


def confusion(values: Values, model: str) -> doc.Confusion:
    scopes = [part.scope for part in values.parts_of(model)]
    if values.study.audited or values.measurement.plan.flagged_labels_only:
        return _among_the_flagged(values, model)
    cases = float(np.mean([scope.cases for scope in scopes]))
    negatives = float(np.mean([scope.population for scope in scopes])) - cases
    tp, fn = _cell_and_rest(values.interval(model, FOUND), cases)
    tn, fp = _cell_and_rest(values.interval(model, PASSED), negatives)
    return doc.Confusion(tp, fp, fn, tn, significant((tp.value or 0) + (fp.value or 0), 10))


def _among_the_flagged(values: Values, model: str) -> doc.Confusion:
    """With scarce labels the alerts are known, and the true cases in all are not."""
    alerts = values.measurement.only_run(model).cut.counts.alerts
    precision, unknown = (
        values.interval(model, METRICS["precision"]),
        doc.Estimate(None, None, None),
    )
    tp = doc.Estimate(*ends(precision, alerts))
    fp = doc.Estimate(
        *ends(Interval(1 - precision.value, 1 - precision.high, 1 - precision.low), alerts)
    )
    return doc.Confusion(tp, fp, unknown, unknown, significant(alerts, 10))


def _cell_and_rest(cell: Interval, rows: float) -> tuple[doc.Estimate, doc.Estimate]:
    def tidy(count: float) -> float:
        """Without the rounding errors of a rate times a total."""
        return max(0.0, round(count, 14 - math.ceil(math.log10(rows or 1))))

    inside = (cell.value, cell.low, cell.high)
    outside = (rows - cell.value, rows - cell.high, rows - cell.low)
    return doc.Estimate(*map(tidy, inside)), doc.Estimate(*map(tidy, outside))


def threshold(cut: Cut | None, model: str, plan: Plan) -> doc.Threshold | None:
    if cut is None or math.isnan(cut.threshold):
        return None
    cut, sign = cut.on_all_rows, plan.settings.sign(model)
    value = sign * printed_threshold(cut)
    low = high = tied = take = None
    if cut.positions is not None and len(cut.positions) > 1:
        tail = (1 - plan.settings.confidence) / 2
        positions = cut.positions[: 1 + plan.settings.resamples]
        depths = np.ceil(np.nanquantile(positions, [tail, 1 - tail])).clip(
            1, len(cut.ranking.order)
        )
        digits = max(FEWEST_DIGITS, len(Decimal(repr(value)).normalize().as_tuple().digits))
        scores = sign * cut.ranking.score_at(depths.astype(int) - 1)
        bounds = [value, *(significant(each, digits) for each in scores)]
        low, high = score(min(bounds)), score(max(bounds))
    if cut.tied:
        tied, take = (significant(cut.alerts_tied * share, 10) for share in (1, cut.tie_share))
    return doc.Threshold(score(value), low, high, significant(cut.alerts_in_whole, 12), tied, take)
