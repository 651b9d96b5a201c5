"""Users' text stays text."""

import json
import re
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

import cmarkgfm
import pytest
from junitparser import JUnitXml
from pypdf import PdfReader

from comparer.report.svg import to_svg
from tests.report.studies import compare_study
from tests.support import HOSTILE, compare_with_hostile_names


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.open, self.tags, self.code, self.prose = [], [], [], ""
        self.links = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name == "href"]
        self.tags.append(tag)
        self.open = [tag]

    def handle_endtag(self, _):
        self.open = []

    def handle_data(self, data):
        if self.open == ["code"]:
            self.code.append(data)
        else:
            self.prose += data


@pytest.fixture(scope="module")
def result():
    return compare_with_hostile_names()


def saved(result, name):
    result.save(name)
    return Path(name).read_text()


def test_html(result):
    page = Page(saved(result, "out.html"))
    assert set(HOSTILE.values()) <= set(page.code)
    assert page.tags.count("script") == 2
    assert "img" not in page.tags
    assert all(re.fullmatch("#[a-z0-9-]+", link) for link in page.links)
    assert all(shown in page.prose for shown in HOSTILE.values())  # the slices


def test_pdf(result):
    result.save("out.pdf")
    text = "".join("".join(page.extract_text() for page in PdfReader("out.pdf").pages).split())
    assert all(shown.replace(" ", "") in text for shown in HOSTILE.values())


def test_json(result):
    assert [model["name"] for model in json.loads(saved(result, "out.json"))["models"]] == [
        *HOSTILE
    ]


def test_markdown_as_github_renders_it(result):
    text = saved(result, "out.md")
    html = cmarkgfm.github_flavored_markdown_to_html(text, cmarkgfm.Options.CMARK_OPT_UNSAFE)
    page = Page(html)
    assert set(HOSTILE.values()) <= set(page.code)
    assert not re.search(r"@|#\d|`|\|", page.prose)
    assert not {"img", "a", "script", "h1"} & set(page.tags)
    assert not re.search(r"(?m)^\s*/", text)
    ranking = re.findall(r"(?s)<table>.*?</table>", html)[1]
    rows = [re.findall("<td.*?>(.*?)</td>", row) for row in ranking.split("<tr>")[2:]]
    assert {unescape(row[0][6:-7]) for row in rows} == set([*HOSTILE.values()][1:])
    assert all(re.fullmatch(r"\d\.\d+", row[5]) for row in rows)


def test_junit(result):
    text = saved(result, "out.xml")
    (suite,) = JUnitXml.fromfile("out.xml")
    cases = [case.name for case in suite]
    guards = [guard for each in result.verdict.comparisons for guard in each.guards]
    assert len(set(cases)) == suite.tests == len(HOSTILE) - 1 + len(guards)
    missed = len(result.verdict.gate.misses)
    assert suite.failures == missed + sum(guard.blocks for guard in guards)
    assert all(any(shown in name for name in cases) for shown in HOSTILE.values())
    assert suite.failures == sum(not case.is_passed and not case.is_skipped for case in suite) > 0
    assert not re.search(r"<system-out>[^<]*\[\[ATTACHMENT", text)


def test_terminal_and_notebook(result):
    text = repr(result)
    assert all(shown in text for shown in HOSTILE.values())
    assert all(
        line.isprintable() and not line.strip().startswith("::") for line in text.split("\n")
    )
    page = Page(result._repr_html_())
    assert set(HOSTILE.values()) <= set(page.code)
    assert not {"img", "script"} & set(page.tags)


def test_tasks_in_the_chart_and_the_comment():
    result = compare_study(tasks=[*HOSTILE][::-1], rows=400)
    html = saved(result, "out.html")
    chart = Page(re.search(r'(?s)<svg id="chart-tasks".*?</svg>', html)[0])
    assert all(shown[:12] in chart.prose for shown in HOSTILE.values())
    assert not {"img", "script"} & set(Page(html).tags)
    comment = Page(cmarkgfm.github_flavored_markdown_to_html(saved(result, "out.md")))
    assert not re.search(r"@|#\d|`|\|", comment.prose)


def test_reusable_charts_draw_every_line(result):
    chart = result.charts()["roc"]
    svg = to_svg(chart, "roc")
    assert "constructor" in svg
    assert sum(path.count("L") > 20 for path in re.findall(' d="[^"]*"', svg)) == 6
