"""Installed as users install it, and run from another folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, SAMPLES

UV = Path(sys.executable).with_name("uv")
FILES = [SAMPLES / "too_small/prod.csv", SAMPLES / "too_small/candidate.csv"]
# Root may write anywhere, whatever the permissions say, unless it gives up that power.
WITHOUT_PRIVILEGE = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def run(*arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture
def source():
    for folder in ("comparer", "templates"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, f"source/{folder}", ignore=ignored)
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, "source")
    return Path("source").absolute()


def install(what):
    """Into a folder that comes before this checkout on the path. The dependencies are shared."""
    options = ["--no-deps", "--no-build-isolation", "--no-cache", "--target", "site"]
    run(UV, "pip", "install", "--python", sys.executable, *options, what)
    shutil.rmtree("source")
    Path("elsewhere").mkdir()
    Path("site/comparer/templates/house.css").write_text("/* from the installed copy */")
    return {"cwd": "elsewhere", "env": {"PYTHONPATH": str(Path("site").absolute())}}


def check_reports():
    assert "from the installed copy" in Path("elsewhere/review.html").read_text()
    assert Path("elsewhere/review.pdf").read_bytes().startswith(b"%PDF")


def test_from_a_git_url(source):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        run("git", *arguments, cwd=source)
    options = install(f"git+{source.as_uri()}")
    run("../site/bin/comparer", *FILES, "-o", "review.html", "-o", "review.pdf", **options)
    check_reports()


def test_from_a_wheel_read_only_and_without_a_home(source):
    run(UV, "build", "--python", sys.executable, "--no-build-isolation", "--wheel", "-o.", source)
    options = install(next(Path().glob("*.whl")))
    assert Path("site/comparer/py.typed").exists()
    run("chmod", "-R", "a-w", "site")
    options["env"] |= {"HOME": str(Path("site/no-home").absolute()), "PATH": os.defpath}
    comparer = [*WITHOUT_PRIVILEGE, "../site/bin/comparer"]
    run(*comparer, *FILES, "-o", "review.html", "-o", "review.pdf", **options)
    check_reports()
    assert not list(Path("site").rglob("*.nbi"))
    run("chmod", "-R", "u+w", "site")
