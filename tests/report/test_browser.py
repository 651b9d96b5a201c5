import shutil
from contextlib import contextmanager
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from scipy.special import expit

from comparer import compare
from tests.report.studies import compare_scarce, compare_study
from tests.support import HOSTILE, compare_with_hostile_names, simulate

LABELS, SCORES = simulate(5000, 0.04)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "The tests need Chromium on the PATH; `make test` installs it."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("browser") / "report.html"
    compare(LABELS, SCORES, budget=150, output=path)
    return path


@contextmanager
def opened(browser, path, **options):
    page, complaints, requests = browser.new_page(**options), [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: complaints.append(what))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.absolute().as_uri())
    yield page
    assert (complaints, requests) == ([], [page.url])
    page.close()


def explorer_rows(page):
    rows = page.locator("#explorer tbody tr").all()
    texts = [row.locator("td").all_text_contents() for row in rows]
    return [[float(cell.replace(",", "").lstrip("≥≤")) for cell in row] for row in texts]


def counted_from_the_scores(name, threshold):
    flagged, is_case = SCORES[name] >= threshold, LABELS == 1
    tp, fp = (flagged & is_case).sum(), (flagged & ~is_case).sum()
    counts = [tp + fp, tp, is_case.sum() - tp, fp, (~is_case).sum() - fp]
    return pytest.approx([threshold, *counts, tp / (tp + fp), tp / is_case.sum()], abs=6e-4)


def alerts_shown(page):
    """Each model's, once its whole row is checked against its scores."""
    rows = explorer_rows(page)
    for name, cells in zip(SCORES, rows, strict=True):
        assert cells == counted_from_the_scores(name, cells[0])
    return [cells[1] for cells in rows]


def ring(page):
    mark = page.locator("#chart-precision_recall .ring").last
    return float(mark.get_attribute("cx")), float(mark.get_attribute("cy"))


def test_the_keyboard_moves_the_workload(browser, report):
    with opened(browser, report) as page:
        page.focus("#workload-slider")
        seen = {}
        for key in ("Shift", "ArrowRight", "PageUp", "Home"):
            page.keyboard.press(key)
            budget = int(page.input_value("#workload-input").replace(",", ""))
            seen[budget] = ring(page)[0]
            assert alerts_shown(page) == [budget] * 2
        assert next(iter(seen)) == 150
        assert len(seen) == 4
        assert sorted(seen.values()) == [seen[budget] for budget in sorted(seen)]


def test_a_typed_workload_goes_to_the_nearest_stop_and_a_bad_one_is_explained(browser, report):
    with opened(browser, report) as page:
        for typed, alerts in (("300", 300), ("5,000", 5000), ("301", 300)):
            page.fill("#workload-input", typed)
            assert alerts_shown(page) == [alerts] * 2
            assert ("nearest" in page.inner_text("#workload-note")) == (typed == "301")
        for typed in ("", "0", "-5", "1,5", "many", "5001"):
            page.fill("#workload-input", typed)
            assert "at most 5,000. Still showing 300" in page.inner_text("#workload-note")
            assert alerts_shown(page) == [300] * 2
        page.fill("#prevalence-input", "100")
        assert "below 100. Still using 4%" in page.inner_text("#prevalence-note")
        assert alerts_shown(page) == [300] * 2


def test_the_controls_agree_with_the_table_after_back(browser, report):
    page = browser.new_page()
    page.goto(report.as_uri())
    page.fill("#workload-input", "300")
    page.goto("about:blank")
    page.go_back()
    stops = page.evaluate("JSON.parse(document.getElementById('explorer-data').text).workloads")
    slid = stops[int(page.input_value("#workload-slider"))]
    assert alerts_shown(page) == [int(page.input_value("#workload-input")), slid]
    page.close()


@pytest.mark.parametrize("point", [{"threshold": 2.0}, {"cost": (1, 20)}, {"at_recall": 0.6}])
def test_the_explorer_and_the_bold_row_show_each_models_own_operating_point(browser, point):
    result = compare(LABELS, SCORES, resamples=100, output="out.html", **point)
    models = result.verdict.models
    with opened(browser, Path("out.html")) as page:
        assert alerts_shown(page) == [model.confusion.flagged for model in models]
        thresholds = [model.rounded_threshold.value for model in models]
        assert [cells[0] for cells in explorer_rows(page)] == thresholds
        bold = page.locator("#workload tr.deciding td").all_inner_texts()
        assert [float(cell.lstrip("≥")) for cell in bold[::3]] == thresholds
        assert [float(c.split()[0]) for c in bold[1::3]] == [m.confusion.tp.value for m in models]
        for chart in ("cases_found", "lead"):
            labels = page.locator(f"#chart-{chart} text").all_text_contents()
            marked = [label for label in labels if label.endswith(" alerts")]
            assert set(marked) == {f"{model.confusion.flagged:,.0f} alerts" for model in models}


def test_another_prevalence_restates_the_same_thresholds(browser, report):
    with opened(browser, report) as page:
        before, place = explorer_rows(page), ring(page)
        page.fill("#prevalence-input", "0.5")
        thresholds = {name: row[0] for name, row in zip(SCORES, before, strict=True)}
        models = compare(LABELS, SCORES, threshold=thresholds, prevalence=0.005).verdict.models
        for cells, model in zip(explorer_rows(page), models, strict=True):
            assert cells[6] == pytest.approx(model.metrics.precision.value, abs=6e-4)
            assert cells[4] == pytest.approx(model.confusion.fp.value, abs=0.51)
        assert ring(page) == place
        page.click("#explorer-reset")
        assert explorer_rows(page) == before


def test_without_javascript_only_the_explorer_is_missing(browser, report):
    with opened(browser, report, java_script_enabled=False) as page:
        assert page.is_hidden("#explorer")
        assert page.is_visible("#chart-roc")
        assert "Recommended: replace" in page.inner_text("#verdict")


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """Between them, every kind of table and chart."""
    folder, rows = tmp_path_factory.mktemp("pages"), np.arange(len(LABELS))
    probabilities = {name: expit(scores - 4) for name, scores in SCORES.items()}
    full = compare(
        LABELS,
        probabilities,
        cost=(1, 30),
        prevalence=0.01,
        guard=rows % 3,
        period=np.datetime64("2026-01-01") + rows % 40,
        resamples=100,
    )
    study = compare_study(runs=2, tasks=[*HOSTILE], rows=400, budget=50)
    results = {"full": full, "hostile": compare_with_hostile_names(), "study": study}
    results["clinic"] = compare(
        LABELS, probabilities, threshold=0.1, audience="clinical", resamples=100
    )
    results["credit"] = compare(
        LABELS, SCORES, budget=20, per=rows % 9, period=rows % 3, audience="credit", resamples=100
    )
    results["scarce"] = compare_scarce("one list")
    for name, result in results.items():
        result.save(folder / f"{name}.html")
    return sorted(folder.iterdir())


def test_every_page_can_be_read(browser, pages):
    legibility = Path(__file__).with_name("legibility.js").read_text()
    for path in pages:
        with opened(browser, path) as page:
            for width, scheme in product((390, 1280), ("light", "dark")):
                page.set_viewport_size({"width": width, "height": 800})
                page.emulate_media(color_scheme=scheme)
                found = page.evaluate(legibility)
                assert min(found["checked"].values()) > 5
                assert found["faults"] == [], (path.name, width, scheme)
                assert found["isDark"] == (scheme == "dark")
