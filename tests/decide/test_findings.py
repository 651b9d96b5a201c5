import re

import numpy as np
import pytest

from comparer import compare, compare_files
from tests.support import findings, metrics, simulate, write_models

LABELS, SCORES = simulate(1000)


def test_sound_data_raises_no_warning():
    result = compare(*simulate(old=1.5, new=1.5), budget=200)
    assert [each for each in result.verdict.findings if each.level == "warning"] == []


@pytest.mark.parametrize(
    ("code", "score", "words"),
    [
        ("below_chance", -SCORES["new"], "--lower-is-positive"),
        ("perfect_model", SCORES["new"] + 99 * LABELS, "leakage"),
        ("two_valued_score", SCORES["new"] > 1, "two values"),
        ("constant_score", np.zeros(1000), "same score"),
        ("identical_models", SCORES["old"], "same order"),
        ("cut_inside_tie", SCORES["new"].round(), "tie for last place"),
    ],
)
def test_an_odd_score_is_named(code, score, words):
    message = findings(compare(LABELS, SCORES | {"new": score}, budget=100))[code].message
    assert words in message
    assert "`new`" in message


def test_a_candidate_given_first_is_questioned():
    swapped = {"candidate": SCORES["new"], "prod_v4": SCORES["old"]}
    assert "is `prod_v4`" in findings(compare(LABELS, swapped))["reference_in_doubt"].message
    assert "reference_in_doubt" not in findings(compare(LABELS, swapped, reference="candidate"))


def test_a_backwards_model_is_never_flipped():
    assert metrics(compare(LABELS, SCORES | {"new": -SCORES["new"]}), "new").roc_auc.value < 0.1


def test_dropped_rows_are_counted_by_model_and_class():
    lacking = np.r_[np.flatnonzero(LABELS)[:3], np.flatnonzero(1 - LABELS)[:5]]
    new = SCORES["new"].copy()
    new[lacking] = np.nan
    result = compare(LABELS, SCORES | {"new": new}, missing="drop")
    assert result.to_dict()["data"]["dropped"] == [
        {"model": "new", "positives": 3, "negatives": 5, "unlabelled": 0}
    ]
    assert (result.verdict.data.rows, findings(result)["rows_dropped"].level) == (992, "warning")


def test_one_dropped_negative_in_thousands_stays_off_page_one():
    labels, scores = simulate(5000)
    scores["new"][labels.argmin()] = np.nan
    assert findings(compare(labels, scores, missing="drop"))["rows_dropped"].level == "note"


def test_undeclared_clusters_and_weights_are_named():
    files = write_models(LABELS, SCORES, customer_id=np.arange(1000) // 4, weight=2)
    assert "`customer_id`" in findings(compare_files(files))["possible_cluster"].message
    assert "`weight`" in findings(compare_files(files))["possible_weight"].message
    declared = findings(compare_files(files, cluster="customer_id", weight="weight"))
    assert not {"possible_cluster", "possible_weight"} & declared.keys()


def test_the_chance_level_of_average_precision_with_few_positives():
    labels, scores = simulate(200, 0.025, old=0, new=0)
    message = findings(compare(labels, scores))["chance_above_baseline"].message
    rng = np.random.default_rng(0)
    ranks = np.sort([rng.choice(200, 5, replace=False) + 1 for _ in range(20_000)])
    stated = float(re.search(r"averages ([\d.]+)", message)[1])
    assert stated == pytest.approx((np.arange(1, 6) / ranks).mean(), abs=0.002)
