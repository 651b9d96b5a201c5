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
from comparer.inputs.study import audit_sheet
from comparer.inputs.study.assembly import Assembly
from comparer.inputs.study.audited import AuditedAssembly
from comparer.inputs.study.building import build_study
from comparer.inputs.study.parts import Part
from comparer.inputs.study.scarce import ScarceAssembly
from comparer.inputs.study.study import Study
from comparer.inputs.study.trial import TrialAssembly
from comparer.inputs.study.where import keep_rows
from comparer.options.settings import Settings
from comparer.options.values import ModelFile


def read_files(settings: Settings) -> Study:
    rows, runs, origin = assembly_for(*opened(settings), settings).read()
    pa.default_memory_pool().release_unused()
    return build_study(rows, runs, settings, origin)


def read_columns(sheets: Sequence[Sheet], settings: Settings) -> Study:
    """One sheet, or one for each arm of a trial."""
    rows, runs, origin = assembly_for(in_memory(sheets), None, settings).read()
    return build_study(rows, runs, settings, replace(origin, inputs=[]))


def assembly_for(files: Sequence[Part], labels_file: Part | None, settings: Settings) -> Assembly:
    """For tables that are read whole."""
    labelled = (labels_file or files[0]).sheet
    if (labels_file or labelled.in_memory) and audit_sheet.weight_column(labelled, settings):
        if settings.unpaired:
            raise ComparerError("--unpaired does not combine with an audit. Leave it out.")
        return AuditedAssembly(files, labels_file, settings)
    return (TrialAssembly if settings.unpaired else ScarceAssembly)(files, labels_file, settings)


def in_memory(sheets: Sequence[Sheet]) -> list[Part]:
    return [Part(sheet, Input("", "", {}, []), group=at) for at, sheet in enumerate(sheets)]


def opened(settings: Settings) -> tuple[list[Part], Part | None]:
    """The score files, and that of the labels."""
    if not settings.models:
        raise ComparerError("No score files. Give two or more, or one with several models.")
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
    if labels_file and audit_sheet.weight_column(labels_file.sheet, settings):
        labels_file = replace(labels_file, sheet=audit_sheet.with_plain_ids(labels_file.sheet))
    return named_parts(files, models), labels_file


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
