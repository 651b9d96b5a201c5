"""Results over several runs, folds or tasks, and from scarce labels."""

from dataclasses import replace

import numpy as np

from comparer import pipeline
from comparer.inputs.study.study import Cases, Fold, Groups, Study, Task
from comparer.options.config import make_settings
from tests.support import simulate, study_of

GAINS = {"old": 1.5, "new": 1.9}


def compare_study(runs=1, folds=1, tasks=("",), rows=1200, **options):
    """Of several tasks, `new` ruins the second, and the last has too few cases to judge."""
    rng = np.random.default_rng(0)
    units, found, is_case = np.arange(rows, dtype=np.int32), [], np.zeros(rows, bool)
    for at, name in enumerate(tasks):
        positive = rng.permutation(rows) < (4 if at and at == len(tasks) - 1 else rows // 8)
        gains = GAINS | ({"new": 0.2} if at == 1 else {})
        shared = rng.normal(size=rows)
        scores = {
            model: [
                shared + rng.normal(0, 0.5, rows) + rng.normal(gain, 0.08) * positive
                for _ in range(runs)
            ]
            for model, gain in gains.items()
        }
        parts = [
            Fold(
                f"fold {part + 1}" * (folds > 1),
                Cases(positive[part::folds].copy(), units[part::folds].copy()),
                {model: [run[part::folds].copy() for run in scores[model]] for model in scores},
            )
            for part in range(folds)
        ]
        found.append(Task(name, parts, rows, int(positive.sum())))
        is_case |= positive
    names = {model: [f"seed {run + 1}" for run in range(runs)] for model in GAINS}
    study = Study(found, names, "old", rows, int(is_case.sum()))
    return pipeline.run(lambda: study, make_settings({"resamples": 200, **options}))


def compare_scarce(kind, **options):
    """With labels for the top of "both lists" or "one list", from an "audit", or of a "trial"."""
    labels, scores = simulate(4000)
    rng, halves = np.random.default_rng(0), np.arange(4000) % 2
    old, new = (own >= np.sort(own)[-200] for own in scores.values())
    chances = np.where(old | new, 0.8, 0.1)
    labelled = {"both lists": old | new, "one list": old, "audit": rng.random(4000) < chances}
    study = study_of(
        labels * labelled.get(kind, 1), scores, 1 / chances if kind == "audit" else None
    )
    (task,), (fold,) = study.tasks, study.folds
    if kind == "trial":
        arms = {model: np.flatnonzero(halves == at) for at, model in enumerate(scores)}
        folds = [
            Fold(
                model,
                Cases(labels[rows] == 1, rows.astype(np.int32)),
                {model: [scores[model][rows]]},
            )
            for model, rows in arms.items()
        ]
    else:
        slices = {"half": Groups(halves, ["even", "odd"])}
        folds = [replace(fold, cases=replace(fold.cases, labelled=labelled[kind], slices=slices))]
    study = replace(
        study, tasks=[replace(task, folds=folds)], audited=kind == "audit", unpaired=kind == "trial"
    )
    return pipeline.run(lambda: study, make_settings({"resamples": 200, "budget": 200, **options}))
