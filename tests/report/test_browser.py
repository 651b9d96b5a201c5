import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from comparer import compare
from tests.support import compare_with_hostile_names, simulate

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
    return [[float(c.replace(",", "")) for c in r.locator("td").all_inner_texts()] for r in rows]


def ring(page):
    mark = page.locator("#chart-precision_recall .ring").last
    return float(mark.get_attribute("cx")), float(mark.get_attribute("cy"))


def test_the_keyboard_moves_the_workload_and_the_counts_are_the_librarys(browser, report):
    with opened(browser, report) as page:
        page.focus("#workload-slider")
        seen = {}
        for key in ("Shift", "ArrowRight", "PageUp", "Home"):
            page.keyboard.press(key)
            budget = int(page.inner_text("#workload-shown").replace(",", ""))
            seen[budget] = ring(page)[0]
            models = compare(LABELS, SCORES, budget=budget, resamples=40).verdict.models
            for cells, model in zip(explorer_rows(page), models, strict=True):
                found, rates = model.confusion, model.metrics
                expected = (found.tp, found.fn, found.fp, found.tn, rates.precision, rates.recall)
                assert cells[:2] == [model.rounded_threshold.value, budget]
                assert cells[2:] == pytest.approx([each.value for each in expected], abs=6e-4)
        assert next(iter(seen)) == 150
        assert len(seen) == 4
        assert sorted(seen.values()) == [seen[budget] for budget in sorted(seen)]


def test_another_prevalence_restates_the_same_thresholds(browser, report):
    with opened(browser, report) as page:
        before, (left, height) = explorer_rows(page), ring(page)
        page.fill("#prevalence-input", "0.5")
        thresholds = {name: row[0] for name, row in zip(SCORES, before, strict=True)}
        models = compare(LABELS, SCORES, threshold=thresholds, prevalence=0.005).verdict.models
        for cells, model in zip(explorer_rows(page), models, strict=True):
            assert cells[6] == pytest.approx(model.metrics.precision.value, abs=6e-4)
            assert cells[4] == pytest.approx(model.confusion.fp.value, abs=0.51)
        assert np.isclose(ring(page)[0], left)
        assert ring(page)[1] > height
        page.click("#explorer-reset")
        assert explorer_rows(page) == before


def test_without_javascript_only_the_explorer_is_missing(browser, report):
    with opened(browser, report, java_script_enabled=False) as page:
        assert page.is_hidden("#explorer")
        assert page.is_visible("#chart-roc")
        assert "Recommended: replace" in page.inner_text("#verdict")


def test_hostile_names_run_nothing_and_fit_a_phone(browser):
    compare_with_hostile_names().save("hostile.html")
    with opened(browser, Path("hostile.html"), viewport={"width": 360, "height": 700}) as page:
        assert len(explorer_rows(page)) == 6
        assert page.evaluate("document.documentElement.scrollWidth") == 360
