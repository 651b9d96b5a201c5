"""The warning that labels seem to come from the reference's own list."""

from functools import partial

import numpy as np

from comparer.decide.data_findings import data_findings
from tests.simulation.cells import Cell, Part, Target, paragraphs, rates_table
from tests.simulation.judging import review
from tests.simulation.normal_scores import pair
from tests.support import study_of

ROWS, PREVALENCE, TRIALS = 20_000, 0.02, 300
ABOUT = f"""
There are {ROWS:,} rows, 2% of them positive. The warning should be given, in at least 80% of
trials, where only the reference's top rows were checked and the others count as negatives, but for
the few cases that surface anyway. It should be given in at most 5% where the labels are sound.
"""


def is_warned(rng, labels, scores, weights=None):
    reviewed = review(rng, study_of(labels, scores, weights), resamples=40)
    return {"warned": any(each.code == "selective_labels" for each in data_findings(reviewed))}


def is_on_top(scores, share):
    return scores > np.quantile(scores, 1 - share)


def selective(checked, surfacing, rng):
    labels, scores = pair(rng, ROWS, PREVALENCE, 1.6, 2)
    known = is_on_top(scores["old"], checked) | (rng.random(ROWS) < surfacing)
    return is_warned(rng, labels & known, scores)


def sound(lift, rng):
    return is_warned(rng, *pair(rng, ROWS, PREVALENCE, lift, lift))


def sound_audit(rng):
    labels, scores = pair(rng, ROWS, PREVALENCE, 2, 2)
    weights = np.where(is_on_top(scores["old"], 0.03), 1.0, 50.0)
    kept = rng.random(ROWS) * weights < 1
    return is_warned(rng, labels[kept], {m: own[kept] for m, own in scores.items()}, weights[kept])


def write(measured):
    return paragraphs(ABOUT, rates_table("Labels", measured.values(), {"warned": "Warned"}))


OFTEN, SELDOM = [Target("warned", least=0.8)], [Target("warned", most=0.05)]
CELLS = [
    *(
        Cell(
            f"top {checked:.0%} checked, {surfacing:.0%} of other cases surface",
            partial(selective, checked, surfacing),
            TRIALS,
            OFTEN,
        )
        for checked, surfacing in ((0.02, 0), (0.02, 0.02), (0.1, 0), (0.1, 0.02), (0.05, 0.1))
    ),
    *(
        Cell(f"sound, lift {lift}", partial(sound, lift), TRIALS, SELDOM)
        for lift in (1, 2, 3, 4, 6)
    ),
    Cell("a sound audit, weighted", sound_audit, TRIALS, SELDOM),
]
PART = Part("Labels from the reference's list", 140, CELLS, write)
