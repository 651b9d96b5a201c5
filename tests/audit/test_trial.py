"""Models that each have rows of their own."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, rankdata
from sklearn.metrics import roc_auc_score

from comparer import compare, compare_files
from tests.audit.example import (
    BUDGET,
    FLAGGED,
    IDS,
    LABELS,
    QUICK,
    ROWS,
    SCORES,
    only,
    write_labels,
    write_scores,
)
from tests.inputs.example import study, study_in_memory
from tests.support import candidate, guards, numbers, refusal

IS_OLD = np.random.default_rng(2).random(ROWS) < 0.6
ARMS = {"old": IS_OLD, "new": ~IS_OLD}
OWN_SCORES = {model: SCORES[model][rows] for model, rows in ARMS.items()}


def by_arm(values):
    return {model: values[rows] for model, rows in ARMS.items()}


def delong_variance(labels, scores):
    ranks, variance = rankdata(scores), 0
    for side in (labels == 1, labels == 0):
        placements = (ranks[side] - rankdata(scores[side])) / (~side).sum()
        variance += placements.var(ddof=1) / side.sum()
    return variance


def test_roc_auc_agrees_with_the_unpaired_delong_test():
    arms = list(zip(by_arm(LABELS).values(), OWN_SCORES.values(), strict=True))
    gap = candidate(compare(by_arm(LABELS), OWN_SCORES, unpaired=True)).differences["roc_auc"]
    assert gap.value == pytest.approx(roc_auc_score(*arms[1]) - roc_auc_score(*arms[0]))
    width = 2 * norm.ppf(0.975) * sum(delong_variance(*arm) for arm in arms) ** 0.5
    assert gap.high - gap.low == pytest.approx(width, rel=0.08)


def test_every_form_gives_the_same_numbers():
    options = {"unpaired": True, "budget": "5%", **QUICK}
    expected = numbers(compare(by_arm(LABELS), OWN_SCORES, **options))
    assert numbers(compare_files(write_scores(ARMS, label=LABELS), **options)) == expected
    long = pd.concat(pd.read_csv(f"{model}.csv").assign(arm=model) for model in ARMS)
    long.to_csv("long.csv", index=False)
    assert numbers(compare_files("long.csv", model_column="arm", **options)) == expected
    long.drop(columns="id").to_csv("long.csv", index=False)
    assert numbers(compare_files("long.csv", model_column="arm", **options)) == expected
    apart = compare_files(write_scores(ARMS), labels=write_labels(slice(None)), **options)
    assert numbers(apart) == expected


def test_arms_share_the_names_of_groups_and_no_unit():
    sites = np.where(IS_OLD, IDS % 3, IDS % 2).astype(str)
    columns = {"cluster": by_arm(IDS % 40), "slice": by_arm(sites)}
    found = study_in_memory(by_arm(LABELS), OWN_SCORES, unpaired=True, reference="new", **columns)
    old, new = found.folds
    assert (list(old.scores), list(new.scores), found.rows) == (["old"], ["new"], ROWS)
    assert len({*old.cases.units}) == len({*new.cases.units} - {*old.cases.units}) == 40
    assert old.cases.slices["slice"].names == new.cases.slices["slice"].names == ["0", "1", "2"]


def test_a_missing_score_is_charged_to_its_own_model():
    scores = {"old": SCORES["old"], "new": np.where(IDS % 100, SCORES["new"], np.nan)}
    found = study(write_scores(ARMS, scores, label=LABELS), unpaired=True, missing="drop")
    (dropped,) = found.dropped
    assert (dropped.model, ROWS - found.rows) == ("new", (~IS_OLD & (IDS % 100 == 0)).sum())


def test_without_the_option_the_message_names_it():
    assert "--unpaired" in refusal(write_scores(ARMS, label=LABELS), budget=BUDGET, missing="drop")


@pytest.mark.parametrize(
    ("columns", "options", "words"),
    [
        ({"label": LABELS, "day": IDS % 5}, {"per": "day", "budget": 9}, "--per does not combine"),
        ({"label": LABELS, "part": IDS % 5}, {"fold": "part"}, "--fold does not combine"),
        ({"label": only(FLAGGED)}, {"missing": "drop"}, "only the top of each list"),
        ({"label": only(IDS % 50 > 0)}, {}, "no label. Fill it in"),
    ],
)
def test_what_a_trial_cannot_use_is_refused(columns, options, words):
    assert words in refusal(write_scores(ARMS, **columns), unpaired=True, **options)


def test_rows_that_both_models_scored_are_no_arms():
    known = write_labels(slice(None))
    assert "leave out --unpaired" in refusal(write_scores(), labels=known, unpaired=True)
    pd.DataFrame({"label": LABELS, **SCORES}).to_csv("wide.csv", index=False)
    assert "--model-column" in refusal("wide.csv", unpaired=True)
    assert "by model" in refusal(LABELS, SCORES, using=compare, unpaired=True)


def test_a_period_or_a_group_that_one_arm_lacks_is_not_judged():
    week = np.where(IS_OLD & (np.arange(ROWS) < 1500), "a", np.resize(list("bcd"), ROWS))
    columns = {"period": by_arm(week), "guard": by_arm(week)}
    result = compare(by_arm(LABELS), OWN_SCORES, unpaired=True, budget="10%", **columns, **QUICK)
    judged = {each.label: each.judged for each in result.report.sections.periods.periods}
    assert judged == {"a": False, "b": True, "c": True, "d": True}
    assert guards(result)["guard=a: recall"].message == "Not judged: too few cases."
