"""Drawing a sheet, and reading it back."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import comparer
from comparer import audit, cli, compare, compare_files
from tests.audit.example import (
    BUDGET,
    FILES,
    FLAGGED,
    IDS,
    LABELS,
    QUICK,
    ROWS,
    SCORES,
    fill_in,
    only,
    precisions,
    top,
    true_precisions,
    write_labels,
    write_scores,
)
from tests.inputs.example import study
from tests.support import candidate, files_here, findings, metrics, numbers, python, refusal

DISPUTED = top("old") ^ top("new")


@pytest.fixture
def sheet():
    audit(write_scores(), size=200, budget=BUDGET, output="sheet.csv")
    return fill_in()


def read_back(**options):
    return compare_files(FILES, labels="sheet.csv", **QUICK | options)


def test_the_command_writes_a_blind_sheet_and_says_what_to_expect(capsys):
    assert cli.main(["audit", *write_scores(), "--budget", "200", "--size", "200"]) == 0
    assert "precision in the top 200 to have a range of about +/-0." in capsys.readouterr().out
    sheet = pd.read_csv("sheet.csv")
    assert list(sheet) == ["id", "audit_weight", "label", "audit_check"]
    assert (sheet["id"].nunique(), sheet["label"].count()) == (200, 0)
    assert sheet["audit_weight"].sum() == pytest.approx(ROWS, rel=0.1)
    rows = sheet["id"] - IDS[0]
    assert DISPUTED[rows].mean() > 0.5
    assert abs(np.corrcoef(np.arange(200), DISPUTED[rows])[0, 1]) < 0.2


def test_each_rows_weight_undoes_its_chance():
    weights = [audit(SCORES, size=150, budget=BUDGET, seed=seed).weights for seed in range(60)]
    for rows in (DISPUTED, top("old") & top("new"), ~FLAGGED, FLAGGED & (LABELS == 1)):
        assert np.mean(weights, axis=0)[rows].mean() == pytest.approx(1, abs=0.05)


def test_the_sheet_needs_no_other_option(sheet):
    result = read_back()
    assert result.verdict.rule.operating_point == "in the top 200"
    assert "audited" in findings(result)
    old, new = true_precisions()
    gap = candidate(result).differences["precision"]
    assert 0 < gap.low < new - old < gap.high
    assert read_back(budget=100).verdict.rule.operating_point == "in the top 100"


def test_columns_in_memory_give_what_files_do(sheet):
    planned = audit(SCORES, size=200, budget=BUDGET)
    assert list(IDS[planned.rows]) == list(sheet["id"])
    labels = only(planned.weights > 0)
    result = compare(labels, SCORES, audit_weight=planned.weights, budget=BUDGET, **QUICK)
    assert precisions(result) == pytest.approx(precisions(read_back()))


def test_a_spreadsheet_may_sort_round_and_separate_it_anew(sheet):
    expected = numbers(read_back())
    resaved = sheet.sort_values("id").round({"audit_weight": 0}).assign(note="seen")
    resaved.to_csv("sheet.csv", index=False, sep=";", decimal=",", encoding="utf-16")
    assert numbers(read_back()) == expected


def test_the_check_column_may_be_removed(sheet):
    expected = precisions(read_back())
    sheet.drop(columns="audit_check").to_csv("sheet.csv", index=False)
    assert precisions(read_back(budget=BUDGET)) == pytest.approx(expected, abs=1e-4)
    write_scores(None, {m: np.tile(own, 3) for m, own in SCORES.items()}, np.arange(3 * ROWS))
    assert "drawn for other scores" in refusal(using=read_back)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda s: s.assign(label=s["label"].mask(s.index > 196)), "no label (3 blank in all)"),
        (lambda s: s.assign(label=None), "no label (200 blank in all)"),
        (lambda s: s[1:], "199 rows, but 200 were drawn"),
        (lambda s: s.assign(id=np.sort(s["id"])), "one column was sorted alone"),
        (lambda s: s.assign(id=s["id"] + 10**6), "no score file has id"),
        (lambda s: s.assign(audit_weight=1), "not the number of rows"),
        (lambda s: s.assign(audit_check="k7"), "not as comparer audit wrote it"),
    ],
)
def test_a_damaged_sheet_is_refused(sheet, change, words):
    change(sheet).to_csv("sheet.csv", index=False)
    assert words in refusal(using=read_back, missing="drop")


def test_other_scores_are_caught_even_outside_the_sheet(sheet):
    is_changed = np.setdiff1d(IDS, sheet["id"])[0] == IDS
    write_scores(None, {"old": SCORES["old"], "new": SCORES["new"] + is_changed})
    assert "drawn for other scores" in refusal(using=read_back)


def test_the_files_may_come_in_another_order_and_format(sheet):
    pd.read_csv("new.csv")[::-1].astype({"score": "f4"}).to_parquet("new.parquet")
    assert study(["new.parquet", "old.csv"], labels="sheet.csv").audited


@pytest.mark.parametrize("where", ["apart", "with the scores"])
def test_known_labels_are_carried_and_the_rest_of_the_lists_is_exact(where):
    options, known = {}, top("old")
    if where == "apart":
        write_scores()
        options["labels"] = write_labels(known)
    else:
        write_scores(label=only(known))
    audit(FILES, size=(FLAGGED & ~known).sum(), budget=BUDGET, output="sheet.csv", **options)
    drawn = pd.read_csv("sheet.csv")
    assert set(drawn["id"][drawn["label"].isna()]) == set(IDS[FLAGGED & ~known])
    fill_in()
    result = read_back()
    assert precisions(result) == pytest.approx(true_precisions())
    assert metrics(result, "new").recall.value is None


def test_labels_to_spare_go_below_the_cuts():
    weights = audit(SCORES, size=600, budget=BUDGET).weights
    assert (weights[FLAGGED] == 1).all()
    assert np.count_nonzero(weights) == 600


def test_a_second_round_builds_on_the_first(sheet):
    planned = audit(FILES, labels="sheet.csv", size=300, output="second.csv").to_frame()
    assert set(planned["id"][planned["label"].notna()].astype(int)) == set(sheet["id"])
    fill_in("second.csv")
    assert study(FILES, labels="second.csv").folds[0].cases.labelled.sum() == 500


def test_files_of_alerts_are_labelled_whole():
    files = write_scores({model: top(model) for model in SCORES})
    assert f"Give --size {FLAGGED.sum()}" in refusal(files, using=audit, size=100)
    audit(files, size=1000, output="sheet.csv")
    fill_in()
    assert precisions(read_back()) == pytest.approx(true_precisions())


@pytest.mark.parametrize("options", [{"threshold": 2}, {"at_recall": 0.5}, {"decide_on": "auc"}])
def test_each_operating_point_goes_through_the_loop(options):
    audit(write_scores(), size=250, output="sheet.csv", **options)
    fill_in()
    assert numbers(read_back()) == numbers(read_back(**options))


def test_the_labels_own_spelling_is_kept():
    words = np.where(top("old"), np.where(LABELS, "fraud", "fine"), "")
    options = {"label": "status", "positive": "fraud"}
    sheet = audit(write_scores(status=words), size=100, **options).to_frame()
    sheet["label"] = sheet["label"].fillna("fine")
    sheet.to_csv("sheet.csv", index=False)
    assert study(FILES, labels="sheet.csv", **options).positives == LABELS[top("old")].sum()


def test_a_column_of_two_values_is_not_taken_for_labels():
    assert audit(write_scores(weekend=IDS % 2), size=50).to_frame()["label"].count() == 0


ODD_IDS = [f"{start}{at}x" for at in range(20) for start in ("=", "+", "-", "@", "'=", "'", "é")]


def test_ids_cannot_act_as_formulas_and_come_back():
    files = write_scores(None, {m: own[:140] for m, own in SCORES.items()}, ODD_IDS)
    audit(files, size=120, output="sheet.csv")
    sheet = pd.read_csv("sheet.csv")
    assert not sheet["id"].str.match("[-=+@]").any()
    sheet.assign(label=sheet.index % 2).to_csv("sheet.csv", index=False)
    assert study(files, labels="sheet.csv").positives == 60


def test_a_workbook_keeps_ids_as_text():
    ids = [*ODD_IDS, *(f"00{at}" for at in range(60))]
    files = write_scores(None, {m: own[:200] for m, own in SCORES.items()}, ids)
    with pytest.warns(UserWarning, match="write an .xlsx"):
        audit(files, size=150, output="sheet.csv")
    audit(files, size=150, budget=20, output="sheet.xlsx")
    workbook = openpyxl.load_workbook("sheet.xlsx")
    for at, (id_cell, _, label, _) in enumerate(workbook.active.iter_rows(min_row=2)):
        assert id_cell.data_type == "s"
        label.value = at % 2
    workbook.save("sheet.xlsx")
    result = compare_files(files, labels="sheet.xlsx", lower_is_positive="none", **QUICK)
    assert (result.verdict.data.positives, result.verdict.rule.metric) == (75, "precision")


def test_a_sheet_is_never_overwritten(sheet):
    before = Path("sheet.csv").read_bytes()
    assert "never replaced" in refusal(FILES, using=audit, size=50, output="sheet.csv")
    assert Path("sheet.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"size": None}, "needs --size"),
        ({"size": 5}, "Give --size 30"),
        ({"output": "sheet.html"}, ".csv or .xlsx"),
        ({"id": "none"}, "Add an id column"),
        ({"prevalence": 0.1}, "--prevalence does not combine"),
        ({"unpaired": True}, "--unpaired does not combine"),
    ],
)
def test_what_cannot_be_audited_is_refused_and_leaves_nothing(options, words):
    options = {"size": 50, "output": "sheet.csv"} | options
    assert words in refusal(write_scores(), using=audit, **options)
    assert files_here() == set(FILES)


def test_size_is_for_the_audit_alone():
    assert "--size is for comparer audit" in refusal(write_scores(label=LABELS), size=50)


def test_one_config_serves_both_commands():
    Path("comparer.toml").write_text(f'models = {write_scores()}\nsize = 300\noutput = "r.json"')
    assert cli.main(["audit"]) == 0
    fill_in()
    assert cli.main(["--labels", "sheet.csv"]) == 0
    assert "audited" in findings(comparer.load("r.json"))


def test_a_file_named_audit_is_compared():
    write_scores(label=LABELS)
    Path("old.csv").rename("audit")
    assert cli.main(["audit", "new.csv", "-o", "r.json", "--resamples", "40"]) == 0
    assert comparer.load("r.json").verdict.reference == "audit"


def test_a_comparison_does_not_import_the_audit():
    done = python(
        "import sys, comparer.cli, comparer.api; print('comparer.auditing' in sys.modules)"
    )
    assert done.stdout.strip() == "False"


def test_the_gain_in_recall_allows_for_cases_that_the_audit_did_not_meet():
    weights = audit(SCORES, size=400, budget=BUDGET).weights
    labels = np.where(FLAGGED, LABELS, 0)
    result = compare(labels, SCORES, audit_weight=weights, budget=BUDGET, **QUICK)
    gap = candidate(result).differences["recall"]
    # Every labelled case is flagged, so the labels alone would put the gain at this.
    seen = candidate(result).cases_found.value / (labels * weights).sum()
    assert 0 < gap.low < seen / 2
