"""Runs the action's shell steps as a runner would, with stand-ins for gh and the other actions."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT, SAMPLES

FOLDER = ROOT / ".github/actions/compare"
ACTION = yaml.safe_load((FOLDER / "action.yml").read_text())
REPORT_URL = "https://example.com/artifacts/1"
STAND_IN_GH = """
import json, os, pathlib, sys

store = pathlib.Path(os.environ["RUNNER_TEMP"], "comments.json")
comments = json.loads(store.read_text())
host = os.environ.get("GH_HOST", "github.com")
token = os.environ["GH_TOKEN" if host == "github.com" else "GH_ENTERPRISE_TOKEN"]
store.with_name("addressed").write_text(f"{host} {token}")
match sys.argv[1:]:
    case ["pr", "view", "7", "--repo", "team/models", "--json", "comments"]:
        print(json.dumps({"comments": comments}))
    case ["api", *_] if token == "read-only":
        sys.exit("gh: Resource not accessible by integration (HTTP 403)")
    case ["api", "--method", "POST", "repos/team/models/issues/7/comments", "--input", "-"]:
        url = f"https://example.com/pull/7#issuecomment-{len(comments)}"
        comments.append(json.load(sys.stdin) | {"url": url, "viewerDidAuthor": True})
    case ["api", "--method", "PATCH", path, "--input", "-"]:
        number = int(path.removeprefix("repos/team/models/issues/comments/"))
        comments[number] |= json.load(sys.stdin)
    case _:
        sys.exit("unknown call")
store.write_text(json.dumps(comments))
"""


def program(name, text):
    Path("bin", name).write_text(text)
    Path("bin", name).chmod(0o755)


@pytest.fixture(autouse=True)
def runner():
    Path("bin").mkdir()
    program("gh", f"#!{sys.executable}{STAND_IN_GH}")
    program("dpkg-query", "#!/bin/sh\necho install ok installed")
    Path("comments.json").write_text("[]")
    Path("comparer-environment").symlink_to(sys.prefix)  # what the cache would restore
    shutil.copytree(SAMPLES / "too_small", ".", dirs_exist_ok=True)


def comments():
    return json.loads(Path("comments.json").read_text())


def run_action(server="https://github.com", python=sys.executable, **inputs):
    """The exit code of each shell step, the action's outputs, the step summary and the log."""
    context = {f"inputs.{name}": each["default"] for name, each in ACTION["inputs"].items()}
    context |= {f"inputs.{name}": value for name, value in inputs.items()}
    context |= {
        "github.event.pull_request.number": "7",
        "steps.python.outputs.python-path": python,
        "steps.restore.outputs.cache-hit": "true",
    }

    def filled(text):
        return re.sub(r"\$\{\{ (\S+) }}", lambda found: context.get(found[1], ""), text)

    summary, outputs, codes, log = Path("summary.md"), Path("outputs"), {}, ""
    summary.write_text("")
    for step in ACTION["runs"]["steps"]:
        unless = re.findall(r"(\S+) != '(\w*)'", step.get("if", ""))
        if any(context.get(name, "") == value for name, value in unless):
            continue
        if step.get("id") == "upload":
            uploaded = Path(filled(step["with"]["path"])).iterdir()
            assert {".html", ".pdf"} <= {file.suffix for file in uploaded}
            context["steps.upload.outputs.artifact-url"] = REPORT_URL
        if "run" not in step:
            continue
        assert "${{" not in step["run"]
        outputs.write_text("")
        variables = {
            "PATH": f"{Path('bin').absolute()}:{os.environ['PATH']}",
            "RUNNER_TEMP": str(Path.cwd()),
            "GITHUB_ACTION_PATH": str(FOLDER),
            "GITHUB_REPOSITORY": "team/models",
            "GITHUB_SERVER_URL": server,
            "GITHUB_OUTPUT": str(outputs),
            "GITHUB_STEP_SUMMARY": str(summary),
        } | {name: filled(value) for name, value in step["env"].items()}
        shell = [step["shell"], "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(shell, env=variables, capture_output=True, text=True, check=False)
        codes[step["name"]], log = done.returncode, log + done.stdout + done.stderr
        for name, _, value in re.findall(r"(?ms)^(\w+)<<(\w+)\n(.*?)\n\2$", outputs.read_text()):
            context[f"steps.{step['id']}.outputs.{name}"] = value
    failed = {name: code for name, code in codes.items() if code}
    exposed = {name: filled(each["value"]) for name, each in ACTION["outputs"].items()}
    return failed, exposed, summary.read_text(), log


def test_a_first_comment_and_then_its_updates():
    impostor = {"body": "<!-- comparer model-comparison -->", "url": "-0", "viewerDidAuthor": False}
    Path("comments.json").write_text(json.dumps([impostor]))
    Path("gate.toml").write_text('models = ["prod.csv", "candidate.csv"]\nrequire = "not-worse"')
    failed, outputs, summary, log = run_action(config="gate.toml")
    assert not failed, log
    assert (outputs["outcome"], outputs["recommended"]) == ("inconclusive", "prod")
    assert "Gate passed" in summary
    assert REPORT_URL in summary
    assert comments()[1]["body"].endswith(summary)

    failed, outputs, summary, _ = run_action(config="gate.toml", args="--require better")
    assert failed == {"Apply the gate": 3}
    assert "Gate failed" in summary
    assert Path(outputs["folder"], "report.pdf").exists()
    assert comments()[1]["body"].endswith(summary)

    failed, outputs, _, log = run_action(args="prod.csv '$(touch injected).csv'")
    assert (failed, outputs["outcome"]) == ({"Apply the gate": 2}, "")
    assert "$(touch injected).csv: no such file" in log
    assert "No verdict" in comments()[1]["body"]
    assert (len(comments()), comments()[0]) == (2, impostor)


def test_a_forks_token_still_gives_the_summary():
    failed, _, summary, log = run_action(args="prod.csv candidate.csv", token="read-only")
    assert (failed, comments()) == ({}, [])
    assert "Recommended: keep `prod`" in summary
    assert "::warning::Could not comment" in log


def test_on_an_enterprise_server_with_a_python_that_needs_its_libraries_named():
    here = Path.cwd()
    needy = f'[ "$LD_LIBRARY_PATH" = {here}/lib ] && exec {sys.executable} "$@"'
    program("python", f"#!/bin/sh\n{needy}")
    Path("comparer-environment").unlink()
    Path("comparer-environment").symlink_to(here)
    inputs = {"args": "prod.csv candidate.csv", "token": "t0ken", "upload": "false"}
    failed, _, summary, log = run_action("https://git.example.com", f"{here}/bin/python", **inputs)
    assert not failed, log
    assert Path("addressed").read_text() == "git.example.com t0ken"
    assert comments()[0]["body"].endswith(summary)
    assert REPORT_URL not in summary


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on the PATH")
def test_actionlint_passes_on_the_workflow_and_on_the_actions_steps():
    # actionlint reads only an action's metadata, so its steps are shown to it as a job's.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    as_workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    (steps := Path("steps.yml").absolute()).write_text(yaml.safe_dump(as_workflow))
    arguments = ["actionlint", ".github/workflows/ci.yml", steps]
    done = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
