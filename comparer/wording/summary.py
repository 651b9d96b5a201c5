"""Page one's paragraphs: cases first, rates after."""

import math
from dataclasses import dataclass

from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.phrasing import (
    count,
    counted,
    decimal,
    names,
    outcome_word,
    percent,
    quoted,
    whole,
)
from comparer.sections.models import total_value
from comparer.wording.conclusions import prices
from comparer.wording.experiment import experiment
from comparer.wording.verdict import threshold_of
from comparer.wording.workload import roc_auc_dissent

FEWEST_ALERTS_FOR_A_RATE = 30
# A tie is worth naming where it adds this share of the alerts.
LARGE_TIE = 0.1


@dataclass(frozen=True)
class _Side:
    """One model at its operating point."""

    name: str
    found: float
    alerts: float

    @classmethod
    def of(cls, model: doc.Model, confusion: doc.Confusion) -> _Side:
        return cls(quoted(model.name), confusion.tp.value or 0, confusion.flagged)


def summary(review: Review, comparison: doc.Comparison, sections: doc.Sections) -> list[str]:
    candidate = comparison.candidate(comparison.featured)
    by_name = {model.name: model for model in comparison.models}
    new, old = by_name[candidate.candidate], by_name[comparison.reference]
    paragraphs = [
        _in_cases(review, candidate, new, old, sections),
        sections.changes and sections.changes.conclusion,
        " ".join(filter(None, [candidate.explanation, candidate.dissent])),
        experiment(review, comparison),
        candidate.guards_allow,
        roc_auc_dissent(review, comparison) if sections.workload else None,
        _the_others(comparison),
        sections.restated.conclusion if sections.restated else _restated(review),
    ]
    return [paragraph for paragraph in paragraphs if paragraph]


def _in_cases(
    review: Review, candidate: doc.Candidate, new: doc.Model, old: doc.Model, sections: doc.Sections
) -> str | None:
    if review.study.unpaired and new.confusion and old.confusion:
        return _in_each_arm(review, _Side.of(new, new.confusion), _Side.of(old, old.confusion))
    if not (new.confusion and old.confusion and candidate.cases_found):
        workload = sections.workload
        return _illustration(review, workload, new.name, old.name) if workload else None
    if None in (new.confusion.tp.value, old.confusion.tp.value):
        return None
    ours, theirs = _Side.of(new, new.confusion), _Side.of(old, old.confusion)
    opening = _counts(
        review, ours, theirs, candidate.cases_found, _money(review, candidate, new, old)
    )
    if review.study.audited:
        opening = f"By the audit’s estimate: {opening[0].lower()}{opening[1:]}"
    elif not review.study.is_one_ranking:
        opening = f"On average over the runs: {opening[0].lower()}{opening[1:]}"
    sentences = [
        opening,
        _hit_rate(review, ours, theirs),
        _span(review, sections),
        _costs(review, new, old),
    ]
    if new.matching_threshold and theirs.found:
        needed = _alerts_needed(new.matching_threshold)
        sentences.append(f"To find as many as {theirs.name}, {ours.name} needs {needed}.")
    if new.rounded_threshold and review.recommended != new.name:
        sentences.append(f"The threshold for {ours.name} is {threshold_of(new)}.")
    return " ".join(filter(None, sentences))


def _alerts_needed(threshold: doc.Threshold) -> str:
    alerts, spare = threshold.alerts or 0, (threshold.tied or 0) - (threshold.take or 0)
    in_part = f", or {count(alerts - spare)} with only part of its last tie"
    return counted(alerts, "alert") + in_part * (spare > LARGE_TIE * alerts)


def _in_each_arm(review: Review, new: _Side, old: _Side) -> str:
    pair = review.featured.candidate, review.study.reference
    ours, theirs = (review.measurement.only_run(model).curve.scope.population for model in pair)
    same_share = ", the same share of each" * (review.plan.point.terms.holds == "alerts")
    prevalence = review.plan.prevalence
    restated = f"At a prevalence of {percent(prevalence)}, " if prevalence else ""
    opening = (
        f"Each model had rows of its own. {restated}{new.name} raises "
        f"{counted(new.alerts, 'alert')} in "
        f"{count(ours)} rows, and {old.name} {count(old.alerts)} in {count(theirs)}{same_share}. "
        f"They find {count(new.found)} and {counted(old.found, 'true case')}."
    )
    return " ".join(filter(None, [opening, _hit_rate(review, new, old)]))


def _illustration(review: Review, workload: doc.Workload, new: str, old: str) -> str:
    scope = review.measurement.only_fold.scope
    at = workload.workloads.index(scope.nominal_workload)
    return (
        "No operating point was named. To illustrate: in each model’s top "
        f"{counted(scope.nominal_workload, 'row')}, {quoted(new)} finds "
        f"{counted(workload.found[new][at], 'true case')} and {quoted(old)} finds "
        f"{count(workload.found[old][at])}, of {count(scope.cases)} in all."
    )


