"""Sheets, split so that each holds one run of its models, and a record of the roles in each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from comparer.document.types import Input
from comparer.inputs import capacity
from comparer.inputs import vocabulary as known
from comparer.inputs.cells.categories import read_categories, read_filled, rows_of_each
from comparer.inputs.roles import traits
from comparer.inputs.roles.stated import find_in_some
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.options.model_files import in_natural_order
from comparer.options.settings import Settings


@dataclass(frozen=True, eq=False)
class Part:
    """A file, or those rows of a long file that are one model's or one run's."""

    sheet: Sheet
    record: Input
    model: str = ""
    group: int = 0
    """Files that were given under one name share it."""
    file_run: str = ""
    """What its file is called among them."""
    run: str = ""
    """Its value in the run column."""
    spent: list[int] = field(default_factory=list)
    """The places of the columns that it was split by."""

    def note(self, role: str, description: str, inferred: bool) -> None:
        self.record.roles[role] = description
        if inferred and role not in self.record.inferred:
            self.record.inferred.append(role)

    def split(self, column: Column, what: str) -> dict[str, Part]:
        found = read_filled(column, what)
        if what == "model":
            capacity.check_models(len(found.names))
        else:
            capacity.check_count("runs", len(found.names), column.source)
        groups = zip(
            found.names.to_pylist(), rows_of_each(found.codes, len(found.names)), strict=True
        )
        filled = {name: rows for name, rows in groups if len(rows)}
        sources = {f"{self.sheet.source} ({what} {name!r})": rows for name, rows in filled.items()}
        spent = [*self.spent, self.sheet.columns.index(column)]
        return {
            name: replace(self, sheet=sheet, spent=spent)
            for name, sheet in zip(filled, self.sheet.split(sources), strict=True)
        }


def split_by_model(files: Sequence[Part], settings: Settings) -> list[Part]:
    may_infer = len({file.group for file in files}) == 1 and len(settings.score) < 2
    parts = []
    for file in files:
        column = None
        if settings.model_column:
            column = find_in_some([file.sheet], settings.model_column, "model-column")[file.sheet]
        elif may_infer:
            column = _evident_model_column(file.sheet, settings)
        if column is None:
            parts.append(file)
            continue
        file.note("model", column.name, not settings.model_column)
        parts += [replace(part, model=name) for name, part in file.split(column, "model").items()]
    return parts


def split_by_run(parts: Sequence[Part], settings: Settings) -> list[Part]:
    """A part without the run column is one run."""
    wanted = settings.column("run")
    if not wanted or settings.column("fold"):
        return list(parts)
    split = []
    for part in parts:
        if column := part.sheet.find(wanted, "run"):
            part.note("run", column.name, inferred=False)
            runs = part.split(column, "run")
            split += [replace(runs[name], run=name) for name in sorted(runs, key=in_natural_order)]
        else:
            split.append(part)
    return split


def _evident_model_column(sheet: Sheet, settings: Settings) -> Column | None:
    stated = {settings.column(option) for option in ("run", "fold", "task")}
    named = [
        column
        for column in sheet.columns
        if known.plain(column.name) in known.MODEL_COLUMNS
        and not (column.argument or column.name in stated)
        and not (traits.is_numeric(column) and traits.is_fractional(column))
    ]
    return named[0] if len(named) == 1 and len(read_categories(named[0]).names) > 1 else None
