"""Which columns hold the true labels."""

from collections.abc import Collection, Sequence

from comparer.errors import ComparerError
from comparer.inputs.roles import traits
from comparer.inputs.roles.class_columns import class_stem
from comparer.inputs.roles.stated import find_in_some
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.vocabulary import USUAL_LABELS


def find_label(
    sheets: Sequence[Sheet], wanted: Sequence[str], taken: Collection[Column]
) -> dict[Sheet, Column]:
    """The label column of each sheet that has one."""
    if sheets[0].in_memory:
        return {sheet: sheet.given_as("label")[0] for sheet in sheets}
    if wanted:
        return _without_scores(find_in_some(sheets, wanted[0], "label"))
    free = {sheet: [each for each in sheet.columns if each not in taken] for sheet in sheets}
    options = {sheet: list(filter(traits.named_as_label, free[sheet])) for sheet in sheets}
    if not any(options.values()):
        options = {sheet: list(filter(could_be_label, free[sheet])) for sheet in sheets}
    if not any(options.values()) and len(sheets) == len(sheets[0].columns) == 1:
        options = free
    if not any(options.values()):
        raise _no_label(sheets[0])
    for sheet, columns in options.items():
        if len(columns) > 1:
            raise unclear_label(sheet, columns)
    return _without_scores({sheet: columns[0] for sheet, columns in options.items() if columns})


def find_several_labels(
    sheets: Sequence[Sheet], wanted: Sequence[str], taken: Collection[Column], hold_scores: bool
) -> dict[Sheet, list[Column]]:
    """Under --multi-label: those of each sheet that has any."""
    if sheets[0].in_memory:
        found = {sheet: sheet.given_as("label") for sheet in sheets}
    elif wanted:
        each = [_without_scores(find_in_some(sheets, name, "label")) for name in wanted]
        found = {s: list(dict.fromkeys(own[s] for own in each if s in own)) for s in sheets}
    elif hold_scores:
        found = {sheet: _labels_among_scores(sheet, taken) for sheet in sheets}
    else:
        found = {sheet: every_label(sheet, taken) for sheet in sheets}
    if not any(found.values()):
        raise _no_label(sheets[0])
    for sheet, columns in found.items():
        if len({column.name for column in columns} - {""}) < len(columns):
            raise ComparerError(
                f"{sheet.source}: each label needs a name of its own; there are "
                f"{sheet.describe(columns)}. Rename them."
            )
    return {sheet: columns for sheet, columns in found.items() if columns}


def every_label(sheet: Sheet, taken: Collection[Column]) -> list[Column]:
    """In a file of labels: whatever is no id."""

    def is_id(column: Column) -> bool:
        has_many_values = traits.count_at_start(column) > 2
        is_distinct = traits.is_category(column) and traits.all_distinct(column)
        return has_many_values and (is_distinct or traits.is_id_like(sheet, column))

    return [column for column in sheet.columns if column not in taken and not is_id(column)]


def could_be_label(column: Column) -> bool:
    if traits.named_as_output(column) or traits.named_as_id(column):
        return False
    return len(traits.hard_classes(column)) == 2


def unclear_label(sheet: Sheet, columns: Sequence[Column]) -> ComparerError:
    return ComparerError(
        f"{sheet.source}: the true label could be any of {sheet.describe(columns)}, and one may be "
        "the model's predicted class. Name the true one with --label, or pass --multi-label if "
        "each is a label."
    )


def _no_label(sheet: Sheet) -> ComparerError:
    return ComparerError(
        f"{sheet.source}: no column is evidently the true label; there are "
        f"{sheet.describe(sheet.columns)}. Name it with --label, or its file with --labels."
    )


def _labels_among_scores(sheet: Sheet, taken: Collection[Column]) -> list[Column]:
    def is_label(column: Column) -> bool:
        if not traits.is_category(column) or traits.count_at_start(column) > 4:
            return False
        return not USUAL_LABELS.isdisjoint(traits.classes_at_start(column)) or could_be_label(
            column
        )

    def predicts_another(column: Column) -> bool:
        others = (other.name for other in labels if other is not column)
        return traits.named_as_output(column) and any(class_stem(column.name, o) for o in others)

    labels = [column for column in sheet.columns if column not in taken and is_label(column)]
    return [column for column in labels if not predicts_another(column)]


def holds_scores(column: Column) -> bool:
    """A competition's submission heads its scores with the label's name."""
    return traits.count_at_start(column) > 8 and not traits.is_category(column)


def _without_scores(found: dict[Sheet, Column]) -> dict[Sheet, Column]:
    return {sheet: column for sheet, column in found.items() if not holds_scores(column)} or found
