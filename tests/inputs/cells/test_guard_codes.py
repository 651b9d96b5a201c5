import numpy as np

from comparer import compare
from tests.support import simulate


def test_a_guard_on_numbered_codes_sees_the_one_that_is_ruined():
    labels, scores = simulate(12_000, 0.2, old=2, new=2.6)
    codes = np.arange(12_000) % 30
    scores["new"] -= 9 * (codes == 7)
    result = compare(labels, scores, guard=codes, budget="20%", resamples=400)
    assert result.outcomes == {"new": "mixed"}
    assert "`guard` is `7`" in result.verdict.headline


def test_a_guard_that_is_named_like_a_measure_is_put_in_ranges():
    result = compare(*simulate(), guard={"age": 20 + np.arange(2000) % 50}, resamples=40)
    (section,) = result.report.sections.slices
    assert [each.value for each in section.slices][:2] == ["under 30", "30 to under 40"]
