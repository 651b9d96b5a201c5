"""A live trial, in which equal models each work rows of their own."""

from functools import partial

from tests.simulation.cells import Cell, Part, Target, paragraphs, rates_table
from tests.simulation.judging import FALSE_OUTCOMES, is_shown, review
from tests.support import study_of_arms

PREVALENCE, TRIALS = 0.05, 1500
ABOUT = """
Both models lift the positives by 2, and prevalence is 5%. The counts are each arm's expected true
cases, the reference's first. In `richer`, the candidate's arm has that much more prevalence, as if
the traffic had not been split at random. In `shifts`, each arm has 15 shifts, which differ in
prevalence and in how well a model does, and are the clusters. The target for a false `better` is at
most 4.
"""


def arm(rng, cases, prevalence, shifts):
    shift = rng.integers(shifts or 1, size=round(cases / PREVALENCE))
    if shifts:
        prevalence = prevalence * rng.gamma(10, 0.1, shifts)[shift]
    labels = rng.random(len(shift)) < prevalence
    lift = rng.normal(2, 0.3, shifts)[shift] if shifts else 2
    return (labels, rng.standard_normal(len(shift)) + lift * labels), shift


def trial(cases, rng, richer=0.0, shifts=0, **options):
    old, old_shifts = arm(rng, cases[0], PREVALENCE, shifts)
    new, new_shifts = arm(rng, cases[1], PREVALENCE * (1 + richer), shifts)
    clusters = {"old": old_shifts, "new": new_shifts} if shifts else None
    return is_shown(review(rng, study_of_arms({"old": old, "new": new}, clusters), **options))


def cell(name, cases, held_out=False, **keywords):
    name, own = f"{name}, {cases[0]} and {cases[1]}", partial(trial, cases, **keywords)
    return Cell(name, own, TRIALS, [Target("better", most=0.04)], held_out)


def write(measured):
    return paragraphs(ABOUT, rates_table("Trial", measured.values(), FALSE_OUTCOMES))


CELLS = [
    cell("ROC-AUC", (50, 50), decide_on="roc_auc"),
    cell("ROC-AUC", (400, 40), decide_on="roc_auc"),
    cell("Average precision", (200, 200)),
    cell("Average precision", (400, 40)),
    cell("`--budget 5%`", (200, 200), budget="5%"),
    cell("`--budget 5%`", (400, 40), budget="5%"),
    cell("`--threshold 2`", (200, 100), threshold=2, held_out=True),
    cell("`--budget 5%`, 15% richer", (200, 200), budget="5%", richer=0.15),
    cell("`--budget 5%`, 60% richer", (200, 200), budget="5%", richer=0.6),
    cell("`--budget 5%`, shifts", (300, 300), budget="5%", shifts=15),
]
PART = Part("A live trial", 150, CELLS, write)
