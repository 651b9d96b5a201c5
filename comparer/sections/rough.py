"""Estimates that an audit for a budget or a threshold cannot bear, which keep only their range."""

import math
from dataclasses import replace

from comparer.measure.measurement import Measurement
from comparer.measure.metrics import Metric
from comparer.measure.readings import Reading
from comparer.stats.intervals import Interval
from comparer.stats.support import FEWEST_UNITS


def total_is_unknown(measurement: Measurement) -> bool:
    """Whether labels below the cuts are absent, or so few that one more could add a tenth."""
    if not measurement.study.audited or measurement.plan.point.needs_labels:
        return measurement.plan.flagged_labels_only
    return Reading(measurement.only_fold.scope).positive_cases < FEWEST_UNITS


def is_rough(metric: Metric, measurement: Measurement) -> bool:
    is_estimated = measurement.study.audited and metric is not measurement.plan.decider
    return is_estimated and not metric.is_per_alert and total_is_unknown(measurement)


def as_borne(interval: Interval, metric: Metric, measurement: Measurement) -> Interval:
    return replace(interval, value=math.nan) if is_rough(metric, measurement) else interval
