"""From paired rows to a `Study`."""

from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow as pa

from comparer.arrays import Bools, Floats, Ints
from comparer.document.types import Dropped
from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.cells.categories import Categories, encode, rows_of_each
from comparer.inputs.cells.labels import UNLABELLED
from comparer.inputs.cells.periods import group_periods, in_sequence
from comparer.inputs.cells.ranges import in_ranges
from comparer.inputs.study.ordering import content_order
from comparer.inputs.study.rows import Rows, ScoreKey, in_any
from comparer.inputs.study.study import Cases, Fold, Groups, Origin, Study, Task
from comparer.options.model_files import in_natural_order
from comparer.options.settings import Settings

EVERY_ROW = slice(None)
type Selection = Ints | slice


def build_study(
    rows: Rows, runs: dict[str, list[str]], settings: Settings, origin: Origin
) -> Study:
    """Uses up `rows`."""
    reference = settings.reference or next(iter(runs))
    for key in rows.scores:
        if settings.sign(key.model) < 0:
            rows.scores[key] = -rows.scores[key]
    task_names, fold_names = _name_divisions(rows)
    if rows.weights is not None and not rows.weights.all():
        rows.keep(rows.weights != 0)
    unlabelled = rows.never_labelled()
    unlabelled_scores = {}
    if len(rows.scores) == len(runs) and not rows.divisions:
        unlabelled_scores = {key.model: each[unlabelled] for key, each in rows.scores.items()}
    dropped = _drop_incomplete(rows, unlabelled)
    positives = rows.count(rows.is_positive())
    if not positives or not any((labels == 0).any() for labels in rows.labels.values()):
        raise ComparerError(
            f"No {'negative' if positives else 'positive'} row is left once rows with a missing "
            "value or a zero weight are dropped. Comparing needs both classes."
        )

    rows.clusters = rows.clusters and rows.clusters.compact()
    for columns in (rows.guards, rows.slices):
        columns.update({name: as_slices(each) for name, each in columns.items()})
    rows.per = rows.per and in_sequence(rows.per)
    rows.periods = rows.periods and group_periods(rows.periods, positives)
    rows.keep(content_order(rows, reference))
    count, clustered = rows.count(rows.has_label()), rows.clusters is not None
    tasks = _tasks(rows, runs, task_names, fold_names)
    if rows.unpaired:
        tasks = [_as_arms(task, list(runs)) for task in tasks]
    study = Study(
        tasks, runs, reference, count, positives, clustered, dropped, unlabelled_scores, origin
    )
    return replace(
        study, audited=rows.audited, alerts_only=rows.alerts_only, unpaired=rows.unpaired
    )


def _as_arms(task: Task, models: list[str]) -> Task:
    arms = {fold.name: fold for fold in task.folds}
    return replace(task, folds=[replace(arms[m], scores={m: arms[m].scores[m]}) for m in models])


def as_slices(values: Categories) -> Categories:
    if pa.types.is_floating(values.names.type):
        values = in_ranges(values.names.to_numpy()[values.codes])
    return values.compact()


def _name_divisions(rows: Rows) -> tuple[list[str], list[str]]:
    """Leaves a task and a fold column at most, and no name without rows.

    This comes before any row is dropped, so that a task or a fold cannot vanish unseen.
    """
    task_names, fold_names = [""], [""]
    if tasks := rows.divisions.get("task"):
        used, task_codes = np.unique(tasks.codes, return_inverse=True)
        rows.divisions["task"] = Categories(task_codes, tasks.names.take(used))
        task_names = tasks.names.take(used).to_pylist()
        capacity.check_count("tasks", len(task_names) * len(rows.labels), "--task")
    if folds := rows.divisions.get("fold"):
        names, codes = folds.names.to_pylist(), folds.codes
        if repeats := rows.divisions.pop("run", None):
            used, codes = np.unique(repeats.codes * len(names) + codes, return_inverse=True)
            capacity.check_count("folds", len(used), "--run and --fold")
            repeat_names = repeats.names.to_pylist()
            names = [f"{repeat_names[at // len(names)]}/{names[at % len(names)]}" for at in used]
        used = np.array(sorted(np.unique(codes), key=lambda at: in_natural_order(names[at])))
        places = np.zeros(len(names), np.int32)
        places[used] = np.arange(len(used))
        fold_names = [names[at] for at in used]
        rows.divisions["fold"] = Categories(places[codes], pa.array(fold_names), ordered=True)
    return task_names, fold_names


def _drop_incomplete(rows: Rows, unlabelled: Bools) -> list[Dropped]:
    """A row that one model did not score for a label loses that label, for every model."""
    dropped = [Dropped(None, 0, 0, rows.count(unlabelled))] if unlabelled.any() else []
    unscored = {key: np.isnan(each) for key, each in rows.scores.items() if np.isnan(each).any()}
    for model in dict.fromkeys(key.model for key in unscored):
        own = [
            (gaps, rows.labels[key.label]) for key, gaps in unscored.items() if key.model == model
        ]
        positive, negative, neither = (
            in_any(gaps & (labels == side) for gaps, labels in own) for side in (1, 0, UNLABELLED)
        )
        negative, neither = negative & ~positive, neither & unlabelled
        if rows.labelled is not None:
            negative, neither = negative & rows.labelled, negative & ~rows.labelled
        counts = list(map(rows.count, (positive, negative, neither)))
        if any(counts):
            dropped.append(Dropped(model, *counts))
    for key, gaps in unscored.items():
        rows.labels[key.label] = np.where(gaps, UNLABELLED, rows.labels[key.label])
    if not (complete := rows.has_label()).all():
        rows.keep(complete)
    return dropped


