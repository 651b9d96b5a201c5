"""A fold's cases, made ready for the bootstrap."""

import re
from dataclasses import replace

import numpy as np

from comparer.arrays import Ints
from comparer.inputs.study.study import Cases, Fold, Groups, Study
from comparer.measure.plan import Plan
from comparer.measure.scope import MISS_COST, VALUE, Sampling, Scope
from comparer.stats import support
from comparer.stats.bootstrap import Bootstrap
from comparer.stats.ranking import Sample

TIMES, ISO_DATE = ("hour", "day", "week", "month"), re.compile(r"\d{4}-\d\d-\d\d")
FEWEST_VARYING_QUEUES = 10


def scope_of(
    fold: Fold, study: Study, plan: Plan, bootstrap: Bootstrap, weight_scale: float
) -> Scope:
    cases, weights = fold.cases, fold.cases.weights
    if weights is not None and weight_scale != 1:
        weights = weights * weight_scale
    amounts = {VALUE: cases.values, MISS_COST: cases.miss_costs}
    sample = Sample(
        cases.positive,
        cases.units.astype(np.int32, copy=False),
        weights,
        _codes(varying_groups(cases, plan)),
        _codes(cases.per),
        {name: each for name, each in amounts.items() if each is not None},
    )
    first_runs = [runs[0] for runs in fold.scores.values()]
    sampling = Sampling(
        study.clustered,
        support.likeness(sample, first_runs) if study.clustered else 0.0,
        bool(study.sampled)
        or (not study.audited and support.cases_sampled_apart(sample, first_runs)),
        1.0
        if weights is None or cases.positive.all()
        else support.typical(weights[~cases.positive]),
    )
    false_alert, miss = plan.settings.cost or (1.0, 1.0)
    costs = false_alert, 1.0 if isinstance(miss, str) else miss
    return replace(Scope.of(sample, bootstrap, sampling), costs=costs)


def varying_groups(cases: Cases, plan: Plan) -> Groups | None:
    """What the verdict must hold beyond: time, or a great many queues. A few queues are fixed."""
    queues = cases.per
    varies = queues and (
        plan.point.queue in TIMES
        or len(queues.names) >= FEWEST_VARYING_QUEUES
        or ISO_DATE.match(queues.names[0])
    )
    return cases.periods or (queues if varies else None)


def _codes(groups: Groups | None) -> Ints | None:
    return groups.codes.astype(np.int32, copy=False) if groups else None
