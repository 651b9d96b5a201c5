"""Which columns are scores, and whether a score is the confidence in a predicted class."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from comparer.arrays import Floats, Ints
from comparer.errors import ComparerError
from comparer.inputs import vocabulary as known
from comparer.inputs.cells.categories import read_categories
from comparer.inputs.cells.labels import UNLABELLED, Classes, class_of
from comparer.inputs.cells.numbers import sum_to_one
from comparer.inputs.roles import traits
from comparer.inputs.roles.finding import (
    NONE,
    column_names,
    could_be_label,
    find_in_some,
    is_leading_number,
    unclear_label,
)
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.vocabulary import has_word, plain


@dataclass(frozen=True)
class ScoreChoice:
    columns: list[Column]
    passed_over: list[Column]
    """Other numeric columns, where the choice was inferred."""


def find_scores(
    sheets: Sequence[Sheet], wanted: Sequence[str], taken: Collection[Column], classes: Classes
) -> list[ScoreChoice]:
    if not wanted:
        return [_infer(sheet, taken, classes, wide=len(sheets) == 1) for sheet in sheets]
    found = [find_in_some(sheets, name, "--score") for name in wanted]
    choices = [ScoreChoice([each[s] for each in found if s in each], []) for s in sheets]
    for sheet, choice in zip(sheets, choices, strict=True):
        if not choice.columns:
            raise sheet.lacks(wanted[0], "--score")
        for column in choice.columns:
            if column in taken:
                raise column.error("cannot be a score, since it has another role. Name another.")
    return choices


def _infer(sheet: Sheet, taken: Collection[Column], classes: Classes, wide: bool) -> ScoreChoice:
    numeric = [
        column
        for column in sheet.columns
        if column not in taken
        and not (traits.is_index(column) or is_leading_number(sheet, column))
        and not (traits.named_as_id(column) or traits.named_as_label(column))
        and (
            traits.is_numeric(column)
            or plain(column.name) in known.SCORE_WORDS
            # A model that failed to score must not vanish from a wide file.
            or (wide and column.name and traits.starts_empty(column))
        )
    ]
    # A competition's submission heads its scores with the label's name.
    numeric = numeric or [
        column
        for column in sheet.columns
        if column not in taken and traits.named_as_label(column) and not traits.few_classes(column)
    ]
    for_class = _positive_of_each_pair(numeric, classes)
    numeric = [column for column in numeric if column not in for_class.values()]
    graded = [column for column in numeric if not traits.hard_classes(column)] or numeric
    named = [each for each in graded if each in for_class or traits.named_as_output(each)]
    named = [each for each in named if plain(each.name) != "raw_prediction"] or named
    unnamed = [
        each for each in graded if each not in named and not has_word(each.name, known.OTHER_WORDS)
    ]

    if wide:
        chosen = [column for column in graded if column in named or column in unnamed]
        evident = _are_evidently_models(named, unnamed, [c for c in graded if c not in chosen])
    else:
        chosen = list(for_class) or named or unnamed
        evident = len(chosen) == 1
    if not chosen:
        raise ComparerError(
            f"{sheet.source}: no column is evidently a score; there are "
            f"{column_names(sheet.columns)}. Add one, or name it with --score."
        )
    if wide and len(chosen) == 1:
        raise ComparerError(
            f"{sheet.source}: only {column_names(chosen)} is evidently a score, and comparing "
            "takes two models. Give another file, name the columns with --score, or name the "
            "column that holds the model with --model-column."
        )
    if not evident:
        raise ComparerError(
            f"{sheet.source}: it is not evident which of {column_names(numeric)} "
            + ("are scores. Name each with --score, the reference first." if wide else "")
            + ("" if wide else "is the score. Name it with --score.")
        )
    for column in chosen:
        if column not in for_class and _is_for_negative_class(column, classes):
            raise column.error(
                "this looks like the negative class's score. Give the positive class's, or "
                "confirm it with --score (and --lower-is-positive, if it runs backwards)."
            )
    return ScoreChoice(chosen, [column for column in graded if column not in chosen])


def _are_evidently_models(
    named: Sequence[Column], unnamed: Sequence[Column], others: Sequence[Column]
) -> bool:
    """In a wide file, a feature taken for a model, or a model left out, changes the verdict."""

    def like_probabilities(columns: Sequence[Column]) -> bool:
        return all(traits.within(column, 0, 1) for column in columns)

    doubtful = [each for each in others if plain(each.name) not in known.OTHER_WORDS]
    if len(named) + len(unnamed) < 2 or any(like_probabilities([each]) for each in doubtful):
        return False
    if named and unnamed:
        return len(named) == 1 and like_probabilities([*named, *unnamed])
    is_pair = len(unnamed) == 2 and all(map(traits.is_fractional, unnamed))
    return is_pair or like_probabilities(unnamed)


def _class_stem(name: str, spelling: str) -> str | None:
    """The rest of a name that begins or ends with a class, as in p1, .pred_yes or yes_prob."""
    name, spelling = plain(name), plain(spelling.replace("-", "minus "))
    if name.endswith(spelling):
        return name.removesuffix(spelling) + "*"
    return "*" + name.removeprefix(spelling) if name.startswith(spelling + "_") else None


def _positive_of_each_pair(columns: Sequence[Column], classes: Classes) -> dict[Column, Column]:
    """The positive class's column, and its partner, wherever there is one for each class."""
    pairs = {}
    spellings = [*classes.spellings(), ("neg", "pos"), ("negative", "positive")]
    for negative, positive in spellings if classes.positive_sorts_last else classes.spellings():
        partners = {_class_stem(column.name, negative): column for column in columns}
        for column in columns:
            if (stem := _class_stem(column.name, positive)) and stem in partners:
                ours, theirs = map(traits.head_numbers, (column, partners[stem]))
                if len(ours) and ours.shape == theirs.shape and sum_to_one(ours, theirs):
                    pairs[column] = partners[stem]
    return pairs