def _counts(review: Review, new: _Side, old: _Side, gain: doc.Estimate, money: str) -> str:
    """Opens with whatever is the same for both models. Money comes before cases."""
    point, scope = review.plan.point, review.measurement.only_fold.scope
    # Ties and weights make fractions, which may not add up once rounded.
    adds_up = round(new.found) - round(old.found) == round(gain.value or 0)
    about = "" if adds_up or abs(gain.value or 0) < 10 else "about "
    finds = (
        f"{money}{new.name} finds {counted(new.found, 'true case')} and {old.name} finds "
        f"{count(old.found)}: {about}{_gain(gain, review.plan.settings.confidence)}."
    )
    each_own = (
        f"{money}{new.name} raises {counted(new.alerts, 'alert')} and finds "
        f"{counted(new.found, 'true case')}; {old.name} raises {count(old.alerts)} and finds "
        f"{count(old.found)}."
    )
    if point.terms.holds == "alerts":
        each = f", {point.where.removeprefix('in ')}" if point.queue else ""
        return f"In the same {counted(new.alerts, 'review')}{each}, {finds}"
    if point.terms.holds == "false alerts":
        allowed = point.terms.limit * (scope.population - scope.cases)
        allowed = math.floor(allowed + 1e-9) if allowed >= 1 else allowed
        return f"Within the same allowance of {counted(allowed, 'false alert')}, {finds}"
    if point.terms.holds == "cases" and count(new.found) == count(old.found) and not money:
        return (
            f"To find {count(new.found)} of the {count(scope.cases)} true cases, {new.name} raises "
            f"{counted(new.alerts, 'alert')} and {old.name} raises {count(old.alerts)}."
        )
    return f"{point.where[0].upper()}{point.where[1:]}, {each_own}"


def _money(review: Review, candidate: doc.Candidate, new: doc.Model, old: doc.Model) -> str:
    if not (gain := candidate.value_found):
        return ""
    total, column = total_value(review.overall) or 0, quoted(review.plan.settings.value or "")
    ours, theirs = (
        count(total * (model.metrics["value_found"].value or 0)) for model in (new, old)
    )
    return (
        f"{quoted(new.name)} finds true cases with a total {column} of {ours}, and "
        f"{quoted(old.name)} of {theirs}: {_gain(gain, review.plan.settings.confidence)}. "
        "By count, "
    )


def _span(review: Review, sections: doc.Sections) -> str | None:
    """What a budget covers, where a reader could mistake it."""
    if queues := sections.queues:
        whole = f", {queues.worked_whole:,} of them small enough to be worked whole" * bool(
            queues.worked_whole
        )
        return (
            f"The counts are for {counted(queues.count, queues.noun)}{whole}. There is no one "
            f"threshold: rank the rows of each {queues.noun}, and work the top ones."
        )
    if sections.periods and review.plan.point.counts_rows:
        return (
            f"The budget covers all {counted(review.overall.period_count, 'period')} together, not "
            "each one (--per)."
        )
    return None


def _costs(review: Review, new: doc.Model, old: doc.Model) -> str | None:
    ours, theirs = new.metrics.expected_cost, old.metrics.expected_cost
    if not (ours and theirs):
        return None
    costs = [decimal(1000 * (each.value or 0), 1) for each in (ours, theirs)]
    return (
        f"{prices(review.plan)} On 1,000 new rows, the errors of "
        f"{quoted(new.name)} would cost {costs[0]}, and those of {quoted(old.name)} {costs[1]}."
    )


def _gain(cases: doc.Estimate, confidence: float) -> str:
    value, low, high = cases.value or 0, cases.low or 0, cases.high or 0
    if low > 0 or high < 0:
        ends = [whole(end) for end in sorted((abs(low), abs(high)))]
    else:
        ends = [f"{whole(abs(low))} fewer", f"{whole(high)} more"]
    direction = "more" if value > 0 else "fewer"
    size = f"{count(abs(value))} {direction}" if abs(value) > 1e-9 else "as many"
    return f"{size} ({percent(confidence)} range {ends[0]} to {ends[1]})"


def _hit_rate(review: Review, new: _Side, old: _Side) -> str | None:
    if min(new.alerts, old.alerts) < FEWEST_ALERTS_FOR_A_RATE:
        return None
    rates = [new.found / new.alerts, old.found / old.alerts]
    # Where labels are scarce, the baseline is unknown or rough.
    rates += [review.overall.prevalence] * (review.study.folds[0].cases.labelled is None)
    # Enough alerts that no rate is rounded to a false none or all.
    nearest_end = min((min(rate, 1 - rate) for rate in rates if 1e-9 < rate < 1 - 1e-9), default=1)
    alerts = next((n for n in (100, 1000, 10_000) if n * nearest_end > 0.5), 100_000)
    ours, theirs, *chance = (round(alerts * rate) for rate in rates)
    real = "all" if ours == alerts else f"{ours:,}"
    now = "as now" if ours == theirs else f"against {theirs:,} now"
    at_random = (
        f"{', against' if ours == theirs else ' and'} {chance[0]:,} if picked at random"
        if chance
        else ""
    )
    return f"Of every {alerts:,} alerts, {real} would be real, {now}{at_random}."


def _restated(review: Review) -> str | None:
    prevalence = review.plan.settings.prevalence
    return (
        f"The figures are restated at a prevalence of {percent(prevalence)}."
        if prevalence
        else None
    )


def _the_others(comparison: doc.Comparison) -> str | None:
    groups: dict[str, list[str]] = {}
    for each in comparison.comparisons:
        if each.candidate != comparison.featured:
            groups.setdefault(outcome_word(each.outcome), []).append(each.candidate)
    if not groups:
        return None
    parts = [
        f"{names(group, 4)} {'are' if group[1:] else 'is'} {outcome}"
        for outcome, group in groups.items()
    ]
    best, *tied = (each.model for each in comparison.ranking if each.tied_with_best)
    close = f"{names(tied, 3)} cannot be told from it" if tied else "it is clear of all the rest"
    return (
        f"Of the other candidates, against {quoted(comparison.reference)}: {'; '.join(parts)}. "
        f"{quoted(best)} has the best estimate, and {close}."
    )
