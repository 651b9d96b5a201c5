"""How runs, folds and tasks are shown."""

import re
from pathlib import Path

import pytest
from junitparser import JUnitXml
from pypdf import PdfReader

from comparer.phrasing import decimal, exact
from tests.report.reading import marks, rows_of
from tests.report.studies import compare_study


@pytest.mark.parametrize("kind", ["runs", "folds"])
def test_each_run_or_fold_is_a_dot_and_a_row_with_its_own_threshold(kind):
    result = compare_study(budget="10%", output="out.html", **{kind: 4})
    runs = [(model.name, run) for model in result.verdict.models for run in getattr(model, kind)]
    values = [run.metrics.precision.value for _, run in runs]
    assert (list(result.charts()), len(runs)) == ([kind], 8)
    assert sorted(dot["x"] for dot in marks(result.charts()[kind], "circle")) == sorted(values)
    for row, (model, run), value in zip(rows_of(kind), runs, values, strict=True):
        assert row.startswith(f"{model} {run.name} {decimal(value)}")
        assert row.endswith(f"≥ {exact(run.threshold)}")
    assert re.search(rf"`new` +4 +{decimal(min(values[4:]))}", repr(result))


def test_tasks_are_worst_first_in_every_format():
    outputs = ["out.html", "out.md", "out.xml"]
    result = compare_study(tasks=["a", "ruined", "b", "tiny"], output=outputs)
    gaps = {
        task.name: task.comparisons[0].differences["average_precision"].value
        for task in result.verdict.tasks
    }
    order = ["ruined", *sorted("ab", key=gaps.get), "tiny"]
    chart = result.charts()["tasks"]
    assert [name["t"] for name in marks(chart, "text")] == ["Mean", "▼ ruined", *order[1:]]
    assert [dot["x"] for dot in marks(chart, "circle")][1:] == [gaps[name] for name in order]
    rows = rows_of("tasks")
    assert [row.split()[0] for row in rows] == order
    assert ["▼" in row for row in rows] == [True, False, False, False]
    assert "not judged" in rows[-1]
    words = list(zip(order, ["blocks", "passes", "passes", "not judged"], strict=True))
    for text in (repr(result), Path("out.md").read_text()):
        assert re.findall(r"(?m)^[ |]+`(\w+)`.* (blocks|passes|not judged)", text) == words
    assert repr(result).startswith("1,200 rows; 4 tasks")

    (suite,) = JUnitXml.fromfile("out.xml")
    on_decider = [case for case in suite if "average precision" in case.name]
    cases = {name: case for name in order for case in on_decider if f"`{name}`" in case.name}
    assert [case.is_passed for case in cases.values()] == [False, True, True, False]
    assert [case.is_skipped for case in cases.values()] == [False, False, False, True]


def test_a_hundred_tasks_with_runs_fit_page_one():
    tasks = [f"a label with a long name, number {at}" for at in range(100)]
    result = compare_study(runs=2, tasks=tasks, rows=200, require="better", output="out.pdf")
    first = " ".join(PdfReader("out.pdf").pages[0].extract_text().split())
    assert "The evidence:" in first
    assert len(marks(result.charts()["tasks"], "circle")) == 101
    assert len(marks(result.charts()["runs"], "circle")) == 4
