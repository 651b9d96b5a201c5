"""Every model's metrics on one subset, as means over its runs, folds and tasks."""

import math
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import numpy as np

from comparer.arrays import Floats
from comparer.measure.measurement import Measurement
from comparer.measure.metrics import Metric
from comparer.measure.subsets import Part, Subset, tasks
from comparer.stats.intervals import Inference, Interval, Resampled
from comparer.stats.support import Support, effective_periods, support
from comparer.stats.variation import Design, Prior, poisson_shortfall, prior_from_tasks


class Values:
    """Computed when first asked for. Without `resampled`, a part of a fold has lane 0 alone."""

    def __init__(self, measurement: Measurement, subset: Subset, resampled: bool = True) -> None:
        self.measurement, self.subset = measurement, subset
        self.study, self.settings = measurement.study, measurement.plan.settings
        self.parts = [
            Part(fold, rows, subset, self.settings.fpr, resampled)
            for fold, rows in subset.rows.items()
            if rows is None or len(rows)
        ]
        self._metrics: dict[str, dict[str, Resampled]] = {}
        self._supports: dict[tuple[bool, bool, str], Support] = {}

    def of(self, model: str, metric: Metric) -> Resampled:
        if metric.key not in self._metrics:
            self._metrics[metric.key] = self._measure(metric)
        return self._metrics[metric.key][model]

    def interval(self, model: str, metric: Metric, widening: float = 1.0) -> Interval:
        return self.inference(metric).interval(self.of(model, metric), widening)

    def difference(self, new: str, old: str, metric: Metric, widening: float = 1.0) -> Interval:
        measurement, alike = self.measurement, False
        pair = [self.of(new, metric), self.of(old, metric)]
        if old == self.study.reference:
            follows_ranks = metric.source in ("curve", "matched")
            alike = new in (measurement.ranks_alike if follows_ranks else measurement.flags_alike)
            if pair[0].floor > pair[0].least and metric.source == "curve":
                # Rows of either class show how far an unseen case could fall.
                pair = [each.falling_by(measurement.disagreement(new) ** 2) for each in pair]
        lender = self.of(
            max(self.study.runs, key=lambda model: len(self.study.runs[model])), metric
        )
        inference = self.inference(metric)
        if self.subset.task is not None and len(lender.by_repeat) > 1:
            prior = self._prior(new, old, metric, inference.design)
            inference = replace(inference, design=replace(inference.design, prior=prior))
        return inference.difference(pair[0], pair[1], widening, alike, lender)

    def _prior(self, new: str, old: str, metric: Metric, design: Design) -> Prior | None:
        priors = self.measurement.priors
        if (new, old, metric.key) not in priors:
            each_task = (Values(self.measurement, task) for task in tasks(self.measurement))
            pairs = [[each.of(m, metric).by_repeat for m in (new, old)] for each in each_task]
            priors[new, old, metric.key] = prior_from_tasks(pairs, design)
        return priors[new, old, metric.key]

    def inference(self, metric: Metric) -> Inference:
        settings = self.settings
        design = Design(
            settings.resamples,
            min(each.effective for each in self._supports_of(metric)),
            self.periods,
            settings.paired_runs,
            self.measurement.fold_overlap,
        )
        return Inference(settings.confidence, settings.seed, design)

    def lacking(self, metric: Metric) -> Support | None:
        """The class that has too little evidence for a verdict on this metric, if one has."""
        return next((each for each in self._supports_of(metric) if not each.is_enough), None)

    def support(self, positive: bool, metric: Metric | None = None) -> Support:
        """Of all the rows of a class, or of those that a metric rests on."""
        key = (
            positive,
            metric is not None and metric.source != "curve",
            metric.amount if metric else "",
        )
        if key not in self._supports:
            samples = [
                part.bearing_on(metric, positive) if metric else part.sample for part in self.parts
            ]
            self._supports[key] = support(samples, positive, self.study.clustered)
        return self._supports[key]

    @cached_property
    def periods(self) -> float:
        return effective_periods([part.sample for part in self.parts])

    @property
    def prevalence(self) -> float:
        """As the metrics see it, which may be restated."""
        return float(np.mean([part.scope.prevalence for part in self.parts]))

    @property
    def measured_prevalence(self) -> float:
        samples = [part.sample for part in self.parts]
        return float(np.mean([np.average(each.positive, weights=each.weights) for each in samples]))

    @property
    def period_count(self) -> int:
        dated = [part.sample.periods for part in self.parts if part.sample.periods is not None]
        return len(np.unique(np.concatenate(dated))) if dated else 0

    @cached_property
    def repeats_of_a_row(self) -> float:
        """In how many folds of a task the same row is."""
        task = self.study.tasks[0]
        in_these = {part.fold.fold for part in self.parts}
        return max(1.0, sum(len(task.folds[at].cases.positive) for at in in_these) / task.rows)

    def cases_found(self, model: str) -> float:
        return sum(part.cases_found(model) for part in self.parts) / self.repeats_of_a_row

    def _supports_of(self, metric: Metric) -> list[Support]:
        classes = [True] * metric.needs_positives + [False] * metric.needs_negatives
        return [self.support(positive, metric) for positive in classes]

    def _measure(self, metric: Metric) -> dict[str, Resampled]:
        models = self.study.runs
        grid = [
            (
                part,
                {
                    m: [metric.measure(each) for each in part.readings(m, metric.source)]
                    for m in models
                },
            )
            for part in self.parts
        ]
        if len(grid) == 1:
            return {model: _mean_of_runs(grid[0][1][model]) for model in models}
        # Models are averaged over the same parts: those where the metric is defined for all.
        defined = [
            (part, found)
            for part, found in grid
            if not any(math.isnan(run.value) for runs in found.values() for run in runs)
        ]
        if not defined:
            undefined = Resampled(np.full(1 + self.settings.resamples, np.nan), 1, 1).within(0, 1)
            return dict.fromkeys(models, undefined)
        return {m: self._mean([(part, found[m]) for part, found in defined]) for m in models}

    def _mean(self, measured: list[tuple[Part, list[Resampled]]]) -> Resampled:
        by_fold = defaultdict(list)
        for part, runs in measured:
            by_fold[part.fold.fold].append([_in_a_mean(run, part.cases) for run in runs])
        # Either the folds or the runs are one, so this is [fold or run, lane].
        repeats = np.concatenate([np.mean(tasks, axis=0) for tasks in by_fold.values()])
        everyone = [run for _, runs in measured for run in runs]
        return _pooled(everyone, repeats, len(measured) / self.repeats_of_a_row)


