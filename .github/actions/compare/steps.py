"""The action's steps. Inputs come from the environment, so that none is ever run as code."""

import hashlib
import json
import os
import platform
import secrets
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote, urlsplit

PROJECT = Path(__file__).resolve().parents[3]
FORMATS = ("html", "pdf", "json", "md", "xml")
NO_VERDICT = "**No verdict: the comparison did not run.** The job's log has the cause.\n"


def prepare() -> None:
    digest = hashlib.sha256((PROJECT / "pyproject.toml").read_bytes())
    for file in sorted([*PROJECT.glob("comparer/**/*.py"), *PROJECT.glob("templates/*.*")]):
        digest.update(file.read_bytes())
    digest.update(sys.executable.encode())
    _set_outputs(
        environment=str(Path(os.environ["RUNNER_TEMP"], "comparer-environment")),
        key=f"comparer-{platform.system()}-{platform.machine()}-{digest.hexdigest()}",
    )


def compare() -> None:
    """Records the exit code instead of failing, so that the report is published first."""
    folder = Path(tempfile.mkdtemp(dir=os.environ["RUNNER_TEMP"]))
    arguments = shlex.split(os.environ["ARGS"])
    arguments += [f"--config={os.environ['CONFIG']}"] if os.environ["CONFIG"] else []
    arguments += [f"--output={folder}/report.{suffix}" for suffix in FORMATS]
    # The log quotes the score files, and the runner would obey commands in it.
    resume = secrets.token_hex(16)
    print(f"::stop-commands::{resume}", flush=True)
    run = subprocess.run(
        [sys.executable, "-P", "-m", "comparer", *arguments], stderr=subprocess.STDOUT, check=False
    )
    print(f"::{resume}::")
    _set_outputs(folder=str(folder), status=str(run.returncode))
    if (stored := folder / "report.json").exists():
        result = json.loads(stored.read_bytes())
        outcomes = {each["candidate"]: each["outcome"] for each in result["comparisons"]}
        _set_outputs(outcome=outcomes[result["featured"]], recommended=result["recommended"])


def publish() -> None:
    # A run without a verdict replaces the comment too: the old verdict is about other code.
    report = Path(os.environ["FOLDER"], "report.md")
    text = report.read_text("utf-8") if report.exists() else NO_VERDICT
    if url := os.environ["REPORT_URL"]:
        text += f"\n[The full report, as HTML and PDF]({url})\n"
    _append("GITHUB_STEP_SUMMARY", text)
    if os.environ["COMMENT"] == "true" and os.environ["PULL_REQUEST"]:
        try:
            _keep_comment(f"<!-- comparer {quote(os.environ['NAME'])} -->\n\n", text)
        except subprocess.CalledProcessError, FileNotFoundError:
            print(
                "::warning::Could not comment: that needs gh and the pull-requests write "
                "permission, which a fork's token lacks. The verdict is in the job summary."
            )


def _keep_comment(marker: str, text: str) -> None:
    repository, number = os.environ["GITHUB_REPOSITORY"], os.environ["PULL_REQUEST"]
    listing = _gh("pr", "view", number, "--repo", repository, "--json", "comments")
    ours = [
        comment["url"].rpartition("-")[2]
        for comment in json.loads(listing)["comments"]
        if comment["viewerDidAuthor"] and comment["body"].startswith(marker.strip())
    ]
    method, place = ("PATCH", f"comments/{ours[0]}") if ours else ("POST", f"{number}/comments")
    request = ("api", "--method", method, f"repos/{repository}/issues/{place}", "--input", "-")
    _gh(*request, given=json.dumps({"body": marker + text}))


def _gh(*arguments: str, given: str = "") -> str:
    # Unless told, gh addresses github.com. It reads one token there, and another elsewhere.
    host, token = urlsplit(os.environ["GITHUB_SERVER_URL"]).netloc, os.environ["TOKEN"]
    variables = os.environ | {"GH_HOST": host, "GH_TOKEN": token, "GH_ENTERPRISE_TOKEN": token}
    return subprocess.check_output(["gh", *arguments], input=given, encoding="utf-8", env=variables)


def _set_outputs(**outputs: str) -> None:
    end = secrets.token_hex(16)
    _append("GITHUB_OUTPUT", "".join(f"{key}<<{end}\n{outputs[key]}\n{end}\n" for key in outputs))


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8", errors="replace") as file:
        file.write(text)


if __name__ == "__main__":
    {"prepare": prepare, "compare": compare, "publish": publish}[sys.argv[1]]()
