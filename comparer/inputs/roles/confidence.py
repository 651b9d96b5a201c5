"""Scores that are the confidence in a predicted class, and labels that are predictions."""

from collections.abc import Collection

import numpy as np

from comparer.arrays import Floats, Ints
from comparer.inputs import vocabulary as known
from comparer.inputs.cells.categories import read_categories
from comparer.inputs.cells.labels import UNLABELLED, Classes, Labels, class_of
from comparer.inputs.roles import traits
from comparer.inputs.roles.label_columns import could_be_label, unclear_label
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.vocabulary import plain

# Scores are rounded, and fastText adds 0.00001 to each.
SLACK = 0.001
FEWEST_ROWS = 20


def find_predicted(
    sheet: Sheet, score: Column, scores: Floats, taken: Collection[Column], classes: Classes
) -> Column | None:
    """The predicted class, if the score is evidently the confidence in it. Doubt is refused."""
    if (whole := _whole(scores)) is None:
        return None
    scores = scores if whole == 1 else scores / whole
    free = [column for column in sheet.columns if column not in taken]
    options = [column for column in free if _could_be_predicted(column, scores, classes)]
    named = [c for c in options if traits.named_as_prediction(c) or traits.named_as_label(c)]
    names = {plain(column.name) for column in sheet.columns}
    is_weka = plain(score.name) == "prediction" and {"actual", "predicted"} <= names
    is_confidence = is_weka or plain(score.name) in known.CONFIDENCES
    if is_confidence and len(named) == 1 and len(classes.in_order) < 3:
        is_plain = not _never_below_half(scores) and _orders_classes(named[0], scores)
        return None if is_plain else named[0]

    suspects = [each for each in named or options if not _orders_classes(each, scores)]
    if suspects or (is_confidence and not options and _never_below_half(scores)):
        column = repr(suspects[0].name) if suspects else "COL"
        raise score.error(
            "this may be the confidence in the predicted class, since it is never low. "
            f"If it is, pass --predicted {column}; if it is the positive class's score, "
            "pass --predicted none."
        )
    return None


def positive_class_scores(confidence: Floats, predicted: Column, classes: Classes) -> Floats:
    if len(classes.in_order) > 2:
        raise predicted.error(
            "among three or more classes, the confidence in one does not give the positive "
            "class's score. Save that class's probability."
        )
    predictions = _predictions(predicted, classes)
    if (odd := (predictions == UNLABELLED) & ~np.isnan(confidence)).any():
        raise predicted.error(
            "this predicted class is neither label. Correct it.", int(odd.argmax())
        )
    whole = _whole(confidence)
    if whole is None and np.fmin.reduce(confidence) < np.fmax.reduce(confidence):
        raise predicted.error(
            "a confidence in this class runs from 0 to 1, or to 100, and the score does not. "
            "Give the positive class's score, and pass --predicted none."
        )
    whole = whole or (100 if (confidence > 1 + SLACK).any() else 1)
    return np.where(predictions == 1, confidence, (whole - confidence).round(15))


def is_plain_score(predicted: Column, scores: Floats) -> bool:
    """Whether the class is a cut of the score, in a way that no confidence in it could be."""
    whole = _whole(scores) or 1
    return _orders_classes(predicted, scores) and not _fits_confidence(predicted, scores / whole)


def follows_score(predicted: Column, score: Column) -> bool:
    numbers = traits.head_numbers(score)
    fits = numbers.shape == (len(predicted.head),)
    return fits and _orders_classes(predicted.beginning(), numbers)


def check_label_is_no_prediction(
    sheet: Sheet, labels: Labels, scores: Floats, taken: Collection[Column]
) -> None:
    """A column called "label" that follows the score is the model's, if another could be true."""
    label = labels.column
    if plain(label.name) in known.TRUTHS:
        return
    whole = _whole(scores)
    is_never_low = whole is not None and _never_below_half(scores, whole)
    if is_never_low or _is_above(scores[labels.values == 1], scores[labels.values == 0]):
        rivals = [each for each in sheet.columns if each not in taken and could_be_label(each)]
        if rivals:
            raise unclear_label(sheet, [label, *rivals])
    if is_never_low and "label_" in labels.positive_as_written.casefold():
        raise label.error(
            "this is written as a model writes its predicted class. Name the true labels with "
            f"--label or --labels, and pass --predicted {label.name!r}."
        )


def _whole(scores: Floats) -> int | None:
    """1 for probabilities and 100 for percentages, which are neither constant nor negative."""
    low, high = np.fmin.reduce(scores), np.fmax.reduce(scores)
    return None if not 0 <= low < high <= 100 * (1 + SLACK) else 1 if high <= 1 + SLACK else 100


def _never_below_half(scores: Floats, whole: int = 1) -> bool:
    return bool(np.fmin.reduce(scores) >= whole / 2)


def _could_be_predicted(column: Column, scores: Floats, classes: Classes) -> bool:
    is_named = traits.named_as_prediction(column) or traits.named_as_label(column)
    if traits.count_at_start(column) > 20 or not traits.is_category(column):
        return False
    if len(traits.classes_at_start(column)) > max(2, len(classes.in_order)):
        return False
    if _never_below_half(scores):
        return is_named or len(traits.classes_at_start(column)) > 1
    if not is_named and len(scores) < FEWEST_ROWS:  # any column can fit a few rows
        return False
    first_scores = scores[: len(column.head)]
    return _fits_confidence(column.beginning(), first_scores) and _fits_confidence(column, scores)


def _by_class(column: Column, scores: Floats) -> list[Floats]:
    found = read_categories(column)
    classes = np.array([class_of(name) or "" for name in found.names[:100].to_pylist()])
    scored = ~np.isnan(scores)
    groups = [np.isin(found.codes, np.flatnonzero(classes == each)) for each in {*classes} - {""}]
    return [scores[rows & scored] for rows in groups if (rows & scored).any()]


def _fits_confidence(column: Column, scores: Floats) -> bool:
    """At any threshold t, one class's confidence is at least t and the other's at least 1 - t."""
    groups = _by_class(column, scores)
    lowest = [float(group.min()) for group in groups]
    if len(groups) > 2:
        return min(lowest) >= 1 / len(groups) - SLACK
    return sum(lowest) >= 1 - SLACK if len(groups) == 2 else _never_below_half(scores)


def _orders_classes(column: Column, scores: Floats) -> bool:
    groups = _by_class(column, scores)
    return len(groups) == 2 and (_is_above(*groups) or _is_above(*groups[::-1]))


def _is_above(upper: Floats, lower: Floats) -> bool:
    return bool(len(upper) and len(lower) and np.fmin.reduce(upper) >= np.fmax.reduce(lower))


def _predictions(column: Column, classes: Classes) -> Ints:
    found = read_categories(column)
    meaning = {name: side for pair in classes.spellings() for side, name in enumerate(pair)}
    codes = [meaning.get(class_of(name) or "", UNLABELLED) for name in found.names.to_pylist()]
    return np.array(codes, np.int8)[found.codes]
