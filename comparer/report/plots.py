"""The look of every chart, and the few kinds of layer that they are made of.

Users' text enters a chart only as data, never as a key, a title or an expression.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import altair as alt

from comparer.phrasing import visible
from comparer.report.pens import GRID, GUIDE, INK, PAPER, Pen

FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
LEFT, TOP, RIGHT, BOTTOM = 44, 24, 16, 40
WIDE, HALF, THIRD = 640, 312, 216
TALLEST_ON_A_PHONE = 260
# The room that an upright's label takes: in pixels, and as a share of a phone's axis.
LABEL_HEIGHT, LABEL_SHARE = 15, 0.33
_TEXT = {"type": "text", "color": INK, "font": FONT, "fontSize": 11}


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


@dataclass(frozen=True, order=True)
class Upright:
    """A labelled vertical line."""

    x: float
    text: str
    colour: str = INK


@dataclass(frozen=True)
class _Line:
    pen: Pen
    points: list[tuple[float, float | None]]
    model: str | None


@dataclass
class Plot:
    width: int
    height: int
    x: Axis
    y: Axis
    name_room: int = 0
    """The fewest characters kept for row names, so that stacked charts line up."""
    _bands: list[tuple[list[dict[str, Any]], dict[str, Any]]] = field(default_factory=list)
    _labels: list[tuple[dict[str, float], dict[str, Any]]] = field(default_factory=list)
    _lines: list[_Line] = field(default_factory=list)
    _dots: list[dict[str, Any]] = field(default_factory=list)
    _row_names: list[dict[str, Any]] = field(default_factory=list)

    def line(
        self, pen: Pen, xs: Iterable[float], ys: Iterable[float | None], model: str | None = None
    ) -> None:
        self._lines.append(_Line(pen, list(zip(xs, ys, strict=True)), model))

    def dot(self, pen: Pen, x: float, y: float, size: float = 90) -> None:
        if self.x.low <= x <= self.x.high and self.y.low <= y <= self.y.high:
            self._dots.append({"x": x, "y": y, "c": pen.colour, "z": size, "w": size / 100})

    def band(self, colour: str, xs: Iterable[float], ends: Iterable[tuple[Any, Any]]) -> None:
        values = [{"x": x, "y": low, "y2": high} for x, (low, high) in zip(xs, ends, strict=True)]
        area = {"type": "area", "color": colour, "opacity": 0.16, "clip": True}
        self._bands.append((values, area))

    def uprights(self, marks: Iterable[Upright]) -> None:
        """Each line starts below the labels that reach over it, so that it crosses none."""
        scale: Callable[[float], float] = math.log if self.x.scale == "log" else float
        left, right = scale(self.x.low), scale(self.x.high)
        inside = sorted(mark for mark in marks if self.x.low <= mark.x <= self.x.high)
        across = {mark: (scale(mark.x) - left) / (right - left) for mark in inside}
        crowds_the_right = any(share > 1 - LABEL_SHARE for share in across.values())
        turned = inside if crowds_the_right else inside[:1] if len(inside) > 1 else []
        leftwards = [mark for mark in reversed(turned) if across[mark] > LABEL_SHARE]
        rightwards = [mark for mark in inside if mark not in leftwards]
        step = (self.y.high - self.y.low) * LABEL_HEIGHT / (self.height - TOP - BOTTOM)
        for level, mark in enumerate(leftwards + rightwards):
            top = self.y.high - level * step
            self.line(Pen(mark.colour, (), 0.8), [mark.x] * 2, [self.y.low, top])
            side = {"align": "right", "dx": -5} if mark in leftwards else {"align": "left", "dx": 5}
            label = _TEXT | side | {"text": mark.text, "color": mark.colour, "baseline": "top"}
            self._labels.append(({"x": mark.x, "y": top}, label))

    def name_row(self, y: float, name: str) -> None:
        self._row_names.append({"x": self.x.low, "y": y, "t": visible(name)})

    def worded(self, said: Callable[[str], str]) -> "Plot":
        """With its titles and labels in the audience's words. Row names are users' text."""
        x, y = (replace(axis, title=said(axis.title)) for axis in (self.x, self.y))
        labels = [(place, mark | {"text": said(mark["text"])}) for place, mark in self._labels]
        return replace(self, x=x, y=y, _labels=labels)

    def for_a_phone(self) -> "Plot":
        """Drawn anew, since shrinking a wide chart would shrink its text."""
        height = self.height if self._row_names else min(self.height, TALLEST_ON_A_PHONE)
        return replace(self, width=HALF, height=height)

    def chart(self, legend: bool = False) -> alt.LayerChart:
        layers = [self._layer(values, area, y2={"field": "y2"}) for values, area in self._bands]
        layers += [self._layer([place], label) for place, label in self._labels]
        layers.append(self._line_layer(legend))
        if self._dots:
            dot = {"type": "circle", "opacity": 1, "stroke": PAPER}
            fill = {"field": "c", "type": "nominal", "scale": None}
            size, rim = ({"field": key, "type": "quantitative", "scale": None} for key in "zw")
            layers.append(self._layer(self._dots, dot, fill=fill, size=size, strokeWidth=rim))
        left, top = LEFT, TOP
        if self._row_names:
            longest = max(self.name_room, *(len(row["t"]) for row in self._row_names))
            left, top = min(max(LEFT, 16 + 7 * longest), 60 + self.width // 5), 4
            name = _TEXT | {"align": "right", "dx": -8, "limit": left - 10}
            layers.append(self._layer(self._row_names, name, text={"field": "t"}))
        frame: dict[str, Any] = {
            "autosize": "pad" if legend else "none",
            "padding": {"left": left, "top": top, "right": RIGHT, "bottom": BOTTOM},
            "width": self.width - left - RIGHT,
            "height": self.height - top - BOTTOM,
        }
        return alt.LayerChart(layer=layers, config=_CONFIG, **frame)

    def _line_layer(self, legend: bool) -> alt.Chart:
        models = [line.model for line in self._lines if line.model is not None]
        # The number keeps a model called "constructor" from being a key of Vega's.
        named = {name: f"{at}. {visible(name)}" for at, name in enumerate(models, 1) if legend}
        keys = [named.get(line.model or "", str(at)) for at, line in enumerate(self._lines)]
        guide = {"title": None, "values": [*named.values()], "orient": "bottom"} if named else None

        def by_line(values: list[Any]) -> Any:
            scale = {"domain": keys, "range": values}
            return {"field": "s", "type": "nominal", "scale": scale, "legend": guide}

        rows = [
            {"s": key, "w": line.pen.width, "i": at, "x": x, "y": y}
            for key, line in zip(keys, self._lines, strict=True)
            for at, (x, y) in enumerate(line.points)
        ]
        return self._layer(
            rows,
            {"type": "line", "clip": True, "strokeJoin": "round"},
            color=by_line([line.pen.colour for line in self._lines]),
            strokeDash=by_line([list(line.pen.dash or (1, 0)) for line in self._lines]),
            strokeWidth={"field": "w", "type": "quantitative", "scale": None},
            order={"field": "i", "type": "quantitative"},
        )

    def _layer(self, values: list[dict[str, Any]], mark: Any, **channels: Any) -> alt.Chart:
        # Altair's mark_ and encode methods validate as they go, which takes longer than drawing.
        data: Any = {"values": values}
        encoding: Any = {"x": _channel("x", self.x), "y": _channel("y", self.y), **channels}
        return alt.Chart(data, mark=mark, encoding=alt.FacetedEncoding(**encoding))


def count_format(largest: float) -> str:
    return "~s" if largest >= 50_000 else ",~r"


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
