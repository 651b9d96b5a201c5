"""A table in an engine, and its fetched rows as a `Sheet`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from comparer.document.types import Input
from comparer.inputs.database.engine import Engine, Expression
from comparer.inputs.reading import named_parts
from comparer.inputs.sources.arrow_types import plain_values
from comparer.inputs.sources.sheet import HEAD_ROWS, Arrow, Column, Sheet, make_sheet, whole_column
from comparer.inputs.study.parts import Part
from comparer.options.values import ModelFile


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    rows: Expression
    head: Sheet
    model: ModelFile | None
    """What names its model, as a file would. None for the table of labels."""
    digest: str = ""

    @classmethod
    def of(
        cls, engine: Engine, source: str, rows: Expression, model: ModelFile | None, digest: str
    ) -> Table:
        head = as_sheet(source, engine.fetch(rows.head(HEAD_ROWS)))
        return cls(source, rows, head, model, digest)

    def values(self, column: Column) -> Expression:
        """For a column of `head`."""
        return self.rows[self.rows.columns[self.head.columns.index(column)]]

    def keeping(self, rows: Expression) -> Table:
        return replace(self, rows=rows)


def _no_place(row: int) -> str:
    """A table's rows have no order, so a number would find nothing."""
    return "a row"


def as_column(source: str, name: str, values: Arrow) -> Column:
    return whole_column(source, name, plain_values(values), _no_place)


def as_sheet(source: str, fetched: Arrow) -> Sheet:
    named = zip(fetched.column_names, fetched.columns, strict=True)
    return make_sheet(source, [as_column(source, *each) for each in named], len(fetched))


def as_parts(tables: Sequence[Table], sheets: Sequence[Sheet]) -> tuple[list[Part], Part | None]:
    """Those of the scores, and that of the labels, whose table comes last."""
    parts = [
        Part(sheet, Input(table.source, table.digest, {}, []))
        for table, sheet in zip(tables, sheets, strict=True)
    ]
    models = [table.model for table in tables if table.model]
    labels = parts.pop() if len(models) < len(parts) else None
    return named_parts(parts, models), labels
