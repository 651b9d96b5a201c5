"""Which columns are scores, where there is one label."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from comparer.errors import ComparerError
from comparer.inputs import vocabulary as known
from comparer.inputs.cells import class_cells
from comparer.inputs.cells.labels import Classes
from comparer.inputs.roles import class_columns, traits
from comparer.inputs.roles.class_columns import positive_of_each_family, positive_score
from comparer.inputs.roles.confidence import follows_score
from comparer.inputs.sources.sheet import Argument, Column, Sheet
from comparer.inputs.vocabulary import has_word, plain, words
from comparer.phrasing import listed, shown

ONLY_LABEL = ""


@dataclass(frozen=True)
class Score:
    """One model's scores in a sheet."""

    name: str
    by_label: dict[str, Column]
    made_from: list[Column]
    passed_over: list[Column] = field(default_factory=list)
    """Other numeric columns, where the choice was inferred."""

    @property
    def description(self) -> str:
        if ONLY_LABEL not in self.by_label:
            return listed([column.name for column in self.made_from], 3)
        is_difference = len(self.made_from) == 2 and self.by_label[ONLY_LABEL] not in self.made_from
        return f"{self.name} minus {self.made_from[1].name}" if is_difference else self.name

    @property
    def is_for_class(self) -> bool:
        """Whether the file says which class each score is for."""
        return list(self.by_label.values()) != self.made_from or len(self.made_from) > 1


def given_scores(sheet: Sheet) -> list[list[Column]]:
    """Of columns in memory: those of each model and run."""
    groups: dict[Argument | None, list[Column]] = {}
    for column in sheet.given_as("score"):
        groups.setdefault(column.argument, []).append(column)
    return list(groups.values())


def find_scores(
    sheet: Sheet,
    wanted: Sequence[str],
    taken: Collection[Column],
    classes: Classes,
    label_name: str,
    wide: bool,
) -> list[Score]:
    """A wide sheet is the only one, and so holds every model."""
    if sheet.in_memory:
        return [_of_one_model(columns, classes) for columns in given_scores(sheet)]
    free = [column for column in sheet.columns if column not in taken]
    if wanted:
        return _stated(sheet, wanted, free, classes)
    if not wide and len(free) > 1 and all(column.in_array for column in free):
        return [_of_one_model(free, classes)]
    return _inferred(sheet, free, classes, label_name, wide)


def _score(column: Column, classes: Classes, partners: Sequence[Column] = ()) -> Score:
    if class_cells.names_its_classes(column):
        scores = _named_for_positive(class_cells.scores_by_class(column), column, classes)
    elif class_cells.holds_lists(column):
        items = class_cells.list_items(column)
        scores = items[0] if len(items) == 1 else _placed_for_positive(items, column, classes)
    else:
        scores = positive_score(column, partners)
    return Score(column.name, {ONLY_LABEL: scores}, [column, *partners])


def _of_one_model(columns: list[Column], classes: Classes) -> Score:
    if len(columns) == 1:
        return _score(columns[0], classes)
    pick = _placed_for_positive if columns[0].in_array else _named_for_positive
    scores = pick(columns, columns[0], classes)
    return Score(scores.name, {ONLY_LABEL: scores}, columns)


def _placed_for_positive(items: Sequence[Column], origin: Column, classes: Classes) -> Column:
    family = class_columns.in_class_order(items, origin, classes)
    return positive_score(family.pop(classes.positive), list(family.values()))


def _named_for_positive(columns: Sequence[Column], origin: Column, classes: Classes) -> Column:
    found = positive_of_each_family(columns, classes)
    if len(found) != 1:
        raise origin.error(
            f"there are scores for {shown([column.name for column in columns])}, and nothing says "
            f"which is the probability of {classes.positive!r}. Give that class's score alone."
        )
    return positive_score(*found.popitem())


def _stated(
    sheet: Sheet, wanted: Sequence[str], free: Sequence[Column], classes: Classes
) -> list[Score]:
    chosen = list(dict.fromkeys(filter(None, (sheet.find(name, "score") for name in wanted))))
    if not chosen:
        raise sheet.lacks(wanted[0], "score")
    scores = []
    for column in chosen:
        if column not in free:
            raise column.error("cannot be a score, since it has another role. Name another.")
        others = [other for other in free if other not in chosen]
        partners = positive_of_each_family([column, *others], classes).get(column, [])
        scores.append(_score(column, classes, partners if len(partners) == 1 else []))
    return scores


