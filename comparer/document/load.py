"""Result JSON: its schema, and reading it back."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from comparer.document.types import SCHEMA, Report
from comparer.errors import ComparerError


def json_schema() -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | TypeAdapter(Report).json_schema()


def read_report(path: Path) -> Report:
    try:
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ComparerError(f"{path}: cannot be read as JSON: {error}.") from None
    schema = stored.get("schema") if isinstance(stored, dict) else None
    if isinstance(schema, int) and schema > SCHEMA:
        raise ComparerError(
            f"{path}: saved by a later release (schema {schema}). Upgrade comparer."
        )
    try:
        return TypeAdapter(Report).validate_python(stored)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise ComparerError(f"{path}: not a comparer result ({where}: {first['msg']}).") from None
