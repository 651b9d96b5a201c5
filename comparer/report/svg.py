"""Vega-Lite specifications to static SVG."""

import json
import os
import re
import subprocess
import sys
from typing import Any

Specification = dict[str, Any]

# The engine hangs in a forked child if the parent has used it. So it runs in this process only
# where it was first loaded here; if other code loaded it, that may have been before a fork.
_ENGINE_OWNER = None if "vl_convert" in sys.modules else os.getpid()


def to_svgs(specifications: dict[str, Specification]) -> dict[str, str]:
    """Each drawing's contents, without the root element, in the same bytes every time."""
    convert = _convert if os.getpid() == _ENGINE_OWNER else _convert_in_a_new_process
    drawn = convert(list(specifications.values()))
    return {name: _tidy(svg, name) for name, svg in zip(specifications, drawn, strict=True)}


def _convert(specifications: list[Specification]) -> list[str]:
    import vl_convert

    return [vl_convert.vegalite_to_svg(each, allowed_base_urls=[]) for each in specifications]


def _convert_in_a_new_process(specifications: list[Specification]) -> list[str]:
    answer = subprocess.check_output(
        [sys.executable, "-P", __file__],
        input=json.dumps(specifications).encode(),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )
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
    json.dump(_convert(json.load(sys.stdin)), sys.stdout)
