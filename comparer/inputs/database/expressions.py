"""Pieces of queries that every engine reads alike."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import ibis

from comparer.errors import ComparerError
from comparer.inputs.database.engine import Engine, Expression
from comparer.inputs.sources.sheet import Arrow, Column


def exactly(number: float) -> Expression:
    """Engines read a bare literal as a decimal, and may convert it to the next double."""
    return ibis.literal(repr(float(number)).replace("inf", "Infinity")).cast("float64")


def as_number(values: Expression) -> Expression:
    """Null where missing: engines sort NaN above every number."""
    numbers = values.cast("float64")
    return numbers.isnan().ifelse(ibis.null(), numbers) if values.type().is_floating() else numbers


def as_text(values: Expression) -> Expression:
    return values.strip() if values.type().is_string() else values.cast("string")


def as_key(values: Expression) -> Expression:
    """In a type whose values, once fetched, select the same rows again."""
    kind = values.type()
    is_safe = kind.is_integer() or kind.is_boolean() or kind.is_string()
    return values if is_safe else values.cast("string")


def is_among(values: Expression, wanted: Collection[Any]) -> Expression:
    """Never null. None stands for null."""
    filled = [each for each in wanted if each is not None]
    among = values.notnull() & values.isin(filled) if filled else ibis.literal(False)
    return among | values.isnull() if len(filled) < len(wanted) else among


def look_up(values: Expression, numbers: Mapping[Any, int], default: int) -> Expression:
    by_number = defaultdict(list)
    for value, number in numbers.items():
        if number != default:
            by_number[number].append(value)
    branches = [(is_among(values, own), number) for number, own in by_number.items()]
    return (ibis.cases(*branches, else_=default) if branches else ibis.literal(default)).cast(int)


def by_steps(scores: Expression, edges: Sequence[float], numbers: Sequence[int]) -> Expression:
    """One number below the first of the rising edges, and another from each edge on."""
    steps = zip(edges, numbers, numbers[1:], strict=False)
    branches = [(scores < exactly(edge), under) for edge, under, over in steps if under != over]
    last = ibis.literal(numbers[-1])
    return (ibis.cases(*branches, else_=last) if branches else last).cast(int)


def draw(engine: Engine, key: Sequence[Expression], salt: int) -> Expression:
    """A whole number from 0 that is as good as random, and always the same for one key.

    It is hashed twice, as the table may itself have been chosen by a hash of its ids.
    """

    def hashed(values: Expression) -> Expression:
        takes_text_only = engine.backend.name == "bigquery"
        return (values.cast("string") if takes_text_only else values).hash().fill_null(0)

    mixed = ibis.literal(salt, "int64")
    for values in key:
        mixed = hashed(hashed(values) ^ mixed)
    return mixed & (2**31 - 1)


def drawn_rows(rows: Expression, most: int, has_id: bool) -> Expression:
    """Only copies of a row, which are all drawn together, can overrun the room left for chance.

    A limit is otherwise left out, since DuckDB would apply it on one thread.
    """
    chosen = rows.filter(rows.draw % rows.every == 0)
    return chosen if has_id else chosen.limit(most)


def count_by(
    engine: Engine, rows: Expression, keys: Mapping[str, Expression], column: Column, most: int
) -> Arrow:
    """Each combination of the keys, and its `rows`. `column` is at fault if there are too many."""
    counts = engine.fetch(rows.group_by(**keys).aggregate(rows=rows.count()).limit(most + 1))
    if len(counts) > most:
        raise too_varied(column)
    return counts


def too_varied(column: Column) -> ComparerError:
    return column.error(
        "too many different values to count in the database. Check that this is the column "
        "meant, or group its values in a view."
    )
