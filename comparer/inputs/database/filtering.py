"""The rows that --where keeps, chosen in the engine."""

from collections.abc import Sequence

from comparer import limits
from comparer.inputs.database.engine import Engine, Expression
from comparer.inputs.database.expressions import as_key, count_by, is_among
from comparer.inputs.database.joining import id_values, needs_ids
from comparer.inputs.database.tables import Table, as_column
from comparer.inputs.roles.id_columns import find_ids
from comparer.inputs.roles.stated import find_in_some
from comparer.inputs.sources.sheet import Column
from comparer.inputs.study import where
from comparer.options.settings import Settings


def keep_rows(engine: Engine, tables: Sequence[Table], settings: Settings) -> Sequence[Table]:
    heads = [table.head for table in tables]
    conditions: dict[Table, list[Expression]] = {table: [] for table in tables}
    left_out = []
    for name, values in where.wanted_values(settings).items():
        holders = find_in_some(heads, name, "where")
        own = {
            table: _matches(engine, table, holders[table.head], values)
            for table in tables
            if table.head in holders
        }
        for table, condition in own.items():
            conditions[table].append(condition)
        if len(own) < len(tables):
            if (ids := find_ids(heads, settings.id, set(holders.values()))) is None:
                raise needs_ids(tables)
            keys = dict(zip(tables, id_values(tables, ids), strict=True))
            holder, kept = next(iter(own.items()))
            sides = [holder.rows.filter(side).select(**keys[holder]) for side in (~kept, kept)]
            gone = sides[0].anti_join(sides[1], list(keys[holder]))
            left_out += [(table, keys[table], gone) for table in tables if table not in own]

    rows = {t: t.rows.filter(*own) if own else t.rows for t, own in conditions.items()}
    for table, key, gone in left_out:
        rows[table] = rows[table].mutate(**key).anti_join(gone, list(key)).drop(*key)
    return [table.keeping(rows[table]) for table in tables]


def _matches(engine: Engine, table: Table, column: Column, wanted: Sequence[str]) -> Expression:
    values = table.values(column)
    keys = {"key": as_key(values), "value": values}
    found = count_by(engine, table.rows, keys, column, 10 * limits.SLICE_VALUES)
    kept = where.matching_rows(as_column(column.source, column.name, found["value"]), wanted)
    return is_among(keys["key"], found["key"].filter(kept).to_pylist())
