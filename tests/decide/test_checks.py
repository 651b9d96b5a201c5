import math

import numpy as np
import pytest

from comparer import compare
from comparer.decide.checks import Check, Evidence
from comparer.measure.metrics import METRICS
from comparer.measure.subsets import Subset
from comparer.stats.intervals import Interval
from comparer.stats.support import Support
from tests.support import guards, simulate


def evidence(low, high, margin=0.1, key="recall", lacking=None):
    check = Check(METRICS[key], Subset({}), "new", "guards", margin)
    return Evidence(check, Interval((low + high) / 2, low, high), 0, 0, lacking)


@pytest.mark.parametrize(
    ("low", "high", "margin", "is_worse", "is_within"),
    [
        (-0.3, -0.11, 0.1, True, False),
        (-0.3, -0.1, 0.1, False, False),
        (-0.1, 0.2, 0.1, False, False),
        (-0.09, -0.01, 0.1, False, True),
        (0, 0.2, 0, False, True),
        (-0.2, 0, 0, False, False),
        (math.nan, math.nan, 0.1, False, False),
    ],
)
def test_what_a_range_shows_whichever_way_is_good(low, high, margin, is_worse, is_within):
    for found in (evidence(low, high, margin), evidence(-high, -low, margin, "expected_cost")):
        assert (found.shown_worse, found.shown_within_margin) == (is_worse, is_within)
    too_few = evidence(low, high, margin, lacking=Support(True, 3, 3))
    assert not any([too_few.judged, too_few.shown_worse, too_few.shown_within_margin])


def test_a_check_that_cannot_be_judged_has_a_value_and_no_range_and_widens_no_other():
    labels, scores = simulate(3000)
    large = np.arange(3000) % 2
    few = np.r_[np.flatnonzero(labels & large)[:5], np.flatnonzero((1 - labels) & large)[:20]]
    with_small = large.copy()
    with_small[few] = 2
    found, plain = (
        guards(compare(labels, scores, guard={"part": part}, threshold=1))
        for part in (with_small, large)
    )
    old, new = ((own[few[:5]] >= 1).mean() for own in scores.values())
    small = found["part=2: recall"].difference
    assert old != new
    assert (small.value, small.low, small.high) == (pytest.approx(new - old), None, None)
    assert found["part=0: recall"].difference == plain["part=0: recall"].difference


def test_all_the_rows_get_a_range_however_few_they_are():
    gap = compare(*simulate(300, 0.02)).verdict.comparisons[0].differences["roc_auc"]
    assert gap.low < gap.value < gap.high
