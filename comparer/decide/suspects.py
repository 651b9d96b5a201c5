"""Which checks of a family show a loss that their ranges, if they have any, are too blunt for."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scipy import special

from comparer.decide.checks import Check, Evidence
from comparer.decide.floods import FALSE_ALERTS
from comparer.decide.unproven import is_rounding
from comparer.measure.metrics import PRECISION
from comparer.stats.intervals import NEGLIGIBLE, critical_value
from comparer.stats.support import FEWEST_UNITS

# Above this chance a check plainly gains, so it cannot raise a false alarm and need not be counted.
PLAIN_GAIN = 0.9
# A range of money is blurred if it allows a loss of this share of the reference's amount.
BLURRED = 0.1
# To lose this share of what is guarded is too costly to pass on a close call.
GRAVE = 0.25


@dataclass(frozen=True)
class _Chances:
    """Of so large a loss, if the check were truly on its margin."""

    by_spread: float
    by_rows: float

    @property
    def least(self) -> float:
        return min(self.by_spread, self.by_rows)


def with_suspects(
    family: Sequence[Evidence],
    confidence: float,
    beside: Sequence[Evidence] = (),
    would_pass: bool = False,
) -> list[Evidence]:
    """Of one candidate, which `would_pass` if its deciding metric is shown within the margin.

    The checks `beside` them only tell how much the repeats vary.
    """
    luck = _Luck([*family, *beside])
    chances = [
        _chances(each, luck.apart_from(each), luck.others_than(each) if would_pass else 0)
        for each in family
    ]
    at_risk = _places_at_risk(family, chances)
    kinds = len({_kind(each, would_pass) for each in family})
    whole = PLAIN_GAIN * (1 - confidence) / 2

    def judged(evidence: Evidence, own: _Chances) -> Evidence:
        share = whole / kinds / max(at_risk[evidence.check.metric.key], 1)
        raised = _raised(share, whole, evidence)
        variance = evidence.interval.variance
        trusts_spread = is_thin(evidence) or (would_pass and variance and variance.repeats)
        sharp = own.least if trusts_spread and not evidence.check.has_rough_spread else own.by_rows
        by_range = _by_range(evidence, confidence) if evidence.check.subset.is_group else 1.0
        # Among level models, every range at the raised bar would give too many false alarms.
        is_unlikely = sharp < raised or by_range < (raised if would_pass else share)
        return replace(evidence, is_unlikely=bool(is_unlikely), chance=min(sharp, by_range))

    return list(map(judged, family, chances, strict=True))


def smaller_families(checks: list[Check], would_pass: bool) -> list[list[Check]]:
    """To be judged apart as well, so that more guards do not let in a model that these turn away.

    A level model is spared each column's own false alarms, which would add up.
    """
    unsliced = [check for check in checks if check.subset.column is None]
    ungrouped = [check for check in unsliced if not check.subset.is_group]
    columns = dict.fromkeys(check.subset.column for check in checks) if would_pass else {}
    by_column = [
        [check for check in checks if check.subset.column in (None, column)] for column in columns
    ]
    families = dict.fromkeys(map(tuple, [*by_column, unsliced, ungrouped]))
    return [list(family) for family in families if len(family) < len(checks)]


def closest_call(guards: Sequence[Evidence], confidence: float) -> Evidence | None:
    """The group's loss that is least like chance, if only the number of guards excuses it."""
    of_groups = [guard for guard in guards if guard.check.subset.is_group]
    close = [guard for guard in of_groups if guard.chance < (1 - confidence) / 2]
    return min(close, key=lambda guard: guard.chance, default=None)


def is_money_in_doubt(guard: Evidence) -> bool:
    """A dozen cases may carry it, too few to prove a fall. No model is let in at that risk."""
    loss = guard.loss_beyond_margin
    falls = loss > 0 and not is_rounding(loss, guard.old)
    return guard.check.is_of_all_the_money and falls and _is_blurred(guard)


def _places_at_risk(family: Sequence[Evidence], chances: Sequence[_Chances]) -> dict[str, int]:
    """By metric. A place that is not guarded on it counts unless all of its guards plainly gain."""
    by_place: dict[object, dict[str, float]] = defaultdict(dict)
    for each, own in zip(family, chances, strict=True):
        by_place[each.check.subset.place][each.check.metric.key] = own.least
    at_risk = {
        key: sum(own.get(key, min(own.values())) < PLAIN_GAIN for own in by_place.values())
        for key in {each.check.metric.key for each in family}
    }
    if FALSE_ALERTS.key in at_risk:
        # Half of the level groups lose precision by chance, so there are about twice as many.
        losing = {each.check.subset.place for each in family if each.check.may_flood}
        at_risk[FALSE_ALERTS.key] = min(at_risk[FALSE_ALERTS.key], 2 * len(losing))
    return at_risk


