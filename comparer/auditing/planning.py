"""From scores to an audit."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from comparer.arrays import Floats
from comparer.auditing.audit import Audit
from comparer.auditing.design import draw_audit
from comparer.auditing.writing import Columns, check_new
from comparer.errors import ComparerError
from comparer.inputs.reading import in_memory, opened
from comparer.inputs.sources.sheet import Sheet
from comparer.inputs.study import gaps
from comparer.inputs.study.audit_sheet import LABEL, REMEMBERED, SEAL, WEIGHT, with_remembered
from comparer.inputs.study.building import as_groups, as_slices
from comparer.inputs.study.parts import Part
from comparer.inputs.study.rows import Rows
from comparer.inputs.study.seal import Seal, hash_scores
from comparer.inputs.study.study import Cases, Fold, Study, Task
from comparer.inputs.study.unlabelled import UnlabelledAssembly
from comparer.measure.plan import Plan, make_plan
from comparer.options.settings import Settings, flag
from comparer.options.values import Budget


def for_audit(settings: Settings, default_output: Sequence[Path] = ()) -> Settings:
    """A config's outputs are the comparison's reports."""
    is_own = "output" not in settings.from_config
    return settings if is_own else replace(settings, output=tuple(default_output))


def audit_files(settings: Settings) -> Audit:
    plan = _plan(with_remembered(settings))
    return _audit(*opened(settings), plan)


def audit_columns(sheet: Sheet, settings: Settings) -> Audit:
    return _audit(in_memory([sheet]), None, _plan(settings))


def _plan(settings: Settings) -> Plan:
    """Whatever can be refused without the data is refused before it is read."""
    if not settings.size:
        raise ComparerError("comparer audit needs --size: how many rows can be labelled.")
    for option in ("unpaired", "database"):
        if getattr(settings, option):
            raise ComparerError(f"{flag(option)} does not combine with an audit. Leave it out.")
    gaps.check_combines("an audit", {}, settings)
    if len(settings.output) > 1:
        raise ComparerError("An audit is one sheet. Give -o once.")
    for path in settings.output:
        check_new(path)
    return make_plan(settings)


def _audit(files: Sequence[Part], labels_file: Part | None, plan: Plan) -> Audit:
    settings, assembly = plan.settings, UnlabelledAssembly(files, labels_file, plan.settings)
    rows, runs, _ = assembly.read()
    if not (scored := gaps.is_scored(rows)).all():
        rows.keep(scored)
    known, positive = rows.labelled, rows.is_positive()
    assert known is not None
    if known.all():
        raise ComparerError(
            "No scored row lacks a label, so none needs an audit. Compare the models."
        )
    draw = draw_audit(_study(rows, runs, plan), plan, settings.size or 0)

    # Labels that are known go with the sheet, so that it is the only file of labels.
    chosen = np.concatenate([draw.rows, np.flatnonzero(known)])
    weights = np.concatenate([draw.weights, np.ones(known.sum())])
    negative, case = "0", "1"
    if settings.positive is not None:
        case = settings.positive
        negative = next(iter(assembly.classes.negatives), "0")
    labels = [""] * len(draw.rows) + [case if each else negative for each in positive[known]]
    table, hashes = hash_scores(rows.scores.values(), chosen)
    options = _remembered(settings)
    seals = [
        str(Seal(hashed, weight, table, len(chosen), options))
        for hashed, weight in zip(hashes, weights, strict=True)
    ]
    places = assembly.places
    by_position = np.zeros(len(scored))
    by_position[places.cases[chosen]] = weights
    audit = Audit(
        places.cases[draw.rows],
        by_position,
        draw.forecast,
        (negative, case),
        _sheet_columns(places.ids(chosen), weights, labels, seals),
    )
    for path in settings.output:
        audit.save(path)
    return audit


def _sheet_columns(
    ids: dict[str, list[str]], weights: Floats, labels: list[str], seals: list[str]
) -> Columns:
    if clash := ids.keys() & {WEIGHT, LABEL, SEAL}:
        raise ComparerError(
            f"The id is named {clash.pop()!r}, as the sheet's own column is. Rename it."
        )
    return {**ids, WEIGHT: weights.round(4).tolist(), LABEL: labels, SEAL: seals}


def _study(rows: Rows, runs: dict[str, list[str]], plan: Plan) -> Study:
    """With the rows in the order read, which ties them to their ids."""
    positive = rows.is_positive()
    guards = {column: as_groups(as_slices(each)) for column, each in rows.guards.items()}
    units = np.arange(len(positive), dtype=np.int32)
    cases = Cases(positive, units, guards=guards, labelled=rows.labelled)
    scores = {
        key.model: [-each if plan.settings.sign(key.model) < 0 else each]
        for key, each in rows.scores.items()
    }
    counts = len(positive), int(positive.sum())
    task, reference = Task("", [Fold("", cases, scores)], *counts), plan.settings.reference
    return Study([task], runs, reference or next(iter(runs)), *counts, alerts_only=rows.alerts_only)


def _remembered(settings: Settings) -> dict[str, object]:
    given = {name: value for name in REMEMBERED if (value := getattr(settings, name))}
    return {name: str(each) if isinstance(each, Budget) else each for name, each in given.items()}
