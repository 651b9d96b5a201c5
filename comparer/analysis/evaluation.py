"""Every model's metrics in every resample."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from comparer.analysis import operating
from comparer.analysis.deciders import MATCHED_PRECISION
from comparer.analysis.metrics import Counts, measure_areas, measure_cut
from comparer.analysis.operating import Operating
from comparer.analysis.scope import Scope
from comparer.analysis.table import ScoreTable
from comparer.arrays import Floats, in_threads
from comparer.options.settings import Settings
from comparer.phrasing import significant
from comparer.progress import SILENT, Progress
from comparer.stats.bootstrap import Bootstrap
from comparer.stats.intervals import Intervals, Resampled
from comparer.stats.ranking import Ranking, Sample, rank

WORKLOAD_STEPS = 30


@dataclass(frozen=True)
class Evaluated:
    name: str
    ranking: Ranking
    metrics: dict[str, Resampled]
    cut: Operating | None
    matched: Operating | None
    """Under stated thresholds: the first cut that reaches the reference's recall."""
    found: Floats
    """True cases at each of the evaluation's workloads, as [workload, lane]."""


@dataclass(frozen=True)
class Evaluation:
    table: ScoreTable
    settings: Settings
    scope: Scope
    models: dict[str, Evaluated]
    workloads: list[float]

    @property
    def reference(self) -> Evaluated:
        return self.models[self.table.reference]

    @property
    def candidates(self) -> list[Evaluated]:
        return [model for model in self.models.values() if model is not self.reference]

    @cached_property
    def intervals(self) -> Intervals:
        return self.scope.intervals(self.settings.confidence)

    @cached_property
    def alike(self) -> set[str]:
        """The candidates that order every row as the reference does."""
        return {m.name for m in self.candidates if m.ranking.ranks_like(self.reference.ranking)}

    def flags_alike(self, model: Evaluated) -> bool:
        ours, theirs = model.cut, self.reference.cut
        same_cut = not (ours and theirs) or (
            np.array_equal(ours.counts.tp, theirs.counts.tp)
            and np.array_equal(ours.counts.fp, theirs.counts.fp)
        )
        return model.name in self.alike and same_cut

    def sign(self, name: str) -> int:
        """Turns a ranking's scores back into the model's own."""
        return -1 if name in self.settings.lower_is_positive else 1

    def flagged(self, cut: Operating) -> float:
        return float(cut.counts.flagged(self.scope)[0] * self.scope.to_population)

    @property
    def workload(self) -> float:
        """What the reference flags; without an operating point, as many rows as there are cases."""
        flagged = self.flagged(self.reference.cut) if self.reference.cut else 0
        return significant(flagged, 12) or _nominal_workload(self.scope)


def evaluate(table: ScoreTable, settings: Settings, progress: Progress = SILENT) -> Evaluation:
    rows = len(table.positive)
    progress.stage("Sorting")
    rankings = in_threads(lambda scores: rank(scores, table.positive), table.scores.values())
    progress.stage("Resampling", rows * (len(rankings) + 1))
    units = np.arange(rows, dtype=np.int32) if table.clusters is None else table.clusters
    sample = Sample(table.positive, units.astype(np.int32, copy=False), table.weights)
    bootstrap = Bootstrap(settings.resamples, settings.seed, progress)
    scope = Scope.of(sample, bootstrap, table.clusters is not None)
    by_name = dict(zip(table.scores, rankings, strict=True))
    return evaluate_in(scope.at_prevalence(settings.prevalence), by_name, table, settings)


def evaluate_in(
    scope: Scope, rankings: dict[str, Ranking], table: ScoreTable, settings: Settings
) -> Evaluation:
    moving = operating.moving_cut(scope, settings)
    fixed = {name: operating.fixed_cut(scope, r, name, settings) for name, r in rankings.items()}
    if settings.threshold and (in_use := fixed[table.reference]):
        moving = operating.cases_cut(in_use.counts.tp, scope)
    workloads = _workloads(scope, settings)
    cuts = [operating.workload_cut(scope, rows) for rows in workloads]
    if moving:
        cuts.append(moving)

    models = {}
    for name, ranking in rankings.items():
        metrics, points = measure_areas(scope, ranking, settings, cuts)
        moved = operating.at_point(scope, ranking, points.pop()) if moving else None
        cut, matched = (fixed[name], moved) if fixed[name] else (moved, None)
        counts: dict[str, Counts] = {}
        if cut:
            keys = ["precision", "recall", "false_alerts_per_1000"]
            counts = dict.fromkeys(keys + ["expected_cost"] * bool(settings.cost), cut.counts)
        if matched:
            counts[MATCHED_PRECISION] = matched.counts
        metrics |= {key: measure_cut(key, scope, each, settings) for key, each in counts.items()}
        found = np.array([point.tp for point in points])
        models[name] = Evaluated(name, ranking, metrics, cut, matched, found)
    return Evaluation(table, settings, scope, models, workloads)


def _nominal_workload(scope: Scope) -> float:
    return float(round(scope.cases)) if scope.cases >= 1 else scope.cases


def _workloads(scope: Scope, settings: Settings) -> list[float]:
    """From the very top to nearly the whole list. They ride along in the one sweep."""
    named = {operating.budget_rows(scope, settings) or _nominal_workload(scope)}
    row = scope.population / len(scope.sample.positive)
    first = min(max(min(*named, scope.cases) / 20, min(row, 1)), scope.population / 4)
    steps = np.geomspace(first, 0.9 * scope.population, WORKLOAD_STEPS)
    return sorted(named | {significant(np.ceil(s) if row >= 1 else s, 2) for s in steps})
