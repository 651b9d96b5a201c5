"""What to know before acting on the verdict."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from comparer.decide.checks import Evidence
from comparer.decide.findings import Finding
from comparer.decide.judging import Review, is_about_cases
from comparer.decide.second_opinions import delong_obstacles
from comparer.measure.cuts import Cut, alerts_within
from comparer.measure.metrics import SHARE
from comparer.measure.scope import VALUE
from comparer.measure.thresholds import printed_threshold
from comparer.stats.support import FEWEST_UNITS

NEW_THRESHOLD = "new_threshold"
# A workload within this factor of the intended one is no cause for alarm.
TOLERATED_DRIFT = 1.25
# Nor is a budget that one heavy row overshoots by less than this.
TOLERATED_EXCESS = 1.02
FEW_CASES = 3
NOTABLE_FALL = 0.01


def verdict_findings(review: Review) -> Iterator[Finding]:
    has_cuts = review.measurement.has_thresholds
    if has_cuts:
        yield from _new_threshold(review)
    for name, judgement in review.judgements.items():
        if judgement.other_outcomes:
            yield Finding(
                "seed_sensitive", {"model": name, "outcomes": sorted(judgement.other_outcomes)}
            )
    if review.featured.deciding.lacking:
        yield Finding("too_few_cases")
    yield from _unjudged_guards(review)
    if models := [name for name in review.judgements if _is_held_back_by_ties(review, name)]:
        yield Finding("tied_scores", {"models": models})
    yield from _left_out_of_the_mean(review)
    if has_cuts:
        yield from _awkward_cuts(review)
    yield from _undefined_resamples(review)
    yield from _time_matters(review)
    yield from _few_cases_carry_the_gain(review)
    yield from _less_value(review)
    if not review.plan.point.is_named:
        yield Finding("no_operating_point", level="note")
    if len(review.judgements) > 1:
        yield Finding("many_candidates", {"widening": review.widening}, "note")
    if reasons := delong_obstacles(review):
        yield Finding("delong_omitted", {"reasons": reasons}, "note")


def _is_held_back_by_ties(review: Review, candidate: str) -> bool:
    judgement = review.judgements[candidate]
    runs = [run for part in review.overall.parts_of(candidate) for run in part.fold.runs[candidate]]
    if max(run.ranking.levels for run in runs) <= 2:  # those have findings of their own
        return False
    if any(run.matched and run.matched.tied > run.cut.depth > 0 for run in runs):
        return True
    blocking = filter(judgement.is_blocked_by, judgement.guards)
    may_be_blunt = any(guard.may_be_only_blunt for guard in blocking)
    return may_be_blunt and review.bluntness[candidate].cost_of_ties > 0


def _new_threshold(review: Review) -> Iterator[Finding]:
    featured, plan, reference = review.featured, review.plan, review.study.reference
    run, in_use = (review.measurement.only_run(model) for model in (featured.candidate, reference))
    matched = None if plan.flagged_labels_only else run.matched
    own = (matched or run.cut).on_all_rows
    if featured.outcome == "worse" or not own.depth:
        return
    sign = plan.settings.sign(featured.candidate)
    facts = {
        "model": featured.candidate,
        "reference": reference,
        "threshold": sign * printed_threshold(own),
        "alerts": own.alerts_in_whole,
    }
    if run.cut.on_all_rows.stated is not None:
        if matched and any(
            guard.check.subset is review.overall.subset for guard in featured.failed_guards
        ):
            tried = {
                "tried": sign * printed_threshold(run.cut),
                "tried_alerts": run.cut.on_all_rows.alerts_in_whole,
            }
            yield Finding(NEW_THRESHOLD, facts | tried | {"is_stated": True})
        return
    if in_use.cut.depth:
        theirs = plan.settings.sign(reference) * printed_threshold(in_use.cut)
        depth = np.array([own.ranking.depth_of(sign * theirs)])
        alerts = float(alerts_within(own.counts.scope, own.ranking, depth)[0])
        if not 1 / TOLERATED_DRIFT <= alerts / own.alerts_in_whole <= TOLERATED_DRIFT:
            tried = {"tried": theirs, "tried_alerts": alerts}
            yield Finding(NEW_THRESHOLD, facts | tried | {"is_stated": False})
    yield Finding("threshold_from_data", level="note")


def _unjudged_guards(review: Review) -> Iterator[Finding]:
    judged: dict[str | None, dict[str, bool]] = defaultdict(dict)
    for guard in filter(is_about_cases, review.featured.guards):
        subset = guard.check.subset
        if name := _name_of(guard):
            judged[subset.column][name] = judged[subset.column].get(name, False) or guard.judged
    for column, by_name in judged.items():
        if unjudged := [name for name, is_judged in by_name.items() if not is_judged]:
            facts = {"column": column, "values": unjudged, "clustered": review.study.clustered}
            fallen = _largest_fall(review, column, set(unjudged))
            yield Finding("guard_not_judged", facts | {"fallen": fallen, "plan": review.plan})
    for column, groups in review.guard_slices.items():
        pool = next((group for group in groups if group.is_pooled and group.positives), None)
        if pool and judged[column].get(pool.subset.value or ""):
            yield Finding("guard_pools", {"column": column, "pool": pool.subset.value})
    outweighed = [
        name
        for guard in review.featured.guards
        if guard.check.counts_amounts and guard.lacking and guard.lacking.units >= FEWEST_UNITS
        if judged[guard.check.subset.column].get(name := _name_of(guard))
    ]
    if outweighed:
        yield Finding("money_not_judged", {"values": list(dict.fromkeys(outweighed))})


def _largest_fall(review: Review, column: str | None, names: set[str]) -> Evidence | None:
    """Of those that pass without a range, and so without a bound on their loss."""
    falls = [
        guard
        for guard in filter(is_about_cases, review.featured.guards)
        if guard.check.subset.column == column and _name_of(guard) in names
        if guard.check.tests_something and guard.check.metric.unit == SHARE
        if -guard.gain > max(guard.check.margin, NOTABLE_FALL)
        and not review.featured.is_blocked_by(guard)
    ]
    return min(falls, key=lambda guard: guard.gain, default=None)


def _name_of(guard: Evidence) -> str:
    return guard.check.subset.value or guard.check.subset.task or ""


def _left_out_of_the_mean(review: Review) -> Iterator[Finding]:
    places = []
    for part in review.overall.left_out(review.plan.decider):
        task = review.study.tasks[part.fold.task]
        fold = task.folds[part.fold.fold].name if len(task.folds) > 1 else ""
        places.append(", ".join(filter(None, [task.name, fold and f"fold {fold}"])))
    if 0 < len(places) < len(review.overall.parts):
        yield Finding("left_out_of_mean", {"places": places, "plan": review.plan})


def _awkward_cuts(review: Review) -> Iterator[Finding]:
    cuts: dict[str, Cut] = {
        model: review.measurement.only_run(model).cut.on_all_rows for model in review.study.runs
    }
    if idle := [model for model, cut in cuts.items() if not cut.depth]:
        yield Finding("nothing_flagged", {"models": idle, "limit": review.plan.point.terms.limit})
    for model in dict.fromkeys([review.featured.candidate, review.study.reference]):
        if (cut := cuts[model]).tied:
            tied = cut.alerts_tied
            facts = {
                "model": model,
                "tied": tied,
                "take": tied * cut.tie_share,
                "whole": cut.alerts_in_whole,
            }
            excess = cut.alerts_in_whole - cut.counts.alerts
            matters = cut.tied > 1 or (
                excess >= 1 and cut.alerts_in_whole > TOLERATED_EXCESS * cut.counts.alerts
            )
            yield Finding("cut_inside_tie", facts, "warning" if matters else "note")


def _undefined_resamples(review: Review) -> Iterator[Finding]:
    plan, worst = review.plan, {}
    for metric in plan.shown:
        intervals = [own[metric.key].interval for own in review.differences.values()]
        if times := max(
            (each.undefined for each in intervals if not math.isnan(each.value)), default=0
        ):
            worst[metric.key] = times
    if worst:
        matters = worst.get(plan.decider.key, 0) > plan.settings.resamples / 100
        yield Finding(
            "undefined_resamples", {"plan": plan, "times": worst}, "warning" if matters else "note"
        )


def _time_matters(review: Review) -> Iterator[Finding]:
    variance = review.featured.deciding.interval.variance
    if variance and variance.periods > (rest := variance.total - variance.periods) / 2 and rest:
        facts = {"widening": math.sqrt(variance.total / rest)}
        yield Finding(
            "varies_over_time", facts, "warning" if variance.periods > 2 * rest else "note"
        )


def _few_cases_carry_the_gain(review: Review) -> Iterator[Finding]:
    if not (review.plan.offers("valued") and review.study.is_one_ranking):
        return
    measurement, model = review.measurement, review.featured.candidate
    sample = measurement.only_fold.scope.sample
    ours, theirs = (
        measurement.only_run(each).cut.shares[sample.positive]
        for each in (model, review.study.reference)
    )
    values = sample.weights_at(sample.positive) * sample.amounts[VALUE][sample.positive]
    gains = np.sort(values * np.subtract(ours, theirs, dtype=float))[::-1]
    largest = gains[:FEW_CASES].clip(0).cumsum()
    if 0 < gains.sum() < 2 * largest[-1]:
        cases = int(np.argmax(2 * largest > gains.sum())) + 1
        share = float(largest[cases - 1] / gains.sum())
        yield Finding("few_cases_carry_gain", {"model": model, "cases": cases, "share": share})


def _less_value(review: Review) -> Iterator[Finding]:
    """A guard's range is wider than the one on page one, and may hold zero where that does not."""
    model = review.featured.candidate
    value = review.differences[model].get("value_found")
    if review.recommended == model and value and value.shown_worse:
        yield Finding("less_value", {"model": model})
