import numpy as np
import pytest

from comparer import compare
from tests.support import candidate, findings, metrics, refusal, simulate


@pytest.mark.parametrize(
    ("options", "metric"),
    [
        ({}, "average_precision"),
        ({"budget": 200}, "precision"),
        ({"at_recall": 0.5}, "precision"),
        ({"at_fpr": 0.05}, "recall"),
        ({"cost": (1, 10)}, "expected_cost"),
        ({"threshold": 1.5}, "precision_at_reference_recall"),
        ({"budget": 200, "decide_on": "pauc"}, "partial_auc"),
    ],
)
def test_the_deciding_metric_finds_the_better_model_from_either_side(options, metric):
    result = compare(*simulate(), **options)
    assert (candidate(result).decided_on, result.outcomes) == (metric, {"new": "better"})
    swapped = compare(*simulate(), reference="new", **options)
    assert swapped.outcomes == {"old": "worse"}
    assert result.recommended == swapped.recommended == "new"


@pytest.mark.parametrize(("positives", "expected"), [(9, "inconclusive"), (10, "better")])
def test_no_verdict_on_fewer_than_ten_positives(positives, expected):
    assert compare(*simulate(1000, positives / 1000, old=0, new=9)).outcomes == {"new": expected}


def test_no_verdict_on_fewer_than_ten_positive_clusters():
    labels, scores = simulate(old=0, new=9)
    rows = np.arange(len(labels))
    result = compare(labels, scores, cluster=np.where(labels, rows % 9, rows + 9))
    assert "only 9 positive clusters" in candidate(result).explanation
    assert result.recommended == "old"


def test_the_same_ranking_on_another_scale_is_equivalent():
    labels, scores = simulate(100, 0.05)
    result = compare(labels, {"old": scores["old"], "new": np.exp(scores["old"])}, budget=10)
    assert result.outcomes == {"new": "equivalent"}
    assert "identical_models" in findings(result)


def test_flagging_less_is_no_win_and_the_threshold_that_serves_is_given():
    labels, scores = simulate()
    result = compare(labels, scores, threshold={"old": 1.5, "new": 3.5})
    assert metrics(result, "new").precision.value > metrics(result, "old").precision.value
    assert (result.outcomes, result.recommended) == ({"new": "mixed"}, "old")
    serves = result.verdict.models[1].matching_threshold.value
    assert str(serves) in findings(result)["new_threshold"].message
    assert compare(labels, scores, threshold={"old": 1.5, "new": serves}).recommended == "new"


def test_roc_auc_guards_only_when_nothing_was_named():
    labels, scores = simulate(8000, 0.05, old=1.6, new=0)
    scores["new"] += labels * np.where(np.arange(8000) % 10 < 6, 6, -0.5)
    assert compare(labels, scores).outcomes == {"new": "mixed"}
    assert compare(labels, scores, budget=200).outcomes == {"new": "better"}
    assert compare(labels, scores, decide_on="average_precision").outcomes == {"new": "better"}


def test_an_inconclusive_verdict_says_what_remains_possible_and_what_would_settle_it():
    found = candidate(compare(*simulate(500, old=1.5, new=1.7), decide_on="roc_auc"))
    assert found.outcome == "inconclusive"
    assert found.positives_needed > 50
    assert "remains possible" in found.explanation
    assert f"about {found.positives_needed:,} true cases would settle it" in found.explanation
    assert "same" not in found.explanation


def test_a_close_call_is_marked_and_a_clear_one_is_not():
    labels, scores = simulate(old=1.5, new=1.5)
    low = candidate(compare(labels, scores)).differences["average_precision"].low
    assert "seed_sensitive" in findings(compare(labels, scores, margin=-low))
    assert "seed_sensitive" not in findings(compare(*simulate()))


def test_more_candidates_widen_only_the_deciding_interval():
    labels, scores = simulate(old=1.5, **{f"c{at}": 1.5 for at in range(6)})
    alone = candidate(compare(labels, {name: scores[name] for name in ("old", "c0")}))
    among = candidate(compare(labels, scores))

    def widening(key):
        gaps = [each.differences[key] for each in (among, alone)]
        return (gaps[0].high - gaps[0].low) / (gaps[1].high - gaps[1].low)

    # Dunnett's quantile for six comparisons with one control is 2.57, against 1.96.
    assert widening("average_precision") == pytest.approx(2.57 / 1.96, abs=0.07)
    assert widening("roc_auc") == pytest.approx(1)


def test_candidates_are_ranked_and_those_level_with_the_best_are_marked():
    result = compare(*simulate(old=1, fair=1.6, good=2.6, also=2.6, poor=0.3))
    ranking = {each.model: each.tied_with_best for each in result.verdict.ranking}
    assert list(ranking)[2:] == ["fair", "old", "poor"]
    assert {name for name in ranking if ranking[name]} == {"good", "also"}
    assert result.recommended == next(iter(ranking))
    assert [model.name for model in result.verdict.models] == [
        "old",
        "fair",
        "good",
        "also",
        "poor",
    ]


def test_a_budget_that_takes_every_row_is_refused():
    assert "takes all 200 rows" in refusal(*simulate(200), budget=200, using=compare)
