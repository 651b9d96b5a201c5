"""Altair charts to static SVG."""

import re

import altair as alt
import vl_convert

from comparer.report.charts import chart_of
from comparer.report.plots import Plot


def to_svgs(plots: dict[str, Plot]) -> dict[str, str]:
    return {name: to_svg(chart_of(plot), name) for name, plot in plots.items()}


def to_svg(chart: alt.LayerChart, name: str) -> str:
    """The drawing's contents, without the root element, in the same bytes every time."""
    svg = vl_convert.vegalite_to_svg(chart.to_dict(validate=False), allowed_base_urls=[])
    # The engine numbers clip paths from the start of the process.
    clips = {clip: at for at, clip in enumerate(re.findall(r'<clipPath id="(clip\d+)"', svg))}

    def tidy_tag(found: re.Match[str]) -> str:
        tag = re.sub(r"\bclip\d+", lambda clip: f"{name}-{clips[clip[0]]}", found[0])
        tag = re.sub(r' (class|role|aria-[a-z]+|pointer-events)="[^"]*"', "", tag)
        return re.sub(r' d="[^"]*"', lambda path: re.sub(r"(\.\d)\d+", r"\1", path[0]), tag)

    return re.sub("<[^>]*>", tidy_tag, svg[svg.index(">") + 1 : svg.rindex("</svg>")])
