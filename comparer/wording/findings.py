"""A sentence for each finding's code."""

import math
from collections.abc import Callable

from comparer.decide.checks import Evidence
from comparer.decide.findings import Finding
from comparer.document import types as doc
from comparer.measure.metrics import METRICS
from comparer.measure.plan import Plan
from comparer.phrasing import (
    count,
    counted,
    decimal,
    exact,
    listed,
    names,
    outcome_word,
    percent,
    quoted,
)
from comparer.wording.command import command_line
from comparer.wording.labels import label, watched


def finding(found: Finding) -> doc.Finding:
    return doc.Finding(found.code, SENTENCES[found.code](**found.facts), found.level)


def _of_models(problem: str) -> Callable[..., str]:
    return lambda models: f"{names(models)}: {problem}"


def _selective_labels(model: str, cliff: float | None) -> str:
    sign = (
        f"True cases stop abruptly after the top {percent(cliff)} of the list of {quoted(model)}."
        if cliff
        else f"The rows that have labels are mostly those that {quoted(model)} scores high."
    )
    return (
        f"{sign} If only that model’s alerts were ever checked, cases that another model finds "
        "count as false alerts or not at all, which can reverse the verdict. Leave the labels of "
        "unchecked rows empty, or draw a sample of them with comparer audit."
    )


def _labels_lacking(rows: int, plan: Plan, inputs: list[doc.Input]) -> str:
    command = command_line(inputs, plan.settings, "audit", "--size", str(rows), "-o", "sheet.csv")
    how = quoted(command) if command else quoted("comparer.audit")
    needed = (
        f"Labels are needed for {counted(rows, 'flagged row')}. To draw a sheet of rows to label"
    )
    if plan.settings.database:
        return f"{needed}, export the scores, and run {quoted('comparer audit')} on the files."
    return f"{needed}, run {how}."


def _arms_differ(prevalences: dict[str, float], common: float) -> str:
    shares = [
        f"{percent(rate)} of the rows of {quoted(model)}" for model, rate in prevalences.items()
    ]
    return (
        f"True cases are {listed(shares)}, which differ beyond chance. So the models are compared "
        f"at a common {percent(common)}. Check that the traffic was split at random."
    )


def _rows_dropped(dropped: list[doc.Dropped]) -> str:
    parts = [
        f"{counted(each.unlabelled, 'row')} had no label"
        if each.model is None
        else f"{quoted(each.model)} had no score for {counted(each.positives, 'true case')} and "
        f"{counted(each.negatives + each.unlabelled, 'other row')}"
        for each in dropped
    ]
    return (
        f"Rows were dropped for all models: {listed(parts)}. The verdict holds for the rest only."
    )


def _new_threshold(
    model: str,
    reference: str,
    threshold: float,
    alerts: float,
    tried: float,
    tried_alerts: float,
    is_stated: bool,
) -> str:
    if is_stated:
        return (
            f"The stated threshold does not suit {quoted(model)}. To find as many cases as "
            f"{quoted(reference)}, it would need {exact(threshold)}, and raise "
            f"{counted(alerts, 'alert')}. To judge it there, run again with that threshold for it."
        )
    return (
        f"Do not reuse the threshold of {quoted(reference)}: at {exact(tried)}, {quoted(model)} "
        f"raises {counted(tried_alerts, 'alert')}. At its own, {exact(threshold)}, it raises "
        f"{count(alerts)}."
    )


def _guard_not_judged(
    column: str | None, values: list[str], clustered: bool, fallen: Evidence | None, plan: Plan
) -> str:
    too_few = f"too few {'clusters' if clustered else 'cases'} to judge {names(values)}"
    opening = f"The guard on {quoted(column)} has" if column is not None else "There are"
    unseen = f"{opening} {too_few}, so a loss there could go unseen."
    if not fallen:
        return unseen
    return (
        f"{unseen} The largest fall there, which may be chance, is from {decimal(fallen.old)} to "
        f"{decimal(fallen.new)} in {watched(fallen, plan)}."
    )


def _nothing_flagged(models: list[str], limit: float) -> str:
    if math.isnan(limit):
        return f"Nothing is flagged by {names(models)}, so precision is undefined."
    return (
        f"No threshold keeps {names(models)} within an FPR of {percent(limit)}: the top score "
        "alone flags too many negatives. So nothing is flagged, and no case is found."
    )


def _cut_inside_tie(model: str, tied: float, take: float, whole: float) -> str:
    opening = f"The threshold of {quoted(model)} lets {counted(whole, 'alert')} through."
    if round(tied) <= 1:
        return f"{opening} To keep to the budget, the counts here include only part of the last."
    return (
        f"{opening} To keep to the budget, take {count(take)} of the {count(tied)} that tie for "
        "last place, at random; the counts here assume that."
    )


def _undefined_resamples(plan: Plan, times: dict[str, int]) -> str:
    parts = [f"{number:,} for {label(METRICS[key], plan)}" for key, number in times.items()]
    return (
        f"Of {plan.settings.resamples:,} resamples, some lacked a class or flagged nothing, and "
        f"were left out: up to {listed(parts)}."
    )


