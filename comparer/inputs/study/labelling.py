"""Each file's labels, and the one set of them that all files agree on."""

from collections.abc import Collection, Sequence

from comparer.arrays import Ints, in_threads
from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.cells.labels import UNLABELLED, LabelCells, Labels
from comparer.inputs.roles import label_columns
from comparer.inputs.roles.id_columns import offer_id
from comparer.inputs.roles.score_columns import ONLY_LABEL
from comparer.inputs.roles.task_scores import Targets
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.pairing import Pairing
from comparer.inputs.study.shared_values import agree
from comparer.options.settings import Settings
from comparer.phrasing import shown

type LabelsBySheet = dict[Sheet, dict[str, Labels]]


def read_labels(
    sheets: Sequence[Sheet], taken: Collection[Column], settings: Settings, may_be_blank: bool
) -> LabelsBySheet:
    """For each sheet that has any: by label, by class, or under ONLY_LABEL."""
    # Whether a case has a label in some task is seen only once the rows are paired.
    may_lack = may_be_blank or settings.may_lack_some_labels

    def two_classes(column: Column) -> Labels:
        cells, is_only = LabelCells(column), not settings.multi_label
        cells.check_filled(may_lack)
        return cells.two_classes(settings.positive, settings.negative, may_be_blank, is_only)

    def each_class(column: Column) -> dict[str, Labels]:
        cells = LabelCells(column)
        cells.check_filled(may_lack)
        capacity.check_table(column.source, len(cells.codes), 2 * len(cells.counts))
        return cells.each_class()

    if settings.multi_label:
        hold_scores = not settings.labels
        found = label_columns.find_several_labels(sheets, settings.label, taken, hold_scores)
        for sheet, own in found.items():
            capacity.check_count("tasks", len(own), sheet.source)
        return {
            sheet: {each.column.name: each for each in in_threads(two_classes, own)}
            for sheet, own in found.items()
        }
    columns = label_columns.find_label(sheets, settings.label, taken)
    if settings.one_vs_rest:
        return _with_same_classes({sheet: each_class(column) for sheet, column in columns.items()})
    each_read = in_threads(two_classes, columns.values())
    return {sheet: {ONLY_LABEL: own} for sheet, own in zip(columns, each_read, strict=True)}


def _with_same_classes(labels: LabelsBySheet) -> LabelsBySheet:
    """Under the names that the first sheet gives them."""
    (first, first_labels), *others = labels.items()
    for sheet, own in others:
        if differing := sorted(own.keys() ^ first_labels.keys()):
            raise ComparerError(
                f"{sheet.source} and {first.source} do not have the same classes: only one has "
                f"{shown(differing)}. Take the labels from one source, with --labels."
            )
    names = {key: each.positive_as_written for key, each in first_labels.items()}
    return {sheet: {names[key]: own[key] for key in names} for sheet, own in labels.items()}


def targets(labels: LabelsBySheet, taken: Collection[Column], settings: Settings) -> Targets:
    sheet, own = next(iter(labels.items()))
    names = list(dict.fromkeys(name for each in labels.values() for name in each))
    first = next(iter(own.values()))
    if settings.one_vs_rest:
        return Targets(names, first.classes)
    columns = {each.column for each in own.values()}
    if settings.labels:
        columns.update(label_columns.every_label(sheet, taken))
    in_file_order = [column.name for column in sheet.columns if column in columns]
    return Targets(names, None, in_file_order, first.column.in_array)


def agreed_labels(labels: LabelsBySheet, paired: Pairing) -> dict[str, Ints]:
    def agreed(name: str) -> Ints:
        readings = [
            (sheet, own[name].column, paired.align(sheet, own[name].values, UNLABELLED))
            for sheet, own in labels.items()
            if name in own
        ]
        return agree(readings, UNLABELLED, paired, "label", remedy)

    remedy = (
        "Take the labels from one source, or name the true label with --label if this column "
        "is the model's prediction."
        if paired.ids
        else "Without ids, the files must hold the same test set in the same order, not each "
        "sorted by its own score: add an id column and name it with --id."
        + (offer_id(list(labels)) if len(labels) > 1 else "")
    )
    return {name: agreed(name) for name in dict.fromkeys(n for own in labels.values() for n in own)}
