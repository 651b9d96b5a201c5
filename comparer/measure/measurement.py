"""A whole study, swept."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from comparer.arrays import Floats, in_threads
from comparer.errors import ComparerError
from comparer.inputs.study.study import Fold, Study, Task
from comparer.measure import arms, scarce_labels
from comparer.measure.folds import SweptFold, SweptRun, chart_workloads, sweep_runs
from comparer.measure.placements import PlacementChanges
from comparer.measure.plan import Plan
from comparer.measure.scope import Scope
from comparer.measure.scopes import scope_of, varying_groups
from comparer.progress import SILENT, Progress
from comparer.stats.bootstrap import Bootstrap
from comparer.stats.ranking import Ranking, rank
from comparer.stats.variation import Prior

# These lanes give only a variance, which takes fewer than percentiles do.
PERIOD_RESAMPLES = 384
# Weights that average less than this cannot be counts of rows, and are taken to be relative.
LEAST_MEAN_WEIGHT = 0.5


@dataclass(frozen=True)
class Disagreement:
    """How far rows move between two models' rankings, as shares of the list."""

    largest: float
    mean: float

    @property
    def has_strays(self) -> bool:
        """Whether a few rows cross most of the list while the rest stay put, as lost scores do."""
        return self.largest > max(0.75, 8 * self.mean)


@dataclass(frozen=True)
class Measurement:
    study: Study
    plan: Plan
    folds: list[SweptFold]
    """Of every task, but for those that have nothing to measure for lack of a class."""
    weight_scale: float
    at_common_prevalence: Measurement | None = None
    """For arms that are compared as measured: a gap too small to detect must not decide."""
    priors: dict[tuple[str, str, str], Prior | None] = field(default_factory=dict)
    """What the tasks lend each other, by pair of models and metric, once it is known."""
    correlations: dict[tuple[str, str, str | None], float] = field(default_factory=dict)
    """Within clusters, by candidate, metric and guard column, once it is known."""
    level_gains: dict[tuple[SweptFold, str, bool], Floats] = field(default_factory=dict)
    """In each row, by fold, candidate and the class that is held level, once it is known."""
    _placements: dict[str, PlacementChanges] = field(default_factory=dict)
    _gaps: dict[str, Disagreement] = field(default_factory=dict)

    @property
    def has_curves(self) -> bool:
        return _has_curves(self.study)

    @property
    def has_thresholds(self) -> bool:
        """Whether each model has just one."""
        return self.plan.point.has_threshold and (self.study.is_one_ranking or self.study.unpaired)

    @property
    def only_fold(self) -> SweptFold:
        """For a study that is one ranking."""
        (fold,) = self.folds
        return fold

    def only_run(self, model: str) -> SweptRun:
        (run,) = (run for fold in self.folds for run in fold.runs.get(model, []))
        return run

    @cached_property
    def false_alerts_per_last_find(self) -> float:
        """The price of a case that the reference's cut accepts. One more of each is counted."""
        runs = [run for fold in self.folds for run in fold.runs.get(self.study.reference, [])]
        last = [run.cut.last_alerts for run in runs]
        false_alerts = sum(each.false_alerts[0] for each in last)
        return float((false_alerts + 1) / (sum(each.tp[0] for each in last) + 1))

    @cached_property
    def fold_overlap(self) -> float | None:
        """A fold's rows over the rest, which its models are taken to have been trained on."""
        task = self.study.tasks[0]
        if len(task.folds) == 1 or self.study.unpaired:
            return None
        return 1 / max(self.folds_in_a_pass - 1, 1)

    @property
    def folds_in_a_pass(self) -> float:
        """How many folds hold as many rows as the whole test set."""
        task = self.study.tasks[0]
        return task.rows / float(np.mean([len(fold.cases.positive) for fold in task.folds]))

    @property
    def share_worked(self) -> float:
        """Of a fold's rows, under a budget."""
        scope = self.folds[0].scope
        return self.plan.point.workload(scope) / scope.population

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
        # An audit's rows cannot show that the rest are in the same order too.
        has_all_rows = not (self.study.unpaired or self.study.audited)
        pairs = self._pairs(model, other)
        return (
            as_many_runs
            and has_all_rows
            and all(new.ranking.ranks_like(old.ranking) for new, old in pairs)
        )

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

    def disagreement(self, model: str) -> Disagreement:
        if model not in self._gaps:
            found = []
            for fold in self.folds:
                moves = fold.mean_places(model, fold.scope.sample)
                moves -= fold.mean_places(self.study.reference, fold.scope.sample)
                np.abs(moves, out=moves)
                found.append(Disagreement(float(moves.max()), float(moves.mean())))
            self._gaps[model] = max(found, key=lambda each: each.largest)
        return self._gaps[model]

    def placement_changes(self, model: str) -> PlacementChanges:
        if model not in self._placements:
            self._placements[model] = PlacementChanges(self.folds, model, self.study.reference)
        return self._placements[model]

    def _pairs(self, model: str, other: str) -> Iterable[tuple[SweptRun, SweptRun]]:
        for fold in self.folds:
            yield from zip(fold.runs[model], fold.runs[other], strict=False)


