"""Each effect is planted and must be named; without it, it must not be."""

from dataclasses import astuple

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score, brier_score_loss, log_loss, roc_auc_score

from comparer import compare, compare_files
from comparer.document import build_report
from tests.support import TRIAGE, candidate, findings, metrics, simulate


def crossing():
    labels, scores = simulate(30_000, 0.02, old=0, new=0)
    old = np.where(labels, 0.6 * scores["old"] + 1.65, scores["old"])
    new = np.where(labels, 1.4 * scores["new"] + 2.4342, scores["new"])
    return labels, {"old": old, "new": new}


def found_in_top(labels, scores, rows):
    return labels[np.argsort(-scores)[: int(rows)]].sum()


def test_a_crossing_is_placed_and_the_tie_in_roc_auc_explained():
    labels, scores = crossing()
    result = compare(labels, scores, budget=300)
    workload = result.report.sections.workload
    (crossover,) = workload.leads["new"].crossovers
    leads = [
        found_in_top(labels, scores["new"], rows) - found_in_top(labels, scores["old"], rows)
        for rows in (crossover * 0.7, crossover / 0.7)
    ]
    assert leads[0] > 0 > leads[1]
    assert "curves_cross" in findings(result)
    assert "ROC-AUC misses the difference" in workload.disagreement
    for rows, found in zip(workload.workloads, workload.found["new"], strict=True):
        assert found == pytest.approx(found_in_top(labels, scores["new"], rows))


@pytest.mark.parametrize(("gain", "shape"), [(1.5, "no_difference_shown"), (2.2, "ahead")])
def test_noise_is_no_crossing(gain, shape):
    data = [simulate(5000, 0.04, seed, old=1.5, new=gain) for seed in range(20)]
    found = [compare(*each, budget=200, resamples=400).report.sections.workload for each in data]
    assert not any(each.leads["new"].crossovers for each in found)
    # The band is allowed to miss one time in twenty.
    assert sum(each.leads["new"].shape == shape and not each.disagreement for each in found) >= 17


def test_page_one_of_the_sample_names_the_model_and_why_roc_auc_misses_it():
    report = compare_files(config=TRIAGE).report
    assert (
        report.headline
        == "Recommended: replace `prod` with `candidate`, at a new threshold of 0.1354."
    )
    assert report.summary[0].startswith("In the same 250 reviews, `candidate` finds")
    assert any("ROC-AUC misses the difference" in each for each in report.summary)


def test_cases_are_counted_by_who_finds_them():
    labels, scores = simulate()
    old, new = (set(np.argsort(-values)[:150]) for values in scores.values())
    cases = set(np.flatnonzero(labels))
    overlap = compare(labels, scores, budget=150).report.sections.changes.overlaps["new"]
    groups = (old & new, new - old, old - new, cases - old - new)
    assert astuple(overlap) == tuple(len(cases & group) for group in groups)


def test_the_old_threshold_on_a_new_scale_is_warned_of():
    labels, scores = simulate(old=1.5, new=1.6)
    assert "new_threshold" not in findings(compare(labels, scores, budget=150))
    result = compare(labels, scores | {"new": scores["new"] - 1}, budget=150)
    alerts = (scores["new"] - 1 >= result.verdict.models[0].rounded_threshold.value).sum()
    assert f"raises {alerts} alerts" in findings(result)["new_threshold"].message


def shifts(night_loss):
    labels, scores = simulate(12_000, 0.05, old=1.8, new=2.6)
    night = np.arange(12_000) % 5 == 0
    scores["new"] -= night_loss * night * labels
    return labels, scores, {"shift": np.where(night, "night", "day")}


@pytest.mark.parametrize("point", [{"budget": 600}, {}, {"cost": (1, 10)}])
def test_a_night_shift_regression_is_named_and_blocks_only_as_a_guard(point):
    labels, scores, shift = shifts(night_loss=1.9)
    sliced = compare(labels, scores, slice=shift, **point)
    assert "`shift` is `night`" in findings(sliced)["slice_worse"].message
    assert sliced.outcomes == {"new": "better"}
    guarded = compare(labels, scores, guard=shift, **point)
    assert (guarded.outcomes, guarded.recommended) == ({"new": "mixed"}, "old")
    assert "`shift` is `night`" in guarded.verdict.headline

    labels, scores, shift = shifts(night_loss=0)
    sound = compare(labels, scores, guard=shift, **point)
    assert sound.outcomes == {"new": "better"}
    assert "slice_worse" not in findings(sound)


