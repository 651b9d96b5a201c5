import json
import shlex
import tomllib
from pathlib import Path

import pytest

from comparer import cli, compare_files
from comparer.options.config import make_settings
from tests.support import ROOT, numbers, refusal, simulate, write_models

GATE = """
models = { prod = "../old.csv", next = "../new.csv" }
budget = "10%"
fpr = [0, 0.1]
decide-on = "pauc"
output = ["out.json"]
"""


@pytest.fixture(autouse=True)
def project():
    write_models(*simulate(400), shift=["day", "night"] * 200)
    Path("gate").mkdir()
    Path("gate/rule.toml").write_text(GATE)


def settings_in(file):
    stored = json.loads(Path(file).read_text())["settings"]
    return {each["name"]: (each["values"], each["source"]) for each in stored}


def test_paths_are_relative_to_the_file_and_the_command_line_wins():
    assert cli.main(["--config", "gate/rule.toml", "--at-recall", "0.5", "--fpr", "0:0.2"]) == 0
    found = settings_in("gate/out.json")
    assert found["decide_on"] == (["partial_auc"], "config")
    assert found["fpr"] == (["0:0.2"], "given")
    assert found["seed"] == (["0"], "default")
    assert "budget" not in found


def test_pyproject_is_read_by_default():
    Path("pyproject.toml").write_text('[tool.comparer]\nmodels = ["old.csv", "new.csv"]\nseed = 4')
    assert cli.main(["-o", "out.json"]) == 0
    assert settings_in("out.json")["seed"] == (["4"], "config")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("marign = 0.1", "unknown option 'marign'. Did you mean 'margin'?"),
        ("budget = true", "budget takes a number"),
        ("budget = ", "not valid TOML"),
        ("[tool.other]\nbudget = 5", "no [tool.comparer]"),
    ],
)
def test_a_fault_in_the_file_is_named(text, words):
    Path("bad.toml").write_text(text)
    message = refusal(["old.csv", "new.csv"], config="bad.toml")
    assert message.startswith("bad.toml: ")
    assert words in message


def test_the_stored_config_of_the_first_release_opens_whole():
    stored = ROOT / "tests/data/config-1.toml"
    settings = make_settings({}, stored)
    assert len(settings.from_config) == len(tomllib.loads(stored.read_text()))
    assert settings.threshold == {"prod": 0.5, "next": -1.5}
    assert settings.models[1].path == stored.parent / "scores/next.parquet"


def test_the_command_in_the_report_reproduces_it():
    options = {"lower_is_positive": "next", "threshold": {"prod": 1, "next": -0.5}, "seed": 9}
    files = {"prod": "old.csv", "next": "new.csv"}
    result = compare_files(files, guard="shift", title='Q3\'s "best" $model', **options)
    program, *arguments = shlex.split(result.report.sections.record.command)
    assert program == "comparer"
    assert cli.main([*arguments, "-o", "again.json"]) == 0
    assert json.loads(Path("again.json").read_text()) == result.to_dict()


def test_the_api_takes_a_config_too():
    expected = compare_files(["old.csv", "new.csv"], budget=40, fpr="0:0.1", decide_on="pauc")
    assert numbers(compare_files(config="gate/rule.toml")) == numbers(expected)


def test_a_path_with_an_equals_sign_is_found_beside_the_config():
    Path("gate/day=1").mkdir()
    Path("old.csv").rename("gate/day=1/old.csv")
    Path("gate/rule.toml").write_text('models = ["day=1/old.csv", "next=../ne*.csv"]\noutput = "-"')
    settings = make_settings({}, Path("gate/rule.toml"))
    assert [(model.name, model.path) for model in settings.models] == [
        (None, Path("gate/day=1/old.csv")),
        ("next", Path("gate/../new.csv")),
    ]
    assert settings.output == (Path("-"),)


def test_the_command_in_the_report_reproduces_runs():
    write_models(*simulate(400, a1=1, a2=1.1, b1=2, b2=2.1))
    result = compare_files(["a=a?.csv", "b=b?.csv"], paired_runs=True, where=["label=0", "label=1"])
    assert (
        cli.main([*shlex.split(result.report.sections.record.command)[1:], "-o", "again.json"]) == 0
    )
    assert json.loads(Path("again.json").read_text()) == result.to_dict()
