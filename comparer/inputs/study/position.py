"""What can be checked where rows are paired by position."""

from collections.abc import Collection, Sequence

import pyarrow.compute as pc

from comparer.arrays import Floats, Ints, ends_of_runs
from comparer.errors import ComparerError
from comparer.inputs.cells.categories import as_text, encode
from comparer.inputs.roles import traits
from comparer.inputs.roles.id_columns import offer_id, shared_columns
from comparer.inputs.sources.sheet import Arrow, Column, Sheet
from comparer.inputs.study.pairing import POSITION_HINT, TRIAL_HINT

COLUMNS_COMPARED = 20
REMEDY = f"Add an id column and name it with --id; {POSITION_HINT}."


def check_lengths(sheets: Sequence[Sheet], hint: str) -> None:
    for sheet in sheets[1:]:
        if sheet.rows != sheets[0].rows:
            raise ComparerError(
                f"{sheet.source} has {sheet.rows:,} rows and {sheets[0].source} has "
                f"{sheets[0].rows:,}, with no id to pair them. Score the same test set, or add an "
                f"id column and name it with --id.{offer_id(sheets)}{TRIAL_HINT}{hint}"
            )


def check_same_order(sheets: Sequence[Sheet], taken: Collection[Column]) -> bool:
    """A column that the files share must not hold the same values in another order.

    Returns whether some column confirms the order.
    """
    free = [
        [c for c in sheet.columns if c not in taken and not traits.named_as_output(c)]
        for sheet in sheets
    ]
    shared = [same for same in shared_columns(free) if all(map(traits.is_plain, same))]
    confirmed = False
    for first, *others in shared[:COLUMNS_COMPARED]:
        ours, all_agree = as_text(first.load(), first), True
        for column in others:
            theirs = as_text(column.load(), column)
            if ours.equals(theirs):
                continue
            all_agree = False
            if ours.sort().equals(theirs.sort()):
                raise column.error(
                    f"the values of {first.source} in another order, so the rows cannot be paired "
                    f"by position. {REMEDY}{offer_id(sheets)}",
                    pc.index(pc.equal(ours, theirs), False).as_py(),
                )
        confirmed = confirmed or (all_agree and _shows_order(first, ours))
    return confirmed


def _shows_order(column: Column, text: Arrow) -> bool:
    """A row counter does not, nor do a few values in blocks."""
    codes = encode(text.slice(0, 100_000)).indices.to_numpy()
    is_varied = 4 * int(ends_of_runs(codes).sum()) > len(codes)
    return is_varied and not traits.counts_rows(column)


def check_not_sorted(scores: dict[Column, Floats], labels: Ints, each_has_labels: bool) -> None:
    """Sorting a file by its own score destroys the pairing, and labels cannot always show it."""

    def is_sorted(values: Floats) -> bool:
        parts = [values[labels == side] for side in (0, 1)]
        rises = any((part[1:] > part[:-1]).any() for part in parts)
        falls = any((part[1:] < part[:-1]).any() for part in parts)
        return rises != falls

    sorted_files = {column.source: column for column, values in scores.items() if is_sorted(values)}
    labels_show_order = each_has_labels and ends_of_runs(labels).sum() > 2
    # Where labels confirm the order, one sorted file may have set it for them all.
    if len(sorted_files) > (1 if labels_show_order else 0):
        raise list(sorted_files.values())[-1].error(
            "the file is sorted by its own score, so its rows cannot be paired by position. "
            + REMEDY
        )
