"""Puts the verdict together."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from comparer.analysis import explaining
from comparer.analysis.data_findings import data_findings
from comparer.analysis.estimates import defined, describe_model, difference, ends
from comparer.analysis.evaluation import Evaluation
from comparer.analysis.judging import Judge, Judged
from comparer.analysis.metrics import label, operating_point_phrase
from comparer.analysis.operating import budget_rows
from comparer.analysis.verdict_findings import (
    NEW_THRESHOLD,
    delong_obstacles,
    threshold_findings,
    verdict_findings,
)
from comparer.document import types as doc
from comparer.options.settings import OPTIONS, OUTPUT, Settings
from comparer.phrasing import exact
from comparer.stats.delong import delong, placements
from comparer.version import VERSION


def conclude(judge: Judge) -> doc.Comparison:
    evaluation, settings = judge.evaluation, judge.settings
    reference = evaluation.reference
    judged = {model.name: judge.judge(model) for model in evaluation.candidates}
    by_merit = [judged[model.name] for model in judge.order if model is not reference]
    winner = next((each for each in by_merit if each.outcome == "better"), None)
    featured = winner or by_merit[0]
    models = {name: describe_model(evaluation, model) for name, model in evaluation.models.items()}
    findings = [
        *data_findings(evaluation),
        *threshold_findings(evaluation, featured, models),
        *verdict_findings(judge, list(judged.values())),
    ]
    tests = _delong_tests(evaluation)
    return doc.Comparison(
        schema=doc.SCHEMA,
        version=VERSION,
        data=_data(evaluation),
        reference=reference.name,
        recommended=winner.model.name if winner else reference.name,
        featured=featured.model.name,
        headline=explaining.headline(
            reference.name, featured, any(each.code == NEW_THRESHOLD for each in findings)
        ),
        rule=doc.Rule(
            judge.metric,
            judge.why,
            settings.margin,
            settings.confidence,
            operating_point_phrase(settings),
            {key: label(key, settings) for key in reference.metrics},
        ),
        models=list(models.values()),
        comparisons=[_candidate(judge, each, tests.get(name)) for name, each in judged.items()],
        ranking=judge.ranking(),
        gate=explaining.gate(judge, list(judged.values())),
        findings=findings,
        inputs=evaluation.table.origin.inputs,
        settings=_settings(settings),
    )


def _candidate(judge: Judge, judged: Judged, test: doc.DeLong | None) -> doc.Candidate:
    scope, cases = judge.evaluation.scope, None
    if rows := budget_rows(scope, judge.settings):
        cases = doc.Estimate(*ends(judged.differences["precision"], rows))
    if "recall" in judged.differences and (not cases or judge.metric == "recall"):
        cases = doc.Estimate(*ends(judged.differences["recall"], scope.cases))
    return doc.Candidate(
        candidate=judged.model.name,
        outcome=judged.outcome,
        decided_on=judge.metric,
        explanation=explaining.explanation(judge, judged),
        differences={key: difference(gap) for key, gap in judged.differences.items()},
        cases_found=cases,
        delong=test,
        guards=judged.guards,
        positives_needed=judged.positives_needed,
    )


def _delong_tests(evaluation: Evaluation) -> dict[str, doc.DeLong]:
    if delong_obstacles(evaluation):
        return {}
    sample = evaluation.scope.sample
    theirs = placements(sample, evaluation.reference.ranking)
    tests = {}
    for model in evaluation.candidates:
        gaps = placements(sample, model.ranking)
        gaps -= theirs
        tests[model.name] = doc.DeLong(*map(defined, delong(gaps, sample.positive)))
    return tests


def _data(evaluation: Evaluation) -> doc.Data:
    table, scope = evaluation.table, evaluation.scope
    return doc.Data(
        rows=len(table.positive),
        positives=int(np.count_nonzero(table.positive)),
        prevalence=float(scope.positives[0] / scope.population),
        population=scope.population,
        restated_prevalence=evaluation.settings.prevalence,
        units=int(scope.sample.units.max()) + 1,
        positive_units=scope.positive.units,
        negative_units=scope.negative.units,
        dropped=table.dropped,
    )


def _settings(settings: Settings) -> list[doc.Setting]:
    """Those that bear on the contents. Files are listed apart, without their folders."""
    listed = []
    for field in fields(settings):
        name, value = field.name, getattr(settings, field.name)
        if (
            name not in OPTIONS
            or OPTIONS[name].group == OUTPUT
            or value in (None, ())
            or value is False
        ):
            continue
        if name in ("models", "labels"):
            continue
        values = _as_typed(value, OPTIONS[name].repeats)
        if name in settings.from_config:
            listed.append(doc.Setting(name, values, "config"))
        else:
            listed.append(
                doc.Setting(name, values, "default" if value == field.default else "given")
            )
    return listed


def _as_typed(value: Any, repeats: bool) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{name}={exact(each)}" if name else exact(each) for name, each in value.items()]
    if isinstance(value, tuple):
        return list(value) if repeats else [":".join(map(exact, value))]
    return [exact(value) if isinstance(value, float) else str(value)]
