"""Some of a study's rows: all of them, a task, a slice or a period."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from comparer.arrays import Bools, Ints
from comparer.measure.folds import SweptFold, SweptRun
from comparer.measure.measurement import Measurement, is_averaged
from comparer.measure.metrics import Metric, Source
from comparer.measure.readings import Reading, read_curve
from comparer.measure.scope import Scope
from comparer.stats.intervals import Resampled
from comparer.stats.ranking import Sample, rank


@dataclass(frozen=True, eq=False)
class Subset:
    rows: Mapping[SweptFold, Ints | None]
    """None stands for all of a fold's rows."""
    task: str | None = None
    column: str | None = None
    value: str | None = None
    classes: Literal["as overall", "as measured", "at the common prevalence"] = "as overall"
    """Whether its negatives are reweighted as the whole fold's are, not at all, or to its mix."""
    kept_scopes: dict[SweptFold, Scope] | None = None
    """For a subset that is measured several times. A guard's thousands would fill the memory."""

    @property
    def place(self) -> tuple[str | None, str | None, str | None]:
        """The same for a slice and for its cases among all negatives."""
        return self.task, self.column, self.value

    @property
    def is_group(self) -> bool:
        """A slice or a task, and not all the rows."""
        return any(self.place)


def everything(measurement: Measurement) -> Subset:
    study = measurement.study
    return Subset({f: None for f in measurement.folds if is_averaged(study.tasks[f.task], study)})


def tasks(measurement: Measurement) -> list[Subset]:
    rows: list[dict[SweptFold, Ints | None]] = [{} for _ in measurement.study.tasks]
    for fold in measurement.folds:
        rows[fold.task][fold] = None
    return [Subset(own, task.name) for own, task in zip(rows, measurement.study.tasks, strict=True)]


@dataclass(frozen=True)
class Part:
    """A subset's rows in one fold. Cuts are the whole fold's; curves are the part's own."""

    fold: SweptFold
    rows: Ints | None
    subset: Subset
    fpr: tuple[float, float]
    resampled: bool
    _readings: dict[tuple[str, Source, bool], list[Reading]] = field(default_factory=dict)

    @property
    def index(self) -> Ints | slice:
        """Picks its rows from any array of the fold's."""
        return slice(None) if self.rows is None else self.rows

    @cached_property
    def sample(self) -> Sample:
        whole = self.fold.scope.sample
        return whole if self.rows is None else whole.take(self.rows)

    @cached_property
    def cases(self) -> int:
        return int(np.count_nonzero(self.sample.positive))

    def bearing_on(self, metric: Metric, positive: bool) -> Sample:
        """The rows that the metric rests on, each weighing what it counts for there."""
        if metric.source == "flagged":
            return self.fold.scope.sample.take(self._flagged_rows)
        sample = self.sample
        if metric.source != "curve" and sample.weights is not None:
            cuts = [run.cut for runs in self.fold.runs.values() for run in runs]
            heaviest = max(cut.counts.unseen.heaviest for cut in cuts)
            light = sample.weights <= heaviest
            # Negatives that were thinned throughout are all heavier than any flagged case.
            if (light & (sample.positive == positive)).any():
                sample = sample.take(np.flatnonzero(light))
        has_amounts = positive and metric.amount in sample.amounts
        return sample.weighted_by(metric.amount) if has_amounts else sample

    @cached_property
    def scope(self) -> Scope:
        whole = self.fold.scope
        if self.rows is None:
            return whole
        kept = self.subset.kept_scopes
        if kept is None or not self.resampled:
            scope = (whole if self.resampled else whole.unresampled).within(self.sample)
        else:
            scope = kept[self.fold] = kept.get(self.fold) or whole.within(self.sample)
        if self.subset.classes == "at the common prevalence":
            return scope.at_prevalence(whole.prevalence)
        return scope.as_measured() if self.subset.classes == "as measured" else scope

    @cached_property
    def _flagged_rows(self) -> Ints:
        flagged = self.fold.flagged_by_any
        return np.flatnonzero(flagged) if self.rows is None else self.rows[flagged[self.rows]]

    @cached_property
    def _flagged_scope(self) -> Scope:
        whole = self.fold.scope if self.resampled else self.fold.scope.unresampled
        return whole.within(whole.sample.take(self._flagged_rows))

    def measure(self, metric: Metric) -> dict[str, list[Resampled]]:
        """By model, for each run."""
        return {
            model: list(
                map(metric.measure, self.readings(model, metric.source, metric.holds_the_cut))
            )
            for model in self.fold.runs
        }

    def readings(self, model: str, source: Source, holds_the_cut: bool = False) -> list[Reading]:
        """One for each run."""
        runs, key = self.fold.runs[model], (model, source, holds_the_cut)
        if source == "flagged":
            return [run.cut.counts_within(self._flagged_scope, self._flagged_rows) for run in runs]
        if self.rows is None:
            return [run.reading(source) for run in runs]
        if key not in self._readings:
            self._readings[key] = [
                self._read(run, self.rows, source, holds_the_cut) for run in runs
            ]
        return self._readings[key]

    def _read(self, run: SweptRun, rows: Ints, source: Source, holds_the_cut: bool) -> Reading:
        if source == "curve":
            ranking = rank(run.ranking.scores[rows], self.sample.positive)
            return read_curve(self.scope, ranking, self.fpr)[0]
        if source == "priced":
            return run.cut.priced_within(self.scope, rows)
        cut = run.cut_for(source)
        return (cut.counts_within if holds_the_cut else cut.drifting_within)(self.scope, rows)

    def cases_found(self, model: str) -> float:
        return self.rows_flagged(model, self.sample.positive)

    def rows_flagged(self, model: str, among: Bools | slice = slice(None)) -> float:
        """On average over the model's runs, and whatever they weigh."""
        runs = self.fold.runs[model]
        return float(sum(run.cut.shares[self.index][among].sum() for run in runs) / len(runs))
