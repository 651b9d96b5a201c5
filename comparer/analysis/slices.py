"""The paired difference within each value of a column, at the overall cut."""

from collections.abc import Iterator

import numpy as np

from comparer.analysis import verdict
from comparer.analysis.estimates import difference, unjudged_difference
from comparer.analysis.evaluation import Evaluation
from comparer.analysis.metrics import AREA_METRICS, measure_areas, measure_cut
from comparer.analysis.operating import counts_of, flag_shares
from comparer.analysis.scope import FEWEST_UNITS, Scope
from comparer.arrays import Bools, Floats, Ints, ratio
from comparer.document import types as doc
from comparer.inputs.study.study import Groups
from comparer.phrasing import counted
from comparer.stats.intervals import Resampled
from comparer.stats.ranking import rank

MOST_SHOWN = 24
# Smaller groups are always pooled, so that a report cannot single out a row.
FEWEST_ROWS = 10


def rows_by_code(codes: Ints, groups: int) -> list[Ints]:
    order = np.argsort(codes.astype(np.int16), kind="stable").astype(np.int32)
    return list(np.split(order, np.bincount(codes, minlength=groups).cumsum()[:-1]))


def slice_metrics(evaluation: Evaluation) -> list[str]:
    """Precision alone would pass a model that stops flagging a slice, so recall comes with it."""
    deciding = verdict.deciding_metric(evaluation.settings)[0]
    return [deciding] if deciding in (*AREA_METRICS, "expected_cost") else ["recall", "precision"]


def compare_slices(evaluation: Evaluation, column: str) -> list[doc.Slice]:
    settings, metrics = evaluation.settings, slice_metrics(evaluation)
    is_guard = column in settings.guard
    groups = list(_groups(evaluation.table.slices[column], evaluation.table.positive, is_guard))
    scopes = [evaluation.scope.within(rows) for _, rows in groups]
    tests = sum(scope.is_enough for scope in scopes) * len(metrics)
    stretch = evaluation.intervals.stretch_for_independent(tests)

    measured: dict[str, list[dict[str, Resampled]]] = {}
    for name, model in evaluation.models.items():
        cut = None if metrics[0] in AREA_METRICS else model.cut
        shares = flag_shares(evaluation.scope, model.ranking, cut) if cut else None
        measured[name] = [
            _measure(evaluation, scope, name, rows, shares)
            for (_, rows), scope in zip(groups, scopes, strict=True)
        ]

    slices = []
    for at, ((value, rows), scope) in enumerate(zip(groups, scopes, strict=True)):
        intervals, theirs = (
            scope.intervals(settings.confidence),
            measured[evaluation.reference.name],
        )
        differences: dict[str, dict[str, doc.Difference]] = {}
        worse: dict[str, list[str]] = {}
        for model in evaluation.candidates:
            differences[model.name], worse[model.name] = {}, []
            for key in metrics:
                pair = measured[model.name][at][key], theirs[at][key]
                if not scope.is_enough:
                    differences[model.name][key] = unjudged_difference(*pair)
                    continue
                interval = intervals.of_difference(*pair, stretch, evaluation.flags_alike(model))
                differences[model.name][key] = difference(interval)
                if verdict.is_shown_worse(key, interval.low, interval.high, settings):
                    worse[model.name].append(key)
        positives = int(scope.sample.positive.sum())
        prevalence = float(ratio(scope.positives[0], scope.population))
        slices.append(
            doc.Slice(value, len(rows), positives, prevalence, scope.is_enough, differences, worse)
        )
    return slices


def _measure(
    evaluation: Evaluation, scope: Scope, name: str, rows: Ints, shares: Floats | Bools | None
) -> dict[str, Resampled]:
    settings = evaluation.settings
    if shares is None:
        ranking = rank(evaluation.table.scores[name][rows], scope.sample.positive)
        return measure_areas(scope, ranking, settings)[0]
    counts = counts_of(scope, shares[rows])
    return {key: measure_cut(key, scope, counts, settings) for key in slice_metrics(evaluation)}


def _groups(values: Groups, positive: Bools, is_guard: bool) -> Iterator[tuple[str, Ints]]:
    """The largest first, then the tail as one. A guard never pools a slice that it could judge."""
    spelled = values.names
    groups = rows_by_code(values.codes, len(spelled))
    tail = []
    for place, at in enumerate(sorted(range(len(groups)), key=lambda at: -len(groups[at]))):
        rows = groups[at]
        fits = place < MOST_SHOWN - (len(groups) > MOST_SHOWN)
        can_judge = is_guard and FEWEST_UNITS <= positive[rows].sum() <= len(rows) - FEWEST_UNITS
        if len(rows) >= FEWEST_ROWS and (fits or can_judge):
            yield spelled[at], rows
        else:
            tail.append(rows)
    if tail:
        yield f"({counted(len(tail), 'other value')})", np.sort(np.concatenate(tail))
