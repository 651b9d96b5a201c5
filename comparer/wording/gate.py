"""The gate's line: who missed what, or what loss a pass still allows."""

import math

from comparer.decide import rules
from comparer.decide.checks import Evidence
from comparer.decide.judging import Judgement, Review
from comparer.decide.suspects import closest_call
from comparer.document import types as doc
from comparer.measure.metrics import PRECISION, SHARE
from comparer.measure.plan import Plan
from comparer.phrasing import counted, decimal, exact, outcome_word, quoted
from comparer.wording.labels import change, label, possible_loss, watched
from comparer.wording.verdict import not_within, too_little


def gate(review: Review) -> doc.Gate | None:
    if not (rule := review.plan.settings.require):
        return None
    misses = {
        name: f"{quoted(name)} is {outcome_word(judgement.outcome)} and misses --require {rule}: "
        f"{_cause(review, judgement, rule)}."
        for name, judgement in review.judgements.items()
        if not judgement.passes
    }
    if misses:
        return doc.Gate(rule, False, misses, f"Gate failed: {' '.join(misses.values())}")
    passed = f"Gate passed: every candidate meets --require {rule}."
    return doc.Gate(rule, True, {}, passed + _allowed(review) + _closest_of_the_others(review))


def _allowed(review: Review) -> str:
    riskiest = min(review.judgements.values(), key=lambda each: each.deciding.least_gain)
    if not riskiest.deciding.least_gain < 0:
        return ""
    return (
        f" For {quoted(riskiest.candidate)}, {possible_loss(riskiest.deciding, review.plan)} "
        "remains possible."
    )


def _closest_of_the_others(review: Review) -> str:
    """The gate passes them too, and page one's paragraph on guards is the featured one's."""
    others = [each for each in review.judgements.values() if each is not review.featured]
    guards = [guard for each in others for guard in each.guards]
    if not (guard := closest_call(guards, review.plan.settings.confidence)):
        return ""
    return (
        f" For {quoted(guard.check.candidate)}, {watched(guard, review.plan)} {change(guard)}, "
        "which would block if it were the only guard."
    )


def guards_allow(judgement: Judgement, plan: Plan) -> str | None:
    if judgement.outcome in ("worse", "mixed") or judgement.unshown_guards:
        return None
    units = dict.fromkeys([plan.decider.unit, SHARE])
    loosest = list(filter(None, (_loosest_guard(judgement, unit) for unit in units)))
    losses = ", and ".join(possible_loss(guard, plan) for guard in loosest)
    sentences = [
        losses and f"No guard is shown to fail, but the data still allows {losses}.",
        _closest_call(judgement, plan, just_named=loosest[-1:]),
        _excused(judgement, plan),
    ]
    return " ".join(filter(None, sentences)) or None


def _closest_call(judgement: Judgement, plan: Plan, just_named: list[Evidence]) -> str | None:
    if not (guard := closest_call(judgement.guards, plan.settings.confidence)):
        return None
    is_named = any(guard is each for each in just_named)
    subject = "It" if is_named else f"The closest call is the guard on {watched(guard, plan)}: it"
    return (
        f"{subject} {change(guard)}. By itself that would block, but among "
        f"{counted(len(judgement.guards), 'guard')} it may be chance."
    )


def _excused(judgement: Judgement, plan: Plan) -> str | None:
    """A fall that is certain, in a blind spot that is fixed."""
    for guard in judgement.guards:
        check = guard.check
        is_allowed = check.metric is PRECISION and check.margin > plan.margin(PRECISION, True)
        if is_allowed and guard.judged and guard.most_gain < 0:
            return f"The fall in {watched(guard, plan)} is accepted: far more cases are found."
    return None


def _loosest_guard(judgement: Judgement, unit: str) -> Evidence | None:
    """Of the guards in that unit, the one that allows the largest loss."""
    loose = [
        guard
        for guard in judgement.guards
        if guard.judged and guard.least_gain < 0 and guard.check.metric.unit == unit
    ]
    return min(loose, key=lambda guard: guard.least_gain, default=None)


def _cause(review: Review, judgement: Judgement, rule: str) -> str:
    plan, deciding = review.plan, judgement.deciding
    metric, own = label(plan.decider, plan), rules.own_outcome(judgement.facts)
    if judgement.outcome == "mixed":
        guard = judgement.failed_guards[0]
        allowed = f", and {exact(guard.check.margin)} is allowed" * bool(guard.check.margin)
        return f"the guard on {watched(guard, plan)} is worse by {decimal(-guard.gain)}{allowed}"
    if judgement.facts.ranks_alike and rule == "better":
        return "it ranks every row as the reference does, a gain of 0"
    if deciding.lacking and own == "inconclusive":
        return too_little(deciding.lacking, review)
    if deciding.judged and not judgement.facts.enough_data and own == "inconclusive":
        return "the outcome depends on flagged rows that have no label"
    if math.isnan(deciding.gain) and own == "inconclusive":
        return f"{metric} is undefined"
    if own == "worse":
        return (
            f"{metric} is worse by {decimal(-deciding.gain)}, and by at least "
            f"{decimal(-deciding.most_gain)}"
        )
    if own in rules.PASSING[rule]:
        promises = judgement.unshown_promises * (own in rules.LEVEL)
        return not_within(
            [*judgement.unshown_guards, *promises, *judgement.money_in_doubt][0], plan
        )
    if deciding.least_gain > 0:
        return f"its gain in {metric}, at most {decimal(deciding.most_gain)}, is within the margin"
    if rule == "non-inferior":
        return not_within(deciding, plan)
    loss = (
        f"a loss of up to {decimal(-deciding.least_gain)}"
        if deciding.least_gain
        else "no gain at all"
    )
    return f"a gain in {metric} is not shown, and {loss} remains possible"
