"""A live trial, in which each model has rows and labels of its own."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from comparer.arrays import Bools, Ints
from comparer.errors import ComparerError
from comparer.inputs.cells.categories import Categories
from comparer.inputs.roles.id_columns import Ids
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study import gaps
from comparer.inputs.study.pairing import ABSENT, Pairing, check_absences, id_at, pair
from comparer.inputs.study.rows import Rows
from comparer.inputs.study.scarce import ScarceAssembly
from comparer.inputs.study.scoring import Runs

NEEDS_ARMS = (
    "--unpaired needs rows of its own for each model: a file each, or one file with --model-column."
)


class TrialAssembly(ScarceAssembly):
    """Its rows are divided into a fold for each arm."""

    def _join(self, ids: Ids | None) -> Pairing:
        gaps.check_combines("--unpaired", {}, self.settings, gaps.DIVIDING)
        if self.is_wide:
            raise ComparerError(NEEDS_ARMS)
        return self._joined_to_labels(ids) if self.settings.labels else self._stacked(ids)

    def _stacked(self, ids: Ids | None) -> Pairing:
        """Each arm may number its own rows, so ids are only checked for repeats within it."""
        keys: dict[Sheet, list[Column]] = {}
        for sheet, key in zip(self.sheets, ids.columns, strict=True) if ids else ():
            own = ids and replace(ids, columns=[key])
            keys |= pair([sheet], own, self._columns_of("cluster"), None).ids
        total, start = sum(sheet.rows for sheet in self.sheets), 0
        rows: dict[Sheet, Ints] = {}
        for sheet in self.sheets:
            rows[sheet] = np.full(total, ABSENT, np.int32)
            rows[sheet][start : start + sheet.rows] = np.arange(sheet.rows)
            start += sheet.rows
        return Pairing(rows, keys if len(keys) == len(rows) else {})

    def _joined_to_labels(self, ids: Ids | None) -> Pairing:
        paired = pair(self.sheets, ids, (), None) if ids and ids.evidence != "index" else None
        if not paired or not paired.ids:
            raise ComparerError(
                f"{self.sheets[0].source}: under --unpaired, only an id can match these labels to "
                "each model's rows. Name it with --id, or put the labels in the score files."
            )
        first, *others = (part.sheet for part in self.scored)
        seen = paired.has(first)
        for sheet in others:
            if (twice := seen & paired.has(sheet)).any():
                key, row = paired.ids[sheet], paired.row(sheet, paired.first(sheet, twice))
                raise key[0].error(
                    f"another model has {id_at(key, row)} too. If the models scored the same rows, "
                    "leave out --unpaired; if each numbers its own, put the labels in its file.",
                    row,
                )
            seen = seen | paired.has(sheet)
        return paired

    def _settle_gaps(self, rows: Rows, runs: Runs, paired: Pairing) -> Pairing:
        settings = self.settings
        gaps.check_combines("--unpaired", runs, settings, ())
        sheets = [run.part.sheet for own in runs.values() for run in own.values()]
        if len(set(sheets)) < len(sheets):
            raise ComparerError(NEEDS_ARMS)
        paired = self._keep_scored(rows, paired)
        if gaps.are_labels_top_heavy(rows, settings):
            raise ComparerError(
                f"--unpaired does not combine with {gaps.TOP_ONLY}. Label every row of each arm, "
                "or a sample of them, with --weight."
            )
        self._refuse_blank_labels()
        if settings.labels:
            check_absences(paired, self.absences, self.sheets[:1])
        arms = np.argmax([paired.has(sheet) for sheet in sheets], axis=0)
        gaps.check_described(self.shared, paired, rows.has_label())
        for arm, (key, sheet) in enumerate(zip(list(rows.scores), sheets, strict=True)):
            rows.scores[key] = np.where(arms == arm, rows.scores[key], 0)
            _check_classes(rows, (arms == arm) & ~np.isnan(rows.scores[key]), key.model, sheet)
        rows.divisions["fold"] = Categories(arms, pa.array(list(runs)))
        rows.clusters = rows.clusters and _apart(rows.clusters, arms, len(sheets))
        rows.unpaired = True
        return paired


def _check_classes(rows: Rows, own: Bools, model: str, sheet: Sheet) -> None:
    (labels,) = rows.labels.values()
    labels = labels[own if rows.weights is None else own & (rows.weights != 0)]
    for side, name in enumerate(("negative", "positive")):
        if not (labels == side).any():
            raise ComparerError(
                f"{sheet.source}: {model!r} has no {name} row. Under --unpaired, each model needs "
                "labels of both classes."
            )


def _apart(clusters: Categories, arms: Ints, count: int) -> Categories:
    """The arms are resampled apart, so a name in two of them is two clusters."""
    names = [f"{name} {arm}" for name in clusters.names.to_pylist() for arm in range(count)]
    return Categories(clusters.codes * count + arms, pa.array(names))