SENTENCES: dict[str, Callable[..., str]] = {
    "reference_in_doubt": lambda first, other: (
        f"{quoted(first)} is taken for the model in use, because it comes first. If that is "
        f"{quoted(other)}, the comparison is backwards: name it with --reference."
    ),
    "flagged_labels_only": lambda labelled: (
        f"Only {counted(labelled, 'row')} have labels, at the top of the lists. Nobody knows how "
        "many true cases lie below, so recall, the areas and the baselines are not reported."
    ),
    "labels_lacking": _labels_lacking,
    "audited": lambda labelled, rows: (
        f"The labels are those of an audit, for {labelled:,} of the {rows:,} rows. Thresholds and "
        "alerts are exact; true cases are estimated, and the ranges allow for that."
    ),
    "arms_differ": _arms_differ,
    "selective_labels": _selective_labels,
    "below_chance": _of_models(
        "ROC-AUC is below chance. If low scores mean positive, pass --lower-is-positive; nothing "
        "was flipped."
    ),
    "perfect_model": _of_models(
        "every true case outranks every other row. Check for leakage of the label."
    ),
    "constant_score": _of_models("every row has the same score, which ranks nothing."),
    "two_valued_score": _of_models(
        "the score has only two values, like a predicted class. The areas then understate a "
        "model; give the underlying score."
    ),
    "tied_scores": _of_models(
        "many rows share a score, which counts against it here. If the scores were rounded, or "
        "cut off below some value, give them in full."
    ),
    "identical_models": lambda models: (
        f"{names(models)} put every row in the same order. Check that they are the models "
        "you meant."
    ),
    "rows_dropped": _rows_dropped,
    "possible_cluster": lambda column, distinct: (
        f"{quoted(column)} repeats: {distinct:,} values in the rows read. If rows that share one "
        "are alike, the ranges here are too narrow, though the outcome is the same. Pass it as "
        "--cluster."
    ),
    "possible_weight": lambda column: (
        f"{quoted(column)} looks like a sampling weight, but is unused. Pass it as --weight."
    ),
    "weight_like_money": lambda column: (
        f"{quoted(column)} is taken for the number of rows that each row stands for. If it is what "
        "a case is worth, pass it as --value instead."
    ),
    "few_cases_carry_gain": lambda model, cases, share: (
        f"{'All' if share >= 1 else percent(round(share, 2))} of the gain in value of "
        f"{quoted(model)} comes from "
        f"{counted(cases, 'large case')}. The next such case may go the other way."
    ),
    "less_value": lambda model: (
        f"{quoted(model)} finds less value, which does not decide here, and no guard on it is "
        "shown to fail. If the value is what counts, pass --decide-on value."
    ),
    "folds_pooled": lambda column: (
        f"{quoted(column)} looks like cross-validation folds, which are pooled here as one model’s "
        "scores. That can bias the numbers, and makes their ranges too narrow. Pass it as --fold."
    ),
    "budget_per_fold": lambda share, shared: (
        f"Each fold has the whole budget, which is {percent(share)} of its rows. If it was meant "
        f"for all the rows together, give --budget {percent(shared)}."
    ),
    "paired_by_position": lambda: (
        "Rows were paired by position, for want of an id. That is right only if every file lists "
        "the same cases in the same order."
    ),
    "chance_above_baseline": lambda expected, baseline: (
        f"With so few true cases, a random ranking averages {decimal(expected)} on average "
        f"precision, above its baseline of {decimal(baseline)}."
    ),
    "tasks_left_out": lambda tasks: (
        f"With fewer than two rows of a class, {names(tasks)} cannot be ranked, and the mean "
        "is over the other tasks."
    ),
    "left_out_of_mean": lambda places, plan: (
        f"The mean leaves out {names(places)}: the reference has no {label(plan.decider, plan)} "
        "there, as when it finds nothing."
    ),
    "sampled": lambda sampled, rows, positives: (
        f"{sampled.engine} counted all {count(rows)} rows, and {count(sampled.fetched)} were "
        f"fetched: {count(sampled.fetched_positives)} of the {count(positives)} true cases, and a "
        "sample of the rest that favours the top of each list. Rows, cases, thresholds and the "
        "overall counts at the operating point are exact. Other values are estimates, and their "
        "ranges include the sampling."
    ),
    "weights_rescaled": lambda: (
        "The weights are too small to be counts of rows, so they were scaled to average 1. That "
        "changes the counts, and no rate."
    ),
    "new_threshold": _new_threshold,
    "threshold_from_data": lambda: (
        "A threshold found on this data needs confirming on fresh data before it is deployed."
    ),
    "seed_sensitive": lambda model, outcomes: (
        f"The outcome for {quoted(model)} is so close that another --seed could make it "
        f"{' or '.join(map(outcome_word, outcomes))}. More --resamples would steady it; more data "
        "would settle it."
    ),
    "too_few_cases": lambda: "With so little of one class, the ranges are only a rough guide.",
    "guard_not_judged": _guard_not_judged,
    "guard_pools": lambda column, pool: (
        f"The guard on {quoted(column)} takes its smallest groups as one, {quoted(pool)}, so a "
        "loss in any one of them could go unseen."
    ),
    "money_not_judged": lambda values: (
        f"A few amounts outweigh the rest in {names(values)}, so a loss of money there could go "
        "unseen."
    ),
    "nothing_flagged": _nothing_flagged,
    "cut_inside_tie": _cut_inside_tie,
    "undefined_resamples": _undefined_resamples,
    "varies_over_time": lambda widening: (
        "The difference varies between periods by more than chance would make it. The verdict is "
        f"about periods to come, so its range is {widening:.1f} times as wide as these rows alone "
        "would give."
    ),
    "no_operating_point": lambda: (
        "No operating point was named. With --budget or --threshold, the verdict would be about "
        "the part of the list that is acted on."
    ),
    "many_candidates": lambda widening: (
        f"The ranges on the deciding metric are {percent(widening - 1)} wider than one comparison "
        "would need, so that they hold for all candidates at once."
    ),
    "delong_omitted": lambda reasons: (
        "DeLong’s test is left out: it assumes one ranking of independent rows of equal weight, "
        f"and these are {listed(reasons)}."
    ),
}
