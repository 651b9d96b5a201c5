import math

import pytest

from comparer.decide.rules import Facts, outcome, passes


@pytest.mark.parametrize(
    ("low", "high", "margin", "expected"),
    [
        (0.01, 0.2, 0, "better"),
        (0, 0.2, 0, "inconclusive"),
        (-0.2, 0, 0, "inconclusive"),
        (-0.2, -0.01, 0, "worse"),
        (0.01, 0.04, 0.05, "equivalent"),
        (-0.04, -0.01, 0.05, "equivalent"),
        (0.01, 0.06, 0.05, "better"),
        (-0.04, 0.06, 0.05, "non_inferior"),
        (-0.05, 0.04, 0.05, "inconclusive"),
        (-0.06, -0.01, 0.05, "worse"),
        (-0.04, 0.05, 0.05, "non_inferior"),
        (math.nan, math.nan, 0.05, "inconclusive"),
    ],
)
def test_the_outcome_of_each_interval(low, high, margin, expected):
    assert outcome(Facts(low, high, margin)) == expected
    assert outcome(Facts(low, high, margin, enough_data=False)) == "inconclusive"
    blocked = outcome(Facts(low, high, margin, guard_is_worse=True))
    assert blocked == ("worse" if expected == "worse" else "mixed")


GAIN, TIE, NO_WORSE, OPEN, LOSS = (
    (0.01, 0.2),
    (-0.01, 0.01),
    (-0.01, 0.2),
    (-0.2, 0.2),
    (-0.2, -0.1),
)


@pytest.mark.parametrize(
    ("ends", "facts", "expected", "gates_passed"),
    [
        (GAIN, {}, "better", 3),
        (TIE, {}, "equivalent", 2),
        (NO_WORSE, {}, "non_inferior", 2),
        (OPEN, {}, "inconclusive", 1),
        (LOSS, {}, "worse", 0),
        (GAIN, {"enough_data": False}, "inconclusive", 0),
        (OPEN, {"enough_data": False, "ranks_alike": True}, "equivalent", 2),
        (GAIN, {"guard_is_worse": True}, "mixed", 0),
        (GAIN, {"guard_is_worse": True, "guard_is_unshown": True}, "mixed", 0),
        (GAIN, {"guard_is_unshown": True}, "inconclusive", 0),
        (LOSS, {"guard_is_unshown": True}, "worse", 0),
        (GAIN, {"promise_is_unshown": True}, "better", 3),
        (TIE, {"promise_is_unshown": True}, "inconclusive", 1),
        (NO_WORSE, {"promise_is_unshown": True}, "inconclusive", 1),
        (TIE, {"promise_may_gain": True}, "non_inferior", 2),
        (OPEN, {"promise_may_gain": True}, "inconclusive", 1),
        (GAIN, {"promise_may_gain": True}, "better", 3),
    ],
)
def test_what_overrules_an_interval_and_which_gates_then_pass(ends, facts, expected, gates_passed):
    facts, from_the_loosest = Facts(*ends, 0.05, **facts), ["not-worse", "non-inferior", "better"]
    assert outcome(facts) == expected
    passed = [rule for rule in from_the_loosest if passes(facts, rule)]
    assert passed == from_the_loosest[:gates_passed]
    assert passes(facts, None) == (expected not in ("worse", "mixed"))
