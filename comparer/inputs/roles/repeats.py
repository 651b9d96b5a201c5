"""Rows of several trainings, which pooling would take for one model's scores of as many cases."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from comparer import limits
from comparer.arrays import Ints, ends_of_runs
from comparer.errors import ComparerError
from comparer.inputs import vocabulary as known
from comparer.inputs.cells.categories import Categories, read_categories, rows_of_each
from comparer.inputs.roles import traits
from comparer.inputs.sources.sheet import Column, Sheet

FEWEST_CASES = 20
# Labels that change this often do not repeat by chance, or by being sorted.
FEWEST_CHANGES = 12
# A run may lack a few rows.
COMPLETE_ENOUGH = 0.9
COLUMNS_EXAMINED = 20
REMEDY = "if the rows are different cases that one model scored, pass --run none."


def check_no_seeds(columns: Sequence[Column]) -> None:
    for column in columns:
        if known.plain(column.name) in known.SEEDS and has_several(column, limits.RUNS):
            raise column.error(
                "the rows seem to come from several trainings, which pooling would take for one. "
                f"Pass --run {column.name!r}, or --fold if each has test rows of its own; {REMEDY}"
            )


def check_not_stacked(sheet: Sheet, columns: Sequence[Column], labels: Ints) -> None:
    """Looks for a column whose every value holds the same cases. `labels` are the sheet's rows'."""
    categories = list(filter(traits.is_category, columns))
    possible_ids = [c for c in categories if traits.count_at_start(c) > 2][:COLUMNS_EXAMINED]
    count_values = cache(lambda column: len(read_categories(column).names))
    count_at_start = cache(lambda column: len(read_categories(column.beginning()).names))
    for run_column, runs in _even_divisions(categories):
        count = len(runs.names)
        # No id comes more often than there are runs, which the first rows can already rule out.
        rare = (c for c in possible_ids if count_at_start(c) * count >= len(c.head))
        fitting = (c for c in rare if _fills_grid(count_values(c), count, sheet.rows))
        id_column = next((c for c in fitting if is_crossed(c, runs, labels)), None)
        if id_column or _have_same_labels(runs, labels):
            same = f"values of {id_column.name!r}" if id_column else "labels"
            with_id = f" --id {id_column.name!r}" if id_column else ""
            raise ComparerError(
                f"{sheet.source}: each of the {count} values of {run_column.name!r} holds the same "
                f"{same}, so the same cases seem to be repeated, as when seeds are stacked. Pass "
                f"--run {run_column.name!r}{with_id}; {REMEDY}"
            )


def check_labels_do_not_repeat(sheet: Sheet, labels: Ints) -> None:
    """Runs that are stacked with no column to show it."""
    sequence = labels.tobytes()
    period = (sequence + sequence).find(sequence, 1)
    count = len(sequence) // period
    if 1 < count <= limits.RUNS and _is_irregular(labels[:period]):
        raise ComparerError(
            f"{sheet.source}: the same {period:,} labels come {count} times over, so the same "
            "cases seem to be repeated, as when seeds are stacked. Give each row's run with --run; "
            + REMEDY
        )


def has_several(column: Column, most: int) -> bool:
    return traits.is_category(column) and 1 < len(read_categories(column).names) <= most


def _even_divisions(columns: Sequence[Column]) -> Iterator[tuple[Column, Categories]]:
    few_valued = [c for c in columns if 3 * traits.count_at_start(c) <= traits.CELLS_EXAMINED]
    for column in few_valued[:COLUMNS_EXAMINED]:
        found = read_categories(column)
        sizes = np.bincount(found.codes)
        is_even = sizes.min() >= max(FEWEST_CASES, COMPLETE_ENOUGH * sizes.max())
        if 1 < len(sizes) <= limits.RUNS and is_even:
            yield column, found


def _fills_grid(cases: int, runs: int, rows: int) -> bool:
    return cases >= FEWEST_CASES and COMPLETE_ENOUGH * cases * runs <= rows <= cases * runs


def is_crossed(column: Column, runs: Categories, labels: Ints) -> bool:
    """Whether its values come once in each run, always with the same label."""
    cases = read_categories(column)
    label_of = np.empty(len(cases.names), labels.dtype)
    label_of[cases.codes] = labels
    cells = cases.codes.astype(np.int64) * len(runs.names) + runs.codes
    return np.array_equal(label_of[cases.codes], labels) and len(np.unique(cells)) == len(cells)


def _have_same_labels(runs: Categories, labels: Ints) -> bool:
    if np.ptp(np.bincount(runs.codes, labels)):
        return False
    groups = rows_of_each(runs.codes, len(runs.names))
    first = labels[groups[0]]
    return all(np.array_equal(first, labels[rows]) for rows in groups[1:]) and _is_irregular(first)


def _is_irregular(labels: Ints) -> bool:
    lengths = np.diff(np.flatnonzero(ends_of_runs(labels)))
    return len(lengths) >= FEWEST_CHANGES and len(np.unique(lengths)) > 4
