"""Readers for the options' values, whether typed as text, written in TOML or passed from Python.

Each raises ValueError with what it expected.
"""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from numbers import Real
from pathlib import Path
from typing import Any

from comparer.phrasing import exact

NUMBER = re.compile(r"[-+\s]*([\d.,:_]+(e[-+]?\d+)?|inf|nan)?[%\s]*", re.IGNORECASE)
_OTHER_URL = re.compile(r"\b(?!(s3|gs|gcs)://)[a-z][a-z0-9+]+://|://.*\?", re.IGNORECASE)


@dataclass(frozen=True)
class Budget:
    amount: float
    is_percent: bool

    def rows(self, total: float) -> float:
        return self.amount * total / 100 if self.is_percent else self.amount

    def __str__(self) -> str:
        return exact(self.amount) + "%" * self.is_percent


@dataclass(frozen=True)
class ModelFile:
    """Files of one name are runs of one model."""

    name: str | None
    path: Path


def text(value: Any) -> str:
    if not isinstance(value, str | Real | date) and not hasattr(value, "item"):
        raise ValueError("one piece of text")
    return str(value)


def path(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike) or not str(value) or "\0" in str(value):
        raise ValueError("a path")
    if _OTHER_URL.search(str(value)):
        raise ValueError(
            "a path, or an s3:// or gs:// URL without options. Credentials, the region and the "
            "endpoint come from the environment. A database's URL goes in --database"
        )
    return Path(os.path.expanduser(value))  # noqa: PTH111 (Path's version raises on ~nobody)


def switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def number(value: Any) -> float:
    try:
        in_percent = isinstance(value, str) and value.strip().endswith("%")
        parsed = float(value.strip()[:-1] + "e-2" if in_percent else value)
    except TypeError, ValueError, OverflowError:
        parsed = math.nan
    if isinstance(value, bool) or not math.isfinite(parsed):
        raise ValueError("a number, such as 0.5")
    return parsed


def number_where(fits: Callable[[float], bool], expected: str) -> Callable[[Any], float]:
    def read(value: Any) -> float:
        if not fits(parsed := number(value)):
            raise ValueError(expected)
        return parsed

    return read


def whole_number(low: int, high: int) -> Callable[[Any], int]:
    expected = f"a whole number from {low:,} to {high:,}"
    read = number_where(lambda value: value.is_integer() and low <= value <= high, expected)
    return lambda value: int(read(value))


def key(value: Any) -> str:
    """One spelling for not-worse, Not_Worse and the like."""
    return text(value).strip().lower().replace("-", "_")


def one_of(*choices: str) -> Callable[[Any], str]:
    known = {key(choice): choice for choice in choices}

    def read(value: Any) -> str:
        if (word := key(str(value))) not in known:
            raise ValueError(f"one of {', '.join(choices)}")
        return known[word]

    return read


def _items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def several[T](read: Callable[[Any], T]) -> Callable[[Any], tuple[T, ...]]:
    return lambda value: tuple(dict.fromkeys(read(item) for item in _items(value)))


def _pair(value: Any, expected: str) -> tuple[float, float]:
    parts = value.split(":") if isinstance(value, str) else _items(value)
    if len(parts) != 2:
        raise ValueError(expected)
    return number(parts[0]), number(parts[1])


def fpr_interval(value: Any) -> tuple[float, float]:
    expected = "A:B with 0 <= A < B <= 1, such as 0:0.05"
    low, high = _pair(value, expected)
    if not 0 <= low < high <= 1:
        raise ValueError(expected)
    return low, high


def costs(value: Any) -> tuple[float, float | str]:
    """The cost of a miss may be a column's name."""
    expected = (
        "FP:FN, the costs of a false alert and of a miss, both above 0, such as 1:20; "
        "or FP:COL, such as 1:amount"
    )
    parts = value.split(":", 1) if isinstance(value, str) else _items(value)
    if len(parts) == 2 and isinstance(parts[1], str) and not NUMBER.fullmatch(parts[1]):
        if (false_alert := number(parts[0])) <= 0:
            raise ValueError(expected)
        return false_alert, parts[1]
    if min(pair := _pair(value, expected)) <= 0:
        raise ValueError(expected)
    return pair


def budget(value: Any) -> Budget:
    is_percent = isinstance(value, str) and value.strip().endswith("%")
    amount = number(value.strip()[:-1] if is_percent else value)
    if not (0 < amount <= 100 if is_percent else amount >= 1 and amount.is_integer()):
        raise ValueError("a whole number of rows, such as 500, or a percentage, such as 1%")
    return Budget(amount, is_percent)


def thresholds(value: Any) -> dict[str, float]:
    """By model name; the empty name holds the threshold of all the others."""
    if isinstance(value, Mapping):
        return {str(name): number(each) for name, each in value.items()}
    parts = [str(item).rpartition("=") for item in _items(value)]
    found = {name: number(each) for name, _, each in parts}
    if len(found) < len(parts):
        raise ValueError("one threshold for all models, or one NAME=T for each")
    return found


def model_files(value: Any) -> tuple[ModelFile | str, ...]:
    """Text stays whole: what an "=" in it means depends on the folder that it is relative to."""
    if isinstance(value, Mapping):
        return tuple(
            ModelFile(str(name), path(file))
            for name, files in value.items()
            for file in _items(files) or [None]
        )
    paths = [(item, path(item)) for item in _items(value)]
    return tuple(item if isinstance(item, str) else ModelFile(None, file) for item, file in paths)


def condition(value: Any) -> str:
    if not all(text(value).partition("=")[:2]):
        raise ValueError("COL=VALUE, such as split=test")
    return text(value)


def conditions(value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        value = [f"{name}={each}" for name, kept in value.items() for each in _items(kept)]
    return several(condition)(value)
