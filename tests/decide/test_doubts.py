"""Doubt that would decide the verdict stops the run, and an option settles it either way."""

import numpy as np
import pandas as pd
import pytest

from comparer import compare, compare_files
from tests.support import findings, refusal, simulate, write_models

LABELS, SCORES = simulate(1000)


def test_a_backwards_reference_is_refused_until_its_direction_is_stated():
    backwards = {"old": -SCORES["new"], "new": SCORES["old"]}
    assert "--lower-is-positive old" in refusal(LABELS, backwards, using=compare)
    assert compare(LABELS, backwards, lower_is_positive="old").outcomes == {"new": "worse"}
    assert compare(LABELS, backwards, lower_is_positive="none").outcomes == {"new": "better"}


def test_a_reference_that_is_below_chance_by_chance_is_only_named():
    result = compare(*simulate(1000, old=-0.1, new=2))
    assert "`old`" in findings(result)["below_chance"].message


def test_a_gate_refuses_names_that_seem_to_be_in_the_wrong_order():
    scores = {"challenger": SCORES["old"], "prod": SCORES["new"]}
    message = refusal(LABELS, scores, require="better", using=compare)
    assert "'prod' is the model in use" in message
    assert "--reference" in message
    assert not compare(LABELS, scores, require="better", reference="prod").passed
    assert compare(LABELS, scores, require="better", reference="challenger").passed


def test_files_that_nothing_pairs_are_refused_where_a_model_looks_random():
    def files(old):
        pd.DataFrame({"score": old}).to_csv("old.csv", index=False)
        pd.DataFrame({"label": LABELS, "score": SCORES["new"]}).to_csv("new.csv", index=False)
        return ["old.csv", "new.csv"]

    assert compare_files(files(SCORES["old"])).outcomes == {"new": "better"}
    shuffled = files(SCORES["old"][::-1])
    assert "'old' cannot be told from chance" in refusal(shuffled)
    assert compare_files(shuffled, id="none").outcomes == {"new": "better"}


def customers_seen_ten_times(gain):
    labels, scores = simulate(300, 0.3, old=1.5, new=1.5 + gain)
    rows, rng = np.repeat(np.arange(300), 10), np.random.default_rng(0)
    scores = {name: own[rows] + rng.normal(0, 0.05, 3000) for name, own in scores.items()}
    return write_models(labels[rows], scores, customer_id=rows)


@pytest.mark.parametrize("require", [None, "better"])
def test_a_cluster_column_that_would_change_the_outcome_is_refused(require):
    files = customers_seen_ten_times(gain=0.15)
    assert "--cluster customer_id, or --cluster none" in refusal(files, require=require)
    assert compare_files(files, cluster="none").outcomes == {"new": "better"}
    assert compare_files(files, cluster="customer_id").outcomes == {"new": "inconclusive"}


def test_a_cluster_column_that_changes_no_outcome_is_only_named():
    result = compare_files(customers_seen_ten_times(gain=1.5))
    assert result.outcomes == {"new": "better"}
    assert "possible_cluster" in findings(result)
