"""Simulated data, and ways to run the product."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, ndtri

import comparer
from comparer import pipeline
from comparer.decide.judging import Review
from comparer.inputs.study.study import Cases, Fold, Study, Task
from comparer.measure.measurement import measure
from comparer.measure.plan import make_plan
from comparer.options.config import make_settings

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "sample_runs"
TRIAGE = SAMPLES / "alert_triage/comparer.toml"


def simulate(rows=2000, prevalence=0.1, seed=0, **gains):
    """Labels, and for each model a score that is higher for positives by its gain."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(rows) < round(rows * prevalence)
    shared = 0.7**0.5 * rng.normal(size=rows)
    scores = {
        name: shared + 0.3**0.5 * rng.normal(size=rows) + gain * labels
        for name, gain in (gains or {"old": 1.5, "new": 2.2}).items()
    }
    return labels.astype(int), scores


def probabilities(rows=20_000, seed=0):
    """Labels, and the true log odds of each."""
    rng = np.random.default_rng(seed)
    logit = rng.normal(-3, 1.5, rows)
    return rng.random(rows) < expit(logit), logit


def simulate_runs(old=4, new=4, gain=0.0, spread=0.1, rows=600, seed=0):
    """Labels, and each model's scores as [run, row]. A run's lift varies by `spread`."""
    labels, scores = simulate(rows, 0.25, seed, old=1.5, new=1.5 + gain)
    rng = np.random.default_rng([seed, 1])
    return labels == 1, {
        name: own + rng.normal(0, 0.2, (runs, rows)) + rng.normal(0, spread, (runs, 1)) * labels
        for (name, own), runs in zip(scores.items(), (old, new), strict=True)
    }


def as_runs(scores):
    return {name: comparer.Runs(list(runs)) for name, runs in scores.items()}


def evenly(count, mean):
    """Normal scores, without noise."""
    return mean + ndtri((np.arange(count) + 0.5) / count)


def in_arms(arms, labels, scores, groups):
    """A live trial's labels, scores and groups, where `arms` has each model's rows."""
    labels, groups = ({m: each[rows] for m, rows in arms.items()} for each in (labels, groups))
    return labels, {model: scores[model][rows] for model, rows in arms.items()}, groups


def compare_restated(how, labels, scores, guard, **options):
    """The same evidence, `weighted` alike, `repeated` as two folds, or as two equal `runs`."""
    rows = len(labels)
    if how == "weighted":
        options["weight"] = np.full(rows, 10.0)
    if how == "runs":
        scores = as_runs({model: [own, own.copy()] for model, own in scores.items()})
    if how == "repeated":
        labels, guard = np.tile(labels, 2), np.tile(guard, 2)
        scores = {model: np.tile(own, 2) for model, own in scores.items()}
        options |= {"fold": np.repeat([0, 1], rows), "id": np.tile(np.arange(rows), 2)}
    return comparer.compare(labels, scores, guard={"north": guard}, **options)


def fold_of(labels, scores, units=None, weights=None, name=""):
    """A model's scores are one run, or several as [run, row]."""
    units = np.arange(len(labels)) if units is None else units
    cases = Cases(labels.astype(bool), units.astype(np.int32), weights)
    return Fold(name, cases, {model: list(np.atleast_2d(own)) for model, own in scores.items()})


def study_of_folds(folds_by_task, clustered=False):
    """Rows with the same unit are the same row, unless units are clusters."""

    def rows_and_positives(folds):
        units = np.concatenate([fold.cases.units for fold in folds])
        positive = np.concatenate([fold.cases.positive for fold in folds])
        if clustered:
            return len(units), int(positive.sum())
        return tuple(int(np.count_nonzero(np.bincount(each))) for each in (units, units[positive]))

    tasks = [Task(name, own, *rows_and_positives(own)) for name, own in folds_by_task.items()]
    folds = [fold for task in tasks for fold in task.folds]
    runs = {model: list(map(str, range(len(own)))) for model, own in folds[0].scores.items()}
    return Study(tasks, runs, next(iter(runs)), *rows_and_positives(folds), clustered)


def study_of(labels, scores, weights=None, clusters=None):
    """One task and one fold, with the rows as they are."""
    return study_of_folds({"": [fold_of(labels, scores, clusters, weights)]}, clusters is not None)


def with_cases(study, **fields):
    """A study of one fold, with these fields of its cases replaced."""
    (task,), (fold,) = study.tasks, study.folds
    fold = replace(fold, cases=replace(fold.cases, **fields))
    return replace(study, tasks=[replace(task, folds=[fold])])


def study_of_arms(arms, clusters=None):
    """`arms` has each model's own labels and scores, and `clusters` its own, numbered from 0."""
    folds, first = [], 0
    for model, (labels, scores) in arms.items():
        units = first + (clusters[model] if clusters else np.arange(len(labels)))
        folds.append(fold_of(labels, {model: scores}, units, name=model))
        first = units.max() + 1
    study = study_of_folds({"": folds}, bool(clusters))
    return replace(study, runs={model: [model] for model in arms}, unpaired=True)


def review_of(study, **options):
    """The verdict without its document, which is several times as fast."""
    return Review(measure(study, make_plan(make_settings(options)), for_charts=False))


def result_of(study, **options):
    return pipeline.run(lambda: study, make_settings(options))


def write_models(labels, scores, **other_columns):
    """A CSV for each model, in the working folder."""
    for name, values in scores.items():
        columns = {"id": range(len(labels)), "label": labels, "score": values, **other_columns}
        pd.DataFrame(columns).to_csv(f"{name}.csv", index=False)
    return [f"{name}.csv" for name in scores]


def command(*arguments, **options):
    """The installed command, in a process of its own."""
    program = Path(sys.executable).with_name("comparer")
    return subprocess.run(
        [program, *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )


def files_here():
    return {path.name for path in Path().iterdir()}


def python(code, **options):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=False, **options
    )


def metrics(result, model):
    return next(each.metrics for each in result.verdict.models if each.name == model)


def candidate(result):
    return result.verdict.comparisons[0]


def guards(result):
    return {each.name: each for each in candidate(result).guards}


def page_one(result):
    return " ".join([result.report.headline, *result.report.summary])


def findings(result):
    return {each.code: each for each in result.report.findings}


def numbers(result):
    """Every estimate and interval of the verdict."""
    return result.to_frame().drop(columns="model").to_csv()


def refusal(*arguments, using=comparer.compare_files, **options):
    with pytest.raises(comparer.ComparerError) as raised:
        using(*arguments, **options)
    return str(raised.value)


# Each name, and how it must be shown.
HOSTILE = {
    name: name
    for name in (
        "constructor",
        "</script><img src=x>",
        "v1.2",
        "a|b",
        "a\\|b\\",
        "@everyone #12 [x](y)",
        "``tick` *s*",
        "{{ 7 * 7 }} &amp; ]]>",
        "[[ATTACHMENT|x]]",
        "Модель ένα",
    )
} | {"a\n/merge\n::error::\x1b[2J\x00\u202e": r"a\n/merge\n::error::\x1b[2J\x00\u202e"}


def compare_with_hostile_names():
    gains = {name: 1 + at % 3 * 0.6 for at, name in enumerate(HOSTILE, start=1)}
    labels, scores = simulate(1650, 0.2, **gains)
    values = np.resize(np.array([*HOSTILE], object), 1650)
    record = dict.fromkeys(["title", "ticket", "population"], "javascript:</title><img src=x>")
    columns = {"guard": {"</h2><img>": values}, "period": values}
    return comparer.compare(labels, scores, require="better", resamples=200, **columns, **record)