def _tasks(
    rows: Rows, runs: dict[str, list[str]], task_names: list[str], fold_names: list[str]
) -> list[Task]:
    whole = _all_cases(rows)
    blocks = _blocks(rows, len(task_names), len(fold_names))
    is_only_task = len(task_names) * len(rows.labels) == 1
    tasks = {}
    for label, labels in rows.labels.items():
        scores = {
            model: [rows.scores.pop(ScoreKey(model, run, label)) for run in own]
            for model, own in runs.items()
        }
        every_row = Fold("", _with_labels(whole, labels), scores)
        for task_name, own_blocks in zip(task_names, blocks, strict=True):
            name = ": ".join(filter(None, (task_name, label)))
            selections = [_labelled(block, labels) for block in own_blocks]
            folds = [
                replace(every_row.take(own), name=fold_name)
                for fold_name, own in zip(fold_names, selections, strict=True)
            ]
            for fold in folds:
                _check_fold(fold, name, is_only_task)
            tasks[task_name, label] = Task(name, folds, *_distinct(rows, folds, selections))
    return [tasks[key] for key in product(task_names, rows.labels)]


def _blocks(rows: Rows, tasks: int, folds: int) -> list[list[Selection]]:
    """The rows of each task and fold."""
    if not rows.divisions:
        return [[EVERY_ROW]]
    steps = {"task": folds, "fold": 1}
    codes = sum(each.codes * steps[option] for option, each in rows.divisions.items())
    each = rows_of_each(np.asarray(codes), tasks * folds)
    return [list(each[start : start + folds]) for start in range(0, len(each), folds)]


def _labelled(block: Selection, labels: Ints) -> Selection:
    known = labels[block] != UNLABELLED
    return block if known.all() else np.arange(len(labels))[block][known]


def _distinct(rows: Rows, folds: list[Fold], selections: list[Selection]) -> tuple[int, int]:
    """A task's rows and positives."""
    positive = np.concatenate([fold.cases.positive for fold in folds])
    if rows.identity is None:
        return len(positive), int(np.count_nonzero(positive))
    identity = np.concatenate([rows.identity[own] for own in selections])
    return len(np.unique(identity)), len(np.unique(identity[positive]))


def _check_fold(fold: Fold, task: str, is_only_task: bool) -> None:
    positive = fold.cases.positive
    names = {"task": task, "fold": fold.name}
    where = ", ".join(f"{kind} {name!r}" for kind, name in names.items() if name)
    if not len(positive):
        raise ComparerError(
            f"No row with a label and every model's score is in {where}. Every task needs rows in "
            "every fold: add them, or leave it out with --where or --label."
        )
    if is_only_task and positive.all() == positive.any():
        raise ComparerError(
            f"No {'negative' if positive.any() else 'positive'} row is in {where}, so it cannot be "
            "ranked. Use fewer or stratified folds, or pool them with --fold none."
        )


def _all_cases(rows: Rows) -> Cases:
    """With every row, and no labels as yet."""
    count = len(next(iter(rows.labels.values())))
    unit_of = rows.clusters.codes if rows.clusters else rows.identity
    return Cases(
        np.zeros(0, bool),
        np.arange(count, dtype=np.int32) if unit_of is None else _in_order_of_appearance(unit_of),
        rows.weights,
        {name: as_groups(each) for name, each in rows.slices.items()},
        {name: as_groups(each) for name, each in rows.guards.items()},
        as_groups(rows.periods) if rows.periods else None,
        {name: _in_order_of_appearance(c.codes) for name, c in rows.possible_clusters.items()},
        as_groups(rows.per) if rows.per else None,
        rows.amounts.get("value"),
        rows.amounts.get("cost"),
        rows.labelled,
        as_groups(rows.possible_folds) if rows.possible_folds else None,
    )


def _with_labels(whole: Cases, labels: Ints) -> Cases:
    positive = labels == 1

    def of_positives(amounts: Floats | None) -> Floats | None:
        return None if amounts is None else amounts * positive

    values, miss_costs = of_positives(whole.values), of_positives(whole.miss_costs)
    return replace(whole, positive=positive, values=values, miss_costs=miss_costs)


def as_groups(categories: Categories) -> Groups:
    return Groups(categories.codes, categories.names.to_pylist(), categories.ordered)


def _in_order_of_appearance(codes: Ints) -> Ints:
    """Numbers that do not depend on how the clusters' or cases' names are spelled."""
    return np.asarray(encode(pa.array(codes)).indices.to_numpy())
