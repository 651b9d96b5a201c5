"""How daily budgets, costs beside an operating point, and groups' own rates are shown."""

import numpy as np
import pytest

from comparer import compare
from comparer.phrasing import decimal, signed
from tests.report.reading import marks, rows_of, section_of
from tests.support import simulate

LABELS, SCORES = simulate()
DAYS = np.arange(len(LABELS)) % 10


def test_a_daily_budget_has_dots_on_its_own_chart_and_none_on_the_pooled_curves():
    result = compare(LABELS, SCORES, budget=15, per={"day": DAYS}, resamples=100, output="out.html")
    found = [
        sum(LABELS[day::10][np.argsort(scores[day::10])[-15:]].sum() for day in range(10))
        for scores in SCORES.values()
    ]
    charts = result.charts()
    dots = marks(charts["cases_found"], "circle")
    assert [(dot["x"], dot["y"]) for dot in dots] == [(15, cases) for cases in found]
    assert "circle" not in [layer["mark"]["type"] for layer in charts["roc"].to_dict()["layer"]]
    assert "explorer" not in section_of("curves")


@pytest.mark.parametrize("days", [1, 10])
def test_page_one_draws_money_where_money_decides(days):
    amounts = np.random.default_rng(0).lognormal(4, 1, len(LABELS))
    per = {"per": DAYS} if days > 1 else {}
    result = compare(LABELS, SCORES, budget=20, value=amounts, resamples=100, **per)

    def worth(scores, budget):
        tops = (np.argsort(scores[day::days])[-budget:] * days + day for day in range(days))
        return sum((LABELS * amounts)[rows].sum() for rows in tops)

    chart = result.charts()["cases_found"]
    dots = [dot["y"] for dot in marks(chart, "circle")]
    assert dots == pytest.approx([worth(scores, 20) for scores in SCORES.values()], rel=1e-5)
    line = [(at["x"], at["y"]) for at in marks(chart, "line") if at["s"].endswith("new")]
    drawn = np.interp(10, *zip(*line, strict=True))
    assert drawn == pytest.approx(worth(SCORES["new"], 10), rel=1e-3)


@pytest.mark.parametrize("point", [{}, {"budget": 100}])
def test_costs_are_called_out_of_fold_only_where_they_chose_the_threshold(point):
    compare(LABELS, SCORES, cost=(1, 9), resamples=100, output="out.html", **point)
    for words in ("out of fold", "Cheapest threshold"):
        assert (words in section_of("cost")) == (not point)


def test_each_models_own_rates_and_the_gaps_are_in_the_slices_table():
    shift = np.where(DAYS < 3, "night", "day")
    options = {"threshold": 1.2, "slice": {"shift": shift}, "resamples": 100}
    result = compare(LABELS, SCORES, output="out.html", **options)
    rows, gaps = rows_of("slices-1"), []
    for name, scores in SCORES.items():
        recalls = {s: (scores >= 1.2)[(shift == s) & (LABELS == 1)].mean() for s in set(shift)}
        gaps.append(np.ptp(list(recalls.values())))
        openings = [f"{place} {name} {decimal(recall)}" for place, recall in recalls.items()]
        for opening in (*openings, f"Gap {name} {decimal(gaps[-1])}"):
            assert any(row.startswith(opening) for row in rows), opening
    assert rows[-1].startswith(f"Change in the gap {signed(gaps[1] - gaps[0])}")
    assert "any gap" in result.report.sections.slices[0].gaps_conclusion
    assert "any gap" in section_of("slices-1")
