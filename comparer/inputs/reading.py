"""From score files, or from columns in memory, to a `Study`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from comparer.arrays import in_threads
from comparer.document.types import Input
from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.sources.files import read_sheet
from comparer.inputs.sources.naming import model_names, short_paths
from comparer.inputs.sources.sheet import Sheet
from comparer.inputs.study.assembly import Assembly
from comparer.inputs.study.building import build_study
from comparer.inputs.study.parts import Part
from comparer.inputs.study.study import Study
from comparer.inputs.study.where import keep_rows
from comparer.options.settings import Settings
from comparer.options.values import ModelFile


def read_files(settings: Settings) -> Study:
    if not settings.models:
        raise ComparerError("No score files. Give two or more, or one with several models.")
    rows, runs, origin = _opened(settings).read()
    pa.default_memory_pool().release_unused()
    return build_study(rows, runs, settings, origin)


def read_columns(sheet: Sheet, settings: Settings) -> Study:
    rows, runs, origin = Assembly([Part(sheet, Input("", "", {}, []))], None, settings).read()
    return build_study(rows, runs, settings, replace(origin, inputs=[]))


def _opened(settings: Settings) -> Assembly:
    models = settings.models
    check_counts(models)
    paths = [model.path for model in models] + list(filter(None, [settings.labels]))
    sheets, digests = zip(*in_threads(lambda p: read_sheet(p, settings.sheet), paths), strict=True)
    files = [
        Part(sheet, Input(short_path, digest, {}, []))
        for sheet, short_path, digest in zip(
            keep_rows(sheets, settings), short_paths(paths), digests, strict=True
        )
    ]
    labels_file = files.pop() if settings.labels else None
    return Assembly(named_parts(files, models), labels_file, settings)


def check_counts(models: Sequence[ModelFile]) -> None:
    runs = Counter(model.name for model in models if model.name)
    capacity.check_models(len(models) - runs.total() + len(runs))
    for name, count in runs.items():
        capacity.check_count("runs", count, repr(name))
    for (name, path), count in Counter(
        (m.name, m.path.resolve()) for m in models if m.name
    ).items():
        if count > 1:
            raise ComparerError(f"{path.name} is given twice as a run of {name!r}. Keep one.")


def named_parts(files: Sequence[Part], models: Sequence[ModelFile]) -> list[Part]:
    stems = model_names([model.path for model in models])
    groups: dict[str | int, list[int]] = {}
    for at, model in enumerate(models):
        groups.setdefault(model.name or at, []).append(at)
    named = {}
    for places in groups.values():
        run_names = _run_names([models[at].path for at in places])
        for at, run in zip(places, run_names, strict=True):
            name = models[at].name or stems[at]
            named[at] = replace(files[at], model=name, group=places[0], file_run=run)
    return [named[at] for at in sorted(named)]


def _run_names(paths: Sequence[Path]) -> list[str]:
    if len(paths) == 1:
        return [""]
    names = model_names(paths)
    return names if len(set(names)) == len(paths) else [str(at + 1) for at in range(len(paths))]
