"""The rows that show a study's tasks, runs and folds."""

from dataclasses import dataclass

from comparer.document import types as doc
from comparer.phrasing import count, decimal, quoted, signed
from comparer.report import views

WORST_TASKS_SHOWN = 10


@dataclass(frozen=True)
class TaskRow:
    """One task, for one candidate, on the deciding metric."""

    task: doc.Task
    pair: list[doc.Model]
    gap: doc.Difference
    judged: bool
    blocks: bool


def task_rows(report: doc.Comparison, candidate: str) -> list[TaskRow]:
    """Worst first: those that block a win, then by difference. Those not judged come last."""
    key, rows = report.rule.metric, []
    for task in report.tasks:
        models = {model.name: model for model in task.models}
        found = next(each for each in task.comparisons if each.candidate == candidate)
        pair = [models[report.reference], models[candidate]]
        rows.append(TaskRow(task, pair, found.differences[key], found.judged, found.blocks))

    def place(row: TaskRow) -> tuple[bool, bool, float]:
        difference = row.gap.value or 0
        return not row.blocks, not row.judged, difference * report.rule.traits[key].direction

    return sorted(rows, key=place)


def task_candidates(report: doc.Comparison) -> list[str]:
    blocked = {each.candidate for task in report.tasks for each in task.comparisons if each.blocks}
    return views.candidates_to_detail(report, blocked)


def worst_tasks_table(report: doc.Comparison) -> views.Table:
    rows, key = task_rows(report, report.featured), report.rule.metric
    shown = rows[:WORST_TASKS_SHOWN]
    heading = "Task, worst first" if shown == rows else f"Worst {len(shown)} of {len(rows):,} tasks"
    pair = map(quoted, (report.reference, report.featured))
    return views.Table(
        [
            heading,
            views.said(report, "True cases"),
            *pair,
            *views.difference_header(report),
            "Guard",
        ],
        [
            [
                quoted(row.task.name),
                count(row.task.data.positives),
                *(decimal(views.estimate_of(model.metrics, key).value) for model in row.pair),
                signed(row.gap.value),
                views.span(row.gap, signed),
                views.guard_word(row.judged, row.blocks),
            ]
            for row in shown
        ],
    )


@dataclass(frozen=True)
class Repeats:
    noun: str
    by_model: dict[str, list[doc.Run]]


def all_repeats(report: doc.Comparison) -> list[Repeats]:
    runs = Repeats("run", {model.name: model.runs for model in report.models})
    folds = Repeats("fold", {model.name: model.folds for model in report.models})
    return [each for each in (runs, folds) if any(each.by_model.values())]


def repeats_of(report: doc.Comparison) -> Repeats | None:
    """Those that page one draws."""
    return next(iter(all_repeats(report)), None)


def repeats_table(report: doc.Comparison, repeats: Repeats) -> views.Table:
    """How far the deciding metric varies over the runs or folds of the pair."""
    key, rows = report.rule.metric, []
    means = {model.name: views.estimate_of(model.metrics, key).value for model in report.models}
    for name in (report.reference, report.featured):
        runs = repeats.by_model[name]
        values = [views.estimate_of(run.metrics, key).value for run in runs]
        known = [value for value in values if value is not None]
        spread = min(known, default=None), means[name], max(known, default=None)
        rows.append([quoted(name), count(len(runs)), *map(decimal, spread)])
    metric, nouns = views.capital(report.rule.labels[key]), f"{repeats.noun.title()}s"
    return views.Table([metric, nouns, "Lowest", "Mean", "Highest"], rows)


def tables(report: doc.Comparison) -> list[views.Table]:
    """All that the short formats show of a study."""
    spreads = [repeats_table(report, repeats) for repeats in all_repeats(report)]
    return [*spreads, worst_tasks_table(report)] if report.tasks else spreads


def averaged_over(report: doc.Comparison) -> list[str]:
    return [f"{each.noun}s" for each in all_repeats(report)] + ["tasks"] * bool(report.tasks)
