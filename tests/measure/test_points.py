from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from comparer import compare
from comparer.measure import plan
from comparer.measure.cuts import Cut, counts_to_depth
from comparer.measure.points import OperatingPoint
from tests.support import candidate, page_one, simulate


@dataclass(frozen=True)
class AboveTheMean(OperatingPoint):
    option = "above_the_mean"
    decider = "recall"
    why = "every row above the mean is worked"
    where = "above the mean"

    def fixed_cut(self, scope, ranking, model, task):
        depth = ranking.depth_of(ranking.scores.mean())
        return Cut(ranking, counts_to_depth(scope, ranking, depth, self.terms), depth)


def test_a_kind_of_operating_point_takes_one_type(monkeypatch):
    monkeypatch.setattr(plan, "operating_point", lambda _: AboveTheMean())
    labels, scores = simulate(old=1, new=2.5)
    result = compare(labels, scores, guard=np.arange(2000) % 2, output=["a.html", "a.md", "a.xml"])
    flagged = scores["new"] >= scores["new"].mean()
    assert (result.outcomes, candidate(result).decided_on) == ({"new": "better"}, "recall")
    assert f"raises {flagged.sum():,} alerts and finds {labels[flagged].sum()} " in page_one(result)
    assert ((scores["new"] >= result.verdict.models[1].rounded_threshold.value) == flagged).all()
    for file in ("a.html", "a.md", "a.xml"):
        assert "recall above the mean" in Path(file).read_text().lower()


def test_the_cost_does_not_depend_on_which_model_is_the_reference():
    labels, scores = simulate(prevalence=0.04)
    one, other = (compare(labels, scores, cost=(1, 15), reference=name) for name in scores)
    for ours, theirs in zip(one.verdict.models, other.verdict.models, strict=True):
        assert ours.metrics.expected_cost.value == pytest.approx(theirs.metrics.expected_cost.value)
        assert ours.threshold == theirs.threshold
