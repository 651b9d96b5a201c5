"""The figures that the worked reviews quote are those of their reports."""

import re
import shlex
from pathlib import Path

import pytest

from comparer import cli
from comparer.report import drawings
from tests.support import ROOT

PAGE = (ROOT / "docs/reviews.md").read_text()
REVIEWS = re.findall(r"(?s)```sh\ncomparer (.*?) -o \S+\n```\n\n(.*?)\n\n", PAGE)
FIGURE = r"\d[\d,]*(?:\.\d+)?%?"


@pytest.mark.parametrize("at", range(3))
def test_each_review_recommends_the_candidate_with_the_figures_quoted(at, monkeypatch):
    monkeypatch.setattr(drawings, "start_drawing", lambda plots: lambda: dict.fromkeys(plots, ""))
    file, *options = shlex.split(REVIEWS[at][0])
    assert cli.main([str(ROOT / file), *options, "-o", "out.html"]) == 0
    page = re.sub(r"(?s)<(svg|style|script).*?</\1>", "", Path("out.html").read_text())
    assert "Recommended: replace" in page
    shown, quoted = (
        {each.rstrip(",") for each in re.findall(FIGURE, text)} for text in (page, REVIEWS[at][1])
    )
    assert quoted <= shown
