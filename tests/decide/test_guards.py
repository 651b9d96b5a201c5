import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.stats import norm

from comparer import compare
from tests.support import candidate, findings, guards, page_one, python, simulate

ROWS = 6000
NORTH = np.arange(ROWS) % 8 == 0
REGION = {"region": np.where(NORTH, "north", "south")}
POINTS = [
    {},
    {"budget": 600},
    {"budget": 600, "decide_on": "average_precision"},
    {"decide_on": "roc_auc"},
    {"at_recall": 0.6},
    {"at_fpr": 0.05},
    {"threshold": 1.6},
    {"cost": (1, 10)},
]


def blocking(result):
    return {name for name, guard in guards(result).items() if guard.blocks}


@pytest.mark.parametrize("point", POINTS, ids=str)
def test_a_slice_that_keeps_its_order_but_is_no_longer_flagged_blocks(point):
    labels, scores = simulate(ROWS, old=1.5, new=3.2)
    scores["new"] -= 99 * NORTH
    result = compare(labels, scores, guard=REGION, require="not-worse", **point)
    assert "region=north: recall" in blocking(result)
    assert not result.passed


@pytest.mark.parametrize("point", POINTS, ids=str)
def test_a_slice_of_true_cases_alone_is_guarded(point):
    labels, scores = simulate(ROWS, old=1.5, new=3.2)
    kind = np.where(labels, np.where(NORTH, "card", "wire"), "none")
    sound = compare(labels, scores, guard={"kind": kind}, **point)
    assert sound.outcomes == {"new": "better"}
    assert "guard_not_judged" not in findings(sound)
    scores["new"] -= 99 * (kind == "card")
    assert "kind=card: recall" in blocking(compare(labels, scores, guard={"kind": kind}, **point))


@pytest.mark.parametrize("with_negatives", [True, False])
def test_a_slice_below_the_cut_is_judged_on_its_ranking(with_negatives):
    labels, scores = simulate(ROWS, old=2)
    quiet = NORTH if with_negatives else NORTH & (labels == 1)
    old = np.where(quiet, scores["old"] - 9 if with_negatives else 0.5, scores["old"])
    new = old.copy()
    new[quiet] = np.random.default_rng(0).permutation(old[quiet]) - 2
    result = compare(labels, {"old": old, "new": new}, guard={"quiet": 1 * quiet}, at_fpr=0.01)
    assert blocking(result) == {"quiet=1: roc_auc"}
    assert not guards(result)["quiet=1: recall"].judged
    assert guards(result)["quiet=1: recall"].message.startswith("Not judged")


def test_a_slice_of_the_same_name_does_not_replace_a_guard():
    labels, scores = simulate(ROWS, old=1.5, new=3.2)
    scores["new"] -= 99 * NORTH
    result = compare(labels, scores, guard=REGION, slice={"region": np.arange(ROWS) % 3})
    assert "region=north: recall" in blocking(result)


def test_a_guard_never_pools_a_slice_that_it_could_judge():
    labels, scores = simulate(ROWS, 0.3, old=2, new=3)
    shop = np.where(np.arange(ROWS) < 100, 99, np.arange(ROWS) % 40)
    scores["new"] -= 99 * (shop == 99)
    assert blocking(compare(labels, scores, guard={"shop": shop})) == {"shop=99: recall"}
    sliced = compare(labels, scores, slice={"shop": shop}).report.sections.slices[0]
    assert "99" not in [each.value for each in sliced.slices]


