"""The verdict in words: the headline, and each outcome's reason."""

import math

from comparer.decide import rules
from comparer.decide.advice import Advice
from comparer.decide.checks import Evidence
from comparer.decide.judging import Judgement, Review
from comparer.decide.second_opinions import Cause, Dissent
from comparer.decide.suspects import is_money_in_doubt, is_thin
from comparer.document import types as doc
from comparer.measure.plan import Plan
from comparer.phrasing import counted, decimal, exact, listed, p_value, percent, quoted, signed
from comparer.stats.support import FEWEST_EFFECTIVE_UNITS, FEWEST_UNITS, Support
from comparer.wording.labels import change, label, possible_loss, watched, with_range

HEADLINES: dict[doc.Outcome, str] = {
    "better": "replace {old} with {new}{threshold}.",
    "non_inferior": (
        "keep {old}{threshold}, unless {new} has other merits. It is no worse, within the margin."
    ),
    "equivalent": (
        "keep {old}{threshold}, unless {new} has other merits. The two are equivalent{within}."
    ),
    "inconclusive": (
        "keep {old} for now{threshold}. This data cannot tell whether {new} is {open_question}."
    ),
    "mixed": "keep {old} for now{threshold}. {new} does worse on {guard}.",
    "worse": "keep {old}{threshold}. {new} is worse.",
}
MEANINGS: dict[doc.Outcome, str] = {
    "better": "The whole range is a gain.",
    "worse": "The whole range is a loss.",
    "equivalent": "The whole range lies within the margin of {margin}.",
    "non_inferior": "A gain is not shown, but any loss is smaller than the margin of {margin}.",
}
CAUSES: dict[Cause, str] = {
    "other metric": "it tests ROC-AUC, which does not decide here",
    "too few": "there are too few cases to rely on that",
    "margin": "it lies within the margin",
    "repeats": "our range also holds the variation from one training to the next",
    "periods": "our range also holds the variation from period to period",
    "candidates": "our range is widened to hold for all candidates at once",
    "unseen case": "our range also allows for a rare kind of case that this sample may lack",
    "skew": "our range is centred on the estimate, and this is a close call",
}


def headline(review: Review, recommended: doc.Model, is_new_threshold: bool) -> str:
    featured, plan = review.featured, review.plan
    only_guards_are_open = rules.own_outcome(featured.facts) != "inconclusive"
    return "Recommended: " + HEADLINES[featured.outcome].format(
        old=quoted(review.study.reference),
        new=quoted(featured.candidate),
        threshold=_deployment(review, recommended, is_new_threshold),
        guard=next((watched(guard, plan) for guard in featured.failed_guards), ""),
        within="" if featured.facts.ranks_alike else ", within the margin",
        open_question="safe to use" if only_guards_are_open else "better",
    )


def _deployment(review: Review, model: doc.Model, is_new: bool) -> str:
    point = review.plan.point
    if point.queue:
        return f", working {point.where.removeprefix('in ')}"
    if not review.measurement.has_thresholds:
        return ""
    if not model.rounded_threshold:
        return ", flagging nothing"
    is_new = is_new and model.name != review.study.reference
    return f", at a {'new ' * is_new}threshold of {threshold_of(model)}"


def threshold_of(model: doc.Model) -> str:
    value = model.rounded_threshold and exact(model.rounded_threshold.value)
    return f"{value} or lower" if model.lower_is_positive else f"{value}"


def scope(review: Review) -> str:
    study = review.study
    if review.measurement.fold_overlap is not None:
        return "It judges the ways of training, across folds, and no single fitted model."
    if study.has_runs:
        return "It judges the ways of training, across runs, and no single fitted model."
    return (
        "It judges these fitted models, not how they were trained: for that, give several runs "
        "of each."
    )


def explanation(review: Review, judgement: Judgement) -> str:
    plan, deciding = review.plan, judgement.deciding
    new, old = quoted(judgement.candidate), quoted(review.study.reference)
    metric, gap = label(plan.decider, plan), deciding.interval
    if judgement.facts.ranks_alike:
        sentences = [f"{new} puts every row in the same order as {old}."]
    elif gap.extremes:
        sentences = _between_extremes(review, judgement)
    elif math.isnan(gap.value):
        sentences = [f"The deciding metric, {metric}, is undefined: {_why_undefined(plan)}."]
    else:
        sentences = [
            f"On {metric}{_averaged(review)}, {new} scores {decimal(deciding.new)} and {old} "
            f"{decimal(deciding.old)}: a difference of {signed(gap.value)} "
            f"({percent(plan.settings.confidence)} range {signed(gap.low)} to {signed(gap.high)}).",
            *_meaning(review, judgement),
        ]
        if plan.decider.source == "matched":
            sentences.insert(1, "There, each list is worked only down to its last case needed.")
    if overruled := _overruling(judgement, plan):
        sentences.append(overruled)
    return " ".join(sentences)


