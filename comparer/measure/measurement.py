"""A whole study, swept."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from comparer.arrays import Ints, in_threads
from comparer.errors import ComparerError
from comparer.inputs.study.study import Cases, Fold, Groups, Study, Task
from comparer.measure.folds import SweptFold, SweptRun, chart_workloads, sweep_runs
from comparer.measure.plan import Plan
from comparer.measure.scope import MISS_COST, VALUE, Sampling, Scope
from comparer.progress import SILENT, Progress
from comparer.stats import support
from comparer.stats.bootstrap import Bootstrap
from comparer.stats.ranking import Ranking, Sample, rank
from comparer.stats.variation import Prior

# These lanes give only a variance, which takes fewer than percentiles do.
PERIOD_RESAMPLES = 384
# Weights that average less than this cannot be counts of rows, and are taken to be relative.
LEAST_MEAN_WEIGHT = 0.5
TIMES, ISO_DATE = ("hour", "day", "week", "month"), re.compile(r"\d{4}-\d\d-\d\d")
FEWEST_VARYING_QUEUES = 10


@dataclass(frozen=True)
class Measurement:
    study: Study
    plan: Plan
    folds: list[SweptFold]
    """Of every task, but for those that lack a class."""
    weight_scale: float
    priors: dict[tuple[str, str, str], Prior | None] = field(default_factory=dict)
    """What the tasks lend each other, by pair of models and metric, once it is known."""
    _gaps: dict[str, float] = field(default_factory=dict)

    @property
    def has_curves(self) -> bool:
        return self.study.is_one_ranking

    @property
    def only_fold(self) -> SweptFold:
        """For a study that is one ranking."""
        (fold,) = self.folds
        return fold

    def only_run(self, model: str) -> SweptRun:
        (run,) = self.only_fold.runs[model]
        return run

    @cached_property
    def fold_overlap(self) -> float | None:
        """A fold's rows over the rest, which its models are taken to have been trained on."""
        task = self.study.tasks[0]
        if len(task.folds) == 1:
            return None
        tested = float(np.mean([len(fold.cases.positive) for fold in task.folds]))
        return tested / max(task.rows - tested, tested)

    @cached_property
    def uses_of_a_row(self) -> float:
        """In how many tasks and folds a row is, on average."""
        return max(1.0, sum(len(fold.cases.positive) for fold in self.folds) / self.study.rows)

    @cached_property
    def ranks_alike(self) -> set[str]:
        """The candidates that order every row as the reference does."""
        return {m for m in self.study.candidates if self.rank_alike(m, self.study.reference)}

    def rank_alike(self, model: str, other: str) -> bool:
        as_many_runs = len(self.study.runs[model]) == len(self.study.runs[other])
        pairs = self._pairs(model, other)
        return as_many_runs and all(new.ranking.ranks_like(old.ranking) for new, old in pairs)

    @cached_property
    def flags_alike(self) -> set[str]:
        return {
            model
            for model in self.ranks_alike
            if all(
                new.cut.depth == old.cut.depth
                for new, old in self._pairs(model, self.study.reference)
            )
        }

    def disagreement(self, model: str) -> float:
        """The most that any row moves between the two rankings, as a share of the list."""
        if model not in self._gaps:
            gaps = []
            for new, old in self._pairs(model, self.study.reference, runs=1):
                sample = new.curve.scope.sample
                moves = new.ranking.shares_above(sample)
                moves -= old.ranking.shares_above(sample)
                gaps.append(max(moves.max(), -moves.min()))
            self._gaps[model] = float(max(gaps))
        return self._gaps[model]

    def _pairs(
        self, model: str, other: str, runs: int | None = None
    ) -> Iterable[tuple[SweptRun, SweptRun]]:
        for fold in self.folds:
            yield from zip(fold.runs[model][:runs], fold.runs[other], strict=False)


def measure(
    study: Study,
    plan: Plan,
    progress: Progress = SILENT,
    sorted_as: Measurement | None = None,
    for_charts: bool = True,
) -> Measurement:
    """`sorted_as` is a measurement of the same scores, whose sorting is used again."""
    plan.point.check_names(list(study.runs), [task.name for task in study.tasks])
    places = [
        (task_at, fold_at, task, fold)
        for task_at, task in enumerate(study.tasks)
        for fold_at, fold in enumerate(task.folds)
        if fold.cases.positive.any() and not fold.cases.positive.all()
    ]
    if not any(is_averaged(task, study) for _, _, task, _ in places):
        raise ComparerError("No task has two rows of each class. Check the labels.")
    folds = [fold for *_, fold in places]
    if sorted_as:
        rankings = [
            {model: [run.ranking for run in runs] for model, runs in fold.runs.items()}
            for fold in sorted_as.folds
        ]
    else:
        progress.stage("Sorting")
        rankings = _rank_all(folds)

    passes = 1 + sum(map(len, study.runs.values()))
    progress.stage("Resampling", passes * sum(len(fold.cases.positive) for fold in folds))
    settings, has_periods = plan.settings, _periods(folds[0].cases, plan) is not None
    bootstrap = Bootstrap(
        settings.resamples, settings.seed, progress, PERIOD_RESAMPLES * has_periods
    )
    weight_scale = _weight_scale(folds, plan)
    has_charts = for_charts and study.is_one_ranking and not plan.point.queue
    swept = []
    for (task_at, fold_at, task, fold), ranked in zip(places, rankings, strict=True):
        scope = _scope(fold, study, plan, bootstrap, weight_scale).at_prevalence(
            settings.prevalence
        )
        workloads = chart_workloads(scope, plan) if has_charts else []
        runs = sweep_runs(scope, ranked, study.reference, task.name, plan, workloads)
        swept.append(SweptFold(task_at, fold_at, fold.cases, scope, runs, workloads))
    return Measurement(study, plan, swept, weight_scale)


def is_averaged(task: Task, study: Study) -> bool:
    """Resampling one row shows no variation, so such a task would add noise unseen."""
    return len(study.tasks) == 1 or 2 <= task.positives <= task.rows - 2


def _rank_all(folds: list[Fold]) -> list[dict[str, list[Ranking]]]:
    jobs = [
        (run, fold.cases.positive)
        for fold in folds
        for runs in fold.scores.values()
        for run in runs
    ]
    ranked = iter(in_threads(lambda job: rank(*job), jobs))
    return [
        {model: [next(ranked) for _ in runs] for model, runs in fold.scores.items()}
        for fold in folds
    ]


def _weight_scale(folds: list[Fold], plan: Plan) -> float:
    means = [fold.cases.weights.mean() for fold in folds if fold.cases.weights is not None]
    mean = float(np.mean(means)) if means and not plan.point.counts_rows else 1.0
    return 1 / mean if mean < LEAST_MEAN_WEIGHT else 1.0


def _scope(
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
        _codes(_periods(cases, plan)),
        _codes(cases.per),
        {name: each for name, each in amounts.items() if each is not None},
    )
    first_runs = [runs[0] for runs in fold.scores.values()]
    sampling = Sampling(
        study.clustered,
        support.likeness(sample, first_runs) if study.clustered else 0.0,
        support.cases_sampled_apart(sample, first_runs),
        1.0 if weights is None else support.typical(weights[~cases.positive]),
    )
    false_alert, miss = plan.settings.cost or (1.0, 1.0)
    costs = false_alert, 1.0 if isinstance(miss, str) else miss
    return replace(Scope.of(sample, bootstrap, sampling), costs=costs)


def _periods(cases: Cases, plan: Plan) -> Groups | None:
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
