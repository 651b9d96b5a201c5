"""Pairing where tasks, folds or repeats divide the rows, so that an id may come in each."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from comparer.arrays import Ints
from comparer.errors import ComparerError
from comparer.inputs.roles.id_columns import Ids
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.ids import id_codes
from comparer.inputs.study.pairing import ABSENT, Absences, Pairing, SortedIds, check_absences, pair
from comparer.phrasing import listed

type Divisions = Mapping[str, Mapping[Sheet, Column]]
"""By option: its column in each sheet that has it."""


def pair_divided(
    sheets: Sequence[Sheet],
    ids: Ids,
    divisions: Divisions,
    labels_file: Sheet | None,
    clusters: Collection[Column],
    absences: Absences,
) -> Pairing:
    """Sheets with every dividing column give the cases. The others are looked up by id."""
    own_ids = dict(zip(sheets, ids.columns, strict=True))
    options_of = {
        s: tuple(option for option in divisions if s in divisions[option]) for s in sheets
    }

    def key(sheet: Sheet, options: Sequence[str]) -> list[Column]:
        return list(dict.fromkeys([*own_ids[sheet], *(divisions[each][sheet] for each in options)]))

    full = [sheet for sheet in sheets if len(options_of[sheet]) == len(divisions)]
    if not full:
        flags = listed([f"--{option}" for option in divisions])
        raise ComparerError(f"No file has the columns of both {flags}. Put them in one file.")
    full = [sheet for sheet in full if sheet is not labels_file] or full
    full_keys = Ids([key(sheet, tuple(divisions)) for sheet in full], ids.evidence)
    paired = pair(full, full_keys, clusters, None)
    if "fold" in divisions and any((rows == ABSENT).any() for rows in paired.rows.values()):
        other_options = [option for option in divisions if option != "fold"]
        _check_same_folds(full, Ids([key(sheet, other_options) for sheet in full], ids.evidence))
    check_absences(paired, absences, full)
    others = [sheet for sheet in sheets if sheet not in full]
    if not paired.ids or not others:
        return paired

    rows = dict(paired.rows) or dict.fromkeys(full, np.arange(full[0].rows))
    keys = dict(paired.ids)
    for options in dict.fromkeys(options_of[sheet] for sheet in others):
        alike = [sheet for sheet in others if options_of[sheet] == options]
        columns = [key(sheet, options) for sheet in (*full, *alike)]
        codes = dict(zip((*full, *alike), id_codes(Ids(columns, ids.evidence)), strict=True))
        cases = np.zeros(len(rows[full[0]]), np.int64)
        for sheet in full:
            present = rows[sheet] != ABSENT
            cases[present] = codes[sheet][rows[sheet][present]]
        for sheet in alike:
            keys[sheet] = key(sheet, options)
            rows[sheet] = _look_up(cases, codes[sheet], keys[sheet], sheets)

    pairing = Pairing(rows, keys)
    for sheet in [] if absences.allowed else others:
        # A label may be missing for some tasks, and random splits never test some rows.
        may_lack = sheet is labels_file and "task" in divisions
        may_have_more = sheet is labels_file and "fold" in divisions
        if not may_lack and (absent := rows[sheet] == ABSENT).any():
            row = pairing.row(full[0], pairing.first(full[0], absent))
            raise absences.error(sheet, keys[full[0]], row, int(absent.sum()))
        used = pairing.in_sheet_order(sheet, np.ones(len(rows[sheet]), bool))
        if not (may_have_more or used.all()):
            raise absences.error(full[0], keys[sheet], int(used.argmin()), int((~used).sum()))
    return pairing


def _check_same_folds(sheets: Sequence[Sheet], without_folds: Ids) -> None:
    """Some rows found no partner. If all would without their folds, those are what differs."""
    first, *others = map(np.sort, id_codes(without_folds))
    if all(np.array_equal(first, each) for each in others):
        raise ComparerError(
            f"{listed([sheet.source for sheet in sheets])} hold the same ids, but not in the same "
            "folds. Cross-validate every model on one set of splits, and name the folds alike."
        )


def _look_up(cases: Ints, codes: Ints, key: Sequence[Column], sheets: Sequence[Sheet]) -> Ints:
    own = SortedIds.of(codes)
    if len(own.repeats()):
        raise own.repeat_error(key, sheets)
    places = np.searchsorted(own.codes, cases).clip(max=len(codes) - 1)
    return np.where(own.codes[places] == cases, own.rows[places], ABSENT)
