import re
from pathlib import Path

import altair as alt
import numpy as np
import pytest
from pypdf import PdfReader
from scipy.special import expit

from comparer import compare, compare_files, phrasing
from comparer.errors import ComparerWarning
from comparer.options.settings import Settings
from comparer.report import html
from comparer.report.edition import Edition
from comparer.report.pdf import load_weasyprint
from tests.support import SAMPLES, refusal, simulate


def test_a_full_report_on_many_rows_stays_small():
    labels, scores = simulate(200_000, 0.02)
    rows = np.arange(200_000)
    compare(
        labels,
        {name: expit(values - 4) for name, values in scores.items()},
        cost=(1, 30),
        prevalence=0.01,
        slice=rows % 500,
        period=np.datetime64("2026-01-01") + rows % 400,
        resamples=100,
        paper="letter",
        output=["out.html", "out.pdf"],
    )
    assert Path("out.html").stat().st_size < 500_000
    pages = PdfReader("out.pdf").pages
    assert len(pages) <= 10
    assert pages[0].mediabox[2:] == [612, 792]


def test_fifty_long_named_models_fit_a_comment_and_page_one():
    labels, scores = simulate(1000, **{f"{at:02}{'é' * 58}": 1 + at / 50 for at in range(50)})
    result = compare(labels, scores, budget=100, require="better", resamples=200)
    result.save("out.md", "out.pdf")
    comment = Path("out.md").read_text()
    assert len(comment.encode()) < 65_000
    assert all(name in comment for name in scores)
    assert "people approve" in " ".join(PdfReader("out.pdf").pages[0].extract_text().split())


ODD_SCORES = {
    "constant": lambda labels, scores: np.zeros(len(labels)),
    "infinite": lambda labels, scores: np.where(scores > 1, np.inf, -np.inf),
    "huge": lambda labels, scores: scores * 1e300,
    "perfect": lambda labels, scores: labels,
}


@pytest.mark.parametrize(
    ("kind", "positives", "point"),
    [
        ("constant", 1, {"threshold": 99}),
        ("infinite", 30, {"cost": (100, 1)}),
        ("huge", 59, {"at_recall": 1}),
        ("perfect", 12, {"at_fpr": 0.001, "prevalence": 1e-6}),
        ("constant", 1, {"threshold": 0.5, "audience": "clinical"}),
        ("infinite", 30, {"budget": 5, "audience": "credit"}),
    ],
)
def test_degenerate_data_still_gets_a_sound_report(kind, positives, point):
    labels, scores = simulate(60, positives / 60)
    scores["new"] = ODD_SCORES[kind](labels, scores["new"])
    groups = np.arange(60) % 3
    outputs = ["out.html", "out.json", "out.md", "out.xml"]
    compare(labels, scores, guard=groups, period=groups, output=outputs, **point)
    page = re.sub(r"(?s)<script.*?</script>", "", Path("out.html").read_text())
    assert not re.search(r"\b(nan|NaN|None)\b", page + Path("out.md").read_text())


def test_a_house_style_overrides_any_template_but_reads_no_file():
    Path("house").mkdir()
    Path("house/glossary.html").write_text("<p>Approved for {{ report.recommended }}</p>")
    Path("house/house.css").write_text(f"@import url({Path('secret.css').absolute().as_uri()});")
    Path("secret.css").write_text("h1::after { content: 'leaked' }")
    with pytest.warns(ComparerWarning, match="secret.css"):
        compare(*simulate(), template_dir="house", output="out.pdf")
    text = "".join(page.extract_text() for page in PdfReader("out.pdf").pages)
    assert "Approved for new" in text
    assert "leaked" not in text

    Path("house/glossary.html").write_text("\n{% if %}")
    message = refusal(*simulate(), template_dir="house", output="out.html", using=compare)
    assert "glossary.html, line 2" in message


def test_the_record_lists_what_was_declared_and_what_was_not():
    declared = {"ticket": "https://example.com/M-1", "horizon": "30 days", "timestamp": True}
    compare(*simulate(), output="out.html", **declared)
    page = Path("out.html").read_text()
    assert '<a href="https://example.com/M-1"' in page
    assert "Not declared: population, dates, label definition, sampling." in page
    assert re.search(r"\d\d:\d\d UTC", page)


def test_an_option_in_a_sentence_is_kept_on_one_line():
    page = compare(*simulate(), require="better", resamples=100)._repr_html_()
    assert 'meets <span class="option">--require</span> better' in page


