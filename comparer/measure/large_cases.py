"""Which true cases a candidate gains and loses, beside what each is worth."""

from dataclasses import replace

import numpy as np

from comparer.arrays import Floats
from comparer.measure.folds import SweptFold
from comparer.measure.measurement import Measurement
from comparer.measure.metrics import Metric
from comparer.measure.values import Values


def stakes_and_gains(
    values: Values, candidate: str, metric: Metric, at_equal_recall: bool
) -> tuple[Floats, Floats]:
    """For each true case: its amount, and how much more of it the candidate finds, from -1 to 1."""
    stakes, gains = [], []
    for part in (each for each in values.parts if each.cases):
        fold, sample = part.fold, part.sample
        cases = np.flatnonzero(sample.positive) if part.rows is None else part.rows[sample.positive]
        stakes.append(sample.amounts[metric.amount][sample.positive])
        # A higher threshold finds fewer large cases too, but saves what the false alerts cost.
        if metric.source == "priced" or at_equal_recall:
            gains.append(_level_gains(values.measurement, fold, candidate, at_equal_recall)[cases])
        else:
            new, old = (
                np.mean([run.cut.shares[cases] for run in fold.runs[model]], axis=0, dtype=float)
                for model in (candidate, values.study.reference)
            )
            gains.append(new - old)
    return np.concatenate(stakes), np.concatenate(gains)


def _level_gains(measurement: Measurement, fold: SweptFold, model: str, positive: bool) -> Floats:
    """With both models cut so that they flag the same share of one class."""
    known = measurement.level_gains
    if (fold, model, positive) not in known:
        sample, pair = fold.scope.sample, (fold.runs[model], fold.runs[measurement.study.reference])
        weights = sample.weights_at(slice(None)) * (sample.positive == positive)
        # Halfway, since a cheapest threshold lies just below a large case that its model finds.
        flagged = np.mean([np.mean([weights @ run.cut.shares for run in own]) for own in pair])
        rate, of_class = flagged / weights.sum(), replace(sample, weights=weights)
        new, old = (
            np.mean([run.ranking.shares_above(of_class) <= rate for run in own], axis=0)
            for own in pair
        )
        known[fold, model, positive] = new - old
    return known[fold, model, positive]
