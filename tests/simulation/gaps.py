"""Whether the candidate widens the gap between groups, where it does not."""

from functools import partial

import numpy as np

from comparer.inputs.study.study import Groups
from comparer.sections.slices import slices
from tests.simulation.cells import Cell, Part, Target, paragraphs, rates_table
from tests.simulation.judging import review
from tests.simulation.normal_scores import noises
from tests.support import study_of, with_cases

ROWS, TRIALS = 3000, 500
ABOUT = f"""
There are {ROWS:,} rows, 15% of them positive, and a budget of 15%. Each rate has the same true gap
under both models. A trial is wrong if the gap in any of recall, FPR, precision and flag rate is
shown to widen, and the target is at most 5. In `one behind`, both models do worse in one group; in
`the other half`, the candidate does as badly in half of the groups as the reference does in one of
them, at a stated threshold.
"""


def trial(old_lifts, new_lifts, point, rng):
    group, labels = rng.integers(len(old_lifts), size=ROWS), rng.random(ROWS) < 0.15
    old, new = noises(rng, 2, ROWS) + np.array([old_lifts, new_lifts])[:, group] * labels
    column = {"group": Groups(group, list(map(str, range(len(old_lifts)))))}
    study = with_cases(study_of(labels, {"old": old, "new": new}), slices=column)
    (section,) = slices(review(rng, study, **point))
    return {"widened": any(gap["new"].change.low > 0 for gap in section.gaps.values())}


def cell(name, old_lifts, new_lifts=None, held_out=False):
    point = {"threshold": 1.3} if new_lifts else {"budget": "15%"}
    own = partial(trial, old_lifts, new_lifts or old_lifts, point)
    return Cell(name, own, TRIALS, [Target("widened", most=0.05)], held_out)


def write(measured):
    return paragraphs(ABOUT, rates_table("Groups", measured.values(), {"widened": "Widened"}))


CELLS = [
    cell("2 equal", [2, 2]),
    cell("8 equal", [2] * 8),
    cell("2, one behind", [1.2, 2]),
    cell("5, one behind", [1.2] + [2] * 4, held_out=True),
    cell("6, the other half", [1.2] + [2] * 5, [2] * 3 + [1.2] * 3),
]
PART = Part("Gaps between groups", 130, CELLS, write)
