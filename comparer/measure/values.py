"""Every model's metrics on one subset, as means over its runs, folds and tasks."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from comparer.arrays import Floats
from comparer.measure import scarce_labels
from comparer.measure.means import mean_of_parts, mean_of_runs
from comparer.measure.measurement import Measurement
from comparer.measure.metrics import Metric
from comparer.measure.subsets import Part, Subset, everything, tasks
from comparer.stats.intervals import Inference, Interval, Resampled, between_extremes, spanning
from comparer.stats.ranking import Sample
from comparer.stats.support import Support, effective_periods, support
from comparer.stats.variation import Design, Prior, prior_from_tasks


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
        self._supports: dict[tuple[bool, str], Support] = {}

    def of(self, model: str, metric: Metric) -> Resampled:
        if metric.key not in self._metrics:
            self._metrics[metric.key] = self._measure(metric)
        return self._metrics[metric.key][model]

    def new_and_old(self, candidate: str, metric: Metric) -> tuple[float, float]:
        """Its value, and the reference's."""
        return self.of(candidate, metric).value, self.of(self.study.reference, metric).value

    def parts_of(self, model: str) -> list[Part]:
        """All of them, unless each model has rows of its own."""
        return [part for part in self.parts if model in part.fold.runs]

    def interval(self, model: str, metric: Metric, widening: float = 1.0) -> Interval:
        if extremes := self._extreme_labellings(model, None, metric):
            return between_extremes(*(each.interval(model, metric, widening) for each in extremes))
        return self.inference(metric).interval(self.of(model, metric), widening)

    def difference(self, new: str, old: str, metric: Metric, widening: float = 1.0) -> Interval:
        if extremes := self._extreme_labellings(new, old, metric):
            return between_extremes(
                *(each.difference(new, old, metric, widening) for each in extremes)
            )
        measurement, inference = self.measurement, self.inference(metric)
        alike = measurement.ranks_alike if metric.follows_ranks else measurement.flags_alike
        most_runs = max(self.study.runs, key=lambda model: len(self.study.runs[model]))
        lender = self.of(most_runs, metric)
        if self.subset.task is not None and len(lender.by_repeat) > 1:
            prior = self._prior(new, old, metric, inference.design)
            inference = replace(inference, design=replace(inference.design, prior=prior))
        ours, theirs = self._with_unseen_cases(new, old, metric)
        is_alike = old == self.study.reference and new in alike
        found = inference.difference(ours, theirs, widening, is_alike, lender)
        if (restated := measurement.at_common_prevalence) and self.subset.column is None:
            other = Values(restated, everything(restated)).difference(new, old, metric, widening)
            return spanning(found, other)
        if self.study.audited and self.parts:
            (part,) = self.parts
            return scarce_labels.with_cases_below(found, metric, part.scope, part.fold.scope)
        return found

    def _with_unseen_cases(self, new: str, old: str, metric: Metric) -> list[Resampled]:
        """The pair, with what the two rankings together show of a case that the sample lacks."""
        ours, theirs = self.of(new, metric), self.of(old, metric)
        if (influence := self._audited_influence(new, old, metric)) is not None:
            return scarce_labels.audited_difference(ours, theirs, influence, self.parts[0].scope)
        if old != self.study.reference or self.study.unpaired:
            return [ours, theirs]
        # Rows of either class show how far an unseen case could fall, and that such falls happen.
        pair, disagreement = [ours, theirs], self.measurement.disagreement(new)
        if metric.source == "curve" and ours.floor > ours.least:
            pair = [each.falling_by(2 * disagreement.largest - 1) for each in pair]
        if disagreement.has_strays:
            pair = [replace(each, cases_down=each.cases_down / 2) for each in pair]
        return pair

    def _audited_influence(self, new: str, old: str, metric: Metric) -> Floats | None:
        if not self.study.audited or self.subset.column is not None:
            return None
        return scarce_labels.influence_on_difference(self.parts[0].fold, new, old, metric)

    def _extreme_labellings(self, new: str, old: str | None, metric: Metric) -> list[Values]:
        """The worst and the best case, if rows that bear on the metric have no label."""
        if not self.parts or not self.measurement.plan.supports(metric):
            return []
        fold = self.parts[0].fold
        if not len(scarce_labels.open_rows(fold)):
            return []
        rows = self.subset.rows[fold]
        return [
            Values(self.measurement, replace(self.subset, rows={each: rows}))
            for each in scarce_labels.extreme_labellings(fold, rows, new, old, metric)
        ]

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
            min(each.for_student for each in self._supports_of(metric)),
            self.periods,
            settings.paired_runs,
            self.measurement.fold_overlap,
            rows=self._rows_in_clusters,
        )
        return Inference(settings.confidence, settings.seed, design)

    def inference_within_periods(self, metric: Metric) -> Inference:
        """Where variation between periods is what is looked for, and so is no part of chance."""
        inference = self.inference(metric)
        return replace(inference, design=replace(inference.design, periods=0))

    def lacking(self, metric: Metric) -> Support | None:
        """The class that has too little evidence for a verdict on this metric, if one has."""
        return next((each for each in self._supports_of(metric) if not each.is_enough), None)

    def support(self, positive: bool, metric: Metric | None = None) -> Support:
        """Of all the rows of a class, or of those that a metric rests on."""
        key = positive, metric.key if metric and self._rests_on_its_own_rows(metric) else ""
        if key not in self._supports:
            samples = [
                self._bearing_on(part, metric, positive) if metric else part.sample
                for part in self.parts
            ]
            arms = [samples]
            if self.study.unpaired:  # one of them may have no row here
                arms = [samples[at : at + 1] for at in range(len(self.study.runs))]
            found = [support(arm, positive, self.study.clustered) for arm in arms]
            self._supports[key] = min(found, key=lambda each: (each.is_enough, each.effective))
        return self._supports[key]

    def _rests_on_its_own_rows(self, metric: Metric) -> bool:
        is_weighted = any(part.sample.weights is not None for part in self.parts)
        return bool(metric.amount) or (
            is_weighted and (metric.source != "curve" or self.study.audited)
        )

    def _bearing_on(self, part: Part, metric: Metric, positive: bool) -> Sample:
        sample = part.bearing_on(metric, positive)
        influences = [
            self._audited_influence(new, self.study.reference, metric)
            for new in self.study.candidates
        ]
        if influences[0] is None:
            return sample
        sway = np.sqrt(np.mean(np.square(np.array(influences)), axis=0)).clip(1e-300)
        return replace(sample, weights=sample.weights_at(slice(None)) * sway / sway.max())

    @cached_property
    def _rows_in_clusters(self) -> float:
        if not self.study.clustered or any(p.fold.scope.sampling.likeness for p in self.parts):
            return 0.0
        samples = [
            replace(part.sample, units=np.arange(len(part.sample.units), dtype=np.int32))
            for part in self.parts
        ]
        return min(support(samples, side, clustered=False).effective for side in (True, False))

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
    def has_thinned_negatives(self) -> bool:
        return any(part.fold.has_thinned_negatives for part in self.parts)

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

    def rows_of(self, positive: bool) -> float:
        """How many a class has, however few clusters they are in."""
        rows = sum(p.cases if positive else len(p.sample.positive) - p.cases for p in self.parts)
        return rows / self.repeats_of_a_row

    def cases_found(self, model: str) -> float:
        return sum(part.cases_found(model) for part in self.parts_of(model)) / self.repeats_of_a_row

    def _supports_of(self, metric: Metric) -> list[Support]:
        classes = [True] * metric.needs_positives + [False] * metric.needs_negatives
        return [self.support(positive, metric) for positive in classes]

    def left_out(self, metric: Metric) -> list[Part]:
        """Those that a mean cannot be over, because the reference has no value there."""
        if len(self.parts) == 1 or self.study.unpaired:
            return []
        reference = self.study.reference
        return [part for part in self.parts if not _has_value(part.measure(metric)[reference])]

    def _measure(self, metric: Metric) -> dict[str, Resampled]:
        lanes = np.full(self.measurement.folds[0].scope.bootstrap.lanes, np.nan)
        found = dict.fromkeys(self.study.runs, Resampled(lanes, 1, 1).within(0, 1))
        if not self.measurement.plan.supports(metric):
            return found
        grid = [(part, part.measure(metric)) for part in self.parts]
        has_folds = self.measurement.fold_overlap is not None
        if len(grid) == 1 or self.study.unpaired:
            return found | {
                model: mean_of_runs(runs, has_folds)
                for _, own in grid
                for model, runs in own.items()
            }
        # Models are averaged over the same parts. In the verdict, a candidate must not gain by
        # having no value in those where it does badly.
        decides = metric is self.measurement.plan.decider and self.subset.column is None
        needed = [self.study.reference] if decides else self.study.runs
        kept = [(part, own) for part, own in grid if all(_has_value(own[m]) for m in needed)]
        for model in found if kept else ():
            if all(_has_value(own[model]) for _, own in kept):
                parts = [(part, own[model]) for part, own in kept]
                found[model] = mean_of_parts(parts, self.repeats_of_a_row, has_folds)
        return found


def _has_value(runs: list[Resampled]) -> bool:
    return not any(math.isnan(run.value) for run in runs)