def test_guards_of_all_columns_are_one_family():
    labels, scores = simulate(ROWS, 0.3, old=1.5, new=1.5)
    others = {f"by {size}": np.arange(ROWS) // 8 % size for size in (3, 4, 5, 6)}

    def width_and_quantile(columns):
        found = guards(compare(labels, scores, guard=columns, budget="30%"))
        gap = found["region=south: recall"].difference
        return gap.high - gap.low, norm.isf(0.025 / len(found))

    few, many = width_and_quantile(REGION), width_and_quantile(REGION | others)
    assert many[0] / few[0] == pytest.approx(many[1] / few[1], rel=0.005)
    assert many[1] / few[1] > 1.25


def a_loss_in_the_north(**options):
    labels, scores = simulate(ROWS, 0.3, old=1.5)
    old = scores["old"]
    new = old + labels * np.where(NORTH, -0.35, 0.6)
    return compare(labels, {"old": old, "new": new}, guard=REGION, threshold=1, **options)


def test_a_guard_accepts_a_loss_within_the_margin_and_says_so():
    strict = a_loss_in_the_north()
    assert strict.outcomes == {"new": "mixed"}
    least_loss = -guards(strict)["region=north: recall"].difference.high
    assert a_loss_in_the_north(margin=0.9 * least_loss).outcomes == {"new": "mixed"}
    assert a_loss_in_the_north(margin=1.1 * least_loss).outcomes == {"new": "inconclusive"}
    lenient = a_loss_in_the_north(margin=round(1.5 * least_loss, 3))
    assert lenient.outcomes == {"new": "better"}
    assert "worse by more than the margin of 0." in lenient.report.sections.slices[0].conclusion


def test_the_default_guard_on_roc_auc_has_the_margin():
    labels, scores = simulate(50_000, 0.2, old=2)
    scores["new"] = scores["old"] + np.random.default_rng(1).normal(0, 0.12, 50_000)
    result = compare(labels, scores, margin=0.02, require="non-inferior", resamples=200)
    assert guards(result)["roc_auc"].difference.high < 0
    assert (result.outcomes, result.passed) == ({"new": "equivalent"}, True)


def with_a_small_slice(cases, **options):
    labels, scores = simulate(ROWS)
    small = np.zeros(ROWS, int)
    small[np.r_[np.flatnonzero(labels)[:cases], np.flatnonzero(1 - labels)[:150]]] = 1
    return compare(labels, scores, guard={"small": small}, **options)


def test_page_one_says_the_largest_loss_that_the_guards_allow():
    result = with_a_small_slice(15)
    lowest = min(guard.difference.low for guard in guards(result).values() if guard.judged)
    stated = re.search(r"allows a loss of up to ([\d.]+) in .* `small` is `1`", page_one(result))
    assert float(stated[1]) == pytest.approx(-lowest, abs=5e-4)


def test_a_guard_margin_must_be_shown():
    loosest = min(g.difference.low for g in guards(with_a_small_slice(15)).values() if g.judged)
    assert with_a_small_slice(15, guard_margin=0.001 - loosest).outcomes == {"new": "better"}
    result = with_a_small_slice(15, guard_margin=-loosest, require="not-worse")
    assert (result.outcomes, result.passed) == ({"new": "inconclusive"}, False)
    assert len(blocking(result)) == 1
    assert "safe to use" in result.verdict.headline
    assert candidate(result).positives_needed is None
    assert f"a loss of up to {-loosest:.3f}" in result.verdict.gate.message


def test_the_gate_names_the_guard_that_is_furthest_from_its_margin():
    labels, scores = simulate(ROWS, old=1.5, new=1.8)
    result = compare(
        labels, scores, guard=np.arange(ROWS) % 30, guard_margin=0.01, require="better"
    )
    lows = [g.difference.low for g in guards(result).values() if g.blocks and g.judged]
    assert len(lows) > 1
    assert f"a loss of up to {-min(lows):.3f}" in result.verdict.gate.message


@pytest.mark.parametrize(("cases", "blocks"), [(0, False), (4, True)])
def test_under_a_guard_margin_a_slice_that_has_cases_must_be_judged(cases, blocks):
    assert with_a_small_slice(cases, require="better").passed
    result = with_a_small_slice(cases, guard_margin=0.3, require="better")
    assert result.passed != blocks
    assert ("guard_not_judged" in findings(result)) == blocks
    assert ("cannot be judged" in result.verdict.gate.message) == blocks


def test_a_copy_needs_no_guard_to_be_shown():
    labels, scores = simulate(600)
    scores["new"] = scores["old"] + 1
    result = compare(labels, scores, guard=np.arange(600) < 30, guard_margin=0.01)
    assert (result.outcomes, blocking(result)) == ({"new": "equivalent"}, set())


def test_junit_fails_the_guards_that_block_and_no_others():
    result = a_loss_in_the_north(output="result.xml")
    cases = ElementTree.fromstring(Path("result.xml").read_text()).findall(".//testcase[failure]")
    failed = [case.get("name").partition(": guard on ")[2] for case in cases]
    assert failed == ["", *(g.description for g in guards(result).values() if g.shown_worse)]
    assert failed[1:]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the size of a process from /proc")
def test_a_guard_with_thousands_of_values_needs_little_memory():
    finished = python(
        """
import resource
import numpy as np
from comparer import compare

rng = np.random.default_rng(0)
labels, shop = rng.random(60_000) < 0.25, (np.arange(60_000) % 4000).astype(str)
shop[labels] = np.minimum(np.arange(labels.sum()) // 10, 400).astype(str)
scores = {name: rng.normal(size=60_000) + 2 * labels for name in ("old", "new")}
compare(labels, scores, resamples=40)
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**28, in_use + 2**28))
print(len(compare(labels, scores, guard=shop).report.sections.slices[0].slices))
""",
        env=os.environ | {"COMPARER_THREADS": "1"},
    )
    assert (finished.stdout, finished.stderr) == ("402\n", "")


def test_page_one_gives_no_allowed_loss_where_no_share_may_fall():
    labels, scores = simulate(ROWS, old=1, new=3)
    assert "still allows" not in page_one(compare(labels, scores, guard=REGION))
    labels, scores = simulate(ROWS, old=1.5, new=1.6)
    result = compare(labels, scores, guard=REGION, cost=(100, 1000))
    assert guards(result)["region=north: expected_cost"].difference.high > 1
    assert re.search(r"per row where .*, and a loss of up to 0\.\d+ in recall", page_one(result))
    scores["new"] = scores["old"]
    assert "still allows" not in page_one(compare(labels, scores, guard=REGION))
