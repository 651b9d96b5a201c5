"""Runs queries, and turns whatever a driver raises into one error."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from comparer.errors import ComparerError
from comparer.inputs.database.secrets import redacted, scrubbed
from comparer.inputs.sources.sheet import Arrow

# An Ibis table, column or scalar.
Expression = Any

NAMES = {"duckdb": "DuckDB", "pyspark": "Spark", "bigquery": "BigQuery", "postgres": "PostgreSQL"}
LONGEST_CAUSE = 300


@dataclass(frozen=True)
class Engine:
    backend: Any
    url: str = ""
    is_scratch: bool = False
    """Whether it was started for this run, and so may hold a temporary table."""

    def __repr__(self) -> str:
        return f"Engine({self.name})"

    @property
    def name(self) -> str:
        return str(NAMES.get(self.backend.name, self.backend.name.capitalize()))

    def fetch(self, query: Expression) -> Arrow:
        with failing_as("a query failed", "Check the connection and the table.", self.url):
            if self.backend.name == "pyspark":
                # Ibis would go through pandas, row by row, and round large ids.
                frame = self.backend.raw_sql(self.backend.compile(query))
                if hasattr(frame, "toArrow"):
                    return frame.toArrow()
            return self.backend.to_pyarrow(query)

    def kept(self, query: Expression) -> Expression:
        """Computed once, where that writes to nothing of the user's."""
        if not self.is_scratch:
            return query
        with failing_as("a query failed", "Check the room for temporary files.", self.url):
            self.backend.raw_sql(f"CREATE TEMP TABLE kept AS {self.backend.compile(query)}")
            return self.backend.table("kept")

    def count(self, table: Expression) -> int:
        return int(self.fetch(table.aggregate(rows=table.count()))["rows"][0].as_py())


@contextmanager
def failing_as(problem: str, remedy: str, url: str = "") -> Iterator[None]:
    try:
        yield
    except ComparerError:
        raise
    except Exception as error:  # drivers share no base class
        cause = scrubbed(str(error), url).strip().partition("\n")[0] or type(error).__name__
        cause = re.sub(r"\s+", " ", cause)[:LONGEST_CAUSE].rstrip(".:")
        place = redacted(url) if url else "The database"
        raise ComparerError(f"{place}: {problem}: {cause}. {remedy}") from None
