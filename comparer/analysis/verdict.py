"""The verdict's rules, as data: what decides, what guards, and what each interval means."""

from collections.abc import Callable
from dataclasses import dataclass

from comparer.analysis.deciders import MATCHED_PRECISION
from comparer.analysis.metrics import direction
from comparer.document.types import Outcome
from comparer.options.settings import Settings

# By kind of operating point: the deciding metric, and why.
DECIDERS: dict[str | None, tuple[str, str]] = {
    "budget": ("precision", "the workload is fixed, so what counts is how much of it is real"),
    "at_recall": ("precision", "the cases to find are fixed, so fewer false alerts is the gain"),
    "at_fpr": ("recall", "the false alerts are fixed, so more cases found is the gain"),
    "cost": ("expected_cost", "the costs of both kinds of error were given"),
    "threshold": (
        MATCHED_PRECISION,
        "precision at fixed thresholds alone would reward a model for flagging less",
    ),
    None: ("average_precision", "no operating point was named, and it weighs the top of the list"),
}

PASSING: dict[str, set[Outcome]] = {
    "better": {"better"},
    "non-inferior": {"better", "non_inferior", "equivalent"},
    "not-worse": {"better", "non_inferior", "equivalent", "inconclusive"},
}


@dataclass(frozen=True)
class Evidence:
    """The interval of a difference, signed so that up is good. Undefined ends are NaN."""

    low: float
    high: float
    margin: float
    enough_units: bool
    ranks_alike: bool = False


# The first that fits.
RULES: tuple[tuple[Outcome, Callable[[Evidence], bool]], ...] = (
    ("equivalent", lambda e: e.ranks_alike),
    ("inconclusive", lambda e: not e.enough_units),
    ("equivalent", lambda e: -e.margin < e.low and e.high < e.margin),
    ("better", lambda e: e.low > 0),
    ("worse", lambda e: e.high < 0),
    ("non_inferior", lambda e: e.low > -e.margin),
    ("inconclusive", lambda e: True),
)


def deciding_metric(settings: Settings) -> tuple[str, str]:
    if settings.decide_on:
        return settings.decide_on, "it was named with --decide-on"
    return DECIDERS[settings.operating_point]


def guard_metrics(settings: Settings) -> list[str]:
    """The guards on all the rows. Slices add their own."""
    if settings.threshold:
        return ["precision", "recall"]
    return [] if settings.operating_point or settings.decide_on else ["roc_auc"]


def margin_for(metric: str, settings: Settings) -> float:
    """The margin, if this metric has the deciding metric's units."""
    units = {
        each.replace(MATCHED_PRECISION, "precision")
        for each in (metric, deciding_metric(settings)[0])
    }
    return (settings.margin or 0.0) if len(units) == 1 else 0.0


def upwards(metric: str, low: float, high: float) -> tuple[float, float]:
    return (low, high) if direction(metric) > 0 else (-high, -low)


def is_shown_worse(metric: str, low: float, high: float, settings: Settings) -> bool:
    return upwards(metric, low, high)[1] < -margin_for(metric, settings)


def outcome(evidence: Evidence, guard_is_worse: bool = False) -> Outcome:
    plain = next(name for name, fits in RULES if fits(evidence))
    return "mixed" if guard_is_worse and plain != "worse" else plain
