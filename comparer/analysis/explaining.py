"""The verdict in words: the headline, each outcome's reason and the gate's last line."""

import math

from comparer.analysis import verdict
from comparer.analysis.judging import Judge, Judged
from comparer.analysis.metrics import direction, label
from comparer.analysis.scope import FEWEST_UNITS
from comparer.document import types as doc
from comparer.phrasing import counted, decimal, exact, outcome_word, percent, quoted, signed

HEADLINES: dict[doc.Outcome, str] = {
    "better": "replace {old} with {new}{threshold}.",
    "non_inferior": "keep {old}, unless {new} has other merits. It is no worse, within the margin.",
    "equivalent": "keep {old}, unless {new} has other merits. The two are equivalent.",
    "inconclusive": "keep {old} for now. This data cannot tell whether {new} is better.",
    "mixed": "keep {old} for now. {new} does worse on {guard}.",
    "worse": "keep {old}. {new} is worse.",
}


def headline(reference: str, featured: Judged, needs_new_threshold: bool) -> str:
    return "Recommended: " + HEADLINES[featured.outcome].format(
        old=quoted(reference),
        new=quoted(featured.model.name),
        threshold=", at a new threshold" if needs_new_threshold else "",
        guard=next((guard.description for guard in featured.failed_guards), ""),
    )


def explanation(judge: Judge, judged: Judged) -> str:
    settings, reference = judge.settings, judge.evaluation.reference
    new, old = quoted(judged.model.name), quoted(reference.name)
    metric, gap = label(judge.metric, settings), judged.differences[judge.metric]
    if judged.evidence.ranks_alike:
        sentences = [f"{new} puts every row in the same order as {old}."]
    elif math.isnan(gap.value):
        sentences = [f"The deciding metric, {metric}, is undefined: a model has nothing to flag."]
    else:
        values = [decimal(m.metrics[judge.metric].value) for m in (judged.model, reference)]
        sentences = [
            f"On {metric}, {new} scores {values[0]} and {old} {values[1]}: a difference of "
            f"{signed(gap.value)} ({percent(settings.confidence)} range {signed(gap.low)} to "
            f"{signed(gap.high)}).",
            *_meaning(judge, judged),
        ]
    if guards := judged.failed_guards:
        worst = guards[0].difference
        others = f", and {counted(len(guards) - 1, 'other guard')}" if len(guards) > 1 else ""
        sentences.append(
            f"It {'also ' * (judged.outcome == 'worse')}fails the guard on {guards[0].description} "
            f"({signed(worst.value)}, range {signed(worst.low)} to {signed(worst.high)}){others}."
        )
    return " ".join(sentences)


def _meaning(judge: Judge, judged: Judged) -> list[str]:
    evidence, scope = judged.evidence, judge.evaluation.scope
    margin = f"the margin of {exact(evidence.margin)}"
    plain = verdict.outcome(evidence)
    if plain != "inconclusive":
        return {
            "better": ["The whole range is a gain."],
            "worse": ["The whole range is a loss."],
            "equivalent": [f"The whole range lies within {margin}."],
            "non_inferior": [f"A gain is not shown, but any loss is smaller than {margin}."],
        }[plain]
    if evidence.enough_units:
        sentences = [
            f"Anything from a loss of {decimal(-evidence.low)} to a gain of "
            f"{decimal(evidence.high)} remains possible."
        ]
    else:
        side, size = min(
            ("positive", scope.positive), ("negative", scope.negative), key=lambda s: s[1].units
        )
        units = counted(size.units, f"{side} {'cluster' if scope.clustered else 'row'}")
        sentences = [f"With only {units}, no verdict is given: that takes {FEWEST_UNITS}."]
    if judged.positives_needed:
        sentences.append(
            f"If the difference is as estimated, about {judged.positives_needed:,} true cases "
            f"would settle it; this data has {int(scope.sample.positive.sum()):,}."
        )
    elif judged.outcome == "inconclusive" and evidence.enough_units:
        hint = "" if evidence.margin else " With --margin, it could be shown too small to matter."
        sentences.append(f"No practical amount of data would settle so small a difference.{hint}")
    return sentences


def gate(judge: Judge, all_judged: list[Judged]) -> doc.Gate | None:
    if not (rule := judge.settings.require):
        return None
    misses = {
        judged.model.name: _miss(judge, judged, rule)
        for judged in all_judged
        if judged.outcome not in verdict.PASSING[rule]
    }
    if not misses:
        return doc.Gate(rule, True, {}, f"Gate passed: every candidate meets --require {rule}.")
    return doc.Gate(rule, False, misses, f"Gate failed: {' '.join(misses.values())}")


def _miss(judge: Judge, judged: Judged, rule: str) -> str:
    evidence, metric = judged.evidence, label(judge.metric, judge.settings)
    bar = -evidence.margin if rule == "non-inferior" else 0.0
    gap = judged.differences[judge.metric]
    if judged.outcome == "mixed":
        guard = judged.failed_guards[0]
        loss = decimal(abs(guard.difference.value or 0))
        cause = f"the guard on {guard.description} is worse by {loss}"
    elif evidence.ranks_alike:
        cause = "it ranks every row as the reference does, a gain of 0"
    elif not evidence.enough_units:
        cause = f"there are fewer than {FEWEST_UNITS} positive or negative units"
    elif math.isnan(gap.value):
        cause = f"{metric} is undefined"
    elif rule == "not-worse":
        loss, least = decimal(abs(gap.value)), decimal(-evidence.high)
        cause = f"{metric} is worse by {loss}, and by at least {least}"
    elif evidence.low > bar:
        cause = f"its gain in {metric}, at most {decimal(evidence.high)}, is within the margin"
    else:
        sign = direction(judge.metric)
        cause = (
            f"the range of its difference in {metric} reaches {signed(sign * evidence.low)}, "
            f"{decimal(bar - evidence.low)} short of clearing {signed(sign * bar)}"
        )
    outcome = outcome_word(judged.outcome)
    return f"{quoted(judged.model.name)} is {outcome} and misses --require {rule}: {cause}."
