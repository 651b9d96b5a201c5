from dataclasses import astuple

import numpy as np

from comparer import compare
from tests.support import simulate


def test_cases_are_counted_by_who_finds_them():
    labels, scores = simulate()
    old, new = (set(np.argsort(-values)[:150]) for values in scores.values())
    cases = set(np.flatnonzero(labels))
    overlap = compare(labels, scores, budget=150).report.sections.changes.overlaps["new"]
    groups = (old & new, new - old, old - new, cases - old - new)
    assert astuple(overlap) == tuple(len(cases & group) for group in groups)
