"""What models and files are called in a report, which shows no absolute path."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from comparer.inputs.sources.text import unpacked_name


def model_names(paths: Sequence[Path]) -> list[str]:
    """The stems; if any collide, the nearest folders that differ; failing that, whole names."""
    stems = [unpacked_name(path.absolute()).stem for path in paths]
    folders = [[folder.name for folder in path.resolve().parents] for path in paths]
    levels = [list(level) for level in zip(*folders, strict=False)]
    both = [f"{folder[0]}/{stem}" for folder, stem in zip(folders, stems, strict=True)]
    options = [stems, *levels, both, [path.name for path in paths]]
    return next((names for names in options if len(set(names) - {""}) == len(paths)), stems)


def short_paths(paths: Sequence[Path]) -> list[str]:
    """Relative paths as they are; outside the working folder, only what tells a file apart."""
    short = [_relative(path) for path in paths]
    for depth in range(2, max(len(path.parts) for path in paths)):
        owners = Counter(name for name, _ in set(zip(short, paths, strict=True)))
        short = [
            "/".join(path.parts[1:][-depth:]) if owners[name] > 1 and path.is_absolute() else name
            for path, name in zip(paths, short, strict=True)
        ]
    return short


def _relative(path: Path) -> str:
    here = Path.cwd()
    if path.is_relative_to(here) and here != here.parent:
        path = path.relative_to(here)
    return path.name if path.is_absolute() else path.as_posix()
