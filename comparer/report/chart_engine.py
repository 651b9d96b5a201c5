"""Where charts are drawn: in this process, or in one that works beside it."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from comparer.report.plots import Plot

type Svgs = dict[str, str]

# The engine hangs in a forked child if the parent has used it. So it runs in this process only
# where it was first loaded here; if other code loaded it, that may have been before a fork.
_ENGINE_OWNER = None if "vl_convert" in sys.modules else os.getpid()
_warm_engines: list[subprocess.Popen[bytes]] = []


@contextmanager
def engine_warming_up() -> Iterator[None]:
    """Starts the engine beside the other work. It holds the interpreter lock, so in a process."""
    if "vl_convert" in sys.modules and os.getpid() == _ENGINE_OWNER:  # it is warm already
        yield
        return
    with _start_engine() as engine:
        _warm_engines.append(engine)
        try:
            yield
        finally:
            _warm_engines.clear()
            engine.kill()


def start_drawing(plots: dict[str, Plot]) -> Callable[[], Svgs]:
    """Returns what waits for the drawings."""
    if not _warm_engines and os.getpid() == _ENGINE_OWNER:
        from comparer.report.svg import to_svgs

        return partial(to_svgs, plots)
    engine = _warm_engines.pop() if _warm_engines else _start_engine()
    assert engine.stdin
    with suppress(BrokenPipeError):  # the answer will say why
        engine.stdin.write(pickle.dumps(plots))
        engine.stdin.flush()
    return partial(_answer, engine)


def _start_engine() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )


def _answer(engine: subprocess.Popen[bytes]) -> Svgs:
    answer, complaint = engine.communicate()
    if engine.returncode:
        raise RuntimeError(f"The chart engine failed.\n{complaint.decode(errors='replace')}")
    return dict(pickle.loads(answer))


def _serve() -> None:
    import gc

    gc.disable()  # importing makes many objects, and no garbage
    from comparer.report.pens import INK, ZERO
    from comparer.report.plots import HALF, Axis, Plot
    from comparer.report.svg import to_svgs

    # Enough of a chart to make the engine load its code and its fonts.
    warm_up = Plot(HALF, HALF, Axis("x", 0, 1), Axis("y", 0, 1))
    warm_up.line(ZERO, [0, 1], [0, 1])
    warm_up.band(INK, [0], [(0, 1)])
    to_svgs({"warm_up": warm_up})
    pickle.dump(to_svgs(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)  # tearing the engine down would only keep the parent waiting


if __name__ == "__main__":
    _serve()
