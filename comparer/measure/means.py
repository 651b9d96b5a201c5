"""A metric's mean over runs, folds and tasks."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from comparer.arrays import Floats
from comparer.measure.subsets import Part
from comparer.stats.intervals import Resampled
from comparer.stats.variation import poisson_shortfall


def mean_of_parts(
    measured: list[tuple[Part, list[Resampled]]], repeats_of_a_row: float, has_folds: bool
) -> Resampled:
    """From each part's runs."""
    by_fold = defaultdict(list)
    for part, runs in measured:
        by_fold[part.fold.fold].append([_in_a_mean(run, part.cases) for run in runs])
    grid = np.array([np.mean(tasks, axis=0) for tasks in by_fold.values()])
    everyone = [run for _, runs in measured for run in runs]
    pooled = _pooled(everyone, grid, len(measured) / repeats_of_a_row, has_folds)
    return replace(pooled, parts=len(measured))


def mean_of_runs(runs: list[Resampled], has_folds: bool) -> Resampled:
    """In one part."""
    if len(runs) == 1:
        return runs[0]
    return _pooled(runs, np.array([[run.lanes for run in runs]]), 1, has_folds)


def _in_a_mean(metric: Resampled, cases: int) -> Floats:
    """A small part lacks a class in some resamples, and resampling understates its spread."""
    deviations = np.nan_to_num(metric.lanes - metric.value)
    return np.asarray(metric.value + deviations * math.sqrt(poisson_shortfall(cases)))


def _pooled(metrics: list[Resampled], grid: Floats, parts: float, has_folds: bool) -> Resampled:
    """`grid` is [fold, run, lane].

    An unseen case falls in one of the `parts`, and so moves their mean that much less.
    """
    # A fold's runs share its rows and its training rows, and so are one repeat.
    repeats = grid.mean(axis=1) if has_folds else grid[0]

    def cases(counts: list[float]) -> float:
        mean_inverse = float(np.mean(1 / np.clip(counts, 1e-9, None)))
        return parts / mean_inverse if mean_inverse else math.inf

    return replace(
        metrics[0],
        lanes=repeats.mean(axis=0),
        repeats=repeats,
        runs=tuple(grid[:, :, 0].mean(axis=0).tolist()),
        cases_down=cases([each.cases_down for each in metrics]),
        cases_up=cases([each.cases_up for each in metrics]),
        cases_alone=cases([each.cases_alone for each in metrics]),
        floor=float(np.mean([each.floor for each in metrics])),
        ceiling=float(np.mean([each.ceiling for each in metrics])),
        least=min(each.least for each in metrics),
        most=max(each.most for each in metrics),
        jumps=any(each.jumps for each in metrics),
    )
