"""The true labels."""

import re
from dataclasses import dataclass

import numpy as np

from comparer.arrays import Ints
from comparer.inputs.cells.categories import fold, read_categories
from comparer.inputs.sources.sheet import Column
from comparer.inputs.vocabulary import LABEL_PAIRS, MISSING
from comparer.phrasing import shown

UNLABELLED = -1
DROP_HINT = "Fill it in, or pass --missing drop to leave such rows out for every model."


@dataclass(frozen=True)
class Classes:
    negative: str
    positive: str
    positive_sorts_last: bool

    @property
    def conventional(self) -> bool:
        return _usual_pair({self.negative, self.positive}) is not None

    def spellings(self) -> list[tuple[str, str]]:
        """The (negative, positive) pairs that could stand for these classes in a column's name."""
        if not self.conventional:
            return [(self.negative, self.positive)]
        return [pair if self.positive_sorts_last else (pair[1], pair[0]) for pair in LABEL_PAIRS]


def class_of(cell: str) -> str | None:
    """One spelling for 1, +1, 1.0 and Weka's 2:1, and one for TRUE and true."""
    text = re.sub(r"^\d+:(?=\S)", "", fold(cell).strip().replace("−", "-"))
    if text in MISSING - {"none", "-", "nil"}:
        return None
    try:
        return f"{float(text.replace(',', '.')) + 0:.15g}"
    except ValueError:
        return text


def read_labels(column: Column, positive: str | None, may_lack: bool) -> tuple[Ints, Classes]:
    """1, 0 or UNLABELLED for each row."""
    found = read_categories(column)
    if len(found.names) > 1000:
        raise column.error(
            f"{len(found.names):,} different values, where a label has two. "
            "Name the true label with --label."
        )
    cells = found.names.to_pylist()
    classes = [class_of(cell) for cell in cells]
    counts: dict[str, int] = {}
    for each, rows in zip(classes, np.bincount(found.codes, minlength=len(cells)), strict=True):
        if each is not None and rows:
            counts[each] = counts.get(each, 0) + int(rows)
    spelled = {each: cells[classes.index(each)] for each in counts}
    values = shown(sorted(spelled.values()))

    def first_row(wanted: str | None) -> int:
        return int(np.argmax(np.array([each == wanted for each in classes])[found.codes]))

    if len(counts) > 2:
        usual = {each for pair in LABEL_PAIRS for each in pair}
        stray = min(counts, key=lambda each: (each in usual, counts[each]))
        raise column.error(
            f"{spelled[stray]!r} is a third label; the column holds {values}. "
            "Correct it, or name the true label with --label.",
            first_row(stray),
        )
    if None in classes and not may_lack:
        raise column.error(f"no label. {DROP_HINT}", first_row(None))
    if len(counts) < 2:
        raise column.error(
            f"the only label is {values}. Comparing needs both positive and negative rows."
        )

    chosen = _positive_class(set(counts), positive)
    if chosen is None:
        problem = f"no label is {positive!r}" if positive else "which label is positive is unclear"
        raise column.error(f"{problem}. The labels are {values}: name one with --positive.")
    (other,) = set(counts) - {chosen}
    try:
        sorts_last = float(chosen) > float(other)
    except ValueError:
        sorts_last = spelled[chosen] > spelled[other]
    if pair := _usual_pair(set(counts)):
        sorts_last = chosen == pair[1]
    codes = np.array([UNLABELLED if each is None else each == chosen for each in classes], np.int8)
    return codes[found.codes], Classes(other, chosen, sorts_last)


def _usual_pair(classes: set[str]) -> tuple[str, str] | None:
    return next((pair for pair in LABEL_PAIRS if set(pair) == classes), None)


def _positive_class(present: set[str], positive: str | None) -> str | None:
    pair = _usual_pair(present)
    if positive is None:
        return pair[1] if pair else None
    if (named := class_of(positive)) in present:
        return named
    # --positive 1 also serves a file that says true.
    sides = {side for other in LABEL_PAIRS for side in (0, 1) if other[side] == named}
    return pair[sides.pop()] if pair and sides else None
