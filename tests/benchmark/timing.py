"""Times commands and calls, each in a process of its own, and checks their answers."""

import json
import math
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
PEERS = HERE.parents[1] / ".peers"
PEER_PACKAGES = {
    "metrics": ["scors==0.3.0", "rapidstats==0.4.2", "pyarrow", "scikit-learn"],
    "evidently": ["evidently==0.7.23", "pandas<3"],
}
AREAS = ("roc_auc", "average_precision")
COMPARER = Path(sys.executable).with_name("comparer")


@dataclass(frozen=True)
class Run:
    seconds: float
    gibibytes: float
    printed: str


def peer(environment, script):
    python, uv = PEERS / environment / "bin/python", COMPARER.with_name("uv")
    if not python.exists():
        subprocess.run([uv, "venv", "-q", "-p", sys.executable, python.parents[1]], check=True)
    install = [uv, "pip", "install", "-q", "--compile-bytecode", "-p", python]
    subprocess.run([*install, *PEER_PACKAGES[environment]], check=True)
    return [python, HERE / "peers" / script]


def apart(function, *arguments):
    """This process must stay small: a child's peak memory is never counted below its parent's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def timed(arguments, folder=None, exit_code=0, stderr=None, **variables):
    start = time.perf_counter()
    options = {"cwd": folder, "env": os.environ | variables, "stderr": stderr, "text": True}
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, **options) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == exit_code, arguments
    kibibytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Run(time.perf_counter() - start, kibibytes / 2**20, printed)


def in_turn(*contenders, times=3):
    """Each one's median run. They take turns, so that a slow spell falls on all of them."""
    rounds = [[run() for run in contenders] for _ in range(times)]
    return [sorted(runs, key=lambda r: r.seconds)[times // 2] for runs in zip(*rounds, strict=True)]


def median_seconds(call, times=3):
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def check_agreement(ours, theirs, tolerance=1e-9):
    pairs = zip(ours, theirs, strict=True)
    assert all(math.isclose(*pair, abs_tol=tolerance) for pair in pairs), (ours, theirs)


def areas_in(stored):
    return [model["metrics"][key]["value"] for model in stored["models"][:2] for key in AREAS]


@dataclass(frozen=True)
class Files:
    folder: Path
    names: list[str]
    truth: list[float]
    """Empty where the areas are estimated, or are checked in another way."""
    options: list[str]

    def report(self, *suffixes, cold=False, **how):
        with tempfile.TemporaryDirectory() as no_kernels:
            how |= {"NUMBA_CACHE_DIR": no_kernels} if cold else {}
            outputs = [f"-oout.{suffix}" for suffix in (*(suffixes or ["html"]), "json")]
            run = timed([COMPARER, *self.names, *self.options, *outputs], self.folder, **how)
        if self.truth:
            check_agreement(areas_in(self.result()), self.truth)
        return run

    def result(self):
        return json.loads((self.folder / "out.json").read_text())


@contextmanager
def files_of(case):
    with tempfile.TemporaryDirectory() as folder:
        yield Files(Path(folder), *apart(case.write, Path(folder)), case.options)
