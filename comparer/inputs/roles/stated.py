"""Columns that an option names."""

from collections.abc import Sequence

from comparer.inputs.sources.sheet import Column, Sheet


def find_in_some(sheets: Sequence[Sheet], wanted: str, option: str) -> dict[Sheet, Column]:
    found = {sheet: column for sheet in sheets if (column := sheet.find(wanted, option))}
    if not found:
        raise sheets[0].lacks(wanted, option)
    return found


def find_any(sheets: Sequence[Sheet], wanted: Sequence[str], option: str) -> set[Column]:
    return {column for name in wanted for sheet in sheets if (column := sheet.find(name, option))}
