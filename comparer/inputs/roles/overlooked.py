"""Columns that look as if an option should have named them."""

from collections.abc import Sequence

from comparer.inputs import vocabulary as known
from comparer.inputs.cells.categories import Categories, read_categories
from comparer.inputs.roles import traits
from comparer.inputs.sources.sheet import Column

FEWEST_CLUSTERS = 20
ROWS_PER_CLUSTER = 1.2


def possible_clusters(
    columns: Sequence[Column], key: Sequence[Column], rows: int
) -> dict[str, Categories]:
    found = {}
    for column in columns:
        parts = known.words(column.name)
        named = bool(parts) and (parts[-1] in known.CLUSTER_WORDS or traits.named_as_id(column))
        in_key = column in key and not known.has_word(
            column.name, known.OTHER_WORDS - known.CLUSTER_WORDS
        )
        if (named or in_key) and traits.is_plain(column):
            values = read_categories(column)
            if FEWEST_CLUSTERS <= len(values.names) <= rows / ROWS_PER_CLUSTER:
                found[column.name] = values
    return found


def possible_weights(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns if known.plain(column.name) in known.WEIGHTS]
