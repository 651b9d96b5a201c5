"""Sweeps every run of every model down one fold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from comparer.arrays import Bools, Floats
from comparer.inputs.study.study import Cases
from comparer.measure.cuts import Cut, cut_at, workload_target
from comparer.measure.metrics import Source
from comparer.measure.plan import Plan
from comparer.measure.readings import Curve, Reading, Terms, read_curve
from comparer.measure.scope import Scope
from comparer.phrasing import significant
from comparer.stats.ranking import Ranking, Sample

WORKLOAD_STEPS = 30
FAR_HEAVIER = 3


@dataclass(frozen=True)
class SweptRun:
    curve: Curve
    cut: Cut
    matched: Cut | None
    """Under stated thresholds: the first cut that reaches the reference's recall."""
    found: Floats
    """True cases at each of the fold's workloads, as [workload, lane]."""

    @property
    def ranking(self) -> Ranking:
        return self.cut.ranking

    def cut_for(self, source: Source) -> Cut:
        return self.matched if source == "matched" and self.matched else self.cut

    def reading(self, source: Source) -> Reading:
        if source == "curve":
            return self.curve
        return self.cut.priced if source == "priced" else self.cut_for(source).counts


@dataclass(frozen=True, eq=False)
class SweptFold:
    task: int
    fold: int
    """Its place in the study."""
    cases: Cases
    scope: Scope
    runs: dict[str, list[SweptRun]]
    workloads: list[float]

    def mean_places(self, model: str, among: Sample) -> Floats:
        """The share of the weight above each row, averaged over the runs as the metrics are."""
        first, *others = self.runs[model]
        places = first.ranking.shares_above(among)
        for run in others:
            places += run.ranking.shares_above(among)
        places /= 1 + len(others)
        return places

    @cached_property
    def flagged_by_any(self) -> Bools:
        flagged = np.zeros(len(self.cases.positive), bool)
        for runs in self.runs.values():
            for run in runs:
                flagged |= run.cut.shares > 0
        return flagged

    @property
    def is_thin_below_cuts(self) -> bool:
        flagged = min(run.cut.counts.unseen.positive for runs in self.runs.values() for run in runs)
        return self.scope.unseen.positive > FAR_HEAVIER * flagged

    @property
    def has_thinned_negatives(self) -> bool:
        unseen = self.scope.unseen
        return bool(unseen.negative * self.scope.negative_scale[0] > FAR_HEAVIER * unseen.positive)


def sweep_runs(
    scope: Scope,
    rankings: dict[str, list[Ranking]],
    reference: str,
    task: str,
    plan: Plan,
    workloads: list[float],
    found_in_use: Floats | None = None,
) -> dict[str, list[SweptRun]]:
    """`found_in_use` stands in for the reference's count, where it has other rows."""
    point = plan.point
    fixed = {
        model: [point.fixed_cut(scope, ranking, model, task) for ranking in runs]
        for model, runs in rankings.items()
    }
    if in_use := [cut.counts.tp for cut in fixed.get(reference, []) if cut]:
        found_in_use = np.mean(in_use, axis=0)
    target = point.target(scope, found_in_use)
    targets = [workload_target(scope, rows) for rows in workloads] + ([target] if target else [])

    def sweep(ranking: Ranking, fixed_cut: Cut | None) -> SweptRun:
        curve, reached = read_curve(scope, ranking, plan.settings.fpr, targets)
        cuts = [fixed_cut] if fixed_cut else []
        if target:
            terms = Terms("cases") if fixed_cut else point.terms
            cuts.append(cut_at(scope, ranking, target, reached.pop(), terms))
        cut, *matched = cuts
        return SweptRun(curve, cut, next(iter(matched), None), np.array([at.tp for at in reached]))

    return {
        model: list(map(sweep, runs, fixed[model], strict=True)) for model, runs in rankings.items()
    }


def chart_workloads(scope: Scope, plan: Plan) -> list[float]:
    """From the very top to nearly the whole list. They ride along in the one sweep."""
    named, row = plan.point.workload(scope), scope.population / len(scope.sample.positive)
    first = min(max(min(named, scope.cases) / 20, min(row, 1)), scope.population / 4)
    steps = np.geomspace(first, 0.9 * scope.population, WORKLOAD_STEPS)
    return sorted({named} | {significant(np.ceil(s) if row >= 1 else s, 2) for s in steps})
