"""What is checked in each slice, period and task."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from comparer.decide.blind_spots import with_blind_spot_allowed
from comparer.decide.breakdowns import Group
from comparer.decide.checks import Check, Evidence, Role, make_check
from comparer.decide.floods import flood_checks, with_flood_risk
from comparer.decide.rankings import RANKING, STANDING, Bluntness, is_ranked_far_worse
from comparer.decide.unproven import with_rows_asked
from comparer.measure.metrics import PRECISION, Metric
from comparer.measure.plan import Plan
from comparer.measure.subsets import Subset
from comparer.measure.values import Values
from comparer.stats.support import FEWEST_UNITS

# A slice without negatives of its own is ranked against this many of all the others.
BORROWED_NEGATIVES = 5000
# Between these numbers of cases found, a guard has something to lose, and recall may not show it.
FEWEST_FINDS, FINDS_THAT_TELL = 3, 20


def metrics_at_overall_cut(plan: Plan) -> list[Metric]:
    """Precision alone would pass a model that stops flagging a slice, so recall comes with it."""
    if plan.decider.source in ("curve", "priced"):
        return [plan.decider]
    own = [] if plan.decider.source == "matched" else [plan.decider]
    return _distinct([plan.guarded_recall, PRECISION, *own])


def slice_checks(
    overall: Values, group: Group, role: Role, bluntness: Mapping[str, Bluntness]
) -> Iterator[Check]:
    plan, is_guard = overall.measurement.plan, role == "guards"
    values = Values(overall.measurement, group.subset, resampled=False)
    found_in_use = values.cases_found(overall.study.reference)
    cut_tells = found_in_use >= FEWEST_UNITS
    amounts = plan.amounts_at_stake if is_guard else []
    watched = {}
    for metric in [*metrics_at_overall_cut(plan), plan.guarded_recall, *amounts]:
        # Recall can be lost wherever there is any.
        tells = found_in_use > 0 if metric is plan.guarded_recall else cut_tells
        watched[metric] = group.subset, tells or metric.source in ("curve", "priced")
    for metric, subset in _watched_ranks(values, found_in_use, is_guard).items():
        watched[metric] = subset, True

    for candidate in overall.study.candidates:
        blunt = bluntness.get(candidate)
        by_metric = {
            metric: make_check(plan, metric, subset, candidate, role, tells)
            for metric, (subset, tells) in watched.items()
        }
        if is_guard and is_ranked_far_worse(values, candidate, blunt):
            own_ranking = make_check(plan, RANKING, group.subset, candidate, role)
            by_metric[RANKING] = replace(own_ranking, is_ranked_far_worse=True)
        checks = list(by_metric.values())
        if is_guard:
            checks = [with_blind_spot_allowed(check, values, overall) for check in checks]
            checks += flood_checks(values, overall, candidate)
            checks = with_flood_risk(checks, values, candidate)
        for check in checks:
            is_own = check.subset is group.subset
            own = values if is_own else Values(overall.measurement, check.subset, resampled=False)
            allowing = blunt.applied_to(check, own) if blunt else check
            yield with_rows_asked(allowing, own, overall) if is_guard else check


def _watched_ranks(values: Values, found_in_use: float, is_guard: bool) -> dict[Metric, Subset]:
    """Where the cut says too little of a slice, or an area that decides has no range there."""
    plan, own = values.measurement.plan, values.subset
    can_judge = values.support(positive=True).is_enough
    has_many_cases = is_guard and values.rows_of(positive=True) >= FEWEST_UNITS
    if not (plan.supports(RANKING) and (can_judge or has_many_cases)):
        return {}
    has_negatives = values.support(positive=False).is_enough
    area_decides, cut_tells = plan.decider.source == "curve", found_in_use >= FEWEST_UNITS
    if not can_judge:
        has_rows = values.rows_of(positive=False) >= FEWEST_UNITS
        return {RANKING: own} if has_rows and (area_decides or not cut_tells) else {}
    if not (cut_tells or has_negatives):
        return {RANKING: _against_all_negatives(own)}
    watched = {} if cut_tells or area_decides else {RANKING: own}
    # A slice that sinks as a whole keeps its own ranking, and few finds cannot show their loss.
    may_sink_unseen = is_guard and FEWEST_FINDS <= found_in_use < FINDS_THAT_TELL
    if may_sink_unseen and not plan.is_thin_below_cuts:  # where a rank could not be told either
        watched[STANDING] = _against_all_negatives(own)
    return watched


def without_moot_suspects(guards: list[Evidence], plan: Plan) -> list[Evidence]:
    """Ranks only stand in for what the cut finds. Where more is shown to be found, that counts."""
    if plan.decider.source == "curve":
        return guards
    finds_more = {
        each.check.subset.place
        for each in guards
        if each.check.metric is plan.guarded_recall and each.judged and each.least_gain > 0
    }
    finds_more -= {each.check.subset.place for each in guards if each.check.is_ranked_far_worse}
    return [
        replace(each, is_unlikely=False, chance=1.0)
        if each.check.metric in (RANKING, STANDING) and each.check.subset.place in finds_more
        else each
        for each in guards
    ]


def _against_all_negatives(subset: Subset) -> Subset:
    rows = {}
    for fold, own in subset.rows.items():
        positive = fold.cases.positive
        # In the order of a model's scores, so that every kth one spans the list.
        order = next(iter(fold.runs.values()))[0].ranking.order
        negatives = order[~positive[order]]
        every = -(-len(negatives) // BORROWED_NEGATIVES)
        cases = np.flatnonzero(positive) if own is None else own[positive[own]]
        rows[fold] = np.sort(np.concatenate([cases, negatives[every // 2 :: every]]))
    return replace(subset, rows=rows, kept_scopes=None)


def task_checks(
    overall: Values, task: Subset, bluntness: Mapping[str, Bluntness]
) -> Iterator[Check]:
    plan, study = overall.measurement.plan, overall.study
    values = Values(overall.measurement, task)
    metrics = [plan.decider, *plan.promises, *plan.amounts_at_stake]
    if plan.settings.guard_margin and not plan.guard_margin(plan.decider):
        metrics.append(plan.guarded_recall)
    # Where a cut finds nothing, the deciding metric may be undefined, and would guard nothing.
    if any(math.isnan(values.of(model, plan.decider).value) for model in study.runs):
        metrics.append(RANKING)
    # An area without a range leaves only the rows to ask, and these two metrics can ask them.
    spares = [plan.guarded_recall, *([RANKING] if plan.decider.source == "curve" else [])]
    for candidate in study.candidates:
        blunt = bluntness.get(candidate)
        is_far_worse = is_ranked_far_worse(values, candidate, blunt)
        own = [*metrics, RANKING] if is_far_worse else metrics
        checks = []
        for metric in _distinct([*own, *spares]):
            check = make_check(plan, metric, task, candidate, "guards")
            check = replace(check, is_ranked_far_worse=is_far_worse and metric is RANKING)
            check = blunt.applied_to(check, values) if blunt else check
            check = with_blind_spot_allowed(check, values, overall)
            check = with_rows_asked(check, values, overall)
            is_unlikely = check.by_swaps < (1 - plan.settings.confidence) / 2
            if metric in own or check.collapses or is_unlikely:
                checks.append(check)
        for check in flood_checks(values, overall, candidate):
            checks.append(with_rows_asked(check, values, overall))
        yield from with_flood_risk(checks, values, candidate)


def _distinct(metrics: list[Metric]) -> list[Metric]:
    return list({metric.key: metric for metric in metrics}.values())
