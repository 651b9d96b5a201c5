"""Score files, with an audit's filled sheet as their labels."""

from dataclasses import replace

import numpy as np

from comparer.arrays import Bools
from comparer.errors import ComparerError
from comparer.inputs.cells.labels import UNLABELLED, LabelCells
from comparer.inputs.roles.id_columns import Ids, find_ids
from comparer.inputs.roles.score_columns import ONLY_LABEL
from comparer.inputs.roles.stated import find_any
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study import audit_sheet, gaps
from comparer.inputs.study.audit_sheet import LABEL, SEAL
from comparer.inputs.study.labelling import LabelsBySheet
from comparer.inputs.study.pairing import Pairing, id_at
from comparer.inputs.study.rows import Rows
from comparer.inputs.study.scarce import ScarceAssembly
from comparer.inputs.study.scoring import Runs
from comparer.inputs.study.seal import hash_scores


class AuditedAssembly(ScarceAssembly):
    def _read_labels(self) -> LabelsBySheet:
        part, settings = self.labelled[0], self.settings
        gaps.check_combines("an audit", {}, settings)
        sheet = part.sheet
        weight_column = audit_sheet.weight_column(sheet, settings)
        assert weight_column
        self.weight_column, self.seals = weight_column, audit_sheet.read_seals(sheet)
        self.weights = audit_sheet.read_audit_weights(weight_column, self.seals)

        column = self._label_column(sheet)
        cells = LabelCells(column)
        self._check_filled(column, np.array([each is None for each in cells.classes])[cells.codes])
        labels = cells.two_classes(
            settings.positive, settings.negative, True, not settings.negative
        )
        self._check_filled(column, labels.values == UNLABELLED)

        self.taken |= {column, weight_column, *find_any([sheet], [SEAL], "id")}
        self.taken |= find_any(self.sheets[1:], settings.label, "label")
        part.note("label", column.name, inferred=False)
        part.note("positive", labels.classes.positive, not settings.positive)
        part.note("weight", weight_column.name, inferred=False)
        values = np.where(self.weights > 0, labels.values, UNLABELLED)
        return {sheet: {ONLY_LABEL: replace(labels, values=values)}}

    def _label_column(self, sheet: Sheet) -> Column:
        if sheet.in_memory:
            return sheet.given_as("label")[0]
        named = (sheet.find(name, "label") for name in (LABEL, *self.settings.label))
        if column := next(filter(None, named), None):
            return column
        raise sheet.lacks(LABEL, "label")

    def _check_filled(self, column: Column, blank: Bools) -> None:
        if (blank := blank & (self.weights > 0)).any():
            raise column.error(
                f"no label ({blank.sum():,} blank in all). Each row of an audit stands for others, "
                "so none can be left out. Fill it in.",
                int(blank.argmax()),
            )

    def _ids_among(self, taken: set[Column]) -> Ids | None:
        """The score files' own, as when the sheet was drawn."""
        sheet, *scored = self.sheets
        ids = find_ids(scored, self.settings.id, taken) if scored else None
        key = [sheet.find(each.name, "id") for each in ids.columns[0]] if ids else [None]
        if ids and all(key):
            return Ids([list(filter(None, key)), *ids.columns], "stated")
        return super()._ids_among(taken)

    def _settle_gaps(self, rows: Rows, runs: Runs, paired: Pairing) -> Pairing:
        gaps.check_combines("an audit", runs, self.settings)
        sheet = self.labelled[0].sheet
        self._check_ids(sheet, paired)
        paired = self._join_alerts(rows, runs, paired)
        self._check_all_scored(rows, paired)
        weights, scored = paired.align(sheet, self.weights, 0), gaps.is_scored(rows)
        if self.seals:
            self._check_seals(sheet, rows, paired)
        if (self.weights > 1).any():
            if rows.alerts_only:
                raise ComparerError(
                    f"{sheet.source} is a sample of a whole table, but the files seem to hold "
                    "alerts alone. Give each model's scores for all rows."
                )
            audit_sheet.check_total(self.weight_column, weights[scored], int(scored.sum()))
            rows.weights, rows.audited = np.where(weights > 0, weights, 1.0), True
        if rows.alerts_only or not rows.has_label()[scored].all():
            self._keep_unlabelled(rows, paired)
        return paired

    def _check_ids(self, sheet: Sheet, paired: Pairing) -> None:
        if (unscored := ~self._in_score_files(paired)).any():
            key, row = paired.ids[sheet], paired.row(sheet, paired.first(sheet, unscored))
            raise key[0].error(
                f"no score file has {id_at(key, row)} ({unscored.sum():,} in all). Either the "
                "sheet was drawn for other scores, or a spreadsheet has rewritten its ids, as it "
                "does with 007: put them back.",
                row,
            )

    def _check_seals(self, sheet: Sheet, rows: Rows, paired: Pairing) -> None:
        scored = gaps.is_scored(rows)
        places = paired.in_sheet_order(sheet, np.cumsum(scored) - 1)
        hashes = hash_scores((each[scored] for each in rows.scores.values()), places)
        audit_sheet.check_seals(sheet, self.seals, *hashes)
