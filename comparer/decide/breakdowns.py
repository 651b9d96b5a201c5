"""The subsets that a slice, guard or period column makes, and what is checked in each."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from comparer.arrays import Ints
from comparer.decide.checks import Check, Role, make_check
from comparer.decide.collapse import with_collapse
from comparer.inputs.study.study import Cases, Groups
from comparer.measure.folds import SweptFold
from comparer.measure.metrics import METRICS, Metric
from comparer.measure.plan import Plan
from comparer.measure.subsets import Subset
from comparer.measure.values import Values
from comparer.phrasing import counted
from comparer.stats.ranking import rows_by_code
from comparer.stats.support import FEWEST_UNITS

MOST_SLICES_SHOWN = 24
# The resampled totals of at most this many groups of a column are kept.
MOST_KEPT = 100
# Smaller groups are always pooled, so that a report cannot single out a row.
FEWEST_ROWS = 10
# A slice without negatives of its own is ranked against this many of all the others.
BORROWED_NEGATIVES = 5000
# Between these numbers of cases found, a guard has something to lose, and recall may not show it.
FEWEST_FINDS, FINDS_THAT_TELL = 3, 20
RECALL, PRECISION, RANKING, STANDING = (
    METRICS[key] for key in ("recall", "precision", "roc_auc", "standing")
)


@dataclass(frozen=True)
class Group:
    subset: Subset
    rows: int
    positives: int
    """Distinct ones, in all tasks together."""
    is_pooled: bool = False


def slices(overall: Values, column: str, is_guard: bool) -> list[Group]:
    """The largest first, or in their own order, then the tail as one.

    A guard never pools a slice that it could judge.
    """

    def values_of(cases: Cases) -> Groups:
        return (cases.guards if is_guard else cases.slices)[column]

    groups = _groups(overall, column, values_of)
    room = MOST_SLICES_SHOWN - (len(groups) > MOST_SLICES_SHOWN)
    kept: list[Group] = []
    tail: list[Group] = []
    for place, group in enumerate(sorted(groups, key=lambda group: -group.rows)):
        can_judge = is_guard and group.positives >= FEWEST_UNITS
        stands_alone = group.rows >= FEWEST_ROWS and (place < room or can_judge)
        (kept if stands_alone else tail).append(group)
    if values_of(overall.parts[0].fold.cases).ordered:
        kept.sort(key=groups.index)
    return kept + _pooled(tail, "other value")


def periods(overall: Values, column: str) -> list[Group]:
    """In order, then the smallest as one."""
    groups = _groups(overall, column, lambda cases: cases.periods)
    small = [group for group in groups if group.rows < FEWEST_ROWS]
    return [group for group in groups if group.rows >= FEWEST_ROWS] + _pooled(small, "small period")


def _groups(
    overall: Values, column: str, values_of: Callable[[Cases], Groups | None]
) -> list[Group]:
    rows: dict[str, dict[SweptFold, Ints]] = {}
    for fold in overall.subset.rows:
        if values := values_of(fold.cases):
            by_code = rows_by_code(values.codes, len(values.names))
            for name, own in zip(values.names, by_code, strict=True):
                rows.setdefault(name, {})[fold] = own
    groups = []
    for name, own_rows in rows.items():
        count = sum(map(len, own_rows.values())) / overall.measurement.uses_of_a_row
        positives = sum(fold.cases.positive[own].sum() for fold, own in own_rows.items())
        subset = Subset(
            own_rows, column=column, value=name, kept_scopes={} if len(rows) <= MOST_KEPT else None
        )
        if sampled := overall.study.sampled:
            count, positives = sampled.groups[column][name]
        if count:
            groups.append(Group(subset, round(count), round(positives / overall.repeats_of_a_row)))
    return groups


def _pooled(groups: list[Group], noun: str) -> list[Group]:
    if not groups:
        return []
    first = groups[0].subset
    rows = {
        fold: np.sort(np.concatenate([group.subset.rows[fold] for group in groups]))
        for fold in first.rows
    }
    subset = replace(first, rows=rows, kept_scopes=None, value=f"({counted(len(groups), noun)})")
    return [Group(subset, sum(g.rows for g in groups), sum(g.positives for g in groups), True)]


def metrics_at_overall_cut(plan: Plan) -> list[Metric]:
    """Precision alone would pass a model that stops flagging a slice, so recall comes with it."""
    if plan.decider.source in ("curve", "priced"):
        return [plan.decider]
    own = [] if plan.decider.source == "matched" else [plan.decider]
    return _distinct([plan.guarded_recall, PRECISION, *own])


def slice_checks(overall: Values, group: Group, role: Role) -> Iterator[Check]:
    plan, study = overall.measurement.plan, overall.study
    values = Values(overall.measurement, group.subset, resampled=False)
    found_in_use = values.cases_found(study.reference)
    cut_tells = found_in_use >= FEWEST_UNITS
    amounts = plan.amounts_at_stake if role == "guards" else []
    metrics = _distinct([*metrics_at_overall_cut(plan), plan.guarded_recall, *amounts])
    tests = {metric.key: cut_tells or metric.source in ("curve", "priced") for metric in metrics}
    # Recall can be lost wherever there is any.
    tests[plan.guarded_recall.key] = found_in_use > 0
    subsets = dict.fromkeys(tests, group.subset)

    has_negatives = values.support(positive=False).is_enough
    ranking_is_judged = plan.decider.source == "curve" and has_negatives
    can_rank = plan.supports(RANKING) and values.support(positive=True).is_enough
    if can_rank and not (cut_tells or ranking_is_judged):
        metrics, tests[RANKING.key] = _distinct([*metrics, RANKING]), True
        subsets[RANKING.key] = (
            group.subset if has_negatives else _against_all_negatives(group.subset)
        )
    # A slice that sinks as a whole keeps its own ranking, and few finds cannot show their loss.
    may_sink_unseen = role == "guards" and FEWEST_FINDS <= found_in_use < FINDS_THAT_TELL
    may_sink_unseen &= not plan.is_thin_below_cuts  # where a rank could not be told either
    if can_rank and may_sink_unseen and subsets.get(RANKING.key, group.subset) is group.subset:
        metrics, tests[STANDING.key] = [*metrics, STANDING], True
        subsets[STANDING.key] = _against_all_negatives(group.subset)
    for candidate in study.candidates:
        for metric in metrics:
            check = make_check(
                plan, metric, subsets[metric.key], candidate, role, tests[metric.key]
            )
            yield with_collapse(check, values) if role == "guards" else check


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


def task_checks(overall: Values, task: Subset) -> Iterator[Check]:
    plan, study = overall.measurement.plan, overall.study
    values = Values(overall.measurement, task)
    metrics = [plan.decider, *plan.promises, *plan.amounts_at_stake]
    if plan.settings.guard_margin and not plan.guard_margin(plan.decider):
        metrics.append(plan.guarded_recall)
    # Where a cut finds nothing, the deciding metric may be undefined, and would guard nothing.
    if any(math.isnan(values.of(model, plan.decider).value) for model in study.runs):
        metrics.append(RANKING)
    for candidate in study.candidates:
        for metric in _distinct([*metrics, plan.guarded_recall]):
            check = with_collapse(make_check(plan, metric, task, candidate, "guards"), values)
            if metric in metrics or check.collapses:
                yield check


def _distinct(metrics: list[Metric]) -> list[Metric]:
    return list({metric.key: metric for metric in metrics}.values())
