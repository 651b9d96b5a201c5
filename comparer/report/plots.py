"""The look of every chart, and the few kinds of layer that they are made of.

Names never enter a chart of the report: series have made-up keys, and the page names them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import altair as alt

FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
INK, GUIDE, GRID = "#30343a", "#8a9099", "#e6e8eb"
LEFT, TOP, RIGHT, BOTTOM = 44, 24, 16, 40
WIDE, HALF, THIRD = 640, 312, 216


@dataclass(frozen=True)
class Pen:
    colour: str
    dash: tuple[int, ...] = ()
    width: float = 1.8


# Okabe and Ito's colours. The reference comes first; dashes tell them apart in grey print.
PENS = (
    Pen("#b8500a", (6, 3)),
    Pen("#0072b2"),
    Pen("#009e73", (2, 2)),
    Pen("#cc79a7", (9, 3, 2, 3)),
    Pen("#e69f00", (11, 4)),
    Pen("#222222", (1, 4)),
)
BASELINE = Pen(GUIDE, (1, 2), 1.2)


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    scale: Any = "linear"
    format: str = ",~r"
    ticks: Sequence[float] | None = None
    labels: str | None = None
    """A Vega expression."""


@dataclass
class Plot:
    width: int
    height: int
    x: Axis
    y: Axis
    legends: bool = False
    layers: list[alt.Chart] = field(default_factory=list)
    _series: dict[str, tuple[Pen, list[dict[str, Any]]]] = field(default_factory=dict)
    _dots: list[dict[str, Any]] = field(default_factory=list)

    def line(self, key: str, pen: Pen, xs: Iterable[float], ys: Iterable[float | None]) -> None:
        points = enumerate(zip(xs, ys, strict=True))
        rows = [{"s": key, "w": pen.width, "i": at, "x": x, "y": y} for at, (x, y) in points]
        self._series[key] = pen, rows

    def dot(self, pen: Pen, x: float, y: float) -> None:
        if self.x.low <= x <= self.x.high:
            self._dots.append({"x": x, "y": y, "c": pen.colour})

    def band(self, colour: str, xs: Iterable[float], ends: Iterable[tuple[Any, Any]]) -> None:
        values = [{"x": x, "y": low, "y2": high} for x, (low, high) in zip(xs, ends, strict=True)]
        area = {"type": "area", "color": colour, "opacity": 0.16, "clip": True}
        self.layers.append(self._layer(values, area, y2={"field": "y2"}))

    def upright(self, x: float, text: str, level: int = 0) -> None:
        """A labelled vertical line."""
        self.line(f"upright {text}", Pen(INK, (), 0.8), [x, x], [self.y.low, self.y.high])
        far_right = x > (self.x.high / 8 if self.x.scale == "log" else self.x.high * 0.8)
        label = {
            "type": "text",
            "text": text,
            "align": "right" if far_right else "left",
            "baseline": "top",
            "dx": -5 if far_right else 5,
            "dy": 4 + 14 * level,
            "color": INK,
            "font": FONT,
            "fontSize": 11,
        }
        self.layers.append(self._layer([{"x": x, "y": self.y.high}], label))

    def chart(self) -> alt.LayerChart:
        keys, pens = list(self._series), [pen for pen, _ in self._series.values()]
        named = [key for key in keys if key[0].isdigit()]
        legend = (
            {"title": None, "values": named, "orient": "bottom"} if self.legends and named else None
        )

        def by_series(values: list[Any], legend: Any) -> Any:
            scale = {"domain": keys, "range": values}
            return {"field": "s", "type": "nominal", "scale": scale, "legend": legend}

        rows = [row for _, points in self._series.values() for row in points]
        lines = self._layer(
            rows,
            {"type": "line", "clip": True, "strokeJoin": "round"},
            color=by_series([pen.colour for pen in pens], legend),
            strokeDash=by_series([list(pen.dash or (1, 0)) for pen in pens], legend),
            strokeWidth={"field": "w", "type": "quantitative", "scale": None},
            order={"field": "i", "type": "quantitative"},
        )
        layers = [*self.layers, lines]
        if self._dots:
            dot = {"type": "circle", "size": 90, "opacity": 1, "stroke": "white", "strokeWidth": 1}
            fill = {"field": "c", "type": "nominal", "scale": None}
            layers.append(self._layer(self._dots, dot, fill=fill))
        frame: dict[str, Any] = {
            "autosize": "pad" if self.legends else "none",
            "padding": {"left": LEFT, "top": TOP, "right": RIGHT, "bottom": BOTTOM},
            "width": self.width - LEFT - RIGHT,
            "height": self.height - TOP - BOTTOM,
        }
        return alt.LayerChart(layer=layers, config=_CONFIG, **frame)

    def specification(self) -> dict[str, Any]:
        return self.chart().to_dict(validate=False)

    def _layer(self, values: list[dict[str, Any]], mark: Any, **channels: Any) -> alt.Chart:
        # Altair's mark_ and encode methods validate as they go, which takes longer than drawing.
        data: Any = {"values": values}
        encoding: Any = {"x": _channel("x", self.x), "y": _channel("y", self.y), **channels}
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
