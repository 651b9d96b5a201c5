"""Checks output paths before the work, and writes them all or none after it."""

import os
import secrets
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from comparer.document.types import Report
from comparer.errors import ComparerError
from comparer.options.settings import Settings

# Modules with a `render(report, settings) -> bytes`, imported only when asked for.
WRITERS = {".html": "html", ".pdf": "pdf", ".json": "json", ".md": "markdown", ".xml": "junit"}


def check_outputs(paths: Sequence[Path], settings: Settings) -> None:
    templates = settings.template_dir
    if templates and not templates.is_dir():
        raise ComparerError(f"{templates}: no such folder, for --template-dir.")
    for path in paths:
        if path.suffix.lower() not in WRITERS:
            raise ComparerError(f"{path}: unknown format. End the name in {', '.join(WRITERS)}.")
        try:
            _check_spares_inputs(path, [*settings.input_paths, *filter(None, [templates])])
            if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
                raise ComparerError(f"{path}: exists, and cannot be replaced. Name another output.")
            _write_beside(path, b"").unlink()
        except OSError as error:
            raise _unwritable(path, error) from None
        if path.suffix.lower() == ".pdf":
            import_module("comparer.report.pdf").load_weasyprint()


def write_outputs(paths: Sequence[Path], report: Report, settings: Settings) -> None:
    check_outputs(paths, settings)
    suffixes = dict.fromkeys(path.suffix.lower() for path in paths)
    rendered = {
        suffix: import_module(f"comparer.report.{WRITERS[suffix]}").render(report, settings)
        for suffix in suffixes
    }
    written: list[tuple[Path, Path]] = []
    try:
        for path in paths:
            written.append((_write_beside(path, rendered[path.suffix.lower()]), path))
        for temporary, path in written:
            temporary.replace(os.path.realpath(path))
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        for temporary, _ in written:
            temporary.unlink(missing_ok=True)


def _check_spares_inputs(path: Path, inputs: Sequence[Path]) -> None:
    target = Path(os.path.realpath(path))
    for source in filter(os.path.exists, inputs):
        if any(place.exists() and place.samefile(source) for place in (target, target.parent)):
            raise ComparerError(
                f"{path}: would be written over, or into, the input {source}. Name another output."
            )


def _write_beside(path: Path, content: bytes) -> Path:
    temporary = Path(os.path.realpath(path)).with_name(f".comparer-{secrets.token_hex(8)}")
    try:
        temporary.write_bytes(content)
        if path.exists():
            temporary.chmod(path.stat().st_mode)
    except BaseException:
        if os.path.lexists(temporary):
            temporary.unlink()
        raise
    return temporary


def _unwritable(path: Path, error: OSError) -> ComparerError:
    remedy = "Create its folder" if isinstance(error, FileNotFoundError) else "Mend that"
    return ComparerError(
        f"{path}: cannot be written: {error.strerror}. {remedy}, or name another output."
    )
