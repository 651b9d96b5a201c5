"""Puts a review's numbers and their wording together, as the stored document."""

from comparer.decide.checks import Evidence
from comparer.decide.data_findings import data_findings
from comparer.decide.judging import Judgement, Review
from comparer.decide.second_opinions import delong_tests, dissent
from comparer.decide.verdict_findings import NEW_THRESHOLD, verdict_findings
from comparer.document import types as doc
from comparer.measure.metrics import METRICS, SHARE
from comparer.sections import estimates, models
from comparer.sections.rough import as_borne, is_rough
from comparer.version import VERSION
from comparer.wording import verdict
from comparer.wording.command import settings_as_typed
from comparer.wording.findings import finding
from comparer.wording.gate import gate, guards_allow
from comparer.wording.labels import label, watched


def build_comparison(review: Review) -> doc.Comparison:
    study = review.study
    described = {name: models.model(review.overall, name) for name in study.runs}
    findings = [*data_findings(review), *verdict_findings(review)]
    is_new_threshold = any(each.code == NEW_THRESHOLD for each in findings)
    tests = delong_tests(review)
    return doc.Comparison(
        schema=doc.SCHEMA,
        version=VERSION,
        data=models.data(review.overall, study.rows, study.positives),
        reference=study.reference,
        recommended=review.recommended,
        featured=review.featured.candidate,
        headline=verdict.headline(review, described[review.recommended], is_new_threshold),
        rule=_rule(review),
        models=list(described.values()),
        comparisons=[
            _candidate(review, each, tests.get(name)) for name, each in review.judgements.items()
        ],
        ranking=[doc.Standing(name, name in review.tied_with_best) for name in review.by_merit],
        gate=gate(review),
        findings=list(map(finding, findings)),
        inputs=study.origin.inputs,
        settings=settings_as_typed(review.plan.settings),
        tasks=models.tasks(review),
    )


def _rule(review: Review) -> doc.Rule:
    plan, settings = review.plan, review.plan.settings
    return doc.Rule(
        metric=plan.decider.key,
        why=plan.why,
        margin=settings.margin,
        confidence=settings.confidence,
        operating_point=plan.point.where if plan.point.is_named else None,
        labels={
            metric.key: label(metric, plan)
            for metric in plan.shown
            if not is_rough(metric, review.measurement)
        },
        traits={m.key: doc.Traits(m.direction, m.unit == SHARE) for m in METRICS.values()},
        guard_margin=settings.guard_margin,
        scope=verdict.scope(review),
    )


def _candidate(
    review: Review, judgement: Judgement, test: tuple[float, float] | None
) -> doc.Candidate:
    name, advice = judgement.candidate, judgement.advice
    second_opinion = dissent(review, judgement, test)
    return doc.Candidate(
        candidate=name,
        outcome=judgement.outcome,
        decided_on=review.plan.decider.key,
        explanation=verdict.explanation(review, judgement),
        differences={
            key: estimates.difference(
                as_borne(each.interval, each.check.metric, review.measurement)
            )
            for key, each in review.differences[name].items()
        },
        cases_found=models.cases_found(review, name),
        delong=doc.DeLong(*map(estimates.defined, test)) if test else None,
        guards=[_guard(guard, judgement, review) for guard in judgement.guards],
        positives_needed=advice.positives if advice else None,
        passes=judgement.passes,
        dissent=verdict.dissent(second_opinion) if second_opinion else None,
        runs_needed=advice.runs if advice else None,
        value_found=models.value_found(review, name),
        guards_allow=guards_allow(judgement, review.plan),
    )


def _guard(guard: Evidence, judgement: Judgement, review: Review) -> doc.Guard:
    blocks = judgement.is_blocked_by(guard)
    subset, key = guard.check.subset, guard.check.metric.key
    place = subset.task if subset.column is None else f"{subset.column}={subset.value}"
    return doc.Guard(
        name=key if place is None else f"{place}: {key}",
        metric=key,
        description=watched(guard, review.plan),
        difference=estimates.difference(guard.interval),
        judged=guard.judged,
        shown_worse=guard.shown_worse,
        blocks=blocks,
        message=verdict.guard_message(guard, blocks, review.study.clustered),
        task=subset.task,
        in_doubt=any(guard is each for each in judgement.money_in_doubt),
        margin=guard.check.margin,
    )
