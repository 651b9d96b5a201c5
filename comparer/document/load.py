"""Result JSON: its schema, and reading it back."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from comparer.document.types import SCHEMA, Guard, Report, Traits
from comparer.errors import ComparerError
from comparer.phrasing import signed

# The first release stored no traits. These are its metrics that are not shares to be raised.
FIRST_TRAITS = {"false_alerts_per_1000": Traits(-1, False), "expected_cost": Traits(-1, False)}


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
        return _with_later_fields(TypeAdapter(Report).validate_python(stored))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise ComparerError(f"{path}: not a comparer result ({where}: {first['msg']}).") from None


def _guard_message(guard: Guard) -> str:
    gap = guard.difference
    if not guard.judged:
        return "Not judged: too few cases."
    return f"Difference {signed(gap.value)}, range {signed(gap.low)} to {signed(gap.high)}."


def _with_later_fields(report: Report) -> Report:
    """Fills in what the first release left to its writers."""
    if report.rule.traits:
        return report
    traits = {key: FIRST_TRAITS.get(key, Traits(1, True)) for key in report.rule.labels}
    comparisons = [
        replace(
            each,
            passes=each.candidate not in report.gate.misses
            if report.gate
            else each.outcome not in ("worse", "mixed"),
            guards=[
                replace(guard, blocks=guard.shown_worse, message=_guard_message(guard))
                for guard in each.guards
            ],
        )
        for each in report.comparisons
    ]
    data = report.data
    data = replace(data, clustered=data.units != data.rows, weighted=data.population != data.rows)
    return replace(
        report, data=data, rule=replace(report.rule, traits=traits), comparisons=comparisons
    )
