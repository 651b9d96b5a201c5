"""Vega-Lite specifications to static SVG."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

Specification = dict[str, Any]

# The engine hangs in a forked child if the parent has used it. So it runs in this process only
# where it was first loaded here; if other code loaded it, that may have been before a fork.
_ENGINE_OWNER = None if "vl_convert" in sys.modules else os.getpid()


# Enough of a chart to make the engine load its code and its fonts.
_WARM_UP: Specification = {
    "data": {"values": [{"x": 1}]},
    "encoding": {"x": {"field": "x", "type": "quantitative"}},
    "layer": [{"mark": "line"}, {"mark": "area"}, {"mark": "text"}],
}
_warm_engines: list["subprocess.Popen[bytes]"] = []


@contextmanager
def engine_warming_up() -> Iterator[None]:
    """Starts the engine beside the other work. It holds the interpreter lock, so in a process."""
    with _start_engine(stderr=subprocess.DEVNULL) as engine:
        _warm_engines.append(engine)
        try:
            yield
        finally:
            _warm_engines.clear()
            engine.kill()


def to_svgs(specifications: dict[str, Specification]) -> dict[str, str]:
    """Each drawing's contents, without the root element, in the same bytes every time."""
    in_order = list(specifications.values())
    if _warm_engines:
        drawn = _convert_in(_warm_engines.pop(), in_order)
    elif os.getpid() == _ENGINE_OWNER:
        drawn = _convert(in_order)
    else:
        with _start_engine() as engine:
            drawn = _convert_in(engine, in_order)
    return {name: _tidy(svg, name) for name, svg in zip(specifications, drawn, strict=True)}


def _convert(specifications: list[Specification]) -> list[str]:
    import vl_convert

    return [vl_convert.vegalite_to_svg(each, allowed_base_urls=[]) for each in specifications]


def _start_engine(stderr: int | None = None) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )


def _convert_in(
    engine: "subprocess.Popen[bytes]", specifications: list[Specification]
) -> list[str]:
    answer, _ = engine.communicate(json.dumps(specifications).encode())
    if engine.returncode:
        raise subprocess.CalledProcessError(engine.returncode, engine.args)
    return list(json.loads(answer))


def _tidy(svg: str, name: str) -> str:
    # The engine numbers clip paths from the start of the process.
    clips = {clip: at for at, clip in enumerate(re.findall(r'<clipPath id="(clip\d+)"', svg))}

    def tidy_tag(found: re.Match[str]) -> str:
        tag = re.sub(r"\bclip\d+", lambda clip: f"{name}-{clips[clip[0]]}", found[0])
        tag = re.sub(r' (class|role|aria-[a-z]+|pointer-events)="[^"]*"', "", tag)
        return re.sub(r' d="[^"]*"', lambda path: re.sub(r"(\.\d)\d+", r"\1", path[0]), tag)

    return re.sub("<[^>]*>", tidy_tag, svg[svg.index(">") + 1 : svg.rindex("</svg>")])


if __name__ == "__main__":
    _convert([_WARM_UP])
    print(json.dumps(_convert(json.load(sys.stdin))), flush=True)
    os._exit(0)  # tearing the engine down would only keep the parent waiting
