"""From what was typed for the models to their files."""

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path

from comparer.errors import ComparerError
from comparer.options import values
from comparer.options.values import ModelFile

# A Path keeps one of a URL's two slashes.
REMOTE = re.compile(r"(s3|gs|gcs):/+(.*)")


def locate(
    models: Iterable[ModelFile | str], folder: Path, are_tables: bool = False
) -> tuple[ModelFile, ...]:
    """One for each file, with paths taken from `folder`."""
    named = [_split(each, folder) if isinstance(each, str) else each for each in models]
    if are_tables:
        return tuple(named)
    return tuple(ModelFile(each.name, file) for each in named for file in _matches(each, folder))


def in_natural_order(name: object) -> list[tuple[int, str]]:
    """A sorting key that puts part.2 before part.10."""
    pieces = re.split(r"(\d{1,100})", str(name))
    return [(int(piece), piece) if piece.isdecimal() else (-1, piece) for piece in pieces]


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (never raises)


def _split(typed: str, folder: Path) -> ModelFile:
    # A path may hold "=" itself, as Spark's date=2026-01-01 folders do.
    name, _, file = typed.partition("=")
    if name and file and not REMOTE.match(typed) and not _exists(folder / values.path(typed)):
        return ModelFile(name, values.path(file))
    return ModelFile(None, values.path(typed))


def _matches(model: ModelFile, folder: Path) -> list[Path]:
    if REMOTE.match(model.path.as_posix()):
        return [model.path]
    path = folder / model.path
    if _exists(path) or not re.search(r"[*?[]", str(model.path)):
        return [path]
    if not model.name:
        raise ComparerError(
            f"{path}: no such file. If these are runs of one model, name it: NAME={model.path}."
        )
    found = glob.glob(str(model.path), root_dir=folder, recursive=True)  # noqa: PTH207 (absolute too)
    if not found:
        raise ComparerError(f"{path}: no file matches. Check the pattern.")
    return [folder / each for each in sorted(found, key=in_natural_order)]