def test_a_notebook_gets_the_verdict_and_valid_charts():
    result = compare(*simulate(), budget=100, period=np.arange(2000) % 4)
    assert "Recommended: replace <code>old</code>" in result._repr_html_()
    charts = result.charts()
    assert {"cases_found", "precision_recall", "roc", "roc_auc_by_period"} <= charts.keys()
    for chart in charts.values():
        assert isinstance(chart, alt.LayerChart)
        assert chart.properties(title="Mine").to_dict(validate=True)["title"] == "Mine"


@pytest.mark.parametrize(
    ("form", "value", "text"),
    [
        (phrasing.decimal, 0.99996, "0.99996"),
        (phrasing.decimal, 0.00004, "0.000040"),
        (phrasing.decimal, 1.0, "1.000"),
        (phrasing.signed, -0.25, "−0.250"),
        (phrasing.percent, 0.99996, "99.996%"),
        (phrasing.p_value, 0.0501, "0.051"),
        (phrasing.count, 12345.6, "12,346"),
    ],
)
def test_rounding_never_misleads(form, value, text):
    assert form(value) == text


@pytest.mark.parametrize(("budget", "pages"), [(None, 4), (500, 5)])
def test_the_plain_sample_stays_short_and_small(budget, pages):
    files = [SAMPLES / "alert_triage" / name for name in ("prod.csv", "candidate.csv")]
    compare_files(files, budget=budget, output=["out.html", "out.pdf"])
    assert len(PdfReader("out.pdf").pages) <= pages
    assert Path("out.html").stat().st_size < 500_000


def last_part_of(page):
    """The tag of the heading, caption, header, row or paragraph that ends a laid-out page."""
    parts = {"h2", "h3", "caption", "thead", "tbody", "p", "ul", "figure", "dl"}
    boxes = page._page_box.children[0].descendants()
    return [box.element_tag for box in boxes if box.element_tag in parts][-1]


def test_no_page_ends_in_a_heading_or_a_tables_header():
    rows = np.arange(3000)
    groups = {"slice": {"short": rows % 3, "long": rows % 12}}
    report = compare(*simulate(3000), budget=200, resamples=100, **groups).report
    whole = html.page(Edition(report, Settings()), for_print=True)
    style = whole[: whole.index("<main>")]
    tables = "".join(re.findall(r'(?s)<section id="slices.*?</section>', whole))
    tables = re.sub(r"(?s)<svg.*?</svg>", "", tables)
    # Each copy starts a little nearer the foot of a page than the last.
    copies = [
        f'<p style="break-before: page; height: {height}mm"></p>{tables}'
        for height in range(160, 250, 5)
    ]
    pages = load_weasyprint().HTML(string=style + "".join(copies)).render().pages
    assert {last_part_of(page) for page in pages} == {"tbody", "p"}


def test_a_loss_in_a_period_or_a_guard_is_marked_and_linked_from_page_one():
    labels, scores = simulate(6000)
    quarter, night = np.arange(6000) % 4, np.arange(6000) % 5 == 0
    scores["new"] -= 3 * ((quarter == 2) | night) * labels
    groups = {"period": quarter, "guard": {"night": night}, "slice": {"quarter": quarter}}
    result = compare(labels, scores, budget=600, resamples=400, output="out.html", **groups)
    found = re.findall(r'(?s)<section id="(.*?)"(.*?)</section>', Path("out.html").read_text())
    sections = dict(found)
    for anchor in ("periods", "slices-2"):
        rows = re.findall(r'(?s)<th scope="row">(\d)(.*?)</tr>', sections[anchor])
        assert [name for name, cells in rows if "▼" in cells] == ["2"]
        assert f'href="#{anchor}"' in sections["verdict"]
    blocking = sum(guard.blocks for guard in result.verdict.comparisons[0].guards)
    assert sections["guards"].count(">blocks<") == blocking > 0


def test_a_budget_that_ends_among_equal_scores_says_how_many_to_take():
    labels, scores = simulate()
    scores["new"] = scores["new"].round()
    compare(labels, scores, budget=100, resamples=100, output="out.html")
    cut = np.sort(scores["new"])[-100]
    take, tied = 100 - (scores["new"] > cut).sum(), (scores["new"] == cut).sum()
    assert f"take {take} of {tied} tied</small>" in Path("out.html").read_text()
