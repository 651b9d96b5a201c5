"""The simulation's own machinery, and a quick slice of it whose bounds allow for so few trials."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.simulation import __main__ as command
from tests.simulation import page, rare, situations
from tests.simulation.cells import Cell, Measured, Part, Target
from tests.simulation.normal_scores import draw, truth
from tests.support import ROOT, result_of

PARTS = page.find_parts()


def measured(part, name, trials):
    (cell,) = (cell for cell in PARTS[part].cells if cell.name == name)
    return Measured(cell, cell.run(range(trials)))


def always(_):
    return {"wrong": True}


def test_a_miss_fails_the_run_and_only_the_named_section_is_rewritten(monkeypatch, tmp_path):
    def part(title, most):
        cells = [Cell("certain", always, 60, [Target("wrong", most=most)])]
        return Part(title, 0, cells, lambda found: f"Of {found['certain'].trials}.")

    monkeypatch.setattr(page, "find_parts", lambda: {"a": part("A", 1), "b": part("B", 0.5)})
    monkeypatch.setattr(page, "PAGE", tmp_path / "page.md")
    monkeypatch.setattr(command, "ProcessPoolExecutor", lambda *_, **__: ThreadPoolExecutor(1))
    page.PAGE.write_text("## A\n\nstale\n\n## B\n\nkept\n\n### Within\n\n## Gone\n")
    assert command.main(["a"]) == 0
    written = page.PAGE.read_text()
    assert written.endswith(
        "Of 60.\n\nPart `a` meets every target.\n\n## B\n\nkept\n\n### Within\n"
    )
    assert command.main(["--share", "0.1"]) == 1
    assert page.PAGE.read_text() == written
    assert command.main([]) == 1
    assert "certain: wrong is 100.0 ± 0.0%, not at most 50" in page.PAGE.read_text()


def test_the_command_runs_its_trials_in_other_processes():
    words = ["situations", "--match", "is abandoned", "--share", "0.01", "--processes", "1"]
    run = subprocess.run(
        [sys.executable, "-m", "tests.simulation", *words], cwd=ROOT, capture_output=True, text=True
    )
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.endswith("wrong 0.0\n")


@pytest.mark.parametrize("part", PARTS.values(), ids=PARTS)
def test_no_two_cells_share_a_name(part):
    assert len({cell.name for cell in part.cells}) == len(part.cells)


@pytest.mark.parametrize("name", ["cross", "tied, better", "clustered, better", "weighted, better"])
def test_the_integrated_truth_matches_a_large_sample(name):
    study = draw(rare.SCENARIOS[name], 8000, np.random.default_rng(0))
    found = result_of(study, budget="2%", resamples=40).to_frame().groupby("metric").value.agg(list)
    for metric, values in truth(rare.SCENARIOS[name]).items():
        assert found[metric] == pytest.approx(values, abs=0.02)


def test_crossing_curves_with_few_positives_are_seldom_called_better():
    cell = measured("rare", "cross, 20 positives", 200)
    assert cell["roc_auc false better"] <= 0.05
    assert cell["roc_auc plain better"] > 0.08


@pytest.mark.parametrize("name", ["clustered, same", "weighted, same", "tied, same", "six equal"])
def test_ties_are_seldom_called_better_and_intervals_cover(name):
    cell = measured("rare", f"{name}, 50 positives", 60)
    for metric in truth(rare.SCENARIOS[name]):
        assert cell[f"{metric} false better"] <= 0.07
        assert min(cell[f"{metric} covers"], cell[f"{metric} covers new"]) >= 0.86


def test_a_true_win_is_found():
    cell = measured("rare", "better, 200 positives", 30)
    for metric in ("roc_auc", "average_precision"):
        assert cell[f"{metric} power"] >= 0.9
        assert cell[f"{metric} width"] < 1.2


@pytest.mark.parametrize(
    ("part", "name", "key"),
    [
        ("points", "`--cost 1:20`, 50", "false better"),
        ("points", "common, `--cost 1:3`, on precision, 200", "false better"),
        ("runs", "runs vary most, 3 against 3", "roc_auc"),
        ("runs", "runs vary most, 5 against 1", "roc_auc"),
        ("tasks", "5 tasks", "mixed"),
        ("arms", "`--budget 5%`, 60% richer, 200 and 200", "better"),
    ],
)
def test_a_tie_is_seldom_given_a_verdict(part, name, key):
    assert measured(part, name, 80)[key] <= 0.075


@pytest.mark.parametrize(
    "cell",
    [cell for cell in situations.PART.cells if not cell.held_out],
    ids=lambda c: c.name,
)
def test_an_awkward_situation_seldom_goes_wrong(cell):
    is_never = cell.targets[0].most == 0
    wrong = sum(each["wrong"] for each in cell.run(range(2 if is_never else 8)))
    assert wrong <= (0 if is_never else 1)
