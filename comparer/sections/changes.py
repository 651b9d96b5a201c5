"""Which true cases would be gained, and which lost, by switching."""

import numpy as np

from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.phrasing import significant


def changes(review: Review) -> doc.Changes | None:
    if not review.plan.point.is_named:
        return None
    scope = review.measurement.only_fold.scope
    positive = scope.sample.positive
    found = {
        model: review.measurement.only_run(model).cut.shares[positive].astype(np.float64)
        for model in review.study.runs
    }
    weights = scope.sample.weights_at(positive) * scope.to_population
    theirs = found.pop(review.study.reference)
    overlaps = {}
    for name, ours in found.items():
        both = np.minimum(ours, theirs)
        parts = (both, ours - both, theirs - both, 1 - np.maximum(ours, theirs))
        overlaps[name] = doc.Overlap(*(significant((weights * p).sum(), 12) for p in parts))
    return doc.Changes("", overlaps)