def _is_for_negative_class(column: Column, classes: Classes) -> bool:
    stems = [_class_stem(column.name, negative) or "" for negative, _ in classes.spellings()]
    return any(plain(stem) in known.SCORE_WORDS | known.PREDICTION_WORDS for stem in stems)


def find_predicted(
    sheet: Sheet,
    score: Column,
    scores: Floats,
    wanted: str | None,
    taken: Collection[Column],
    classes: Classes,
) -> Column | None:
    """The predicted class, if the score is the confidence in it, as Weka's and PyCaret's are."""
    if wanted:
        return None if wanted.casefold() == NONE else sheet.find(wanted)
    if not _never_below_half(scores):
        return None
    options = [
        column
        for column in sheet.columns
        if column not in taken
        and (traits.named_as_prediction(column) or traits.named_as_label(column))
        and (traits.few_classes(column) or {""}) <= {classes.negative, classes.positive}
    ]
    names = {plain(column.name) for column in sheet.columns}
    is_weka = plain(score.name) == "prediction" and {"actual", "predicted"} <= names
    if len(options) == 1 and (is_weka or plain(score.name) in known.CONFIDENCES):
        return options[0]
    suspects = [each for each in options if not _is_cut_of(_predictions(each, classes), scores)]
    if suspects or (not options and plain(score.name) in known.CONFIDENCES):
        named = repr(suspects[0].name) if suspects else "COL"
        raise score.error(
            "no score is below one half, so this may be the confidence in the predicted class. "
            f"If it is, pass --predicted {named}; if it is the positive class's score, "
            "pass --predicted none."
        )
    return None


def positive_class_scores(confidence: Floats, predicted: Column, classes: Classes) -> Floats:
    predictions = _predictions(predicted, classes)
    whole = 100 if (confidence > 1).any() else 1
    if (odd := (predictions == UNLABELLED) & ~np.isnan(confidence)).any():
        raise predicted.error(
            "this predicted class is neither label. Correct it.", int(odd.argmax())
        )
    return np.where(predictions == 1, confidence, (whole - confidence).round(15))


def check_label_is_no_prediction(
    sheet: Sheet, label: Column, labels: Ints, scores: Floats, taken: Collection[Column]
) -> None:
    """A column called "label" that follows the score is the model's, if another could be true."""
    if plain(label.name) in known.TRUTHS:
        return
    if _is_cut_of(labels, scores) or _never_below_half(scores):
        rivals = [each for each in sheet.columns if each not in taken and could_be_label(each)]
        if rivals:
            raise unclear_label(sheet, [label, *rivals])


def _never_below_half(scores: Floats) -> bool:
    low, high = np.fmin.reduce(scores), np.fmax.reduce(scores)
    return bool(low < high and ((low >= 0.5 and high <= 1) or (low >= 50 and high <= 100)))


def _predictions(column: Column, classes: Classes) -> Ints:
    found = read_categories(column)
    meaning = {classes.negative: 0, classes.positive: 1}
    codes = [meaning.get(class_of(name) or "", UNLABELLED) for name in found.names.to_pylist()]
    return np.array(codes, np.int8)[found.codes]


def _is_cut_of(classes: Ints, scores: Floats) -> bool:
    above, below = scores[classes == 1], scores[classes == 0]
    return bool(len(above) and len(below) and np.fmin.reduce(above) >= np.fmax.reduce(below))
