"""Checks output paths before the work, and writes them all or none after it."""

import os
import secrets
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from comparer.document.types import Report
from comparer.errors import ComparerError
from comparer.options.settings import Settings
from comparer.report.edition import Edition
from comparer.report.streams import STANDARD_OUTPUT, say

# Modules with a `render(edition) -> bytes`, imported only when asked for.
WRITERS = {".html": "html", ".pdf": "pdf", ".json": "json", ".md": "markdown", ".xml": "junit"}


def check_outputs(paths: Sequence[Path], settings: Settings) -> None:
    """Leaves nothing behind: missing folders are made only when there is something to write."""
    templates = settings.template_dir
    if templates and not templates.is_dir():
        raise ComparerError(f"{templates}: no such folder, for --template-dir.")
    inputs = [*settings.input_paths, *filter(None, [templates])]
    for path in _files(paths):
        if _suffix(path) not in WRITERS:
            raise ComparerError(f"{path}: unknown format. End the name in {', '.join(WRITERS)}.")
        try:
            target = _target(path)
            first_new = [*_missing_folders(target), target][0]
            _check_spares_inputs(path, first_new, inputs)
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise ComparerError(f"{path}: exists, and cannot be replaced. Name another output.")
            _write_beside(first_new, b"").unlink()
        except OSError as error:
            raise _unwritable(path, error.strerror) from None
        if _suffix(path) == ".pdf":
            import_module("comparer.report.pdf").load_weasyprint()


def write_outputs(paths: Sequence[Path], report: Report, settings: Settings) -> None:
    check_outputs(paths, settings)
    edition = Edition(report, settings, for_phones=".html" in map(_suffix, paths))
    rendered = {
        suffix: import_module(f"comparer.report.{WRITERS[suffix]}").render(edition)
        for suffix in dict.fromkeys(map(_suffix, paths))
    }
    staged: list[tuple[Path, Path]] = []
    made: list[Path] = []
    try:
        for path in _files(paths):
            for folder in _missing_folders(_target(path)):
                folder.mkdir(exist_ok=True)
                made.append(folder)
            staged.append((_write_beside(_target(path), rendered[_suffix(path)]), path))
        if STANDARD_OUTPUT in paths and (
            failure := say(rendered[".json"].decode().rstrip(), sys.stdout)
        ):
            raise _unwritable("standard output", failure)
        for temporary, path in staged:
            temporary.replace(_target(path))
    except OSError as error:
        raise _unwritable(path, error.strerror) from None
    finally:
        for temporary, _ in staged:
            temporary.unlink(missing_ok=True)
        for folder in reversed(made):
            with suppress(OSError):  # one that holds an output stays
                folder.rmdir()


def _files(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if path != STANDARD_OUTPUT]


def _suffix(path: Path) -> str:
    return ".json" if path == STANDARD_OUTPUT else path.suffix.lower()


def _target(path: Path) -> Path:
    """Where any links lead."""
    return Path(os.path.realpath(path))


def _missing_folders(target: Path) -> list[Path]:
    """The outermost first."""
    return [folder for folder in reversed(target.parents) if not folder.exists()]


def _check_spares_inputs(path: Path, first_new: Path, inputs: Sequence[Path]) -> None:
    touched = [place for place in (first_new, first_new.parent) if place.exists()]
    for source in filter(os.path.exists, inputs):
        if any(place.samefile(source) for place in touched):
            raise ComparerError(
                f"{path}: would be written over, or into, the input {source}. Name another output."
            )


def _write_beside(target: Path, content: bytes) -> Path:
    temporary = target.with_name(f".comparer-{secrets.token_hex(8)}")
    try:
        temporary.write_bytes(content)
        if target.exists():
            temporary.chmod(target.stat().st_mode)
    except BaseException:
        if os.path.lexists(temporary):
            temporary.unlink()
        raise
    return temporary


def _unwritable(place: Path | str, cause: str | None) -> ComparerError:
    return ComparerError(f"{place}: cannot be written: {cause}. Mend that, or name another output.")
