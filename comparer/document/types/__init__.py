"""The result as data. Every format is written from it, and the JSON and its schema mirror it.

Stored results must keep opening: add fields with defaults, and change nothing else without
raising SCHEMA and migrating in `load.py`. In sentences, users' text stands between backticks.
"""

from dataclasses import dataclass, is_dataclass
from typing import Any

from comparer.document.types.sections import *
from comparer.document.types.verdict import *


@dataclass(frozen=True)
class Report(Comparison):
    """The result of comparing binary classifiers with comparer."""

    summary: list[str]
    sections: Sections


def as_json(report: Report) -> dict[str, Any]:
    plain: dict[str, Any] = _plain(report)
    return plain


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, dict) or is_dataclass(value):
        members = value if isinstance(value, dict) else vars(value)
        return {key: _plain(each) for key, each in members.items()}
    return value