def _mean_of_runs(runs: list[Resampled]) -> Resampled:
    return runs[0] if len(runs) == 1 else _pooled(runs, np.array([run.lanes for run in runs]), 1)


def _in_a_mean(metric: Resampled, cases: int) -> Floats:
    """A small part lacks a class in some resamples, and resampling understates its spread."""
    deviations = np.nan_to_num(metric.lanes - metric.value)
    return np.asarray(metric.value + deviations * math.sqrt(poisson_shortfall(cases)))


def _pooled(metrics: list[Resampled], repeats: Floats, parts: float) -> Resampled:
    """An unseen case falls in one of the `parts`, and so moves their mean that much less."""

    def cases(counts: list[float]) -> float:
        mean_inverse = float(np.mean(1 / np.clip(counts, 1e-9, None)))
        return parts / mean_inverse if mean_inverse else math.inf

    return replace(
        metrics[0],
        lanes=repeats.mean(axis=0),
        repeats=repeats,
        cases_down=cases([each.cases_down for each in metrics]),
        cases_up=cases([each.cases_up for each in metrics]),
        cases_alone=cases([each.cases_alone for each in metrics]),
        floor=float(np.mean([each.floor for each in metrics])),
        ceiling=float(np.mean([each.ceiling for each in metrics])),
        least=min(each.least for each in metrics),
        most=max(each.most for each in metrics),
        jumps=any(each.jumps for each in metrics),
    )