def measure(
    study: Study,
    plan: Plan,
    progress: Progress = SILENT,
    sorted_as: Measurement | None = None,
    for_charts: bool = True,
) -> Measurement:
    """`sorted_as` is a measurement of the same scores, whose sorting is used again."""
    plan = plan.for_study(study)
    places = [
        (task_at, fold_at, task, fold)
        for task_at, task in enumerate(study.tasks)
        for fold_at, fold in enumerate(task.folds)
        if _is_swept(fold, task, plan)
    ]
    if not any(is_averaged(task, study) for _, _, task, _ in places):
        raise ComparerError("No task has two rows of each class. Check the labels.")
    given = [fold for *_, fold in places]
    folds = list(map(scarce_labels.audited_rows, given)) if study.audited else given
    progress.stage("Sorting")
    rankings = _rankings_of(sorted_as) if sorted_as else _rank_all(folds)

    passes = [1 + sum(map(len, fold.scores.values())) for fold in folds]
    progress.stage("Resampling", int(np.dot(passes, [len(fold.cases.positive) for fold in folds])))
    settings, has_periods = plan.settings, varying_groups(folds[0].cases, plan) is not None
    bootstrap = Bootstrap(
        settings.resamples, settings.seed, progress, PERIOD_RESAMPLES * has_periods
    )
    weight_scale = _weight_scale(folds, study, plan)
    scopes = [scope_of(fold, study, plan, bootstrap, weight_scale) for fold in folds]
    if study.unpaired:
        plan, swept = _sweep_arms(study, plan, scopes, rankings)
        restated = None
        if not plan.prevalence:
            common = replace(plan, common_prevalence=arms.pooled_prevalence(scopes))
            restated = Measurement(
                study, *_sweep_arms(study, common, scopes, rankings), weight_scale
            )
        return Measurement(study, plan, swept, weight_scale, restated)

    has_charts = for_charts and _has_curves(study) and not plan.point.queue
    swept = []
    for (task_at, fold_at, task, _), fold, measured, ranked in zip(
        places, folds, scopes, rankings, strict=True
    ):
        scope = measured.at_prevalence(plan.prevalence)
        workloads = chart_workloads(scope, plan) if has_charts else []
        runs = sweep_runs(scope, ranked, study.reference, task.name, plan, workloads)
        if given[0].cases.labelled is not None and not plan.point.needs_labels:
            runs = _with_cuts_from_all_rows(runs, study, plan, ranked)
        swept.append(SweptFold(task_at, fold_at, fold.cases, scope, runs, workloads))
    if not (study.sampled or plan.flagged_labels_only):
        plan = replace(plan, is_thin_below_cuts=any(fold.is_thin_below_cuts for fold in swept))
    return Measurement(study, plan, swept, weight_scale)


def _is_swept(fold: Fold, task: Task, plan: Plan) -> bool:
    """At a stated threshold, a task of one class still has its recall or false alerts to guard."""
    positive = fold.cases.positive
    if task.positives in (0, task.rows):
        return bool(plan.point.promises)
    return bool(positive.any() and not positive.all())


def _has_curves(study: Study) -> bool:
    return study.is_one_ranking and study.folds[0].cases.labelled is None


def _with_cuts_from_all_rows(
    runs: dict[str, list[SweptRun]], study: Study, plan: Plan, ranked: dict[str, list[Ranking]]
) -> dict[str, list[SweptRun]]:
    (fold,) = study.folds
    of_all_rows = _rank_all([fold])[0] if study.audited else ranked
    cuts = scarce_labels.cuts_on_all_rows(fold, of_all_rows, study.reference, plan)
    if study.alerts_only:
        scarce_labels.check_lists_reach(cuts, plan)
    return scarce_labels.with_known_cuts(runs, cuts, fold.cases if study.audited else None)


def _sweep_arms(
    study: Study, plan: Plan, scopes: list[Scope], rankings: list[dict[str, list[Ranking]]]
) -> tuple[Plan, list[SweptFold]]:
    by_model = {model: runs for arm in rankings for model, runs in arm.items()}
    measured = dict(zip(by_model, scopes, strict=True))
    plan = arms.for_arms(plan, measured, study.reference)
    restated = {model: scope.at_prevalence(plan.prevalence) for model, scope in measured.items()}
    runs = arms.sweep_arms(restated, by_model, study.reference, plan)
    return plan, [
        SweptFold(0, at, fold.cases, restated[model], {model: runs[model]}, [])
        for at, (model, fold) in enumerate(zip(by_model, study.folds, strict=True))
    ]


def _rankings_of(measurement: Measurement) -> list[dict[str, list[Ranking]]]:
    return [
        {model: [run.ranking for run in runs] for model, runs in fold.runs.items()}
        for fold in measurement.folds
    ]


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


def _weight_scale(folds: list[Fold], study: Study, plan: Plan) -> float:
    means = [fold.cases.weights.mean() for fold in folds if fold.cases.weights is not None]
    if study.sampled:  # the table's mean, not its sample's
        means = [means[0] * study.sampled.fetched / study.rows]
    mean = float(np.mean(means)) if means and not plan.point.counts_rows else 1.0
    return 1 / mean if mean < LEAST_MEAN_WEIGHT else 1.0
