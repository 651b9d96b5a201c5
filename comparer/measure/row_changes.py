"""What each row adds to the difference between two models."""

from dataclasses import dataclass, replace

import numpy as np

from comparer.arrays import Bools, Floats, Ints
from comparer.measure.folds import SweptRun
from comparer.measure.metrics import Metric
from comparer.measure.ratios import Treated
from comparer.measure.subsets import Part
from comparer.measure.values import Values
from comparer.stats.ranking import rank
from comparer.stats.swaps import correlation_within


@dataclass(frozen=True)
class RowChanges:
    """For the rows of one part that bear on the metric."""

    part: Part
    rows: Ints
    changes: Floats

    @property
    def units(self) -> Ints:
        return self.part.sample.units[self.rows]

    def groups(self, column: str | None) -> Ints:
        """A number for each task and value of a guard. The part is a whole fold."""
        fold = self.part.fold
        if not (guarded := fold.cases.guards.get(column or "")):
            return np.full(len(self.rows), fold.task)
        return fold.task * len(guarded.names) + guarded.codes[self.rows].astype(np.int64)


def row_changes(values: Values, candidate: str, metric: Metric) -> list[RowChanges]:
    """Together they add up to the difference from the reference, with the runs pooled."""
    pair = {candidate: 1, values.study.reference: -1}
    middle = float(np.mean([values.of(model, metric).value for model in pair]))
    found = []
    for part in values.parts:
        terms = {model: _terms(part, model, metric) for model in pair if model in part.fold.runs}
        if terms and all(below.any() for _, below in terms.values()):
            changes = sum(
                pair[model] * (above - middle * below) / below.sum()
                for model, (above, below) in terms.items()
            )
            rows = np.flatnonzero(sum(below for _, below in terms.values()))
            found.append(RowChanges(part, rows, np.asarray(changes)[rows]))
    averaged = 1 if values.study.unpaired else len(found)
    return [replace(each, changes=each.changes / averaged) for each in found]


def correlation_in_clusters(
    overall: Values, candidate: str, metric: Metric, column: str | None
) -> float:
    """Of two rows' changes, on all the rows. What a task or a group shares is left out of it."""
    known, key = overall.measurement.correlations, (candidate, metric.key, column)
    if key not in known:
        by_part = [
            (each.units, each.groups(column), each.changes)
            for each in row_changes(overall, candidate, metric)
        ]
        columns = map(np.concatenate, zip(*by_part, strict=True))
        known[key] = correlation_within(*columns) if by_part else 0.0
    return known[key]


def _terms(part: Part, model: str, metric: Metric) -> tuple[Floats, Floats]:
    assert metric.by_row
    sample, whole = part.sample, part.fold.scope
    rows = part.index
    weights = sample.weights_at(slice(None))
    weights = np.where(sample.positive, weights, weights * whole.negative_scale[0])
    if metric.source == "flagged":
        weights *= part.fold.flagged_by_any[rows]

    def found_by(run: SweptRun) -> Floats | Bools:
        if metric.source == "priced":
            return run.cut.priced_shares[rows]
        if metric.source != "curve":
            return run.cut_for(metric.source).shares[rows]
        negatives = replace(sample, weights=weights * ~sample.positive)
        return 1 - rank(run.ranking.scores[rows], sample.positive).shares_above(negatives)

    if metric.source == "curve" and sample.positive.all():
        return np.zeros(0), np.zeros(0)
    found = np.mean(list(map(found_by, part.fold.runs[model])), axis=0, dtype=float)
    amount = sample.amounts.get(metric.amount)
    above, below = metric.by_row(Treated(sample.positive, found, amount, whole.costs))
    return weights * above, weights * below
