"""Which columns are scores, where each label or each class is a task."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from comparer.errors import ComparerError
from comparer.inputs.cells import class_cells
from comparer.inputs.cells.labels import Classes
from comparer.inputs.roles import class_columns, traits
from comparer.inputs.roles.class_columns import Family, find_families
from comparer.inputs.roles.score_columns import Score, given_scores
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.vocabulary import plain
from comparer.phrasing import shown


@dataclass(frozen=True)
class Targets:
    """The labels or classes that each model must score."""

    names: list[str]
    classes: Classes | None = None
    """Under --one-vs-rest: those of any one task."""
    in_file_order: Sequence[str] = ()
    """Under --multi-label: the label columns as they stand, those left out by --label too."""
    are_unnamed: bool = False


def find_task_scores(
    sheet: Sheet, wanted: Sequence[str], taken: Collection[Column], targets: Targets, wide: bool
) -> list[Score]:
    if sheet.in_memory:
        scores = [_choose(sheet, own, (), targets, wide=False)[0] for own in given_scores(sheet)]
    else:
        free = [column for column in sheet.columns if column not in taken]
        scores = _choose(sheet, free, wanted, targets, wide)
    if targets.classes:
        for score in scores:
            class_columns.check_probabilities(list(score.by_label.values()))
    return scores


def _choose(
    sheet: Sheet, free: list[Column], wanted: Sequence[str], targets: Targets, wide: bool
) -> list[Score]:
    lists = [each for each in free if class_cells.holds_lists(each) and traits.is_numeric(each)]
    is_by_position = targets.are_unnamed or _are_unnamed(sheet, free)
    if is_by_position and not lists and not _are_numbered_alike(free, targets):
        items = [each for each in free if each.argument or not traits.is_id_like(sheet, each)]
        items = [each for each in items if each.argument or traits.is_numeric(each)]
        if wanted or not items:
            raise _unclear(sheet, free, targets, {})
        return [Score("", _in_order(items, items[0], targets), items)]

    families = find_families(free, targets.names)
    options = {
        plain(stem): Score(plain(stem), family, list(family.values()))
        for stem, family in families.items()
        if len(family) == len(targets.names)
    }
    if wanted:
        chosen = [_stated(sheet, name, options, lists, targets) for name in wanted]
        if not any(chosen):
            raise sheet.lacks(wanted[0], "score")
        return list(filter(None, chosen))
    scores = list(options.values()) or [_from_cells(column, targets) for column in lists]
    if not scores:
        raise _unclear(sheet, free, targets, max(families.values(), key=len, default={}))
    graded = [s for s in scores if not all(map(traits.hard_classes, s.made_from))] or scores
    is_evident = len(graded) == 1
    if wide:
        _check_no_model_is_left_out(sheet, scores, families, targets)
        is_evident = all(each in graded or "pred" in each.name for each in scores)
    if not is_evident:
        examples = sheet.describe([score.made_from[0] for score in scores])
        raise ComparerError(
            f"{sheet.source}: it is not evident whether the scores are the columns like "
            f"{examples}. Name one column of each model with --score."
        )
    return graded


def _check_no_model_is_left_out(
    sheet: Sheet, scores: Sequence[Score], families: dict[str, Family], targets: Targets
) -> None:
    used = {column for score in scores for column in score.made_from}
    for family in families.values():
        left = [c for c in family.values() if c not in used and not traits.is_category(c)]
        if left := list(filter(traits.is_numeric, left)):
            lacking = [name for name in targets.names if name not in family]
            raise ComparerError(
                f"{sheet.source}: the model in {sheet.describe(left)} has no score for "
                f"{shown(lacking)}. Add it, or name one column of each model with --score."
            )


def _are_unnamed(sheet: Sheet, free: Sequence[Column]) -> bool:
    columns = enumerate(sheet.columns, start=1)
    is_headless = all(not column.typed and column.name == str(at) for at, column in columns)
    return is_headless or all(column.in_array for column in free)


def _are_numbered_alike(free: Sequence[Column], targets: Targets) -> bool:
    """Two data frames' default names are names, since either may have been rearranged."""
    names = {column.name for column in free}
    counts_from_zero = not names.isdisjoint({"0", "column_0"})
    return counts_from_zero and names == set(targets.names) and not targets.classes


def _stated(
    sheet: Sheet, name: str, options: dict[str, Score], lists: Sequence[Column], targets: Targets
) -> Score | None:
    """By any one of the model's columns, or by what their names share."""
    column = sheet.find(name, "score")
    if column is None:
        return options.get(plain(name))
    if column in lists:
        return _from_cells(column, targets)
    for score in options.values():
        if column in score.made_from:
            return score
    raise _unclear(sheet, [column], targets, {})


def _from_cells(column: Column, targets: Targets) -> Score:
    if not class_cells.names_its_classes(column):
        family = _in_order(class_cells.list_items(column), column, targets)
        return Score(column.name, family, [column])
    family = find_families(class_cells.scores_by_class(column), targets.names).get("*", {})
    if lacking := [name for name in targets.names if name not in family]:
        raise column.error(f"no score for {shown(lacking)}. Save every class's score.")
    return Score(column.name, family, [column])


def _in_order(items: Sequence[Column], origin: Column, targets: Targets) -> Family:
    if targets.classes:
        return class_columns.in_class_order(items, origin, targets.classes)
    asked_as_they_stand = [name for name in targets.in_file_order if name in targets.names]
    if len(items) == len(targets.in_file_order) and len(asked_as_they_stand) == len(targets.names):
        family = dict(zip(targets.in_file_order, items, strict=True))
        return {name: family[name] for name in targets.names}
    if len(items) == len(targets.names) and asked_as_they_stand == targets.names:
        return dict(zip(targets.names, items, strict=True))
    raise ComparerError(
        f"{origin.source}: {len(items)} scores a row, for the labels "
        f"{shown(targets.in_file_order)}. Give one for each, in that order, or name the columns "
        "as the labels are."
    )


def _unclear(
    sheet: Sheet, columns: Sequence[Column], targets: Targets, nearest: Family
) -> ComparerError:
    lacking = [name for name in targets.names if name not in nearest]
    source = columns[0].source if columns else sheet.source
    present = sheet.describe(columns or sheet.columns)
    return ComparerError(
        f"{source}: no score for {shown(lacking)} among {present}. "
        f"Each model needs a column for each task, named like {lacking[0]!r} or 'p_{lacking[0]}'."
    )
