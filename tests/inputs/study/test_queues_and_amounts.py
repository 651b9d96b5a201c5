from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from comparer.options.config import make_settings
from tests.inputs.example import (
    IDS,
    LABELS,
    NEW,
    OLD,
    ROWS,
    SHUFFLE,
    as_rows,
    frame,
    save,
    study,
    study_in_memory,
)
from tests.support import refusal

AMOUNTS = IDS * 1.5


def cases(**options):
    return study_in_memory(LABELS, {"old": OLD, "new": NEW}, **options).folds[0].cases


def test_times_are_cut_to_their_day_and_never_grouped_further():
    times = pd.Series(pd.date_range("2026-01-01 06:00", periods=ROWS, freq="12h"))
    per = cases(per=times, budget=1).per
    assert per.names == [str(day) for day in times.dt.date.unique()]
    assert set(np.bincount(per.codes)) == {2}


@pytest.mark.parametrize(
    "names", [["Mon 06:00", "Mon 18:00"], ["queue 2", "queue 10"], ["EU", "NA"]]
)
def test_other_values_stand_as_they_are(names):
    assert cases(per=np.resize(names[::-1], ROWS), budget=1).per.names == names


def test_per_needs_a_budget_and_a_value_in_every_row():
    assert "--per needs --budget" in refusal(per=IDS % 2, using=cases)
    for gap in (None, "n/a"):
        days = [gap if each == 1007 else "2026-01-01" for each in IDS]
        assert "position 7: no day, shift or queue" in refusal(per=days, budget=1, using=cases)


def test_amounts_count_on_true_cases_alone():
    old = frame(OLD).assign(amount=np.where(LABELS, AMOUNTS, "refunded")).iloc[SHUFFLE]
    files = [save("old.csv", old), save("new.csv", frame(NEW).assign(amount=AMOUNTS))]
    (fold,) = study(files, value="amount", cost="2:amount", budget=10).folds
    expected = as_rows(OLD, AMOUNTS * LABELS, AMOUNTS * LABELS)
    assert as_rows(*fold.scores["old"], fold.cases.values, fold.cases.miss_costs) == expected
    given = cases(value=AMOUNTS, cost=(2, AMOUNTS))
    assert given.values.tolist() == given.miss_costs.tolist() == fold.cases.values.tolist()


def test_each_task_has_the_amounts_of_its_own_cases():
    labels, scores = np.c_[LABELS, 1 - LABELS], np.c_[OLD, NEW]
    for fold in study_in_memory(labels, {"a": scores, "b": -scores}, value=AMOUNTS).folds:
        assert (fold.cases.values > 0).tolist() == fold.cases.positive.tolist()


@pytest.mark.parametrize("amount", [-5, np.nan, np.inf])
def test_a_true_cases_bad_amount_is_refused_by_row(amount):
    row = np.flatnonzero(LABELS)[3]
    message = refusal(value=np.where(IDS[row] == IDS, amount, 1), using=cases)
    assert message.startswith(f"value, position {row}: a true case needs an amount")


def test_the_amount_can_be_a_model_too():
    wide = save("all.csv", {"label": LABELS, "amount": AMOUNTS, "gbm": NEW})
    assert study(wide, score=["amount", "gbm"], value="amount").reference == "amount"


@pytest.mark.parametrize(
    ("stored", "given", "kept"),
    [
        ('cost = "1:9"', {"budget": 5}, {"budget"}),
        ("budget = 9", {"cost": "1:5"}, {"cost"}),
        ('cost = "1:9"\nbudget = 9\nper = "day"', {"budget": 5}, {"budget", "cost", "per"}),
        ('cost = "1:9"\nbudget = 9', {"cost": "1:loss"}, {"budget", "cost"}),
        ('cost = "1:9"\nbudget = 9\nper = "day"', {"at_fpr": 0.1}, {"at_fpr"}),
    ],
)
def test_a_new_operating_point_replaces_the_stored_one_and_keeps_its_prices(stored, given, kept):
    Path("rule.toml").write_text(stored)
    settings = make_settings(given, Path("rule.toml"))
    assert {name for name in ("budget", "cost", "per", "at_fpr") if getattr(settings, name)} == kept


def test_a_measure_is_put_in_round_ranges():
    ages = np.where(IDS % 40 == 0, np.nan, 18 + SHUFFLE * 0.6).round()
    files = [save(f"{n}.csv", frame(s).assign(age=ages)) for n, s in enumerate([OLD, NEW])]
    (fold,) = study(files, guard="age").folds
    groups = fold.cases.guards["age"]
    assert groups.ordered
    assert groups.names == [
        *("under 30", "30 to under 50", "50 to under 60", "60 to under 80", "80 and over"),
        "(missing)",
    ]
    expected = np.where(np.isnan(ages), 5, np.digitize(ages, [30, 50, 60, 80]))
    assert as_rows(*fold.scores["0"], groups.codes) == as_rows(OLD, expected)


def test_a_heap_at_zero_gets_a_range_of_its_own():
    groups = cases(slice=np.where(IDS < 1100, 0, AMOUNTS)).slices["slice"]
    assert np.bincount(groups.codes)[0] == 100


@pytest.mark.parametrize(
    "column", [{"store": IDS % 30}, {"x": (IDS % 30).astype(str)}, {"x": pd.Categorical(IDS % 30)}]
)
def test_codes_are_not_put_in_ranges(column):
    (groups,) = cases(slice=column).slices.values()
    assert (len(groups.names), groups.ordered) == (30, False)


def test_ordered_categories_keep_their_order_with_gaps():
    grades = pd.Categorical(np.resize(["high", "low", None], ROWS), ["low", "high"], ordered=True)
    groups = cases(slice=grades).slices["slice"]
    assert (groups.names, groups.ordered) == (["low", "high", "(missing)"], True)
