"""A live trial, in which each model has rows of its own."""

import math
from dataclasses import replace

import numpy as np

from comparer.arrays import ratio
from comparer.measure.folds import SweptRun, sweep_runs
from comparer.measure.plan import Plan
from comparer.measure.scope import Scope
from comparer.stats.intervals import critical_value, widening_for_many
from comparer.stats.ranking import Ranking


def for_arms(plan: Plan, scopes: dict[str, Scope], reference: str) -> Plan:
    """With one share for a budget and, if theirs differ beyond chance, one prevalence."""
    plan = replace(plan, point=plan.point.as_share_of(scopes[reference].population))
    if plan.prevalence or not _prevalences_differ(scopes, reference, plan.settings.confidence):
        return plan
    return replace(plan, common_prevalence=pooled_prevalence(list(scopes.values())))


def pooled_prevalence(scopes: list[Scope]) -> float:
    return sum(float(each.positives[0]) for each in scopes) / sum(
        each.population for each in scopes
    )


def _prevalences_differ(scopes: dict[str, Scope], reference: str, confidence: float) -> bool:
    rates = {model: ratio(scope.positives, scope.total) for model, scope in scopes.items()}
    theirs, resamples = rates.pop(reference), scopes[reference].bootstrap.resamples
    bar = critical_value(confidence) * widening_for_many(len(rates), confidence)
    gaps = [ours - theirs for ours in rates.values()]
    return any(abs(gap[0]) > bar * math.sqrt(np.nanvar(gap[: 1 + resamples])) for gap in gaps)


def sweep_arms(
    scopes: dict[str, Scope], rankings: dict[str, list[Ranking]], reference: str, plan: Plan
) -> dict[str, list[SweptRun]]:
    runs = sweep_runs(scopes[reference], {reference: rankings[reference]}, reference, "", plan, [])
    recall_in_use = runs[reference][0].cut.counts.recall
    for model, scope in scopes.items():
        if model != reference:
            as_many = recall_in_use * scope.positives
            runs |= sweep_runs(scope, {model: rankings[model]}, reference, "", plan, [], as_many)
    return runs
