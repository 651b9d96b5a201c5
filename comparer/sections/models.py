"""The data, the models and the tasks, as the result describes them."""

import math
from dataclasses import replace

import numpy as np

from comparer.decide.judging import Review, is_about_cases
from comparer.document import types as doc
from comparer.measure.arms import pooled_prevalence
from comparer.measure.scope import VALUE
from comparer.measure.subsets import Subset
from comparer.measure.thresholds import printed_threshold
from comparer.measure.values import Values
from comparer.sections import estimates
from comparer.sections.rough import total_is_unknown


def data(values: Values, rows: int, positives: int) -> doc.Data:
    study, scopes = values.study, [part.scope for part in values.parts]
    weighted = not study.audited and any(scope.sample.weights is not None for scope in scopes)
    scored = rows if study.sampled else sum(len(scope.sample.positive) for scope in scopes)
    rates = [scope.positives[0] / scope.population for scope in scopes]
    prevalence = float(np.mean(rates)) if rates else positives / max(rows, 1)
    if study.unpaired:
        prevalence = pooled_prevalence(scopes)
    plan, labelled = values.measurement.plan, study.folds[0].cases.labelled
    if study.sampled:
        units = study.sampled.clusters or (rows, positives, rows - positives)
    else:
        by_class = [values.support(side).units for side in (True, False)]
        units = (_clusters(values) if study.clustered else rows, by_class[0], by_class[1])
    return doc.Data(
        rows=rows,
        positives=positives,
        prevalence=None if total_is_unknown(values.measurement) else prevalence,
        population=sum(s.population for s in scopes) * (rows / scored) if weighted else float(rows),
        restated_prevalence=plan.prevalence,
        units=units[0],
        positive_units=units[1],
        negative_units=units[2],
        dropped=study.dropped if values.subset.task is None else [],
        clustered=study.clustered,
        weighted=bool(plan.settings.weight) if study.sampled else weighted,
        audited=study.audited,
        labelled=None if labelled is None else int(labelled.sum()),
        unpaired=study.unpaired,
        value=total_value(values),
    )


def total_value(values: Values) -> float | None:
    if len(values.parts) != 1 or VALUE not in (scope := values.parts[0].scope).amount_totals:
        return None
    return float(scope.amount_totals[VALUE][0] * scope.to_population)


def _clusters(values: Values) -> int:
    units = [part.sample.units for part in values.parts]
    return int(np.count_nonzero(np.bincount(np.concatenate(units)))) if units else 0


def model(values: Values, name: str) -> doc.Model:
    """On all the tasks, or on one."""
    plan, study = values.measurement.plan, values.study
    has_cuts = plan.point.is_named and bool(values.parts)
    described = doc.Model(
        name=name,
        lower_is_positive=plan.settings.sign(name) < 0,
        threshold=None,
        rounded_threshold=None,
        matching_threshold=None,
        metrics=estimates.metrics(values, name),
        confusion=estimates.confusion(values, name) if has_cuts else None,
    )
    if has_cuts and len(parts := values.parts_of(name)) == len(study.runs[name]) == 1:
        (run,) = parts[0].fold.runs[name]
        matched = None if plan.flagged_labels_only or study.audited else run.matched
        exact = plan.settings.sign(name) * run.cut.threshold
        described = replace(
            described,
            threshold=None if math.isnan(exact) else estimates.score(exact),
            rounded_threshold=estimates.threshold(run.cut, name, plan),
            matching_threshold=estimates.threshold(matched, name, plan),
        )
    if not values.parts:
        return described
    folds = _folds(values, name) if values.subset.task is None and not study.unpaired else []
    return replace(described, runs=_runs(values, name), folds=folds)


def _runs(values: Values, name: str) -> list[doc.Run]:
    if not values.study.has_runs:
        return []
    return [
        doc.Run(run, estimates.point_metrics(values, name, at), _own_threshold(values, name, at))
        for at, run in enumerate(values.study.runs[name])
    ]


def _folds(values: Values, name: str) -> list[doc.Run]:
    folds, found = values.study.tasks[0].folds, []
    for at, fold in enumerate(folds if len(folds) > 1 else ()):
        if rows := {each: None for each in values.subset.rows if each.fold == at}:
            own = Values(values.measurement, Subset(rows))
            threshold = None if values.study.has_runs else _own_threshold(own, name, 0)
            found.append(doc.Run(fold.name, estimates.point_metrics(own, name), threshold))
    return found


def _own_threshold(values: Values, name: str, run: int) -> doc.Score | None:
    plan = values.measurement.plan
    if len(values.parts) > 1 or not plan.point.is_named:
        return None
    printed = printed_threshold(values.parts[0].fold.runs[name][run].cut)
    return None if math.isnan(printed) else estimates.score(plan.settings.sign(name) * printed)


def tasks(review: Review) -> list[doc.Task]:
    study, plan, described = review.study, review.plan, []
    for task, subset in zip(study.tasks, review.tasks, strict=False):
        values, comparisons = Values(review.measurement, subset), []
        for name, judgement in review.judgements.items():
            guards = [guard for guard in judgement.guards if guard.check.subset is subset]
            gaps = {m.key: values.difference(name, study.reference, m) for m in plan.metrics}
            gaps |= {guard.check.metric.key: guard.interval for guard in guards}
            comparisons.append(
                doc.TaskComparison(
                    name,
                    {key: estimates.difference(gap) for key, gap in gaps.items()},
                    judged=any(guard.judged for guard in filter(is_about_cases, guards)),
                    shown_worse=any(guard.shown_worse for guard in guards),
                    blocks=any(map(judgement.is_blocked_by, guards)),
                )
            )
        models = [model(values, name) for name in study.runs]
        described.append(
            doc.Task(task.name, data(values, task.rows, task.positives), models, comparisons)
        )
    return described


def cases_found(review: Review, candidate: str) -> doc.Estimate | None:
    """Beyond the reference's. Folds and tasks have cuts of their own, and no one count."""
    plan, gaps = review.plan, review.differences[candidate]
    if not plan.point.is_named or len(review.measurement.folds) > 1:
        return None
    scope = review.measurement.only_fold.scope
    if plan.point.terms.holds == "alerts" and plan.decider.key != "recall":
        return doc.Estimate(*estimates.ends(gaps["precision"].interval, plan.point.workload(scope)))
    return doc.Estimate(*estimates.ends(gaps[plan.recall.key].interval, scope.cases))


def value_found(review: Review, candidate: str) -> doc.Estimate | None:
    if not (total := total_value(review.overall)):
        return None
    return doc.Estimate(
        *estimates.ends(review.differences[candidate]["value_found"].interval, total)
    )
