"""Vega-Lite specifications to static SVG."""

import re
from typing import Any

import vl_convert


def to_svg(spec: dict[str, Any], name: str) -> str:
    """The drawing's contents, without the root element, in the same bytes every time."""
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    svg = svg[svg.index(">") + 1 : svg.rindex("</svg>")]
    # The engine numbers clip paths from the start of the process.
    clips = {clip: at for at, clip in enumerate(re.findall(r'id="(clip\d+)"', svg))}
    svg = re.sub(r'(?<=["#])clip\d+(?=[")])', lambda found: f"{name}-{clips[found[0]]}", svg)
    svg = re.sub(r' (class|role|aria-[a-z]+|pointer-events)="[^"]*"', "", svg)
    return re.sub(r' d="[^"]*"', lambda path: re.sub(r"(\.\d)\d+", r"\1", path[0]), svg)
