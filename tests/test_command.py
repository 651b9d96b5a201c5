import json
import os
import pty
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from junitparser import JUnitXml

from comparer import api, cli
from comparer.report import markdown, terminal
from tests.support import command, files_here, python, simulate, write_models

PASSED = {
    "better": {"better"},
    "non-inferior": {"better", "non_inferior", "equivalent"},
    "not-worse": {"better", "non_inferior", "equivalent", "inconclusive"},
}


def files_with(outcome):
    """Score files, and the options that give them that outcome."""
    gain = {"non_inferior": 1.6, "better": 2.6, "mixed": 2.6, "worse": 0.6}.get(outcome, 1.55)
    labels, scores = simulate(3000, old=1.5, new=gain)
    night = np.arange(3000) % 5 == 0
    scores["new"] -= 3 * night * labels * (outcome == "mixed")
    margin = {"equivalent": 0.2, "non_inferior": 0.06}.get(outcome, 0.001)
    files = write_models(labels, scores, night=night)
    return [*files, "--budget", "300", "--guard", "night", "--margin", str(margin)]


@pytest.mark.parametrize("rule", PASSED)
@pytest.mark.parametrize("outcome", [*sorted(PASSED["not-worse"]), "mixed", "worse"])
def test_each_gate_against_each_outcome(rule, outcome, capsys):
    outputs = ["-o", "out.json", "-o", "out.md", "-o", "out.xml"]
    status = cli.main([*files_with(outcome), "--require", rule, *outputs])
    printed = capsys.readouterr()
    passes, last_line = outcome in PASSED[rule], printed.out.splitlines()[-1]
    assert json.loads(Path("out.json").read_text())["comparisons"][0]["outcome"] == outcome
    assert (status, printed.err) == (0 if passes else 3, "")
    assert last_line.startswith("Gate passed" if passes else "Gate failed: `new` is")
    assert f"--require {rule}" in last_line
    assert passes or any(map(str.isdecimal, last_line))
    first_line = Path("out.md").read_text().splitlines()[0]
    assert first_line.replace("**", "").translate(terminal.PLAIN) == last_line
    assert next(iter(next(iter(JUnitXml.fromfile("out.xml"))))).is_passed == passes


def test_a_failed_gate_is_the_exit_code_of_the_process():
    done = command(*files_with("mixed"), "--require", "not-worse", "-o", "out.json")
    assert (done.returncode, done.stderr) == (3, "")
    assert "Gate failed" in done.stdout


@pytest.fixture
def files():
    return write_models(*simulate(300))


def test_the_default_output_and_the_inferred_roles(files, capsys):
    assert cli.main(files) == 0
    assert Path("report.html").read_text().startswith("<!DOCTYPE html>")
    assert "inferred label `label`, positive `1`, id `id`, score `score`" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--budgit 5", "Did you mean '--budget'?"),
        ("--budget", "expected one argument"),
        ("--budget 0.5", "--budget takes a whole number of rows"),
        ("--budget 5 --budget 6", "--budget is given 2 values"),
        ("--budget 5 --at-recall 0.5", "Keep one"),
        ("--fpr 0.2:0.1", "0 <= A < B <= 1"),
        ("--confidence 95", "from 0.5 to below 1"),
        ("--margin 2", "write 0.01"),
        ("--require non-inferior", "needs --margin"),
        ("--decide-on precision", "needs --threshold or --budget"),
        ("--threshold old=0.5", "No threshold for 'new'"),
        ("--slice shif", "old.csv: no column 'shif' for --slice"),
        ("absent.csv", "absent.csv: no such file"),
        ("-o report.docx", "unknown format"),
        ("absent.csv -o /dev/null/in/report.html", "/in/report.html: cannot be written"),
        ("absent.csv -o new/folder/report.html", "absent.csv: no such file"),
    ],
)
def test_a_wrong_call_gets_one_line_and_writes_nothing(files, arguments, words, capsys):
    assert cli.main([*files, *arguments.split()]) == 2
    said = capsys.readouterr()
    assert words in said.err
    assert (said.out, said.err.count("\n")) == ("", 1)
    assert files_here() == {*files}


@pytest.mark.parametrize("output", ["new.json", "link.json", "sub/../new.json"])
def test_an_input_is_never_overwritten(files, output, capsys):
    pd.read_csv("new.csv").to_json("new.json", orient="records")
    before = Path("new.json").read_bytes()
    Path("link.json").symlink_to("new.json")
    Path("sub").mkdir()
    assert cli.main(["old.csv", "new.json", "-o", output]) == 2
    assert "the input new.json" in capsys.readouterr().err
    assert Path("new.json").read_bytes() == before


