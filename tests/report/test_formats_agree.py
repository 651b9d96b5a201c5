"""The alert-triage sample, through the real command, in every format."""

import json
import os
import re
from html import unescape
from pathlib import Path

import jsonschema
import pandas as pd
import pytest
from pypdf import PdfReader

import comparer
from comparer import cli
from comparer.measure.metrics import METRICS, Metric
from comparer.stats.intervals import Resampled
from tests.support import ROOT, SAMPLES, TRIAGE, command, refusal, simulate

FORMATS = ("html", "pdf", "json", "md", "xml")
NUMBER = r"[-+]?\d+\.\d+"


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("triage")
    done = command("--config", TRIAGE, *(f"-oout.{each}" for each in FORMATS), cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")  # whatever WeasyPrint logs goes to stderr
    (folder / "out.terminal").write_text(done.stdout)
    return {each: folder / f"out.{each}" for each in (*FORMATS, "terminal")}


def text_of(path, without="svg|style|script|title"):
    if path.suffix == ".pdf":
        text = "\n".join(page.extract_text() for page in PdfReader(path).pages)
    else:
        text = path.read_text()
    if path.suffix == ".html":
        text = re.sub(rf"(?s)<({without}).*?</\1>|<div id=.explorer.*?</table>", "", text)
        text = unescape(re.sub("<[^>]*>", " ", text))
    return text.replace("−", "-")


def is_rounded(text, value):
    return abs(float(text) - value) <= 0.5001 * 10 ** -len(text.partition(".")[2])


def shows(text, *values):
    found = re.findall(NUMBER, text)
    runs = zip(*(found[at:] for at in range(len(values))), strict=False)
    return any(all(map(is_rounded, run, values, strict=True)) for run in runs)


def test_every_format_shows_the_jsons_numbers(written):
    stored = json.loads(written["json"].read_text())
    texts = {each: text_of(written[each]) for each in ("html", "pdf", "md", "terminal")}
    for key in stored["rule"]["labels"]:
        gap = stored["comparisons"][0]["differences"][key]
        ends = gap["value"], gap["low"], gap["high"]
        old, new = (model["metrics"][key] for model in stored["models"])
        assert shows(texts["terminal"], old["value"], new["value"], *ends)
        assert shows(texts["md"], old["value"], new["value"], *ends)
        assert shows(texts["html"], *ends)
        for estimate in (old, new):
            assert shows(texts["html"], estimate["value"], estimate["low"], estimate["high"])
    for part in stored["sections"]["slices"][0]["slices"]:
        for gap in part["differences"]["candidate"].values():
            assert gap["low"] is None or shows(texts["html"], gap["value"], gap["low"], gap["high"])
    for period in stored["sections"]["periods"]["periods"]:
        gap = period["compared"]["candidate"][stored["rule"]["metric"]]
        assert gap["low"] is None or shows(texts["pdf"], gap["value"], gap["low"], gap["high"])
        assert shows(
            texts["html"], *period["roc_auc"].values(), *period["average_precision"].values()
        )

    # The PDF has its charts' labels besides.
    in_pdf = iter(re.findall(NUMBER, texts["pdf"]))
    unfolded = text_of(written["html"], without="svg|style|script|title|details")
    assert all(number in in_pdf for number in re.findall(NUMBER, unfolded))


@pytest.mark.parametrize("decides", [False, True])
def test_a_metric_added_by_one_record_is_in_every_format(decides, monkeypatch):
    def shortfall(curve):
        area = METRICS["roc_auc"].function(curve)
        return Resampled(-40 * area.lanes, area.cases_down, area.cases_up)

    record = Metric("shortfall", "shortfall", "curve", shortfall, -1, (-40, 0), unit="points")
    monkeypatch.setitem(METRICS, "shortfall", record)
    options = {"decide_on": "shortfall"} if decides else {}
    result = comparer.compare(*simulate(), output=["out.html", "out.md"], resamples=200, **options)
    frame = result.to_frame().set_index(["metric", "model"])
    old, new = (-40 * frame.value["roc_auc", name] for name in ("old", "new"))
    row = frame.loc["shortfall", "new"]
    assert (row.value, row.difference) == pytest.approx((new, new - old))
    assert (row.outcome == "better") == decides
    ends = row.difference, row.difference_low, row.difference_high
    assert shows(repr(result), old, new, *ends)
    assert shows(text_of(Path("out.md")), old, new, *ends)
    assert shows(text_of(Path("out.html")), new, row.low, row.high, *ends)
    # Lower is better, so its fall is drawn right of the zero line, and within the strip.
    drawn = re.search(r'(?s)<th scope="row">Shortfall.*?cx="(.*?)"', Path("out.html").read_text())
    assert 80 < float(drawn[1]) < 160


def test_the_method_gives_the_plain_range_and_the_terminal_any_dissent(written):
    stored = json.loads(written["json"].read_text())
    plain = stored["comparisons"][0]["differences"]["precision"]["standard"]
    assert shows(text_of(written["html"]).split("Plain percentile")[1], plain["low"], plain["high"])
    stored["comparisons"][0]["dissent"] = "Another test says otherwise."
    Path("edited.json").write_text(json.dumps(stored))
    assert "Another test says otherwise." in repr(comparer.load("edited.json"))


@pytest.mark.parametrize("place", [0, 1])
def test_the_short_formats_give_the_explanation_and_the_dissent_once(written, place):
    stored = json.loads(written["json"].read_text())
    stored["comparisons"][0] |= {"explanation": "It wins.", "dissent": "Others doubt it."}
    stored["summary"].insert(place, "It wins. Others doubt it.")
    Path("edited.json").write_text(json.dumps(stored))
    (result := comparer.load("edited.json")).save("out.md")
    for text in (repr(result), Path("out.md").read_text()):
        assert text.count("It wins.") == text.count("Others doubt it.") == 1


def test_the_pdf_is_a_navigable_vector_document(written):
    pdf = PdfReader(written["pdf"])
    assert len(pdf.pages) <= 6
    assert [round(side) for side in pdf.pages[0].mediabox[2:]] == [595, 842]
    first, second = (page.extract_text() for page in pdf.pages[:2])
    assert "Recommended: replace" in first
    assert "The models" not in first
    assert "Alert triage" in second
    assert f"Page 2 of {len(pdf.pages)}" in second
    assert {"The differences", "Method"} <= {each.title for each in pdf.outline[1]}
    assert not any(page.images for page in pdf.pages)
    objects = [pdf.get_object(number) for number in range(1, pdf.trailer["/Size"])]
    alternatives = [each["/Alt"] for each in objects if isinstance(each, dict) and "/Alt" in each]
    assert any("True cases found against alerts" in each for each in alternatives)


def test_no_output_holds_a_path_a_clock_time_or_an_address(written):
    for path in (written[each] for each in FORMATS):
        text = text_of(path) if path.suffix == ".pdf" else path.read_text()
        assert str(SAMPLES) not in text
        assert not re.search(r"https?:|\d\d:\d\d UTC", text)


def test_the_same_bytes_on_one_thread(written):
    variables = os.environ | {"COMPARER_THREADS": "1", "PYTHONHASHSEED": "1"}
    command("--config", TRIAGE, "-oout.json", "-oout.html", env=variables)
    for each in ("json", "html"):
        assert Path(f"out.{each}").read_bytes() == written[each].read_bytes()


def test_the_same_numbers_in_any_row_order(written):
    for seed, name in enumerate(["prod.csv", "candidate.csv"]):
        table = pd.read_csv(TRIAGE.with_name(name), dtype=str)
        table.sample(frac=1, random_state=seed).to_csv(name, index=False)
    assert cli.main(["prod.csv", "candidate.csv", "--config", str(TRIAGE), "-oout.json"]) == 0
    shuffled, original = (json.loads(p.read_text()) for p in (Path("out.json"), written["json"]))
    assert shuffled.pop("inputs") != original.pop("inputs")
    assert shuffled == original


def test_the_json_is_strict_and_fits_the_published_schema(written):
    stored = json.loads(written["json"].read_text(), parse_constant=pytest.fail)
    schema = json.loads((ROOT / "docs/result.schema.json").read_text())
    jsonschema.validate(stored, schema)
    stored["comparisons"][0]["outcome"] = "great"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(stored, schema)


def test_a_stored_result_gives_the_same_report(written):
    comparer.load(written["json"]).save("again.html")
    assert Path("again.html").read_bytes() == written["html"].read_bytes()


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part, strict=True))
    return whole == part


def test_a_result_of_schema_1_opens_whole():
    path = ROOT / "tests/data/result-1.json"
    result = comparer.load(path)
    stored = json.loads(path.read_text())
    assert holds(result.to_dict(), stored)
    assert all(getattr(result.report.sections, key) for key in stored["sections"])
    result.save("old.html", "old.pdf", "old.md", "old.xml")


@pytest.mark.parametrize(
    ("text", "words"), [('{"schema": 99}', "later release"), ("[]", "not a comparer result")]
)
def test_other_json_is_refused(text, words):
    Path("other.json").write_text(text)
    assert words in refusal("other.json", using=comparer.load)
