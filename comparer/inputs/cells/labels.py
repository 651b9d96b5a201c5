"""The true labels."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from comparer import limits
from comparer.arrays import Ints
from comparer.inputs.cells.categories import fold, read_categories
from comparer.inputs.sources.sheet import Column
from comparer.inputs.vocabulary import LABEL_PAIRS, MISSING, USUAL_LABELS
from comparer.phrasing import shown

UNLABELLED = -1
REST = "rest"
DROP_HINT = "Fill it in, or pass --missing drop to leave such rows out for every model."
# Weka's 2:yes, fastText's __label__1 and Hugging Face's LABEL_1.
TOOL_PREFIX = re.compile(r"^(\d+:|__label__|label_(?=\d+$))(?=\S)")


@dataclass(frozen=True)
class Classes:
    positive: str
    negatives: tuple[str, ...]
    in_order: tuple[str, ...]
    """Every class, as scikit-learn sorts them. Empty if mixed spellings leave that open."""

    @property
    def usual_pair(self) -> tuple[str, str] | None:
        return _usual_pair({self.positive, *self.negatives})

    @property
    def are_positions(self) -> bool:
        return self.in_order == tuple(str(at) for at in range(len(self.in_order) or 1))

    def spellings(self) -> list[tuple[str, str]]:
        """The (negative, positive) pairs that could stand for these classes."""
        if self.usual_pair is None:
            return [(negative, self.positive) for negative in self.negatives]
        pairs = [*LABEL_PAIRS, ("neg", "pos"), ("negative", "positive")]
        if self.in_order == self.usual_pair[::-1]:  # Yes sorts before no, so p1 may be either
            pairs = [pair for pair in pairs if pair[1] != "1" or pair == self.usual_pair]
        return pairs if self.positive == self.usual_pair[1] else [(b, a) for a, b in pairs]


@dataclass(frozen=True)
class Labels:
    column: Column
    values: Ints
    """1, 0 or UNLABELLED for each row."""
    classes: Classes
    positive_as_written: str


def class_of(cell: str) -> str | None:
    """One spelling for 1, +1, 1.0 and LABEL_1, and one for TRUE and true."""
    text = TOOL_PREFIX.sub("", fold(cell).strip().replace("−", "-"))
    if text in MISSING - {"none", "-", "nil"}:
        return None
    try:
        return f"{float(text.replace(',', '.')) + 0:.15g}"
    except ValueError:
        return text


class LabelCells:
    """A column's classes, before any is called positive."""

    def __init__(self, column: Column) -> None:
        found = read_categories(column)
        if len(found.names) > limits.TASKS:
            raise column.error(
                f"{len(found.names):,} different values, which is too many for a label. "
                "Name the true label with --label."
            )
        self.column, self.codes = column, found.codes
        self.cells: list[str] = found.names.to_pylist()
        self.classes = [class_of(cell) for cell in self.cells]
        self.counts: dict[str, int] = {}
        self.spelled: dict[str, str] = {}
        sizes = np.bincount(found.codes, minlength=len(self.cells))
        for cell, each, rows in zip(self.cells, self.classes, sizes, strict=True):
            if each is not None and rows:
                self.counts[each] = self.counts.get(each, 0) + int(rows)
                self.spelled.setdefault(each, cell)
        self.listing = shown(sorted(self.spelled.values()))
        self.in_order = self._in_order()

    def check_filled(self, may_lack: bool) -> None:
        if None in self.classes and not may_lack:
            raise self.column.error(f"no label. {DROP_HINT}", self._first_row({None}))

    def two_classes(
        self, positive: str | None, negative: Sequence[str], may_be_other: bool, is_only_task: bool
    ) -> Labels:
        if len(self.counts) > 2 and not negative:
            stray = min(self.counts, key=lambda each: (each in USUAL_LABELS, self.counts[each]))
            raise self.column.error(
                f"{self.spelled[stray]!r} is a third label; the column holds {self.listing}. "
                "Correct it, name the true label with --label, name the classes with --positive "
                "and --negative, or judge each class with --one-vs-rest.",
                self._first_row({stray}),
            )
        if is_only_task or not self.counts:
            self._check_several()
        chosen = self._positive(positive)
        negatives = self._negatives(chosen, negative, is_only_task)
        if (others := self.counts.keys() - {chosen, *negatives}) and not may_be_other:
            row = self._first_row(others)
            raise self.column.error(
                f"{self.cells[self.codes[row]]!r} is neither positive nor negative. Add it with "
                "--negative, or pass --missing drop to leave such rows out.",
                row,
            )
        return self._labels(chosen, negatives)

    def each_class(self) -> dict[str, Labels]:
        """Each against the rest."""
        self._check_several()
        return {
            each: self._labels(each, self.counts.keys() - {each})
            for each in self.in_order or sorted(self.counts)
        }

    def _labels(self, positive: str, negatives: Collection[str]) -> Labels:
        meaning: dict[str | None, int] = {positive: 1, **dict.fromkeys(negatives, 0)}
        values = np.array([meaning.get(each, UNLABELLED) for each in self.classes], np.int8)
        classes = Classes(positive, tuple(sorted(negatives)), self.in_order)
        written = self.spelled.get(positive, positive)
        return Labels(self.column, values[self.codes], classes, written)

    def _first_row(self, wanted: Collection[str | None]) -> int:
        return int(np.argmax(np.array([each in wanted for each in self.classes])[self.codes]))

    def _check_several(self) -> None:
        if len(self.counts) < 2:
            raise self.column.error(
                f"the only label is {self.listing}. Comparing needs both positive and negative "
                "rows."
            )

    def _positive(self, named: str | None) -> str:
        present = self.counts.keys()
        wanted = None if named is None else class_of(named)
        if wanted is not None and wanted in present:
            return wanted
        pair = next((pair for pair in LABEL_PAIRS if present <= set(pair)), None)
        # --positive 1 also serves a file that says true.
        sides = [other.index(wanted) for other in LABEL_PAIRS if wanted in other]
        if pair and (named is None or sides):
            return pair[1 if named is None else sides[0]]
        if wanted is not None and len(present) == 1:
            return wanted
        problem = f"no label is {named!r}" if named else "which label is positive is unclear"
        raise self.column.error(
            f"{problem}. The labels are {self.listing}: name one with --positive."
        )

    def _negatives(self, positive: str, named: Sequence[str], is_only_task: bool) -> set[str]:
        others = self.counts.keys() - {positive}
        wanted = {class_of(each) or each for each in named}
        if wanted == {REST} and REST in others and len(others) > 1:
            raise self.column.error(
                f"one label is itself {self.spelled[REST]!r}. Name each negative one with "
                "--negative, or keep two labels with --where."
            )
        if not named or (REST in wanted and REST not in others):
            return others
        if positive in wanted or (is_only_task and wanted - others):
            raise self.column.error(
                f"--negative names {shown(sorted(wanted - others))}, but the labels other than "
                f"the positive are {shown(sorted(self.spelled[each] for each in others))}."
            )
        return wanted & others

    def _in_order(self) -> tuple[str, ...]:
        """Stored text sorts as text, so that "10" comes before "9", and "Yes" before "no"."""
        kind = getattr(self.column.head.type, "value_type", self.column.head.type)
        if not (self.column.typed and "string" in str(kind)):
            try:
                return tuple(sorted(self.counts, key=float))
            except ValueError:
                pass
        spelled = sorted(zip(self.cells, self.classes, strict=True), key=lambda pair: pair[0])
        classes = [each for _, each in spelled if each is not None and each in self.counts]
        by_first, by_last = tuple(dict.fromkeys(classes)), tuple(dict.fromkeys(classes[::-1]))
        return by_first if by_first == by_last[::-1] else ()


def _usual_pair(classes: set[str]) -> tuple[str, str] | None:
    return next((pair for pair in LABEL_PAIRS if set(pair) == classes), None)
