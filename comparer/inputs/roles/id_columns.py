"""Which columns identify a case."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from comparer.inputs import vocabulary as known
from comparer.inputs.roles import traits
from comparer.inputs.roles.stated import find_in_some
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.vocabulary import plain
from comparer.options.settings import NONE

type Evidence = Literal["stated", "named", "distinct", "index"]


@dataclass(frozen=True)
class Ids:
    columns: list[list[Column]]
    """For each sheet."""
    evidence: Evidence
    """Why these are taken for ids, from the strongest to the weakest."""


def find_ids(
    sheets: Sequence[Sheet], wanted: Sequence[str], taken: Collection[Column]
) -> Ids | None:
    if [name.casefold() for name in wanted] == [NONE]:
        return None
    if wanted:
        return Ids(_stated_ids(sheets, wanted), "stated")
    if sheets[0].in_memory:
        return None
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
        first = same[0]
        is_text = not (traits.is_numeric(first) or traits.is_index(first))
        if (is_text or traits.is_leading_number(sheets[0], first)) and traits.all_distinct(first):
            return _ids([same], "distinct")
    indexes = [next(filter(traits.is_index, columns), None) for columns in free]
    return _ids([list(filter(None, indexes))], "index") if all(indexes) else None


def offer_id(sheets: Sequence[Sheet], tried: Collection[Column] = ()) -> str:
    """A sentence to append to an error, if some column of every file could be the id."""
    tried_names = {plain(column.name) for column in tried}
    for column, *_ in shared_columns([sheet.columns for sheet in sheets]):
        is_open = plain(column.name) not in tried_names and not traits.named_as_output(column)
        is_open = is_open and not column.argument
        if is_open and traits.is_category(column) and traits.all_distinct(column):
            name = repr(column.name) if column.name else sheets[0].columns.index(column) + 1
            return f" Is --id {name} meant?"
    return ""


def shared_columns(sheets: Sequence[Sequence[Column]]) -> list[list[Column]]:
    """For each name that every sheet has, its column in each."""
    by_name = [{plain(each.name): each for each in reversed(columns)} for columns in sheets]
    names = dict.fromkeys(plain(column.name) for column in sheets[0])
    return [[each[name] for each in by_name] for name in names if all(name in n for n in by_name)]


def _ids(parts: Sequence[Sequence[Column]], evidence: Evidence) -> Ids:
    return Ids([list(columns) for columns in zip(*parts, strict=True)], evidence)


def _stated_ids(sheets: Sequence[Sheet], wanted: Sequence[str]) -> list[list[Column]]:
    """Each sheet's share of the named columns, since files may call their id differently."""
    found = [find_in_some(sheets, name, "id") for name in wanted]
    columns = [[each[sheet] for each in found if sheet in each] for sheet in sheets]
    for sheet, own in zip(sheets, columns, strict=True):
        if len(own) < max(map(len, columns)):
            raise sheet.lacks(next(name for name in wanted if not sheet.find(name, "id")), "id")
    return columns