def test_a_crash_is_no_verdict_and_leaves_the_old_outputs(files, monkeypatch, capsys):
    Path("out.json").write_text("earlier")
    monkeypatch.setattr(markdown, "render", lambda *_: 1 / 0)
    assert cli.main([*files, "--require", "better", "-o", "out.json", "-o", "new/out.md"]) == 1
    said = capsys.readouterr()
    assert "not a verdict" in said.err
    assert (said.out, Path("out.json").read_text()) == ("", "earlier")
    assert files_here() == {*files, "out.json"}


def test_output_folders_are_created_but_not_inside_an_input(files, capsys):
    assert cli.main([*files, "-o", "a/b/out.json", "-o", "a/c/out.md"]) == 0
    assert {str(path) for path in Path("a").rglob("*.*")} == {"a/b/out.json", "a/c/out.md"}
    assert cli.main([*files, "--template-dir", "a", "-o", "a/new/out.md"]) == 2
    assert "into, the input a" in capsys.readouterr().err


def test_a_dash_gives_the_json_alone_on_standard_output(files, capsys):
    assert cli.main([*files, "-o", "-", "-o", "out.json"]) == 0
    said = capsys.readouterr()
    assert said.out == Path("out.json").read_text()
    assert "Recommended" in said.err
    assert files_here() == {*files, "out.json"}


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("-o out.md >/dev/full", 3, "could not be printed: No space left"),
        ("-o out.md >&- 2>&-", 3, ""),
        ("-o - -o new/out.md >/dev/full", 2, "standard output: cannot be written"),
        ("--wrong 2>/dev/full", 2, ""),
        ("--help >/dev/full", 0, ""),
    ],
)
def test_a_full_or_closed_stream_is_no_bug(files, arguments, code, words):
    line = f"{sys.executable} -m comparer a=new.csv b=old.csv --require better {arguments}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True, check=False)
    assert done.returncode == code
    assert words in done.stderr
    assert "Traceback" not in done.stderr
    assert files_here() - {*files} == ({"out.md"} if code == 3 else set())


def test_comparer_toml_is_found_before_pyproject():
    Path("pyproject.toml").write_text('[tool.comparer]\nmodels = ["a.csv", "b.csv"]\nseed = 1')
    Path("comparer.toml").write_text('models = ["a.csv", "b.csv"]\nseed = 2')
    Path("named.toml").write_text('models = ["a.csv", "b.csv"]\nseed = 3')
    assert (cli.parse([]).seed, cli.parse(["--config", "named.toml"]).seed) == (2, 3)


def test_help_opens_with_what_most_people_need_and_omits_nothing():
    flags = re.findall(r"(?m)^  (?:-\w.*?, )?(--[\w-]+)", cli.build_parser().format_help())
    assert {"--budget", "--require", "--output", "--config"} <= set(flags[:7])
    assert len(flags) == len(set(flags)) == len(cli.OPTIONS) + 2


@pytest.mark.parametrize(
    ("output", "unused"),
    [("out.json", {"altair", "vl_convert", "jinja2", "weasyprint"}), ("out.html", {"weasyprint"})],
)
def test_a_format_imports_only_what_it_uses(files, output, unused):
    done = command(*files, "-o", output, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split()[-1].partition(".")[0] for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {*unused, "pydantic"}


def test_a_long_run_shows_progress_on_a_terminal_and_stops_on_ctrl_c():
    labels, scores = simulate(1_000_000)
    pd.DataFrame({"label": labels, **scores}).to_parquet("all.parquet")
    ours, theirs = pty.openpty()
    arguments = [sys.executable, "-m", "comparer", "all.parquet", "--resamples", "100000"]
    variables = os.environ | {"TERM": "xterm", "COLUMNS": "80"}
    with subprocess.Popen(arguments, stderr=theirs, env=variables) as process:
        os.close(theirs)
        shown = b""
        while b"Resampling" not in shown:
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    shown += os.read(ours, 2**16)
    os.close(ours)
    assert b"Interrupted" in shown
    assert b"Traceback" not in shown
    assert files_here() == {"all.parquet"}


@pytest.mark.parametrize("argument", ["--help", "--version", "--wrong"])
def test_nothing_heavy_is_imported_to_answer(argument):
    done = command(argument, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "comparer.cli" in imported
    assert not imported & {"numpy", "pandas", "pyarrow", "numba", "altair", "pydantic", "rich"}


def test_without_pango_html_works_and_a_pdf_is_refused_before_any_work(files):
    done = python(
        "import cffi\n"
        "def absent(*_): raise OSError('cannot load library')\n"
        "cffi.FFI.dlopen = absent\n"
        "from comparer.cli import main\n"
        "assert main(['absent.csv', 'new.csv', '-o', 'out.pdf']) == 2\n"
        "assert main(['old.csv', 'new.csv', '-o', 'out.html']) == 0"
    )
    assert done.returncode == 0, done.stderr
    assert "apt-get install libpango" in done.stderr
    assert done.stdout.startswith("Read `old.csv`")


def test_the_typed_keywords_are_the_options():
    assert api.FileOptions.__optional_keys__ | {"models"} == set(cli.OPTIONS)
