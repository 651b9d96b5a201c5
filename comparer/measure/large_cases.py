"""Which true cases a candidate gains and loses, beside what each is worth."""

from dataclasses import replace

import numpy as np

from comparer.arrays import Floats
from comparer.measure.folds import SweptFold
from comparer.measure.measurement import Measurement
from comparer.measure.metrics import Metric
from comparer.measure.values import Values


def stakes_and_gains(values: Values, candidate: str, metric: Metric) -> tuple[Floats, Floats]:
    """For each true case: its amount, and how much more of it the candidate finds, from -1 to 1."""
    stakes, gains = [], []
    for part in values.parts:
        fold, sample = part.fold, part.sample
        cases = np.flatnonzero(sample.positive) if part.rows is None else part.rows[sample.positive]
        stakes.append(sample.amounts[metric.amount][sample.positive])
        if metric.source == "priced":
            gains.append(_gains_at_equal_false_alerts(values.measurement, fold, candidate)[cases])
        else:
            new, old = (
                np.mean([run.cut.shares[cases] for run in fold.runs[model]], axis=0, dtype=float)
                for model in (candidate, values.study.reference)
            )
            gains.append(new - old)
    return np.concatenate(stakes), np.concatenate(gains)


def _gains_at_equal_false_alerts(measurement: Measurement, fold: SweptFold, model: str) -> Floats:
    """A higher threshold finds fewer large cases too, but saves what the false alerts cost."""
    known = measurement.gains_at_equal_false_alerts
    if (fold, model) not in known:
        sample, pair = fold.scope.sample, (fold.runs[model], fold.runs[measurement.study.reference])
        # Halfway, since a cheapest threshold lies just below a large case that its model finds.
        false_alerts = np.mean([np.mean([run.cut.counts.fp[0] for run in own]) for own in pair])
        rate = false_alerts / fold.scope.negatives[0]
        negatives = replace(sample, weights=sample.weights_at(slice(None)) * ~sample.positive)
        new, old = (
            np.mean([run.ranking.shares_above(negatives) <= rate for run in own], axis=0)
            for own in pair
        )
        known[fold, model] = new - old
    return known[fold, model]
