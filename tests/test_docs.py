"""Runs what the docs show. `make` itself is what runs this, and installing has its own tests."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir, nullcontext
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml

from comparer import cli
from comparer.wording.findings import SENTENCES
from tests import generated_docs
from tests.support import ROOT, SAMPLES

PAGES = [ROOT / "README.md", SAMPLES / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?s)(?:`([\w/]+\.\w+)`:\n\n)?```(\w+)\n(.*?)```")


def run_commands(lines):
    with chdir("."):
        for line in lines:
            program, *arguments = shlex.split(line, comments=True)
            if program == "cd":
                os.chdir(*arguments)
            elif program == "make":
                subprocess.run(["make", "-n", *arguments], cwd=ROOT, check=True)
            else:
                assert (program, cli.main(arguments)) == ("comparer", 0), line


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(sh|python)", page.read_text())],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_the_commands_and_snippets_run(page, monkeypatch):
    shutil.copytree(SAMPLES, "sample_runs")
    mlflow = Mock(start_run=nullcontext, log_artifact=lambda path: Path(path).stat())
    monkeypatch.setitem(sys.modules, "mlflow", mlflow)
    names = {}
    for file, language, text in BLOCK.findall(page.read_text()):
        if file:
            Path(file).parent.mkdir(exist_ok=True)
            Path(file).write_text(text)
        if language == "sh":
            run_commands(text.splitlines())
        elif language == "python":
            exec(text, names)
        elif file == "dvc.yaml":
            (stage,) = yaml.safe_load(text)["stages"].values()
            run_commands([stage["cmd"]])
            assert all(Path(each).exists() for each in stage["deps"] + stage["outs"])


@pytest.mark.parametrize("path", generated_docs.PAGES, ids=lambda path: path.name)
def test_generated_pages_are_current(path):
    assert path.read_text() == generated_docs.PAGES[path](), "Run make generated."


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text())
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_finding_is_documented():
    source = "".join(file.read_text() for file in ROOT.glob("comparer/**/*.py"))
    codes = {*SENTENCES, *re.findall(r'Finding\(\s*"(\w+)"', source)}
    assert len(codes) > 20
    assert codes <= set(re.findall(r"`(\w+)`", (ROOT / "docs/report.md").read_text()))
