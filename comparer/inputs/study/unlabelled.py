"""Score files for which an audit is to be drawn. Any of their rows may have labels, or none."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from comparer.arrays import Ints
from comparer.errors import ComparerError
from comparer.inputs.cells.categories import as_text
from comparer.inputs.cells.labels import UNLABELLED, Classes, LabelCells, Labels, class_of
from comparer.inputs.roles import label_columns, traits
from comparer.inputs.roles.id_columns import offer_id
from comparer.inputs.roles.score_columns import ONLY_LABEL
from comparer.inputs.sources.sheet import Column, Sheet, whole_column
from comparer.inputs.study import gaps
from comparer.inputs.study.labelling import LabelsBySheet
from comparer.inputs.study.pairing import ABSENT, Pairing
from comparer.inputs.study.rows import Rows
from comparer.inputs.study.scarce import ScarceAssembly
from comparer.inputs.study.scoring import Runs


@dataclass(frozen=True)
class Places:
    """Where the rows that were read are in the score files."""

    sheets: list[Sheet]
    paired: Pairing
    cases: Ints
    """Each row's place among the paired ones, of which some may have been dropped."""

    def ids(self, rows: Ints) -> dict[str, list[str]]:
        """By column, as the first file names them. In memory, rows may have positions alone."""
        cases = self.cases[rows]
        if not self.paired.ids:
            return {"id": list(map(str, cases))}
        key = self.paired.ids[self.sheets[0]]
        found = np.full((len(key), len(cases)), None, object)
        for sheet in self.sheets:
            own = self.paired.rows[sheet][cases] if self.paired.rows else cases
            if (wanted := (own != ABSENT) & np.equal(found[0], np.array(None))).any():
                for cells, column in zip(found, self.paired.ids[sheet], strict=True):
                    cells[wanted] = as_text(column.load().take(own[wanted]), column).to_pylist()
        return {column.name: cells.tolist() for column, cells in zip(key, found, strict=True)}


class UnlabelledAssembly(ScarceAssembly):
    places: Places
    classes: Classes

    def _read_labels(self) -> LabelsBySheet:
        gaps.check_combines("an audit", {}, self.settings)
        settings, found = self.settings, {}
        for sheet, column in self._label_columns().items():
            self.taken.add(column)
            if (cells := LabelCells(column)).counts:
                labels = cells.two_classes(settings.positive, settings.negative, True, False)
                found[sheet] = {ONLY_LABEL: labels}
        found = found or {self.sheets[0]: {ONLY_LABEL: self._no_labels()}}
        self.classes = next(iter(found.values()))[ONLY_LABEL].classes
        return found

    def _label_columns(self) -> dict[Sheet, Column]:
        """Beside scores, a column of two values is a label only if it is named as one."""
        sheets, settings = [part.sheet for part in self.labelled], self.settings
        if sheets[0].in_memory:
            return {sheet: column for sheet in sheets for column in sheet.given_as("label")}
        spoken_for = self._not_labels()
        free = [each for sheet in sheets for each in sheet.columns if each not in spoken_for]
        if not (settings.labels or settings.label or any(map(traits.named_as_label, free))):
            return {}
        found = label_columns.find_label(sheets, settings.label, spoken_for)
        return {s: c for s, c in found.items() if not label_columns.holds_scores(c)}

    def _no_labels(self) -> Labels:
        """They still tell which class's column is the score."""
        sheet, positive = self.sheets[0], class_of(self.settings.positive or "1") or "1"
        classes = Classes(positive, (), ())
        if positive in ("0", "1"):
            classes = Classes(positive, (str(1 - int(positive)),), ("0", "1"))
        column = whole_column(sheet.source, "", pa.chunked_array([pa.nulls(0)]))
        return Labels(column, np.full(sheet.rows, UNLABELLED, np.int8), classes, positive)

    def _settle_gaps(self, rows: Rows, runs: Runs, paired: Pairing) -> Pairing:
        gaps.check_combines("an audit", runs, self.settings)
        sheets = [part.sheet for part in self.scored]
        if not (paired.ids or sheets[0].in_memory):
            raise ComparerError(
                f"{sheets[0].source}: a sheet names its rows by their ids, and there are none. Add "
                f"an id column, and name it with --id.{offer_id(sheets)}"
            )
        paired = self._join_alerts(rows, runs, paired)
        self._check_all_scored(rows, paired)
        self._keep_unlabelled(rows, paired)
        self.places = Places(sheets, paired, np.flatnonzero(gaps.is_scored(rows)))
        return paired