def _between_extremes(review: Review, judgement: Judgement) -> list[str]:
    lowest, highest = (
        f"{signed(each.value)} (range {signed(each.low)} to {signed(each.high)})"
        for each in judgement.deciding.interval.extremes
    )
    opening = (
        f"Some flagged rows have no label. On {label(review.plan.decider, review.plan)}, the "
        f"difference of {quoted(judgement.candidate)} from {quoted(review.study.reference)} is "
        f"{lowest} in the worst case, and {highest} in the best."
    )
    if judgement.deciding.judged and not judgement.facts.enough_data:
        return [opening, "The two disagree, so no verdict is given."]
    return [opening, *_meaning(review, judgement)]


def _why_undefined(plan: Plan) -> str:
    if plan.decider.source == "risk":
        return "a model’s scores are not probabilities"
    return (
        "the reference finds no case"
        if plan.decider.source == "matched"
        else "a model has nothing to flag"
    )


def _averaged(review: Review) -> str:
    study, overall, over = review.study, review.overall, []
    folds = overall.subset.rows.keys() - {p.fold for p in overall.left_out(review.plan.decider)}
    if len(study.tasks) > 1:
        over.append(counted(len({fold.task for fold in folds}), "task"))
    if review.measurement.fold_overlap is not None:
        over.append(counted(len({fold.fold for fold in folds}), "fold"))
    if study.has_runs:
        over.append("the runs")
    return f", averaged over {listed(over)}" if over else ""


def _meaning(review: Review, judgement: Judgement) -> list[str]:
    deciding, own = judgement.deciding, rules.own_outcome(judgement.facts)
    if own != "inconclusive":
        return [MEANINGS[own].format(margin=exact(deciding.check.margin))]
    if deciding.lacking:
        sentences = [f"No verdict is given, because {too_little(deciding.lacking, review)}."]
        if review.study.audited:
            sentences.append("An audit says little beyond the question that it was drawn for.")
    else:
        sentences = [
            f"Anything from a loss of {decimal(-deciding.least_gain)} to a gain of "
            f"{decimal(deciding.most_gain)} remains possible."
        ]
    return sentences + (_advice(judgement.advice, review) if judgement.advice else [])


def too_little(lacking: Support, review: Review) -> str:
    unit = (
        f"{'positive' if lacking.positive else 'negative'} "
        f"{'cluster' if review.study.clustered else 'row'}"
    )
    if lacking.units < FEWEST_UNITS:
        verb = "is" if lacking.units == 1 else "are"
        return f"there {verb} only {counted(lacking.units, unit)}, and it takes {FEWEST_UNITS}"
    by = " by their amounts" * (
        review.plan.decider.amount in review.overall.parts[0].sample.amounts
    )
    return (
        f"a few of the {counted(lacking.units, unit)} outweigh the rest{by * lacking.positive}: "
        "they count as "
        f"{math.floor(10 * lacking.effective) / 10:g}, and it takes {FEWEST_EFFECTIVE_UNITS}"
    )


def _advice(advice: Advice, review: Review) -> list[str]:
    plan = review.plan
    nouns = {
        "periods": f"{plan.point.queue}s"
        if plan.point.queue and not plan.settings.period
        else "periods",
        "runs": "runs of each model",
        "clusters": "clusters with true cases",
    }
    needed = listed([f"{need.needed:,} {nouns.get(need.what, need.what)}" for need in advice.needs])
    present = listed([f"{need.present:,}" for need in advice.needs])
    if advice.settles:
        sentences = [
            f"If the difference is as estimated, about {needed} would settle it; this data has "
            f"{present}."
        ]
    else:
        sentences = [
            f"The estimate is too near {'the margin' if plan.settings.margin else 'zero'} to say "
            f"what would settle it; about {needed} would halve the range."
        ]
    if (
        plan.point.counts_rows
        and not plan.point.queue
        and any(need.what not in ("runs", "labelled rows") for need in advice.needs)
    ):
        share = percent(review.measurement.share_worked)
        sentences.append(f"The budget must grow with the data, and stay {share} of the rows.")
    if advice.lacks_negatives:
        sentences.append("The sampled negatives are fewer still, so first keep more of those.")
    if not advice.settles and not plan.settings.margin:
        sentences.append("With --margin, a difference could be shown too small to matter.")
    return sentences


