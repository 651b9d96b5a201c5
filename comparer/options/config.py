"""Settings from a TOML file, under those given directly."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from comparer.errors import ComparerError
from comparer.options.model_files import REMOTE, locate
from comparer.options.settings import (
    EMBEDDED,
    PRICED,
    Settings,
    check_together,
    kinds_named,
    read_options,
)

PYPROJECT = Path("pyproject.toml")
STANDARD_OUTPUT = Path("-")


def make_settings(
    given: Mapping[str, Any], config: Path | None = None, is_optional: bool = False
) -> Settings:
    """An optional config is one that the user did not name, and that may not concern us."""
    direct = read_options(given)
    stored = _read(config, is_optional) if config else {}
    overridden = direct.keys() | _replaced_point(direct, stored)
    kept = {name: value for name, value in stored.items() if name not in overridden}
    are_tables = (direct | kept).get("database") not in (None, *EMBEDDED)
    folder = config.parent if config else Path()
    kept = {
        name: value if name == "labels" and are_tables else _beside(folder, value)
        for name, value in kept.items()
    }
    for values, start in ((direct, Path()), (kept, folder)):
        if "models" in values:
            values["models"] = locate(values["models"], start, are_tables)
    source = config if stored else None
    return check_together(Settings(**direct, **kept, config=source, from_config=frozenset(kept)))


def _replaced_point(direct: Mapping[str, Any], stored: Mapping[str, Any]) -> set[str]:
    """A new operating point replaces the stored one, but keeps the costs that only priced it."""
    given, before = kinds_named(direct), kinds_named(stored)
    has_prices = "cost" in stored and "cost" not in before
    if not given or (has_prices and given == ["cost"]):
        return set()
    replaced = set(before) if given == ["budget"] else {*before, "per"}
    return replaced if given[0] in PRICED else {*replaced, "cost"}


def _read(file: Path, is_optional: bool) -> dict[str, Any]:
    try:
        table: Any = tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise ComparerError(f"{file}: cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise ComparerError(f"{file}: not valid TOML: {error}.") from None
    if file.name == PYPROJECT.name or "tool" in table:
        tools = table.get("tool")
        table = tools.get("comparer") if isinstance(tools, dict) else None
    if not isinstance(table, dict):
        if is_optional:
            return {}
        raise ComparerError(f"{file}: no [tool.comparer] table. Add one, or name another file.")
    return read_options({key.replace("-", "_"): each for key, each in table.items()}, f"{file}: ")


def _beside(folder: Path, value: Any) -> Any:
    if isinstance(value, Path):
        return (
            value if value == STANDARD_OUTPUT or REMOTE.match(value.as_posix()) else folder / value
        )
    return tuple(_beside(folder, each) for each in value) if isinstance(value, tuple) else value
