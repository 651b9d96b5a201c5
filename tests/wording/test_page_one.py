import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from comparer import compare, compare_files
from tests.support import TRIAGE, as_runs, findings, page_one, simulate, simulate_runs


def test_page_one_of_the_sample_names_the_model_and_why_roc_auc_misses_it():
    report = compare_files(config=TRIAGE).report
    assert (
        report.headline
        == "Recommended: replace `prod` with `candidate`, at a new threshold of 0.1354."
    )
    assert report.summary[0].startswith("In the same 250 reviews, `candidate` finds")
    assert any("ROC-AUC misses the difference" in each for each in report.summary)


def test_the_old_threshold_on_a_new_scale_is_warned_of():
    labels, scores = simulate(old=1.5, new=1.6)
    assert "new_threshold" not in findings(compare(labels, scores, budget=150))
    result = compare(labels, scores | {"new": scores["new"] - 1}, budget=150)
    alerts = (scores["new"] - 1 >= result.verdict.models[0].rounded_threshold.value).sum()
    assert f"raises {alerts} alerts" in findings(result)["new_threshold"].message


def test_the_other_candidates_are_named():
    result = compare(*simulate(old=1.5, best=3, good=2.2, fine=2.2, poor=0.5))
    assert "`good` and `fine` are better; `poor` is worse" in page_one(result)


def test_a_report_says_whether_it_judges_fitted_models_or_their_training():
    labels, scores = simulate_runs()
    once = {name: runs[0] for name, runs in scores.items()}
    assert "these fitted models, not how" in compare(labels, once).verdict.rule.scope
    assert "across runs" in compare(labels, as_runs(scores)).verdict.rule.scope
    assert "across folds" in compare(labels, once, fold=np.arange(600) % 3).verdict.rule.scope


@pytest.mark.parametrize(("spread", "source"), [(0.5, "luck of training"), (0, "choice of test")])
def test_the_runs_are_spanned_and_the_larger_source_of_doubt_is_named(spread, source):
    labels, scores = simulate_runs(5, 1, spread=spread)
    text = page_one(compare(labels, as_runs(scores), budget=100))
    rates = [labels[np.argsort(-run)[:100]].mean() for run in scores["old"]]
    assert f"5 runs of `old` score {min(rates):.3f} to {max(rates):.3f}" in text
    assert "`new` has one run, which is taken to vary as the others do" in text
    assert f"limited most by the {source}" in text
    assert "Each run has a threshold of its own" in text


def test_the_folds_that_the_candidate_leads_are_counted():
    labels, scores = simulate(old=1.5, new=1.55)
    fold = np.arange(2000) % 8
    old, new = (
        np.array([roc_auc_score(labels[fold == k], own[fold == k]) for k in range(8)])
        for own in scores.values()
    )
    text = page_one(compare(labels, scores, fold=fold, decide_on="roc_auc"))
    assert f"ahead in {(new > old).sum()} of 8 folds" in text
