import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from comparer import compare
from tests.support import findings, simulate


def weeks(busy):
    rng = np.random.default_rng(0)
    week = np.arange(24_000) % 6
    labels = rng.random(24_000) < np.where(week == 3, busy, 0.03)
    return labels, {name: rng.normal(size=24_000) + 1.8 * labels for name in ("old", "new")}, week


def test_a_busy_week_does_not_pass_for_a_better_model():
    labels, scores, week = weeks(busy=0.15)
    result = compare(labels, scores, period=week)
    assert "in `3`" in findings(result)["prevalence_shift"].message
    periods = result.report.sections.periods.periods
    busy = periods.pop(3)
    rows = labels[week == 3], scores["old"][week == 3]
    assert busy.average_precision["old"] == pytest.approx(average_precision_score(*rows))
    assert busy.roc_auc["old"] == pytest.approx(roc_auc_score(*rows))
    assert busy.average_precision["old"] > 0.2 + np.mean(
        [each.average_precision["old"] for each in periods]
    )
    assert busy.restated_average_precision["old"] == pytest.approx(
        np.mean([each.restated_average_precision["old"] for each in periods]), abs=0.06
    )


def test_steady_weeks_raise_nothing_and_a_bad_one_is_named():
    labels, scores, week = weeks(busy=0.03)
    steady = findings(compare(labels, scores, period=week))
    assert not {"prevalence_shift", "period_worse"} & steady.keys()
    scores["new"] -= 1.5 * labels * (week == 4)
    assert "in `4`" in findings(compare(labels, scores, period=week))["period_worse"].message


@pytest.mark.parametrize(
    ("point", "key"), [({"budget": "3%"}, "precision"), ({"at_fpr": 0.02}, "recall")]
)
def test_periods_show_the_deciding_metric_and_mark_losses(point, key):
    labels, scores, week = weeks(busy=0.03)
    scores["new"] -= 2 * labels * (week == 4)
    result = compare(labels, scores, period=week, resamples=400, **point)
    section = result.report.sections.periods
    assert section.metrics[0] == key
    assert [period.label for period in section.periods if period.worse["new"]] == ["4"]
    rates = []
    for model in result.verdict.models:
        flagged = (scores[model.name] >= model.rounded_threshold.value)[week == 4]
        cases = labels[week == 4]
        rates.append((flagged & cases).sum() / (flagged if key == "precision" else cases).sum())
    assert section.periods[4].compared["new"][key].value == pytest.approx(rates[1] - rates[0])


def test_under_another_prevalence_the_measured_value_is_quoted_as_measured():
    labels, scores, week = weeks(busy=0.15)
    result = compare(labels, scores, period=week, prevalence=0.005, resamples=400)
    measured = average_precision_score(labels[week == 3], scores["old"][week == 3])
    assert f"is {measured:.3f} as measured" in findings(result)["prevalence_shift"].message


def test_small_periods_are_pooled_so_that_no_row_is_singled_out():
    period = np.arange(2000) // 500 + 10
    period[:6] = 1, 2, 3, 3, 4, 4
    periods = compare(*simulate(), period=period).report.sections.periods.periods
    assert [(each.label, each.rows) for each in periods] == [
        ("10", 494),
        ("11", 500),
        ("12", 500),
        ("13", 500),
        ("(4 small periods)", 6),
    ]
