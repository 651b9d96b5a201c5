"""A group's ranking stands in for what its cut cannot show. When it is judged, and how strictly."""

from dataclasses import replace
from functools import cached_property

from scipy import special

from comparer.decide.checks import Check, on_all_rows
from comparer.decide.few_negatives import NEGATIVES_THAT_TELL
from comparer.decide.surest_alerts import falls_behind
from comparer.decide.suspects import GRAVE
from comparer.decide.tallies import finds_far_more, loses_precision, rows_of_false_alerts
from comparer.measure.metrics import METRICS
from comparer.measure.ties import Ties
from comparer.measure.values import Values
from comparer.phrasing import significant
from comparer.stats.halving import MOST_KEPT
from comparer.stats.intervals import NEGLIGIBLE
from comparer.stats.support import FEWEST_UNITS

RANKING, STANDING = METRICS["roc_auc"], METRICS["standing"]
# A far worse ranking has this many times the pairs in the wrong order.
FAR_WORSE = 1.5
# A group is given up if the candidate's recall there is at most this share of its overall one.
GIVEN_UP = 0.25
# Or if its alerts there may be random. Ties would hide that, where they take in nearly every row.
BETTER_THAN_RANDOM = 0.05


class Bluntness:
    """Coarse or top-heavy scores lose ROC-AUC everywhere, and may still be as good at the cut."""

    def __init__(self, overall: Values, candidate: str) -> None:
        self._overall, self._candidate = overall, candidate
        self._ties = Ties(overall, candidate)
        new, old = overall.new_and_old(candidate, RANKING)
        self.cost_of_ties = self._ties.cost_in(overall)
        self._beyond_ties = max(0.0, old - new - self.cost_of_ties)

    def harmless_fall(self, values: Values) -> float:
        return self._fall(values) if self._holds_at_the_cut else 0.0

    def applied_to(self, check: Check, values: Values) -> Check:
        """`values` are those of the check's subset."""
        if check.metric not in (RANKING, STANDING) or check.must_show:
            return check
        if (fall := self._fall(values)) <= check.margin:
            return check
        if self._holds_at_the_cut and not _is_given_up(values, self._overall, self._candidate):
            return replace(check, margin=fall)
        return replace(check, blunt_fall=fall)

    def _fall(self, values: Values) -> float:
        """Ties cost most in a group that scores low, where they take in nearly every row."""
        return significant(self._beyond_ties + self._ties.cost_in(values), 2)

    @cached_property
    def _holds_at_the_cut(self) -> bool:
        decider = self._overall.measurement.plan.decider
        found = on_all_rows(self._overall, self._candidate, decider, "decides")
        rules_out_harm = found.least_gain + found.check.margin > -GRAVE * abs(found.old)
        return found.judged and found.loss_beyond_margin <= NEGLIGIBLE and rules_out_harm


def bluntness_of(overall: Values) -> dict[str, Bluntness]:
    """By candidate. Where an area decides, a ranking counts for its own sake."""
    plan = overall.measurement.plan
    if plan.decider.source == "curve" or not plan.supports(RANKING):
        return {}
    return {name: Bluntness(overall, name) for name in overall.study.candidates}


def _is_given_up(values: Values, overall: Values, candidate: str) -> bool:
    recall = values.measurement.plan.recall
    new, old = values.new_and_old(candidate, recall)
    finds_enough = new > MOST_KEPT * old or new > GIVEN_UP * overall.of(candidate, recall).value
    return not (finds_enough and _chance_at_random(values, candidate) < BETTER_THAN_RANDOM)


def _chance_at_random(values: Values, candidate: str) -> float:
    """That as many alerts, picked at random among the sample's rows, would find as many cases."""
    parts = values.parts_of(candidate)
    if not (finds := values.cases_found(candidate)):
        return 1.0
    alerts = sum(part.rows_flagged(candidate) for part in parts) / values.repeats_of_a_row
    share = sum(part.cases for part in parts) / sum(len(part.sample.positive) for part in parts)
    return float(special.betainc(finds, alerts - finds + 1, share))


def is_ranked_far_worse(values: Values, candidate: str, blunt: Bluntness | None) -> bool:
    """In a slice or task, and so that its other guards may miss it."""
    plan = values.measurement.plan
    has_rows = min(values.rows_of(positive=True), values.rows_of(positive=False)) >= FEWEST_UNITS
    if not (has_rows and plan.supports(RANKING)):
        return False
    # On a few dozen rare cases, only ROC-AUC can show even a fall to chance.
    may_halve = plan.decider.source == "curve" or values.subset.task is not None
    harmless = blunt.harmless_fall(values) if blunt and may_halve else 0.0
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
