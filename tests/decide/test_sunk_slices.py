import numpy as np
import pytest

from comparer import compare
from tests.support import candidate, simulate


@pytest.mark.parametrize(("drop", "outcome"), [(100, "mixed"), (0, "better")])
def test_a_slice_with_few_finds_cannot_sink_unseen(drop, outcome):
    labels, scores = simulate(10_000, 0.05, old=2, new=2.7)
    small = np.arange(10_000) % 16 == 0
    found = labels[small & (scores["old"] >= np.sort(scores["old"])[-150])].sum()
    assert 3 <= found < 20
    scores["new"] -= drop * small
    judged = candidate(compare(labels, scores, guard=small, budget=150))
    assert judged.outcome == outcome
    assert [guard.shown_worse for guard in judged.guards if guard.metric == "standing"] == [
        drop > 0
    ]
