"""A group's ranking stands in for what its cut cannot show. When it is judged, and how strictly."""

from dataclasses import dataclass, replace
from statistics import fmean

from comparer.decide.checks import Check, Evidence, on_all_rows
from comparer.decide.few_negatives import NEGATIVES_THAT_TELL
from comparer.decide.surest_alerts import falls_behind
from comparer.decide.suspects import GRAVE
from comparer.decide.tallies import finds_far_more, loses_precision, rows_of_false_alerts
from comparer.measure.metrics import METRICS
from comparer.measure.values import Values
from comparer.phrasing import significant
from comparer.stats.halving import MOST_KEPT
from comparer.stats.ranking import tied_pairs
from comparer.stats.support import FEWEST_UNITS

RANKING, STANDING = METRICS["roc_auc"], METRICS["standing"]
# A far worse ranking has this many times the pairs in the wrong order.
FAR_WORSE = 1.5
# A group is given up if the candidate's recall there is at most this share of its overall one.
GIVEN_UP = 0.25


@dataclass(frozen=True)
class OverallFall:
    """Coarse or top-heavy scores lose ROC-AUC everywhere, and may still be as good at the cut."""

    size: float = 0.0
    is_harmless: bool = False
    is_from_ties: bool = False
    """Whether the candidate's ties, in their best order, would make it up."""

    @classmethod
    def of(cls, overall: Values, candidate: str) -> OverallFall:
        new, old = overall.new_and_old(candidate, RANKING)
        if overall.measurement.plan.decider.source == "curve" or not new < old:
            return cls()
        is_from_ties = new + _tied_pairs(overall, candidate) / 2 >= old
        is_harmless = _holds_at_the_cut(overall, candidate, is_from_ties)
        return cls(significant(old - new, 2), is_harmless, is_from_ties)

    @property
    def harmless(self) -> float:
        return self.size if self.is_harmless else 0.0

    def applied_to(self, check: Check, values: Values, overall: Values) -> Check:
        """`values` are those of the check's group."""
        if check.metric not in (RANKING, STANDING) or check.must_show or self.size <= check.margin:
            return check
        if self.is_harmless and not _is_given_up(values, overall, check.candidate):
            return replace(check, margin=self.size)
        return replace(check, overall_fall=self.size)


def _holds_at_the_cut(overall: Values, candidate: str, is_from_ties: bool) -> bool:
    plan = overall.measurement.plan
    deciding = on_all_rows(overall, candidate, plan.decider, "decides")
    if not is_from_ties:  # then a model that is also behind at the cut is just a weaker one
        return _rules_out_harm(deciding) and deciding.loss_beyond_margin <= 0
    # To match the reference's recall, resamples may reach into a tie below the stated threshold.
    as_stated = [on_all_rows(overall, candidate, each, "decides") for each in plan.promises]
    return _rules_out_harm(deciding) or (bool(as_stated) and all(map(_rules_out_harm, as_stated)))


def _rules_out_harm(evidence: Evidence) -> bool:
    possible_loss = -evidence.least_gain - evidence.check.margin
    return evidence.judged and possible_loss < GRAVE * abs(evidence.old)


def _is_given_up(values: Values, overall: Values, candidate: str) -> bool:
    recall = values.measurement.plan.recall
    new, old = values.new_and_old(candidate, recall)
    return not (new > MOST_KEPT * old or new > GIVEN_UP * overall.of(candidate, recall).value)


def _tied_pairs(values: Values, model: str) -> float:
    runs = [(part, run) for part in values.parts_of(model) for run in part.fold.runs[model]]
    return fmean(tied_pairs(part.sample, run.ranking) for part, run in runs)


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
