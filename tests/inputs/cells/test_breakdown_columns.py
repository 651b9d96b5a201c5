import numpy as np
import pandas as pd
import pytest

from comparer import compare
from tests.support import refusal, simulate

DATA = simulate(1400, 0.05)
DAYS = pd.Series(pd.date_range("2026-01-05", periods=70).repeat(20))


def periods(values):
    found = compare(*DATA, period=values, resamples=40).report.sections.periods.periods
    return [(each.label, each.rows) for each in found]


@pytest.mark.parametrize(
    "spelled",
    [
        DAYS,
        DAYS.dt.date,
        DAYS.dt.strftime("%Y-%m-%dT23:59:00Z"),
        DAYS.dt.strftime("%d/%m/%Y"),
        DAYS.dt.strftime("%m/%d/%y 9:30 AM"),
        DAYS.dt.strftime("%d.%m.%Y"),
        DAYS.dt.strftime("%d-%b-%Y"),
        DAYS.dt.strftime("%B %d, %Y"),
        DAYS.dt.strftime("%Y%m%d").astype(int),
        (DAYS - pd.Timestamp("1899-12-30")).dt.days,
        (DAYS - pd.Timestamp("1970-01-01")).dt.total_seconds() + 5000,
    ],
)
def test_dates_in_any_spelling_become_weeks(spelled):
    assert periods(spelled) == [(f"2026-W{week:02}", 140) for week in range(2, 12)]


def test_a_day_that_could_be_the_month_is_refused():
    ambiguous = np.resize(["01/02/2026", "03/02/2026"], 1400)
    assert "day or the month first" in refusal(*DATA, period=ambiguous, using=compare)


@pytest.mark.parametrize(
    "labels",
    [["week 2", "week 10"], ["March", "April"], ["Q4 2025", "Q1 2026"], ["9", "10"]],
)
def test_labels_come_in_their_natural_order(labels):
    assert periods(np.resize(labels[::-1], 1400)) == [(label, 700) for label in labels]


def test_ordered_categories_keep_their_order():
    order = ["before", "after"]
    phases = pd.Series(pd.Categorical(np.resize(order[::-1], 1400), order, ordered=True))
    assert [label for label, _ in periods(phases)] == order


def test_slice_values_that_differ_in_case_or_spaces_are_one():
    values = np.resize(np.array(["Night", "Night", " night ", "NIGHT", "day", "day", None]), 1400)
    found = compare(*DATA, slice=values).report.sections.slices[0].slices
    assert [(s.value, s.rows) for s in found] == [("Night", 800), ("day", 400), ("(missing)", 200)]
