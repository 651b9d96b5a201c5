"""Several labels on the same rows."""

from functools import partial

import numpy as np

from tests.simulation.cells import Cell, Part, Target, paragraphs, rates_table
from tests.simulation.judging import review
from tests.simulation.normal_scores import level_on_average_precision, noises
from tests.support import fold_of, study_of_folds

ROWS = 600
ABOUT = f"""
Each task is a label on the same {ROWS} rows, with a prevalence from 3% to 30%, so some have too few
cases to be judged. Half of a model's noise on a row is common to all tasks. Average precision
decides, unless an operating point is named.

### Tied tasks

In `crossing`, every prevalence is 10%, and the curves cross but tie on average precision in the
population. The target for each false outcome is at most 5.
"""
ABOUT_RUIN = """
### One ruined task among 20

The candidate lifts the positives by 2 where the reference lifts them by 1.5, but scores one task,
of 15% prevalence, at random. The target is a false `better` in at most 1% of trials.
"""


def draw(rng, prevalences, gains, runs=1):
    common, tasks = noises(rng, 2, ROWS), {}
    for at, (prevalence, gain) in enumerate(zip(prevalences, gains, strict=True)):
        labels = rng.random(ROWS) < prevalence
        noise = (common + noises(rng, 2, ROWS)) / 2**0.5
        lifts = np.array([[1.5], [1.5 + gain]]) + rng.normal(0, 0.1 * (runs > 1), (2, runs))
        old, new = noise[:, None] + lifts[..., None] * labels
        tasks[f"task {at}"] = [fold_of(labels, {"old": old, "new": new})]
    return study_of_folds(tasks)


def outcomes(reviewed):
    return {name: reviewed.featured.outcome == name for name in ("better", "mixed")}


def tie(tasks, rng, runs=1, **options):
    study = draw(rng, np.geomspace(0.3, 0.03, tasks), [0] * tasks, runs)
    return outcomes(review(rng, study, **options))


def crossing_tie(tasks, rng):
    folds, models = {}, level_on_average_precision(0.1).models
    for at in range(tasks):
        labels, noise = rng.random(ROWS) < 0.1, noises(rng, 2, ROWS)
        old, new = (
            np.where(labels, mean + spread * own, own)
            for (mean, spread), own in zip(models, noise, strict=True)
        )
        folds[f"task {at}"] = [fold_of(labels, {"old": old, "new": new})]
    return outcomes(review(rng, study_of_folds(folds)))


def ruin(rng, runs=1, **options):
    study = draw(rng, [0.15, *np.geomspace(0.3, 0.03, 19)], [-1.5] + [0.5] * 19, runs)
    return outcomes(review(rng, study, **options))


SELDOM = [Target("better", most=0.05), Target("mixed", most=0.05)]
TIES = [
    *(Cell(f"{n} tasks", partial(tie, n), 1000, SELDOM) for n in (2, 5, 20)),
    Cell("50 tasks", partial(tie, 50), 600, SELDOM),
    Cell("10 tasks, `--budget 10%`", partial(tie, 10, budget="10%"), 1000, SELDOM),
    Cell("10 tasks, 3 runs", partial(tie, 10, runs=3), 600, SELDOM),
    *(Cell(f"{n} tasks, crossing", partial(crossing_tie, n), 600, SELDOM) for n in (5, 20)),
    Cell("8 tasks, `--at-fpr 0.05`", partial(tie, 8, at_fpr=0.05), 1000, SELDOM, held_out=True),
]
BLOCKED = [Target("better", most=0.01)]
RUINS = [
    Cell("one run", ruin, 150, BLOCKED),
    Cell("one run, `--budget 10%`", partial(ruin, budget="10%"), 150, BLOCKED),
    Cell("3 runs", partial(ruin, runs=3), 100, BLOCKED),
]


def write(measured):
    ties, ruins = ([measured[cell.name] for cell in cells] for cells in (TIES, RUINS))
    return paragraphs(
        ABOUT,
        rates_table("Study", ties, {"better": "False `better`", "mixed": "False `mixed`"}),
        ABOUT_RUIN,
        rates_table("Study", ruins, {"better": "False `better`", "mixed": "`mixed`"}),
    )


PART = Part("Tasks", 90, TIES + RUINS, write)
