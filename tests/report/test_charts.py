import re
from pathlib import Path

import numpy as np
import pytest

from comparer import compare
from tests.support import simulate


def lines_and_dots(chart):
    """Each by its colour."""
    spec = chart.to_dict(validate=False)
    lines, dots = {}, {}
    for layer in spec["layer"]:
        rows = spec["datasets"][layer["data"]["name"]]
        if layer["mark"]["type"] == "circle":
            dots = {row["c"]: (row["x"], row["y"]) for row in rows}
        elif layer["mark"]["type"] == "line":
            scale = layer["encoding"]["color"]["scale"]
            for key, colour in zip(scale["domain"], scale["range"], strict=True):
                lines[colour] = [(row["x"], row["y"]) for row in rows if row["s"] == key]
    return lines, dots


@pytest.mark.parametrize(
    "point",
    [{"budget": 333}, {"threshold": 2.1}, {"at_fpr": 0.013}, {"cost": (1, 9), "prevalence": 0.02}],
)
def test_dots_lie_on_their_lines(point):
    charts = compare(*simulate(20_000), resamples=40, **point).charts()
    for name in ("cases_found", "precision_recall", "roc"):
        lines, dots = lines_and_dots(charts[name])
        assert len(dots) == 2
        for colour, dot in dots.items():
            assert np.isclose(lines[colour], dot).all(axis=1).any(), name


@pytest.mark.parametrize(("gain", "is_zoomed"), [(4, True), (1.5, False)])
def test_only_near_perfect_curves_get_a_close_up(gain, is_zoomed):
    charts = compare(*simulate(4000, 0.3, old=gain, new=gain + 0.5), resamples=40).charts()
    for name in ("roc_corner", "precision_recall_corner"):
        assert (name in charts) == is_zoomed
        if is_zoomed:
            assert charts[name].to_dict()["layer"][-1]["encoding"]["y"]["scale"]["domain"][0] > 0.85


def test_each_figure_draws_a_model_or_names_it_as_left_out():
    labels, scores = simulate(600, **{f"m{at}": 1 + at / 5 for at in range(8)})
    compare(labels, scores, period=np.arange(600) % 2, resamples=200, output="out.html")
    figures = re.findall(r"(?s)<figure.*?</figure>", Path("out.html").read_text())
    assert len(figures) == 5
    for figure in figures:
        named = set(re.findall(r"<code>(m\d)</code>", figure))
        counted = sum(map(int, re.findall(r"the other (\d) models", figure)))
        assert len(named) + counted == len(scores)
