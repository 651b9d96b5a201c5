"""Which rows of different tasks and folds are one case, and so are resampled together."""

from collections.abc import Sequence

import numpy as np

from comparer.arrays import Bools, Ints
from comparer.errors import ComparerError
from comparer.inputs.cells.categories import read_categories, read_filled
from comparer.inputs.cells.labels import UNLABELLED
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.pairing import ABSENT, Pairing, id_at
from comparer.inputs.study.rows import Rows


def identify(
    rows: Rows, sheet: Sheet, key: Sequence[Column], splits: Sequence[Column], paired: Pairing
) -> Ints:
    """A number for each case, whatever the order of the rows.

    `splits` are the sheet's fold and run columns. In the key, they count only if the rest of it
    would give one case two labels, as when each fold numbers its rows anew.
    """
    without_splits = [column for column in key if column not in splits] or list(key)
    for columns in (without_splits, key):
        identity = _numbered(columns, sheet, paired)
        clash, what = _clashes(rows, identity)
        if not clash.any():
            return identity
    row = paired.row(sheet, paired.first(sheet, clash))
    raise key[0].error(
        f"{id_at(key, row)} has another {what} in another fold or task. Make them agree. If each "
        "fold or test set numbers its own rows, name its column with --id as well.",
        row,
    )


def check_without_ids(rows: Rows, source: str, is_meant: bool) -> None:
    """`is_meant`: the user has said that there is no id."""
    if "run" in rows.divisions:
        raise ComparerError(
            f"{source}: under --run and --fold each case comes once in every repeat, and nothing "
            "says which rows those are. Add an id column and name it with --id."
        )
    if "task" in rows.divisions and not is_meant:
        sizes = np.bincount(rows.divisions["task"].codes)
        if len(sizes) > 1 and sizes.min() == sizes.max():
            raise ComparerError(
                f"{source}: every task has {sizes[0]:,} rows, and nothing says whether they are "
                "the same cases. If they are, name their id with --id; if not, pass --id none."
            )


def _numbered(columns: Sequence[Column], sheet: Sheet, paired: Pairing) -> Ints:
    numbers: Ints = np.zeros(sheet.rows, np.int64)
    for column in columns:
        found = read_categories(column) if columns[1:] else read_filled(column, "id")
        numbers = numbers * len(found.names) + found.compact().codes
        if columns[1:]:
            numbers = np.unique(numbers, return_inverse=True)[1]
    identity = paired.align(sheet, numbers, ABSENT)
    absent = identity == ABSENT  # and about to be dropped
    identity[absent] = sheet.rows + np.arange(absent.sum())
    return identity


def _clashes(rows: Rows, identity: Ints) -> tuple[Bools, str]:
    within_task = identity
    if tasks := rows.divisions.get("task"):
        within_task = np.unique(identity * len(tasks.names) + tasks.codes, return_inverse=True)[1]
    for labels in rows.labels.values():
        if (clash := _differ(within_task, labels, labels != UNLABELLED)).any():
            return clash, "label"
    if rows.clusters:
        return _differ(identity, rows.clusters.codes, rows.has_label()), "cluster"
    return np.zeros(len(identity), bool), ""


def _differ(groups: Ints, values: Ints, known: Bools) -> Bools:
    usual = np.zeros(int(groups.max()) + 1, values.dtype)
    usual[groups[known]] = values[known]
    return np.asarray(known & (usual[groups] != values))
