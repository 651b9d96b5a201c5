"""Which true cases would be gained, and which lost, by switching."""

import numpy as np

from comparer.analysis.evaluation import Evaluation
from comparer.analysis.operating import flag_shares
from comparer.document import types as doc
from comparer.phrasing import count, counted, quoted, significant


def changes(evaluation: Evaluation, featured: str) -> doc.Changes | None:
    scope, positive = evaluation.scope, evaluation.table.positive
    found = {
        name: flag_shares(scope, model.ranking, model.cut)[positive].astype(np.float64)
        for name, model in evaluation.models.items()
        if model.cut
    }
    if not found:
        return None
    weights = scope.sample.weights_at(positive) * scope.to_population
    theirs = found.pop(evaluation.reference.name)
    overlaps = {}
    for name, ours in found.items():
        both = np.minimum(ours, theirs)
        parts = (both, ours - both, theirs - both, 1 - np.maximum(ours, theirs))
        overlaps[name] = doc.Overlap(*(significant((weights * p).sum(), 12) for p in parts))
    overlap = overlaps[featured]
    return doc.Changes(
        f"{quoted(featured)} finds {counted(overlap.only_candidate, 'case')} that "
        f"{quoted(evaluation.reference.name)} misses, and misses {count(overlap.only_reference)} "
        "that it finds.",
        overlaps,
    )
