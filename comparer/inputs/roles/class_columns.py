"""Scores that come one for each class or label: in columns named for them, or in their order."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from comparer.inputs import vocabulary as known
from comparer.inputs.cells.class_cells import made_of
from comparer.inputs.cells.labels import Classes, class_of
from comparer.inputs.cells.numbers import read_numbers
from comparer.inputs.roles import traits
from comparer.inputs.sources.sheet import Column
from comparer.inputs.vocabulary import has_word, plain

type Family = dict[str, Column]
"""One model's column for each class or label."""


@lru_cache(maxsize=16_384)
def _signed_plain(name: str) -> str:
    return plain(re.sub(r"(?<![^\W_])-(?=\d)", " minus ", name))


def class_stem(name: str, spelling: str) -> str | None:
    """The rest of a name that begins or ends with a class, as in p1, .pred_yes or yes_prob."""
    name, spelling = _signed_plain(name), _signed_plain(spelling)
    if spelling and name.endswith(spelling):
        return name.removesuffix(spelling) + "*"
    return "*" + name.removeprefix(spelling) if name.startswith(spelling + "_") else None


def find_families(columns: Sequence[Column], names: Sequence[str]) -> dict[str, Family]:
    """By stem, with as many of the names as each has a column for."""
    families: dict[str, Family] = {}
    spelled = [class_of(column.name) for column in columns]
    for name in names:
        matches: dict[str, list[Column]] = {}
        as_class = class_of(name)
        for column in columns:
            if stem := class_stem(column.name, name):
                matches.setdefault(stem, []).append(column)
        exact = [column for column in columns if column.name == name]
        alike = [c for c, each in zip(columns, spelled, strict=True) if each and each == as_class]
        if exact or alike:
            matches["*"] = exact or alike
        for stem, found in matches.items():
            if len(found) == 1:
                families.setdefault(stem, {})[name] = found[0]
    return {stem: each for stem, each in families.items() if len({*each.values()}) == len(each)}


def positive_of_each_family(
    columns: Sequence[Column], classes: Classes
) -> dict[Column, list[Column]]:
    """The positive class's column, and its partners, wherever there is one for each class."""
    groups = [(*classes.negatives, classes.positive)] if classes.negatives[1:] else []
    found = {}
    for names in groups or classes.spellings():
        for family in find_families(columns, names).values():
            if len(family) == len(names):
                *partners, positive = family.values()
                if (
                    partners[1:]
                    or _are_logits([positive, *partners])
                    or sum_to_one([positive, *partners])
                ):
                    found[positive] = partners
    return found


def positive_score(positive: Column, partners: Sequence[Column]) -> Column:
    """One class's logit says nothing without the others'."""
    if len(partners) > 1:
        check_probabilities([positive, *partners])
    if len(partners) != 1 or sum_to_one([positive, *partners]):
        return positive
    if not _are_logits([positive, *partners]):
        raise positive.error(
            "the two classes' scores do not add up to 1. Give one score a row; "
            "for logits, the positive class's minus the other's."
        )
    ours, theirs = (read_numbers(each, each.load()) for each in (positive, *partners))
    with np.errstate(invalid="ignore", over="ignore"):
        return made_of(positive, positive.name, ours.astype(np.float64) - theirs)


def in_class_order(items: Sequence[Column], origin: Column, classes: Classes) -> Family:
    """`items` are an array's columns, or the places of the lists in `origin`."""
    is_spark_vector = "struct" in str(origin.head.type)
    is_sorted = origin.in_array or origin.argument is not None
    is_usual = classes.usual_pair == classes.in_order and not is_spark_vector
    if not classes.in_order or not (is_sorted or is_usual or classes.are_positions):
        raise origin.error(
            f"holds a score for each class, and nothing says which is for {classes.positive!r}. "
            "Give that class's score alone, or a column named for each class."
        )
    if len(items) != len(classes.in_order):
        raise origin.error(
            f"{len(items)} scores a row, for {len(classes.in_order)} classes. Give the positive "
            "class's score alone, or a column named for each class."
        )
    return dict(zip(classes.in_order, items, strict=True))


def check_probabilities(columns: Sequence[Column]) -> None:
    if not all(traits.within(column, 0, 1.001) for column in columns) and not sum_to_one(columns):
        raise columns[0].error(
            "the classes' scores are no probabilities, and a logit says nothing without the "
            "others. Apply softmax first. If each score does stand alone, give a label column "
            "for each class, with --multi-label."
        )


def sum_to_one(columns: Sequence[Column]) -> bool:
    """Or to 100, in the first rows, but for rounding."""
    numbers = [traits.head_numbers(column) for column in columns]
    if any(each.shape != (len(columns[0].head),) for each in numbers):
        return False
    with np.errstate(invalid="ignore", over="ignore"):
        total = np.sum(numbers, axis=0)
    return not (np.abs(total - 1) > 0.011).any() or not (np.abs(total - 100) > 1.1).any()


def _are_logits(columns: Sequence[Column]) -> bool:
    """Not if they look like probabilities: "logit" is also a name for a kind of model."""
    is_named = has_word(re.sub(r"\d", " ", columns[0].name), known.LOGIT_WORDS)
    return is_named and not all(traits.within(column, 0, 1) for column in columns)


def is_for_negative_class(column: Column, classes: Classes) -> bool:
    stems = [class_stem(column.name, negative) or "" for negative, _ in classes.spellings()]
    return any(plain(stem) in known.SCORE_WORDS | known.PREDICTION_WORDS for stem in stems)
