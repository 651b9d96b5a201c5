"""Results over several runs, folds or tasks."""

import numpy as np

from comparer import pipeline
from comparer.inputs.study.study import Cases, Fold, Study, Task
from comparer.options.config import make_settings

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
