"""A group's ranking stands in for what its cut cannot show. When it is judged, and how strictly."""

from dataclasses import replace

from comparer.decide.checks import Check, make_check, weigh
from comparer.decide.few_negatives import NEGATIVES_THAT_TELL
from comparer.decide.surest_alerts import falls_behind
from comparer.decide.suspects import GRAVE
from comparer.decide.tallies import finds_far_more, loses_precision, rows_of_false_alerts
from comparer.measure.metrics import METRICS
from comparer.measure.values import Values
from comparer.phrasing import significant
from comparer.stats.halving import MOST_KEPT
from comparer.stats.support import FEWEST_UNITS

RANKING, STANDING = METRICS["roc_auc"], METRICS["standing"]
# A far worse ranking has this many times the pairs in the wrong order.
FAR_WORSE = 1.5


def harmless_fall(overall: Values, candidate: str) -> float:
    """Coarse or top-heavy scores lose ROC-AUC everywhere, and may still be as good at the cut."""
    plan = overall.measurement.plan
    new, old = overall.new_and_old(candidate, RANKING)
    if plan.decider.source == "curve" or not new < old:
        return 0.0
    check = make_check(plan, plan.decider, overall.subset, candidate, "decides")
    (at_the_cut,) = weigh([check], overall)
    rules_out_harm = at_the_cut.least_gain + check.margin > -GRAVE * abs(at_the_cut.old)
    holds = at_the_cut.judged and at_the_cut.loss_beyond_margin <= 0 and rules_out_harm
    return significant(old - new, 2) if holds else 0.0


def with_fall_allowed(check: Check, values: Values, harmless: float) -> Check:
    """`values` are those of its group, in which the candidate must keep over half of the finds."""
    if check.metric not in (RANKING, STANDING) or check.must_show or harmless <= check.margin:
        return check
    new, old = values.new_and_old(check.candidate, values.measurement.plan.recall)
    return replace(check, margin=harmless) if new > MOST_KEPT * old else check


def is_ranked_far_worse(values: Values, candidate: str, harmless: float) -> bool:
    """In a slice or task, and so that its other guards may miss it."""
    plan = values.measurement.plan
    has_rows = min(values.rows_of(positive=True), values.rows_of(positive=False)) >= FEWEST_UNITS
    if not (has_rows and plan.supports(RANKING)):
        return False
    # On a few dozen rare cases, only ROC-AUC can show even a fall to chance.
    may_halve = plan.decider.source == "curve" or values.subset.task is not None
    if may_halve and _halves_its_lead(values, candidate, harmless):
        return True
    if not _is_hidden_at_the_cut(values, candidate):
        return False
    new, old = values.new_and_old(candidate, RANKING)
    is_far_worse = 1 - new > FAR_WORSE * (1 - old) or _halves_its_lead(values, candidate)
    return is_far_worse and falls_behind(values, candidate)


def _halves_its_lead(values: Values, candidate: str, harmless: float = 0.0) -> bool:
    new, old = (area - 0.5 for area in values.new_and_old(candidate, RANKING))
    return old > harmless and new <= MOST_KEPT * (old - harmless)


def _is_hidden_at_the_cut(values: Values, candidate: str) -> bool:
    """Flagging far more of a group finds more with any ranking, and thinning blurs the price."""
    if values.has_thinned_negatives:
        _, in_use = rows_of_false_alerts(values, candidate)
        if in_use < NEGATIVES_THAT_TELL:
            return True
    return finds_far_more(values, candidate) and loses_precision(values, candidate)
