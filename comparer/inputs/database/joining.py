"""Checks the tables' ids in the engine, and joins the tables on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import ibis
from ibis.expr.operations import BitOr

from comparer.errors import ComparerError
from comparer.inputs.database.engine import Engine, Expression
from comparer.inputs.database.expressions import as_text
from comparer.inputs.database.tables import Table
from comparer.inputs.roles import traits
from comparer.inputs.roles.id_columns import Ids
from comparer.inputs.sources.sheet import Column
from comparer.inputs.study.pairing import GROUPING_SHARE

type Key = dict[str, Expression]
# Ids that span more than this many times their number share too few words to gain by it.
DENSE = 3


@dataclass(frozen=True)
class Joined:
    """Every row of any table, under column names of our own."""

    tables: Sequence[Table]
    rows: Expression
    key: list[str]
    """The columns that tell rows apart: the id or, failing that, all."""
    has_id: bool

    def name(self, column: Column) -> str:
        at = next(at for at, table in enumerate(self.tables) if column in table.head.columns)
        return _column_name(at, self.tables[at].head.columns.index(column))

    def values(self, column: Column) -> Expression:
        return self.rows[self.name(column)]

    def is_in(self, table: Table) -> Expression:
        return self.rows[f"in_{self.tables.index(table)}"].notnull()


def needs_ids(tables: Sequence[Table]) -> ComparerError:
    return ComparerError(
        f"{tables[0].source}: a table's rows have no order, and no id pairs them with those of "
        f"{tables[1].source}. Name the id with --id, or put all the scores in one table."
    )


def id_values(tables: Sequence[Table], ids: Ids) -> list[Key]:
    """For each table, in types that can be compared between them."""
    keys: list[Key] = [{} for _ in tables]
    for at, columns in enumerate(zip(*ids.columns, strict=True)):
        parts = [table.values(column) for table, column in zip(tables, columns, strict=True)]
        are_integers = all(values.type().is_signed_integer() for values in parts)
        for key, values in zip(keys, parts, strict=True):
            own = values.cast("int64") if are_integers else as_text(values).fill_null("")
            key[f"comparer_id_{at}"] = own
    return keys


def join(
    engine: Engine, tables: Sequence[Table], ids: Ids | None, clusters: Sequence[Column]
) -> Joined:
    keys = _checked_keys(engine, tables, ids, clusters) if ids else None
    if keys is None and len(tables) > 1:
        raise needs_ids(tables)
    joined = None
    for at, (table, key) in enumerate(zip(tables, keys or [{}], strict=True)):
        columns = {_column_name(at, i): table.rows[n] for i, n in enumerate(table.rows.columns)}
        own = table.rows.select(**columns, **key, **{f"in_{at}": ibis.literal(1)})
        if joined is None:
            joined = own
            continue
        both = joined.outer_join(own, list(key))
        merged = {name: ibis.coalesce(both[name], both[f"{name}_right"]) for name in key}
        joined = both.mutate(**merged).drop(*(f"{name}_right" for name in key))
    assert joined is not None
    if len(tables) > 1:
        joined = engine.kept(joined)
    if keys:
        return Joined(tables, joined, list(keys[0]), has_id=True)
    plain = [at for at, column in enumerate(tables[0].head.columns) if traits.is_plain(column)]
    return Joined(tables, joined, [_column_name(0, at) for at in plain], has_id=False)


def _column_name(table: int, column: int) -> str:
    return f"table_{table}_column_{column}"


def _checked_keys(
    engine: Engine, tables: Sequence[Table], ids: Ids, clusters: Sequence[Column]
) -> list[Key] | None:
    """None if what seemed an id is a grouping, or an index that says nothing."""
    if ids.evidence == "index":
        return None
    keys = id_values(tables, ids)
    for table, columns, key in zip(tables, ids.columns, keys, strict=True):
        rows = table.rows.select(**key)
        if len(key) == 1 and _are_distinct(engine, rows):
            continue
        each = rows.group_by(*key).aggregate(copies=rows.count())
        first = each[each.columns[0]]
        is_empty = first.isnull() | (first == "") if first.type().is_string() else first.isnull()
        summary = each.aggregate(
            rows=each.copies.sum(),
            distinct=each.count(),
            empty=each.copies.sum(where=is_empty),
            example=first.min(where=each.copies > 1),
        )
        (found,) = engine.fetch(summary).to_pylist()
        if found["empty"] and len(key) == 1:
            raise columns[0].error(
                f"no id ({found['empty']:,} in all). Fill it in, or leave those rows out."
            )
        if repeats := found["rows"] - found["distinct"]:
            is_grouping = ids.evidence == "named" and repeats > GROUPING_SHARE * found["rows"]
            if is_grouping or all(column in clusters for column in columns):
                return None
            raise columns[0].error(
                f"ids repeat, such as {str(found['example'])[:80]!r} ({repeats:,} in all). "
                "Remove the repeats, or name each column of the key with --id. A long table needs "
                "a view for each model."
            )
    return keys


def _are_distinct(engine: Engine, rows: Expression) -> bool:
    """Sooner told than what is wrong with them."""
    ids = rows[rows.columns[0]]
    if _are_dense(engine, rows, ids):
        # Each id is a bit in a word that 32 share.
        bit = ibis.literal(1).cast("int64") << (ids & 31).cast("int32")
        words = rows.group_by(word=ids >> 5).aggregate(added=bit.sum(), merged=bit.bit_or())
        return not engine.count(words.filter(words.word.isnull() | (words.added != words.merged)))
    filled = ids.nullif("") if ids.type().is_string() else ids
    (found,) = engine.fetch(rows.aggregate(rows=rows.count(), ids=filled.nunique())).to_pylist()
    return bool(found["rows"] == found["ids"])


def _are_dense(engine: Engine, rows: Expression, ids: Expression) -> bool:
    if not (ids.type().is_integer() and engine.backend.has_operation(BitOr)):
        return False
    extent = rows.aggregate(low=ids.min(), high=ids.max(), rows=rows.count())
    (found,) = engine.fetch(extent).to_pylist()
    return found["low"] is not None and found["high"] - found["low"] <= DENSE * found["rows"]
