"""The verdict's rules, as data: what an interval means, and what each gate lets through."""

from collections.abc import Callable
from dataclasses import dataclass

from comparer.document.types import Outcome

LEVEL: set[Outcome] = {"non_inferior", "equivalent"}
PASSING: dict[str, set[Outcome]] = {
    "better": {"better"},
    "non-inferior": {"better", *LEVEL},
    "not-worse": {"better", *LEVEL, "inconclusive"},
}


@dataclass(frozen=True)
class Facts:
    low: float
    high: float
    """The ends of the deciding interval, signed so that up is good. NaN if undefined."""
    margin: float
    enough_data: bool = True
    ranks_alike: bool = False
    guard_is_worse: bool = False
    guard_is_unshown: bool = False
    """A guard is suspect, or had to be shown within a bound and was not."""
    promise_is_unshown: bool = False
    """What the stated thresholds flag is not shown to be within the margin."""
    promise_may_gain: bool = False
    """It may be better by more than the margin."""
    money_is_in_doubt: bool = False
    """It falls on these rows, and may fall far."""


# The first that fits gives the deciding metric's own outcome.
RULES: tuple[tuple[Outcome, Callable[[Facts], bool]], ...] = (
    ("equivalent", lambda f: f.ranks_alike),
    ("inconclusive", lambda f: not f.enough_data),
    ("equivalent", lambda f: -f.margin < f.low and f.high < f.margin),
    ("better", lambda f: f.low > 0),
    ("worse", lambda f: f.high < 0),
    ("non_inferior", lambda f: f.low > -f.margin),
    ("inconclusive", lambda f: True),
)
# The first that fits overrules it.
OVERRULES: tuple[tuple[Outcome, Callable[[Outcome, Facts], bool]], ...] = (
    ("worse", lambda own, f: own == "worse"),
    ("mixed", lambda own, f: f.guard_is_worse),
    ("inconclusive", lambda own, f: f.guard_is_unshown),
    ("inconclusive", lambda own, f: own in LEVEL and f.promise_is_unshown),
    ("inconclusive", lambda own, f: f.money_is_in_doubt),
    ("non_inferior", lambda own, f: own == "equivalent" and f.promise_may_gain),
)


def own_outcome(facts: Facts) -> Outcome:
    return next(name for name, fits in RULES if fits(facts))


def outcome(facts: Facts) -> Outcome:
    own = own_outcome(facts)
    return next((name for name, fits in OVERRULES if fits(own, facts)), own)


def passes(facts: Facts, rule: str | None) -> bool:
    """Without a rule: whether it is neither worse nor mixed."""
    found = outcome(facts)
    if rule and found == "inconclusive" and (facts.guard_is_unshown or not facts.enough_data):
        return False
    return found in PASSING[rule or "not-worse"]