def _overruling(judgement: Judgement, plan: Plan) -> str | None:
    def others(guards: list[Evidence]) -> str:
        return f", and {counted(len(guards) - 1, 'other guard')}" if len(guards) > 1 else ""

    new = quoted(judgement.candidate)
    if failed := judgement.failed_guards:
        return (
            f"{new} {'also ' * (judgement.outcome == 'worse')}fails the "
            f"guard on {watched(failed[0], plan)} ({with_range(failed[0])}){others(failed)}."
        )
    if judgement.outcome == "worse":
        return None
    if unshown := judgement.unshown_guards:
        noun = "guard" if unshown[0].check.role == "decides" else "other guard"
        more = f" The same goes for {counted(len(unshown) - 1, noun)}." if unshown[1:] else ""
        return f"{new} is not shown to be safe: {not_within(unshown[0], plan)}.{more}"
    if rules.own_outcome(judgement.facts) in rules.LEVEL and judgement.unshown_promises:
        return (
            "But the stated thresholds flag other rows: "
            f"{not_within(judgement.unshown_promises[0], plan)}."
        )
    if judgement.money_in_doubt and rules.own_outcome(judgement.facts) != "inconclusive":
        return f"{new} is not shown to be safe: {not_within(judgement.money_in_doubt[0], plan)}."
    if judgement.outcome != rules.own_outcome(judgement.facts):
        return "At the stated thresholds, it may gain more than the margin."
    return None


def not_within(evidence: Evidence, plan: Plan) -> str:
    if evidence.is_suspect and evidence.interval.extremes:
        return f"it may be worse on {watched(evidence, plan)}, depending on rows that have no label"
    if evidence.check.collapses or evidence.has_unproven_loss or is_money_in_doubt(evidence):
        return f"{watched(evidence, plan)} {_falls(evidence)}"
    if not evidence.judged:
        return f"{watched(evidence, plan)} cannot be judged on this data"
    margin = evidence.check.margin
    allowed = f", and {exact(margin)} is acceptable" if margin else ""
    return f"{possible_loss(evidence, plan)} remains possible{allowed}"


def _falls(evidence: Evidence) -> str:
    if evidence.check.sinks_on_few_negatives:
        return f"{change(evidence)}, on too few sampled negatives to be sure: keep more of them"
    if evidence.may_be_only_blunt:
        return (
            f"{change(evidence)}; coarse or top-heavy scores can do that, and this data cannot "
            "tell whether it matters at the cut"
        )
    is_blurred = not evidence.judged or is_thin(evidence) or evidence.check.counts_amounts
    sureness = (
        "though on too little independent data to be sure that it would again"
        if is_blurred
        else "which is unlikely to be chance"
    )
    return f"{change(evidence)}, {sureness}"


def guard_message(guard: Evidence, blocks: bool, is_clustered: bool) -> str:
    if guard.is_suspect and not guard.interval.extremes:
        return f"It {_falls(guard)}."
    if not guard.judged:
        units = "clusters" if is_clustered else "cases"
        cause = f"too few {units}" if guard.lacking else "the cut flags too little here to tell"
        if guard.lacking and guard.lacking.units >= FEWEST_UNITS:
            cause = f"a few {units} outweigh the rest"
        return f"Not judged: {cause}." + " --guard-margin demands that it be." * blocks
    margin = guard.check.margin
    if guard.shown_worse:
        found = f"It is worse{f' by more than {exact(margin)}' if margin else ''}."
    elif guard.is_suspect:
        found = "It is worse in the worst case of the missing labels."
    elif blocks:
        found = f"It is not shown to lose less than {exact(margin)}."
    else:
        found = (
            f"It may lose up to {decimal(-guard.least_gain)}."
            if guard.least_gain < 0
            else "It loses nothing."
        )
    return f"Difference {with_range(guard)}. {found}"


def dissent(found: Dissent) -> str:
    opinions = []
    if found.delong_p is not None:
        shown = p_value(found.delong_p)
        opinions.append(
            f"DeLong’s test (p {'< ' + shown[1:] if shown[0] == '<' else '= ' + shown})"
        )
    if found.standard:
        low, high = map(signed, found.standard)
        opinions.append(f"a plain bootstrap range ({low} to {high})")
    subject = listed(opinions)
    claim = (
        "that there is a difference" if found.cause in ("margin", "other metric") else "otherwise"
    )
    verb = "say" if len(opinions) > 1 else "says"
    return f"{subject[0].upper()}{subject[1:]} {verb} {claim}, but {CAUSES[found.cause]}."
