"""Columns that show cross-validation, although no option names them."""

from collections.abc import Sequence

import numpy as np

from comparer import limits
from comparer.arrays import Ints
from comparer.inputs import vocabulary as known
from comparer.inputs.cells.categories import Categories, read_categories
from comparer.inputs.roles import traits
from comparer.inputs.roles.id_columns import Ids
from comparer.inputs.roles.repeats import (
    COLUMNS_EXAMINED,
    COMPLETE_ENOUGH,
    FEWEST_CASES,
    has_several,
    is_crossed,
)
from comparer.inputs.sources.sheet import Column


def evident_folds(columns: Sequence[Column]) -> Column | None:
    return next((c for c in columns if _is_named_so(c) and has_several(c, limits.FOLDS)), None)


def check_no_case_recurs(folds: Column, columns: Sequence[Column], labels: Ints) -> None:
    """Without ids, repeated cross-validation would count each case once for every repeat."""
    fold_of = read_categories(folds)
    for column in [c for c in columns if traits.is_category(c)][:COLUMNS_EXAMINED]:
        cases = len(read_categories(column).names)
        recurs = FEWEST_CASES <= cases <= COMPLETE_ENOUGH * len(labels)
        if recurs and column is not folds and is_crossed(column, fold_of, labels):
            raise column.error(
                f"its values come again in other folds of {folds.name!r}, with the same label, so "
                f"the same cases seem to be repeated. Pass --fold {folds.name!r} --id "
                f"{column.name!r}; if they are different cases, pass --id none."
            )


def tell_repeats(ids: Ids, folds: Categories | None) -> bool:
    """Numbers that only run down a stack of folds may have been given after the stacking."""
    if ids.evidence == "index" or not folds:
        return False
    is_stacked = np.count_nonzero(np.diff(folds.codes)) < len(folds.names)
    return not (is_stacked and all(traits.counts_rows(each) for each in ids.columns[0]))


def _is_named_so(column: Column) -> bool:
    name = known.plain(column.name)
    cells = traits.classes_at_start(column) if traits.count_at_start(column) < 100 else set()
    if name in known.FOLDS or (cells and all(cell.startswith("fold") for cell in cells)):
        return True
    if name in known.SPLITS:
        return bool(cells) and all(map(known.NUMBERED_SPLIT.fullmatch, cells))
    if not known.has_word(column.name, known.FOLD_WORDS):
        return False
    # A measurement such as skin_fold does not divide the rows evenly.
    return known.is_only_about_folds(column.name) or _is_roughly_even(column)


def _is_roughly_even(column: Column) -> bool:
    if not traits.is_category(column):
        return False
    sizes = np.bincount(read_categories(column).compact().codes)
    return bool(3 * sizes.min() >= sizes.max())
