import numpy as np
import pytest

from comparer import compare
from tests.support import candidate, guards, simulate


def gate_of(labels, scores, rule, **options):
    result = compare(labels, scores, require=rule, **options)
    found = candidate(result)
    return result.verdict.gate, found.differences[found.decided_on]


def test_nothing_required_is_no_gate():
    result = compare(*simulate(old=2, new=1))
    assert (result.verdict.gate, result.passed, candidate(result).passes) == (None, True, False)


@pytest.mark.parametrize("order", [("good", "bad", "awful"), ("awful", "bad", "good")])
def test_every_candidate_must_pass(order):
    gains = {"good": 2.5, "bad": 0.9, "awful": 0.2}
    gate, _ = gate_of(*simulate(old=1.5, **{name: gains[name] for name in order}), "better")
    assert (gate.require, gate.passed, set(gate.misses)) == ("better", False, {"bad", "awful"})
    assert gate.message == "Gate failed: " + " ".join(gate.misses.values())


def test_a_clear_pass_allows_no_loss():
    gate, _ = gate_of(*simulate(), "better")
    assert (gate.require, gate.passed, gate.misses) == ("better", True, {})
    assert gate.message == "Gate passed: every candidate meets --require better."


def test_a_pass_says_the_largest_loss_that_remains_possible():
    labels, scores = simulate(old=1.5, level=1.5, good=2.5)
    gate, gap = gate_of(labels, scores, "not-worse")
    assert gate.message.endswith(
        f"not-worse. For `level`, a loss of up to {-gap.low:.3f} in average precision remains "
        "possible."
    )


def test_a_loss_is_given_with_its_least_size():
    gate, gap = gate_of(*simulate(old=2, new=1), "not-worse")
    assert gate.misses["new"] == (
        "`new` is worse and misses --require not-worse: average precision is worse by "
        f"{-gap.value:.3f}, and by at least {-gap.high:.3f}."
    )


def test_a_higher_cost_is_a_loss():
    gate, gap = gate_of(*simulate(old=2, new=1), "not-worse", cost=(1, 10))
    assert f"worse by {gap.value:.3f}, and by at least {gap.low:.3f}." in gate.message


def test_an_open_question_gives_the_loss_that_remains_possible():
    data = simulate(old=1.5, new=1.5)
    gate, gap = gate_of(*data, "better")
    loss = f"a loss of up to {-gap.low:.3f}"
    assert f": a gain in average precision is not shown, and {loss} remains" in gate.message
    gate, _ = gate_of(*data, "non-inferior", margin=0.001)
    assert f": {loss} in average precision remains possible, and 0.001 is" in gate.message


def test_a_gain_within_the_margin_is_not_enough_for_better():
    gate, gap = gate_of(*simulate(), "better", margin=0.6)
    assert f": its gain in average precision, at most {gap.high:.3f}, is within" in gate.message


def test_a_copy_is_not_better():
    labels, scores = simulate(100, 0.05)
    scores["new"] = 2 * scores["old"]
    assert ": it ranks every row as the reference" in gate_of(labels, scores, "better")[0].message
    assert gate_of(labels, scores, "not-worse")[0].message.endswith("--require not-worse.")


def test_a_failed_guard_is_named_with_its_loss():
    labels, scores = simulate(old=1.5, new=3)
    part = np.arange(2000) % 4
    scores["new"] -= np.array([9, 3.5, 0, 0])[part] * labels
    result = compare(labels, scores, guard={"part": part}, threshold=1.5, require="not-worse")
    worst = min(guards(result).values(), key=lambda guard: guard.difference.high or 0)
    assert sum(guard.blocks for guard in guards(result).values()) > 1
    assert result.verdict.gate.message.endswith(
        f": the guard on {worst.description} is worse by {-worst.difference.value:.3f}."
    )


def test_too_little_evidence_fails_even_the_loosest_gate():
    gate, _ = gate_of(*simulate(500, 0.01, old=2, new=0), "not-worse")
    assert gate.message.endswith(": there are only 5 positive rows, and it takes 10.")
    labels, scores = simulate(4000, old=2, new=0)
    gate, _ = gate_of(labels, scores, "not-worse", cluster=np.maximum(np.arange(4000), 2000))
    assert not gate.passed
    assert "outweigh the rest" in gate.message


def test_too_few_negatives_fail_a_gate_on_recall():
    gate, _ = gate_of(*simulate(200, 0.97), "not-worse", at_fpr=0.4)
    assert "only 6 negative rows" in gate.message


def test_an_undefined_metric_fails():
    gate, _ = gate_of(*simulate(), "not-worse", threshold=99)
    assert gate.message.endswith(": precision at the reference’s recall is undefined.")


def test_the_same_order_at_a_threshold_that_flags_other_rows_is_not_equivalent():
    labels, scores = simulate(300, old=2)
    options = {"threshold": 1.5, "margin": 0.02, "require": "non-inferior"}
    old = scores["old"]
    shifted = compare(labels, {"old": old, "new": old - 0.2}, **options)
    assert (shifted.outcomes, shifted.passed) == ({"new": "inconclusive"}, False)
    assert "at the stated threshold remains possible, and 0.02" in shifted.verdict.gate.message
    stretched = compare(labels, {"old": old, "new": 2 * old - 1.5}, **options)
    assert (stretched.outcomes, stretched.passed) == ({"new": "equivalent"}, True)
