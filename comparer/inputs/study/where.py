"""The rows that --where keeps."""

from collections.abc import Sequence

import numpy as np

from comparer.arrays import Bools, Ints
from comparer.errors import ComparerError
from comparer.inputs.cells.categories import read_categories
from comparer.inputs.cells.labels import class_of
from comparer.inputs.roles.id_columns import find_ids
from comparer.inputs.roles.stated import find_in_some
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.ids import id_codes
from comparer.options.settings import Settings
from comparer.phrasing import shown


def wanted_values(settings: Settings) -> dict[str, list[str]]:
    """Values of one column are alternatives, and every column must match."""
    wanted: dict[str, list[str]] = {}
    for name, _, value in (condition.partition("=") for condition in settings.where):
        wanted.setdefault(name, []).append(value.strip())
    return wanted


def keep_rows(sheets: Sequence[Sheet], settings: Settings) -> list[Sheet]:
    if not (wanted := wanted_values(settings)):
        return list(sheets)

    kept = {sheet: np.ones(sheet.rows, bool) for sheet in sheets}
    for name, values in wanted.items():
        holders = find_in_some(sheets, name, "where")
        matches = {sheet: matching_rows(column, values) for sheet, column in holders.items()}
        if len(holders) < len(sheets):
            matches |= _through_pairing(sheets, matches, set(holders.values()), settings)
        for sheet, rows in matches.items():
            kept[sheet] &= rows
    for sheet, rows in kept.items():
        if not rows.any():
            raise ComparerError(f"{sheet.source}: no row meets every --where. Check the values.")
    return [sheet.split({sheet.source: np.flatnonzero(rows)})[0] for sheet, rows in kept.items()]


def matching_rows(column: Column, values: Sequence[str]) -> Bools:
    found = read_categories(column)
    names = found.names.to_pylist()
    is_kept = np.zeros(len(names), bool)
    for value in values:
        # As written, or else as a label is read: Test for test, and 1.0 for 1.
        same = [name == value for name in names]
        if not any(same) and (meaning := class_of(value)):
            same = [class_of(name) == meaning for name in names]
        if not any(same):
            raise column.error(f"--where names {value!r}, but it holds {shown(sorted(names))}.")
        is_kept |= same
    return is_kept[found.codes]


def _through_pairing(
    sheets: Sequence[Sheet], matches: dict[Sheet, Bools], taken: set[Column], settings: Settings
) -> dict[Sheet, Bools]:
    """For the sheets without the column: all rows but the cases that it leaves out elsewhere."""
    holder, kept = next(iter(matches.items()))
    ids = find_ids(sheets, settings.id, taken)
    codes: dict[Sheet, Ints] = dict(zip(sheets, id_codes(ids), strict=True)) if ids else {}

    def lines_up(sheet: Sheet) -> bool:
        if ids is None or (
            ids.evidence == "index" and not np.isin(codes[sheet], codes[holder]).all()
        ):
            return True
        return np.array_equal(codes[sheet], codes[holder])

    found = {}
    for sheet in sheets:
        if sheet in matches:
            continue
        if not lines_up(sheet):
            left_out = np.setdiff1d(codes[holder][~kept], codes[holder][kept])
            found[sheet] = ~np.isin(codes[sheet], left_out)
        elif sheet.rows == holder.rows:
            found[sheet] = kept
    return found
