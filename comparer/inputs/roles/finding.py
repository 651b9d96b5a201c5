"""Which column is the label, which the id, and which names the model.

A role is inferred only when it is evident. Otherwise the error lists the candidates.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from comparer.errors import ComparerError
from comparer.inputs import vocabulary as known
from comparer.inputs.roles import traits
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.vocabulary import plain
from comparer.phrasing import shown

NONE = "none"


@dataclass(frozen=True)
class Ids:
    columns: list[list[Column]]
    """For each sheet."""
    evidence: Literal["stated", "named", "distinct", "index"]
    """Why these are taken for ids, from the strongest to the weakest."""


def column_names(columns: Sequence[Column]) -> str:
    return shown([column.name for column in columns], 20)


def find_in_some(sheets: Sequence[Sheet], wanted: str, option: str) -> dict[Sheet, Column]:
    found = {sheet: column for sheet in sheets if (column := sheet.find(wanted))}
    if not found:
        raise sheets[0].lacks(wanted, option)
    return found


def find_labels(
    sheets: Sequence[Sheet], wanted: str | None, taken: Collection[Column]
) -> dict[Sheet, Column]:
    """The label column of each sheet that has one."""
    if wanted:
        return find_in_some(sheets, wanted, "--label")
    free = {sheet: [each for each in sheet.columns if each not in taken] for sheet in sheets}
    options = {sheet: list(filter(traits.named_as_label, free[sheet])) for sheet in sheets}
    if not any(options.values()):
        options = {sheet: list(filter(could_be_label, free[sheet])) for sheet in sheets}
    if not any(options.values()):
        raise ComparerError(
            f"{sheets[0].source}: no column is evidently the true label; there are "
            f"{column_names(sheets[0].columns)}. Name it with --label, or its file with --labels."
        )
    for sheet, columns in options.items():
        if len(columns) > 1:
            raise unclear_label(sheet, columns)
    return {sheet: columns[0] for sheet, columns in options.items() if columns}


def unclear_label(sheet: Sheet, columns: Sequence[Column]) -> ComparerError:
    return ComparerError(
        f"{sheet.source}: the true label could be any of {column_names(columns)}, and one may be "
        "the model's predicted class. Name the true one with --label."
    )


def could_be_label(column: Column) -> bool:
    if traits.named_as_output(column) or traits.named_as_id(column):
        return False
    return len(traits.hard_classes(column)) == 2


def find_model_column(sheet: Sheet, wanted: str | None, only_file: bool) -> Column | None:
    if wanted:
        return find_in_some([sheet], wanted, "--model-column")[sheet]
    named = [column for column in sheet.columns if plain(column.name) in known.MODEL_COLUMNS]
    named = [each for each in named if not (traits.is_numeric(each) and traits.is_fractional(each))]
    return named[0] if only_file and len(named) == 1 else None


def find_ids(
    sheets: Sequence[Sheet], wanted: Sequence[str], taken: Collection[Column]
) -> Ids | None:
    if [name.casefold() for name in wanted] == [NONE]:
        return None
    if wanted:
        return Ids(_stated_ids(sheets, wanted), "stated")
    free = [[each for each in sheet.columns if each not in taken] for sheet in sheets]
    shared = shared_columns(free)

    if plain_ids := [same for same in shared if plain(same[0].name) in known.IDS]:
        return _ids(plain_ids[:1], "stated")
    named = [same for same in shared if traits.named_as_id(same[0])]
    if not named:
        each_own = [list(filter(traits.named_as_id, columns)) for columns in free]
        if all(len(columns) == 1 for columns in each_own):
            named = [[columns[0] for columns in each_own]]
    if named := [same for same in named if traits.few_classes(same[0]) is None]:
        return _ids([same for same in named if traits.all_distinct(same[0])] or named, "named")
    if len(sheets) == 1:
        return None
    for same in shared:
        is_text = not (traits.is_numeric(same[0]) or traits.is_index(same[0]))
        if (is_text or is_leading_number(sheets[0], same[0])) and traits.all_distinct(same[0]):
            return _ids([same], "distinct")
    indexes = [next(filter(traits.is_index, columns), None) for columns in free]
    return _ids([list(filter(None, indexes))], "index") if all(indexes) else None


def is_leading_number(sheet: Sheet, column: Column) -> bool:
    """Distinct whole numbers that open a file without a header are ids."""
    headless = column is sheet.columns[0] and column.name == "1" and len(sheet.columns) > 1
    return headless and traits.all_distinct(column) and not traits.is_fractional(column)


def shared_columns(sheets: Sequence[Sequence[Column]]) -> list[list[Column]]:
    """For each name that every sheet has, its column in each."""
    by_name = [{plain(each.name): each for each in reversed(columns)} for columns in sheets]
    names = dict.fromkeys(plain(column.name) for column in sheets[0])
    return [[each[name] for each in by_name] for name in names if all(name in n for n in by_name)]


def _ids(
    parts: Sequence[Sequence[Column]], evidence: Literal["stated", "named", "distinct", "index"]
) -> Ids:
    return Ids([list(columns) for columns in zip(*parts, strict=True)], evidence)


def _stated_ids(sheets: Sequence[Sheet], wanted: Sequence[str]) -> list[list[Column]]:
    """Each sheet's share of the named columns, since files may call their id differently."""
    found = [find_in_some(sheets, name, "--id") for name in wanted]
    columns = [[each[sheet] for each in found if sheet in each] for sheet in sheets]
    for sheet, own in zip(sheets, columns, strict=True):
        if len(own) < max(map(len, columns)):
            raise sheet.lacks(next(name for name in wanted if not sheet.find(name)), "--id")
    return columns
