"""The result in other processes, in a notebook and as a table."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from comparer import compare
from comparer.report import drawings
from tests.support import ROOT, python, simulate


def test_a_pickle_gives_the_same_report_and_holds_no_rows():
    result = compare(*simulate(100_000), threshold={"old": 1, "new": 2}, resamples=40)
    stored = pickle.dumps(result)
    assert pickle.loads(stored).to_dict() == result.to_dict()
    assert len(stored) < 200_000


@pytest.mark.parametrize(
    "in_the_parent",
    [
        "result.save('parent.html')",
        "import vl_convert; vl_convert.vegalite_to_svg({'mark': 'point'})",
    ],
)
def test_a_forked_child_saves_the_same_page(in_the_parent):
    done = python(
        "import comparer, multiprocessing\n"
        f"result = comparer.load({str(ROOT / 'tests/data/result-1.json')!r})\n"
        f"{in_the_parent}\n"
        "fork = multiprocessing.get_context('fork')\n"
        "child = fork.Process(target=result.save, args=['child.html'], daemon=True)\n"
        "child.start(); child.join(60)\n"
        "result.save('parent.html')"
    )
    assert done.returncode == 0, done.stderr
    assert Path("child.html").read_bytes() == Path("parent.html").read_bytes()


@pytest.mark.parametrize("outputs", [["out.pdf"], ["out.html", "out.pdf"]])
def test_each_chart_is_drawn_once_and_for_a_phone_only_in_html(outputs, monkeypatch):
    names, draw = [], drawings.start_drawing
    monkeypatch.setattr(drawings, "start_drawing", lambda plots: names.extend(plots) or draw(plots))
    compare(*simulate(300), resamples=40, output=outputs)
    assert len(set(names)) == len(names)
    assert ("lead_phone" in names) == ("out.html" in outputs)


def test_the_outcome_is_on_the_deciding_row_alone():
    frame = compare(*simulate(), budget=100).to_frame().dropna(subset="outcome")
    assert frame[["model", "metric", "outcome"]].to_numpy().tolist() == [
        ["new", "precision", "better"]
    ]


def test_a_notebook_shows_a_slices_warning():
    labels, scores = simulate(4000)
    night = np.arange(4000) % 5 == 0
    scores["new"] -= 3 * night * labels
    result = compare(labels, scores, slice={"night": night}, resamples=200)
    assert "<code>night</code>" in result._repr_html_()
    assert "`night`" in repr(result)