def _inferred(
    sheet: Sheet, free: Sequence[Column], classes: Classes, label_name: str, wide: bool
) -> list[Score]:
    numeric = _numeric(sheet, free, wide)
    for_class = positive_of_each_family(numeric, classes)
    numeric = [each for each in numeric if not any(each in own for own in for_class.values())]
    graded = [column for column in numeric if not traits.hard_classes(column)] or numeric
    named = [each for each in graded if each in for_class or traits.named_as_output(each)]
    named = [each for each in named if plain(each.name) != "raw_prediction"] or named
    unnamed = [
        each for each in graded if each not in named and not has_word(each.name, known.OTHER_WORDS)
    ]

    if wide:
        chosen = [column for column in graded if column in named or column in unnamed]
        evident = _are_evidently_models(named, unnamed, [c for c in graded if c not in chosen])
        hard = [c for c in free if c not in graded and _may_be_a_model(c, chosen)]
        numeric = [column for column in free if column in numeric or column in hard]
        evident = evident and not hard
    else:
        as_label = [column for column in graded if column.name == label_name]
        chosen = list(for_class) or named or as_label or unnamed
        evident = len(chosen) == 1
    if not chosen:
        raise ComparerError(
            f"{sheet.source}: no column is evidently a score; there are "
            f"{sheet.describe(sheet.columns)}. Add one, or name it with --score."
        )
    if wide and len(chosen) == 1:
        raise ComparerError(
            f"{sheet.source}: only {sheet.describe(chosen)} is evidently a score, and comparing "
            "takes two models. Give another file, name the columns with --score, or name the "
            "column that holds the model with --model-column."
        )
    # A hard class must not stand in for scores that are written in some way unknown here.
    unread = [each for each in free if each not in numeric and traits.named_as_score(each)]
    if unread and all(map(traits.hard_classes, chosen)):
        numeric, evident = [*numeric, *unread], False
    if not evident:
        question = (
            "are scores. Name each with --score, the reference first."
            if wide
            else "is the score. Name it with --score."
        )
        raise ComparerError(
            f"{sheet.source}: it is not evident which of {sheet.describe(numeric)} {question}"
        )
    for column in chosen:
        if column not in for_class and class_columns.is_for_negative_class(column, classes):
            raise column.error(
                "this looks like the negative class's score. Give the positive class's, or "
                "confirm it with --score (and --lower-is-positive, if it runs backwards)."
            )
    passed_over = [column for column in graded if column not in chosen]
    scores = [_score(column, classes, for_class.get(column, [])) for column in chosen]
    return [replace(score, passed_over=passed_over) for score in scores]


def _numeric(sheet: Sheet, free: Sequence[Column], wide: bool) -> list[Column]:
    numeric = [
        column
        for column in free
        if not (traits.is_id_like(sheet, column) or traits.named_as_label(column))
        and (
            traits.is_numeric(column)
            or plain(column.name) in known.SCORE_WORDS
            # A model that failed to score must not vanish from a wide file.
            or (wide and column.name and traits.starts_empty(column))
        )
    ]
    # A competition's submission heads its scores with the label's name.
    return numeric or [c for c in free if traits.named_as_label(c) and not traits.few_classes(c)]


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


def _may_be_a_model(hard: Column, scores: Sequence[Column]) -> bool:
    """A column of 0s and 1s may be a rule in use, unless it is some score's predicted class."""
    if has_word(hard.name, known.OTHER_WORDS) or traits.named_as_label(hard):
        return False
    classes = traits.hard_classes(hard)
    if not classes or not classes <= {"0", "1", "-1", "false", "true"}:
        return False
    is_named_so = traits.named_as_prediction(hard) and not has_word(
        hard.name, known.REFERENCE_WORDS
    )
    kin = [
        each for each in scores if is_named_so or has_word(hard.name, frozenset(words(each.name)))
    ]
    return not any(follows_score(hard, score) for score in kin)
