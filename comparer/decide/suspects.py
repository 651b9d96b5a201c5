"""Which checks of a family show a loss that their ranges, if they have any, are too blunt for."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from scipy import special

from comparer.decide.checks import Evidence
from comparer.decide.unproven import is_rounding
from comparer.stats.intervals import NEGLIGIBLE
from comparer.stats.support import FEWEST_UNITS

# Above this chance a check plainly gains, so it cannot raise a false alarm and need not be counted.
PLAIN_GAIN = 0.9
# A range of money is blurred if it allows a loss of this share of the reference's amount.
BLURRED = 0.1
# To lose this share of what is guarded is too costly to pass on a close call.
GRAVE = 0.25


def with_suspects(
    family: Sequence[Evidence], confidence: float, beside: Sequence[Evidence] = ()
) -> list[Evidence]:
    """Of one candidate. The checks `beside` them only tell how much the repeats vary."""
    luck = _Luck([*family, *beside])
    chances = [_chances(each, luck.apart_from(each)) for each in family]
    at_risk = {
        each.check.subset.place
        for each, own in zip(family, chances, strict=True)
        if min(own) < PLAIN_GAIN
    }
    alone = PLAIN_GAIN * (1 - confidence) / 2
    return [
        replace(each, is_unlikely=_is_unlikely(each, *own, alone, len(at_risk)))
        for each, own in zip(family, chances, strict=True)
    ]


def is_money_in_doubt(guard: Evidence) -> bool:
    """A dozen cases may carry it, too few to prove a fall. No model is let in at that risk."""
    loss = guard.loss_beyond_margin
    falls = loss > 0 and not is_rounding(loss, guard.old)
    return guard.check.is_of_all_the_money and falls and _is_blurred(guard)


def _is_unlikely(
    evidence: Evidence, by_spread: float, by_rows: float, alone: float, places: int
) -> bool:
    """`alone` is the chance of a false alarm that the places share."""
    check, tail = evidence.check, alone / max(places, 1)
    is_grave = check.role == "guards" and evidence.loss_beyond_margin > GRAVE * abs(evidence.old)
    if check.is_of_all_the_money:
        # More groups must not blunt the guard on all the money.
        tail = math.inf if is_grave else alone
    elif is_grave and not check.counts_amounts:  # a group's money swings that far by chance
        tail *= 2
    return bool(by_rows < tail or (by_spread < tail and _is_thin(evidence)))


def _is_thin(evidence: Evidence) -> bool:
    """Few degrees of freedom can stretch a range beyond even a ruinous loss."""
    variance = evidence.interval.variance
    return variance is not None and variance.freedom < FEWEST_UNITS - 1


def _chances(evidence: Evidence, luck: float) -> tuple[float, float]:
    """Of so large a loss, if it were truly on the margin: by its variance, and by its rows."""
    variance, by_rows = evidence.interval.variance, _by_rows(evidence)
    if not (evidence.judged and variance):
        return 1.0, by_rows
    if is_rounding(loss := evidence.loss_beyond_margin, evidence.old):
        return 1.0, 1.0
    spread = max(math.sqrt(variance.steadied(luck)), NEGLIGIBLE)
    # The rows know nothing of the variation between runs, folds or periods.
    in_rows = min(1.0, max(math.sqrt(variance.resampled), NEGLIGIBLE) / spread)
    return special.ndtr(-loss / spread), special.ndtr(in_rows * special.ndtri(by_rows))


def _is_blurred(evidence: Evidence) -> bool:
    possible_loss = -evidence.least_gain - evidence.check.margin
    return not evidence.judged or possible_loss > BLURRED * abs(evidence.old)


def _by_rows(evidence: Evidence) -> float:
    check = evidence.check
    if not (check.counts_amounts and _is_blurred(evidence)):
        return check.by_swaps
    return min(1.0, 2 * min(check.by_swaps, check.by_large_cases))


class _Luck:
    """Two folds say little of the luck in one slice, but ten slices together say much."""

    def __init__(self, checks: Sequence[Evidence]) -> None:
        self._sums: dict[str, float] = defaultdict(float)
        self._counts: dict[str, int] = defaultdict(int)
        for each in checks:
            if variance := each.interval.variance:
                self._sums[each.check.metric.key] += variance.beyond_rows
                self._counts[each.check.metric.key] += 1

    def apart_from(self, evidence: Evidence) -> float:
        """How many times the rows' variance the metric's other checks see between repeats."""
        key, variance = evidence.check.metric.key, evidence.interval.variance
        if not (variance and (others := self._counts[key] - 1)):
            return 1.0
        luck = max(1.0, (self._sums[key] - variance.beyond_rows) / others)
        # What is beyond its own standard error is training's luck, which folds partly share.
        shared = max(0.0, luck - 1 - math.sqrt(2 / others / variance.freedom))
        return luck + (variance.correction - 1) * shared
