"""What is shown where labels are scarce, and in a live trial."""

import re
from pathlib import Path

import pytest

from comparer.phrasing import decimal
from tests.report.reading import marks, rows_of, section_of, words_of
from tests.report.studies import compare_scarce

OUTPUTS = ["out.html", "out.md", "out.xml"]


@pytest.mark.parametrize("kind", ["both lists", "audit", "trial"])
def test_page_one_draws_the_deciding_metric_and_its_difference(kind):
    result = compare_scarce(kind, output=OUTPUTS)
    charts, gap = result.charts(), result.verdict.comparisons[0].differences["precision"]
    values = [model.metrics.precision.value for model in result.verdict.models]
    assert [dot["x"] for dot in marks(charts["deciding"], "circle")] == values
    assert [end["x"] for end in marks(charts["deciding_difference"], "line")][:2] == [
        gap.low,
        gap.high,
    ]
    assert 'id="chart-deciding"' in section_of("verdict")
    assert ("the same resamples" in section_of("method")) == (kind != "trial")


def test_no_table_holds_what_the_alerts_labels_cannot_tell():
    result = compare_scarce("both lists", output=OUTPUTS)
    page = Path("out.html").read_text()
    tables = words_of("".join(re.findall("(?s)<table.*?</table>", page)))
    for text in (tables, Path("out.md").read_text(), repr(result)):
        assert "Precision" in text
        assert not re.search(r"ROC-AUC|Average precision|Recall|Missed|n/a|None", text)
    assert "%" not in "".join(rows_of("slices-1"))
    assert "%" not in words_of(re.search("(?s)<header.*?</header>", page)[0])


def test_a_value_that_missing_labels_leave_open_shows_its_bounds_and_no_dot():
    result = compare_scarce("one list", output=OUTPUTS)
    old, new = (model.metrics.precision for model in result.verdict.models)
    assert f"unknown {decimal(new.low)} to {decimal(new.high)}" in rows_of("differences")[0]
    assert [dot["x"] for dot in marks(result.charts()["deciding"], "circle")] == [old.value]
    assert "<circle" not in section_of("differences")
    assert re.search(rf"{decimal(old.value)} +unknown +unknown", repr(result))