def _kind(evidence: Evidence, would_pass: bool) -> str:
    """Each kind gets an equal part of the chance of a false alarm."""
    if evidence.check.counts_amounts:
        return "money"
    # Guards on all the rows are judged apart as well, which adds false alarms among level models.
    return "cases" if would_pass or evidence.check.subset.is_group else "overall"


def _raised(share: float, whole: float, evidence: Evidence) -> float:
    """Its share of the `whole` chance of a false alarm, where more is at stake."""
    check = evidence.check
    is_grave = check.role == "guards" and evidence.loss_beyond_margin > GRAVE * abs(evidence.old)
    if check.is_of_all_the_money:  # more groups must not blunt it
        return math.inf if is_grave else whole
    # A group's money swings that far by chance.
    return 2 * share if is_grave and not check.counts_amounts else share


def _by_range(evidence: Evidence, confidence: float) -> float:
    """The chance at which its range, if widened for fewer guards, would just show the loss."""
    loss = evidence.loss_beyond_margin
    if not (evidence.judged and loss > 0) or is_rounding(loss, evidence.old):
        return 1.0
    reach = max(evidence.most_gain - evidence.gain, NEGLIGIBLE)
    return float(special.ndtr(-critical_value(confidence) * evidence.widening * loss / reach))


def is_thin(evidence: Evidence) -> bool:
    """Few degrees of freedom can stretch a range beyond even a ruinous loss."""
    variance = evidence.interval.variance
    return variance is not None and variance.freedom < FEWEST_UNITS - 1


def _chances(evidence: Evidence, luck: float, lenders: int) -> _Chances:
    variance, by_rows = evidence.interval.variance, _by_rows(evidence)
    if not (evidence.judged and variance):
        return _Chances(1.0, by_rows)
    if is_rounding(loss := evidence.loss_beyond_margin, evidence.old):
        could_differ = not is_rounding(math.sqrt(variance.resampled), evidence.old)
        return _Chances(0.5 if could_differ else 1.0, 1.0)
    spread = max(math.sqrt(variance.steadied(luck, lenders)), NEGLIGIBLE)
    # The rows know nothing of the variation between runs, folds or periods.
    in_rows = min(1.0, max(math.sqrt(variance.resampled), NEGLIGIBLE) / spread)
    return _Chances(special.ndtr(-loss / spread), special.ndtr(in_rows * special.ndtri(by_rows)))


def _is_blurred(evidence: Evidence) -> bool:
    possible_loss = -evidence.least_gain - evidence.check.margin
    return not evidence.judged or possible_loss > BLURRED * abs(evidence.old)


def _by_rows(evidence: Evidence) -> float:
    check = evidence.check
    if not (check.counts_amounts and _is_blurred(evidence)):
        return check.by_swaps
    return min(1.0, 2 * min(check.by_swaps, check.by_large_cases))


def _pool(evidence: Evidence) -> str:
    """False alerts are watched only where they rise, so precision tells how much they vary."""
    metric = evidence.check.metric
    return (PRECISION if metric is FALSE_ALERTS else metric).key


class _Luck:
    """Two folds say little of the luck in one slice, but ten slices together say much."""

    def __init__(self, checks: Sequence[Evidence]) -> None:
        self._sums: dict[str, float] = defaultdict(float)
        self._counts: dict[str, int] = defaultdict(int)
        for each in checks:
            if variance := each.interval.variance:
                self._sums[_pool(each)] += variance.beyond_rows
                self._counts[_pool(each)] += 1

    def others_than(self, evidence: Evidence) -> int:
        return max(0, self._counts[_pool(evidence)] - 1)

    def apart_from(self, evidence: Evidence) -> float:
        """How many times the rows' variance the metric's other checks see between repeats."""
        key, variance = _pool(evidence), evidence.interval.variance
        if not (variance and (others := self.others_than(evidence))):
            return 1.0
        luck = max(1.0, (self._sums[key] - variance.beyond_rows) / others)
        # What is beyond its own standard error is training's luck, which folds partly share.
        shared = max(0.0, luck - 1 - math.sqrt(2 / others / variance.freedom))
        return luck + (variance.correction - 1) * shared
