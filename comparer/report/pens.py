"""The colours and dashes that stand for each model, in every chart and table."""

from dataclasses import dataclass

INK, GUIDE, GRID, PAPER, MARGIN = "#30343a", "#8a9099", "#e6e8eb", "#ffffff", "#dfe2e6"
FAINT_LINE = "#a9c7da"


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
ZERO = Pen(GUIDE, (), 1)

# What replaces each colour that a dark screen would lose.
ON_DARK = {
    INK: "#d5d8dc",
    GRID: "#2f333a",
    PAPER: "#17191c",
    FAINT_LINE: "#3d6580",
    MARGIN: "#3a3f47",
    PENS[0].colour: "#f0803c",
    PENS[1].colour: "#56b4e9",
    PENS[4].colour: "#f0e442",
    PENS[5].colour: "#eeeeee",
}
