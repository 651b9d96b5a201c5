"""Plots as Altair charts, all with one look.

Users' text enters a chart only as data, never as a key, a title or an expression.
"""

from typing import Any

import altair as alt

from comparer.phrasing import visible
from comparer.report.pens import GRID, GUIDE, INK, PAPER
from comparer.report.plots import BOTTOM, FONT, LEFT, RIGHT, TEXT, TOP, Axis, Plot


def chart_of(plot: Plot, legend: bool = False) -> alt.LayerChart:
    layers = [_layer(plot, values, area, y2={"field": "y2"}) for values, area in plot.bands]
    layers += [_layer(plot, [place], label) for place, label in plot.labels]
    layers.append(_line_layer(plot, legend))
    if plot.dots:
        dot = {"type": "circle", "opacity": 1, "stroke": PAPER}
        fill = {"field": "c", "type": "nominal", "scale": None}
        size, rim = ({"field": key, "type": "quantitative", "scale": None} for key in "zw")
        layers.append(_layer(plot, plot.dots, dot, fill=fill, size=size, strokeWidth=rim))
    left, top = LEFT, TOP
    if plot.row_names:
        longest = max(plot.name_room, *(len(row["t"]) for row in plot.row_names))
        left, top = min(max(LEFT, 16 + 7 * longest), 60 + plot.width // 5), 4
        name = TEXT | {"align": "right", "dx": -8, "limit": left - 10}
        layers.append(_layer(plot, plot.row_names, name, text={"field": "t"}))
    frame: dict[str, Any] = {
        "autosize": "pad" if legend else "none",
        "padding": {"left": left, "top": top, "right": RIGHT, "bottom": BOTTOM},
        "width": plot.width - left - RIGHT,
        "height": plot.height - top - BOTTOM,
    }
    return alt.LayerChart(layer=layers, config=_CONFIG, **frame)


def _line_layer(plot: Plot, legend: bool) -> alt.Chart:
    models = [line.model for line in plot.lines if line.model is not None]
    # The number keeps a model called "constructor" from being a key of Vega's.
    named = {name: f"{at}. {visible(name)}" for at, name in enumerate(models, 1) if legend}
    keys = [named.get(line.model or "", str(at)) for at, line in enumerate(plot.lines)]
    guide = {"title": None, "values": [*named.values()], "orient": "bottom"} if named else None

    def by_line(values: list[Any]) -> Any:
        scale = {"domain": keys, "range": values}
        return {"field": "s", "type": "nominal", "scale": scale, "legend": guide}

    rows = [
        {"s": key, "w": line.pen.width, "i": at, "x": x, "y": y}
        for key, line in zip(keys, plot.lines, strict=True)
        for at, (x, y) in enumerate(line.points)
    ]
    return _layer(
        plot,
        rows,
        {"type": "line", "clip": True, "strokeJoin": "round"},
        color=by_line([line.pen.colour for line in plot.lines]),
        strokeDash=by_line([list(line.pen.dash or (1, 0)) for line in plot.lines]),
        strokeWidth={"field": "w", "type": "quantitative", "scale": None},
        order={"field": "i", "type": "quantitative"},
    )


def _layer(plot: Plot, values: list[dict[str, Any]], mark: Any, **channels: Any) -> alt.Chart:
    # Altair's mark_ and encode methods validate as they go, which takes longer than drawing.
    data: Any = {"values": values}
    encoding: Any = {"x": _channel("x", plot.x), "y": _channel("y", plot.y), **channels}
    return alt.Chart(data, mark=mark, encoding=alt.FacetedEncoding(**encoding))


def _channel(name: str, axis: Axis) -> Any:
    guide: dict[str, Any] = {"title": axis.title, "format": axis.format, "tickCount": 5}
    if axis.ticks is not None:
        guide["values"] = list(axis.ticks)
    if axis.labels:
        guide["labelExpr"] = axis.labels
    scale = {"domain": [axis.low, axis.high], "type": axis.scale, "nice": False, "zero": False}
    return {"field": name, "type": "quantitative", "scale": scale, "axis": guide}


_CONFIG: Any = {
    "font": FONT,
    "background": PAPER,
    "aria": False,
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 10.5,
        "titleFontSize": 11,
        "titleFontWeight": "normal",
        "labelColor": INK,
        "titleColor": INK,
        "gridColor": GRID,
        "domainColor": GUIDE,
        "tickColor": GUIDE,
        "labelSeparation": 6,
        "labelLimit": 0,  # measuring labels against a limit takes a fifth of the drawing
    },
    "axisX": {"grid": False, "titlePadding": 8, "labelFlush": False},
    "axisY": {
        "domain": False,
        "ticks": False,
        "labelPadding": 5,
        "titleAngle": 0,
        "titleAlign": "left",
        "titleX": 2 - LEFT,
        "titleY": -11,
    },
}
