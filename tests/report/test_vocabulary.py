"""An audience changes our words, and nothing else."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import comparer
from comparer.phrasing import QUOTED
from comparer.translation import translated
from comparer.wording.vocabulary import AUDIENCES, TABLE, vocabulary_of
from tests.report.reading import rows_of, section_of, words_of
from tests.report.studies import compare_scarce, compare_study
from tests.support import simulate

LABELS, SCORES = simulate()
ROWS = np.arange(len(LABELS))
OURS = re.compile(r"(?i)(?<!average )(?<!avg. )\b(rows?|alerts?|true cases?|recall|precision)\b")


def compare(**options):
    """With every section, and with users' names that are also our words."""
    scores = {"alerts": expit(SCORES["old"] - 3), "a row": expit(SCORES["new"] - 3)}
    groups = {
        "guard": {"recall": np.where(ROWS % 2, "true cases", "rows")},
        "period": ROWS % 3,
        "title": "Precision of alerts",
    }
    point = {"threshold": 0.2, "cost": (1, 5), "prevalence": 0.05, "require": "better"}
    return comparer.compare(LABELS, scores, resamples=100, **groups | point | options)


@pytest.mark.parametrize(
    ("audience", "ours", "theirs"),
    [
        ("credit", "A row is an alert.", "An applicant is a decline."),
        ("credit", "1 false alert in 2 rows", "1 declined good in 2 applicants"),
        ("credit", "Gate passed: 3 passed", "Gate passed: 3 approved"),
        ("clinical", "Recall, not --at-recall", "Sensitivity, not --at-recall"),
        ("clinical", "Precision and average precision", "PPV and average precision"),
        ("clinical", "`` `row` `` alerts `alerts`", "`` `row` `` positive results `alerts`"),
        ("clinical", "a narrow growth", "a narrow growth"),
        ("triage", "a row", "a row"),
    ],
)
def test_articles_plurals_and_capitals_carry_over(audience, ours, theirs):
    assert translated(ours, vocabulary_of(audience)) == theirs


@pytest.mark.parametrize("audience", AUDIENCES)
def test_translating_twice_does_no_harm(audience):
    vocabulary = vocabulary_of(audience)
    once = translated("; ".join(TABLE), vocabulary)
    assert translated(once, vocabulary) == once


def leaves(part):
    if isinstance(part, dict | list):
        return [
            leaf
            for each in (part.values() if isinstance(part, dict) else part)
            for leaf in leaves(each)
        ]
    return [part]


@pytest.mark.parametrize("audience", AUDIENCES)
def test_no_number_and_no_outcome_changes(audience):
    plain, worded = compare(), compare(audience=audience)
    assert (plain.outcomes, plain.passed) == (worded.outcomes, worded.passed)
    before, after = (
        [leaf for leaf in leaves(stored) if not isinstance(leaf, str)]
        for stored in (
            each.to_dict() | {"sections": each.to_dict()["sections"] | {audience: None}}
            for each in (plain, worded)
        )
    )
    assert before == after
    assert worded.verdict.rule == worded.report.rule != plain.verdict.rule
    assert plain.report.rule.vocabulary == {}
    assert (plain.report.sections.clinical, plain.report.sections.credit) == (None, None)


@pytest.mark.parametrize("audience", AUDIENCES)
def test_every_format_is_in_the_audiences_words_and_keeps_the_users(audience):
    result = compare(audience=audience)
    result.save("out.html", "out.md", "out.xml")
    assert "<h1>Precision of alerts</h1>" in section_of("verdict")
    assert "<code>a row</code>" in section_of("verdict")
    assert {row.split(" 1,000 ")[0] for row in rows_of("slices-1")[:2]} == {"true cases", "rows"}

    page = Path("out.html").read_text()
    users = (
        r"<(style|script|code|h1|samp)\b.*?</\1>|Precision of alerts|(?<=>)(true cases|rows)(?=<)"
    )
    texts = [words_of(re.sub(f"(?s){users}", "", page)), repr(result)]
    texts += [Path(f"out.{each}").read_text() for each in ("md", "xml")]
    texts += {re.sub("^alerts|a row", "", each) for each in re.findall('data-label="(.*?)"', page)}
    for text in texts:
        assert not OURS.findall(QUOTED.sub("", text))


@pytest.mark.parametrize("audience", AUDIENCES)
def test_studies_and_scarce_labels_are_in_the_audiences_words(audience):
    options = {"audience": audience, "output": "out.html", "budget": 100}
    for make in (
        lambda: compare_study(runs=2, tasks=["a", "b", "c"], rows=400, **options),
        lambda: compare_scarce("one list", **options),
    ):
        result = make()
        page = re.sub(r"(?s)<style.*?</style>", "", Path("out.html").read_text())
        assert not OURS.findall(words_of(page) + repr(result))


def test_rows_that_share_a_cluster_are_not_called_patients():
    result = comparer.compare(LABELS, SCORES, cluster=ROWS // 2, audience="clinical", resamples=100)
    assert repr(result).startswith("2,000 records, in 1,000 clusters")


def test_a_house_template_and_a_stored_vocabulary_stay_text():
    Path("house").mkdir()
    Path("house/glossary.html").write_text("<p>Our alerts</p>")
    options = {"audience": "credit", "template_dir": "house", "resamples": 100}
    stored = comparer.compare(LABELS, SCORES, output="out.html", **options).to_dict()
    assert "<p>Our alerts</p>" in Path("out.html").read_text()

    stored["rule"]["vocabulary"]["row"] = "<img>{{ 7 * 7 }}"
    Path("edited.json").write_text(json.dumps(stored))
    comparer.load("edited.json").save("out.html")
    assert "<img>" not in Path("out.html").read_text()
    assert "&lt;img&gt;{{ 7 * 7 }}" in section_of("glossary")