def test_slices_are_measured_at_the_overall_cut():
    labels, scores, shift = shifts(night_loss=1)
    night = shift["shift"] == "night"
    recalls = [
        (values >= np.sort(values)[-600])[night & (labels == 1)].mean()
        for values in scores.values()
    ]
    found = compare(labels, scores, slice=shift, budget=600).report.sections.slices[0].slices[1]
    assert (found.value, found.rows, found.positives) == ("night", 2400, labels[night].sum())
    assert found.differences["new"]["recall"].value == pytest.approx(recalls[1] - recalls[0])


def test_many_slices_of_equal_models_raise_few_alarms():
    alarms = 0
    for seed in range(12):
        data = simulate(8000, 0.1, seed, old=1.5, new=1.5)
        result = compare(*data, guard=np.arange(8000) % 20, budget=800, resamples=400)
        alarms += any(guard.shown_worse for guard in candidate(result).guards)
    assert alarms <= 1


def test_tiny_slices_are_not_judged_and_a_long_tail_is_pooled():
    rows = np.arange(2000)
    region = np.select([rows < 1500, rows < 1530], ["large", "small"], rows.astype(str))
    found = compare(*simulate(), slice=region).report.sections.slices[0].slices
    assert [(each.value, each.rows, each.judged) for each in found] == [
        ("large", 1500, True),
        ("small", 30, False),
        ("(470 other values)", 470, True),
    ]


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


def probabilities():
    rng = np.random.default_rng(0)
    logit = rng.normal(-3, 1.5, 20_000)
    return rng.random(20_000) < expit(logit), logit


def test_miscalibration_is_named_apart_from_the_verdict():
    labels, logit = probabilities()
    scores = {"old": expit(logit), "new": expit(logit + 1.2)}
    result = compare(labels, scores)
    assert result.outcomes == {"new": "equivalent"}
    assert "The scores of `new` should not" in findings(result)["miscalibrated"].message
    for name, found in result.report.sections.calibration.models.items():
        assert found.brier.value == pytest.approx(brier_score_loss(labels, scores[name]))
        assert found.log_loss.value == pytest.approx(log_loss(labels, scores[name]))
    assert found.differences["brier"].low > 0
    assert found.log_loss.baseline == pytest.approx(log_loss(labels, [labels.mean()] * 20_000))


def test_calibrated_scores_pass_and_other_scales_get_no_section():
    labels, logit = probabilities()
    sound = compare(labels, {"old": expit(logit), "new": expit(logit).round(3)})
    assert "miscalibrated" not in findings(sound)
    sections = compare(*simulate()).report.sections
    assert sections.calibration is None
    assert sum(sections.distributions.models["new"].positives) == pytest.approx(1, abs=1e-5)


def test_the_cheapest_threshold_and_the_decision_curve():
    labels, logit = probabilities()
    scores = {"old": expit(logit).round(2), "new": expit(logit + 1).round(2)}
    result = compare(labels, scores, cost=(1, 9))

    def cost(threshold):
        flagged = scores["old"] >= threshold
        return np.mean((flagged & ~labels) + 9 * (~flagged & labels))

    assert result.verdict.models[0].threshold == min(np.unique(scores["old"]), key=cost)
    section = result.report.sections.cost
    assert (section.flag_none, section.flag_all) == pytest.approx((cost(2), cost(-1)))
    risk, benefit = section.decision_curve.risks[7], section.decision_curve.net_benefit["new"][7]
    worth = np.where(labels, 1, -risk / (1 - risk))
    assert benefit == pytest.approx(np.mean(worth * (scores["new"] >= risk)), abs=1e-3)


def test_the_cost_of_a_useless_model_is_not_flattered():
    costs = [
        metrics(compare(*simulate(200, 0.5, seed, b=1, a=0), cost=(1, 1), resamples=40), "a")
        for seed in range(40)
    ]
    # Choosing and judging on the same rows would average 0.46.
    assert np.mean([each.expected_cost.value for each in costs]) > 0.485


def test_thinned_curves_keep_their_shape_at_the_top():
    labels, scores = simulate(200_000, 0.01)
    result = compare(labels, scores, fpr=(0, 0.001), resamples=40)
    curve = result.report.sections.curves.models["new"]
    assert len(curve.fpr) < 500
    grid = np.linspace(0, 0.001, 10_001)
    drawn = np.interp(grid, curve.fpr, curve.recall).mean()
    assert drawn == pytest.approx(metrics(result, "new").partial_auc.value, rel=0.01)


def test_no_section_is_computed_until_asked_for(monkeypatch):
    monkeypatch.setattr(build_report, "slices", lambda *_: 1 / 0)
    result = compare(*simulate(), slice=np.arange(2000) % 2)
    assert result.recommended == "new"
    assert len(result.to_frame()) == 6
    with pytest.raises(ZeroDivisionError):
        result.to_dict()
