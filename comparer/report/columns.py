"""The headers of the page's tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Column:
    name: str = ""
    group: str = ""
    """A heading that neighbouring columns share."""
    reach: float | None = None
    """For a forest plot's column: half the width of its scale."""


def as_columns(headings: Sequence[str | Column]) -> list[Column]:
    return [each if isinstance(each, Column) else Column(each) for each in headings]


def groups_of(columns: Sequence[Column]) -> list[tuple[str, int]]:
    """Each shared heading and how many columns it spans; empty if there is none."""
    spans = [(group, len(list(run))) for group, run in groupby(each.group for each in columns)]
    return spans if any(group for group, _ in spans) else []
