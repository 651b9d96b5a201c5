"""What a chart shows, as plain data."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from comparer.phrasing import visible
from comparer.report.pens import INK, Pen

FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
LEFT, TOP, RIGHT, BOTTOM = 44, 24, 16, 40
WIDE, HALF, THIRD = 640, 312, 216
TALLEST_ON_A_PHONE = 260
# The room that an upright's label takes: in pixels, and as a share of a phone's axis.
LABEL_HEIGHT, LABEL_SHARE = 15, 0.33
TEXT = {"type": "text", "color": INK, "font": FONT, "fontSize": 11}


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
class Line:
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
    bands: list[tuple[list[dict[str, Any]], dict[str, Any]]] = field(default_factory=list)
    labels: list[tuple[dict[str, float], dict[str, Any]]] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    dots: list[dict[str, Any]] = field(default_factory=list)
    row_names: list[dict[str, Any]] = field(default_factory=list)

    def line(
        self, pen: Pen, xs: Iterable[float], ys: Iterable[float | None], model: str | None = None
    ) -> None:
        self.lines.append(Line(pen, list(zip(xs, ys, strict=True)), model))

    def dot(self, pen: Pen, x: float, y: float, size: float = 90) -> None:
        if self.x.low <= x <= self.x.high and self.y.low <= y <= self.y.high:
            self.dots.append({"x": x, "y": y, "c": pen.colour, "z": size, "w": size / 100})

    def band(self, colour: str, xs: Iterable[float], ends: Iterable[tuple[Any, Any]]) -> None:
        values = [{"x": x, "y": low, "y2": high} for x, (low, high) in zip(xs, ends, strict=True)]
        area = {"type": "area", "color": colour, "opacity": 0.16, "clip": True}
        self.bands.append((values, area))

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
            label = TEXT | side | {"text": mark.text, "color": mark.colour, "baseline": "top"}
            self.labels.append(({"x": mark.x, "y": top}, label))

    def name_row(self, y: float, name: str) -> None:
        self.row_names.append({"x": self.x.low, "y": y, "t": visible(name)})

    def worded(self, said: Callable[[str], str]) -> Plot:
        """With its titles and labels in the audience's words. Row names are users' text."""
        x, y = (replace(axis, title=said(axis.title)) for axis in (self.x, self.y))
        labels = [(place, mark | {"text": said(mark["text"])}) for place, mark in self.labels]
        return replace(self, x=x, y=y, labels=labels)

    def for_a_phone(self) -> Plot:
        """Drawn anew, since shrinking a wide chart would shrink its text."""
        height = self.height if self.row_names else min(self.height, TALLEST_ON_A_PHONE)
        return replace(self, width=HALF, height=height)


def count_format(largest: float) -> str:
    return "~s" if largest >= 50_000 else ",~r"
