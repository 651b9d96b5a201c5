"""What would settle an inconclusive comparison, if the true difference is the estimated one."""

import math
from dataclasses import dataclass
from statistics import harmonic_mean
from typing import Literal

from scipy import special

from comparer.decide.checks import Evidence
from comparer.measure.values import Values
from comparer.phrasing import significant
from comparer.stats.intervals import critical_value
from comparer.stats.support import FEWEST_EFFECTIVE_UNITS, FEWEST_UNITS
from comparer.stats.variation import Variance

POWER = 0.8
# Beyond this many times the present data, the estimate is too near zero to advise from.
LARGEST_GROWTH = 100
HALVING_GROWTH = 4

type Lack = Literal["true cases", "clusters", "periods", "runs", "labelled rows"]


@dataclass(frozen=True)
class Need:
    what: Lack
    needed: int
    present: int


@dataclass(frozen=True)
class Advice:
    needs: list[Need]
    """All of them together."""
    settles: bool
    """Otherwise they would only halve the range."""
    positives: int | None = None
    runs: int | None = None
    lacks_negatives: bool = False
    """Whether thinning has left fewer of them than there are true cases."""


def advise(deciding: Evidence, overall: Values, widening: float) -> Advice | None:
    if not (variance := deciding.interval.variance):
        return None
    growth = _growth(deciding, overall.settings.confidence, widening)
    settles = growth <= LARGEST_GROWTH
    growth = growth if settles else HALVING_GROWTH
    if lacking := deciding.lacking:
        too_few = (
            FEWEST_UNITS / max(lacking.units, 1),
            FEWEST_EFFECTIVE_UNITS / max(lacking.effective, 1),
        )
        growth = max(growth, *too_few)

    data_growth, run_growth = (
        (growth, 1.0) if deciding.lacking else _split(growth, deciding, overall)
    )
    needs, positives, runs = [], None, None
    if run_growth > 1:
        pair = deciding.check.candidate, overall.study.reference
        counts = [len(overall.study.runs[model]) for model in pair]
        # The variance of a difference goes with the harmonic mean of the numbers of runs.
        runs = max(math.ceil(run_growth * harmonic_mean(counts)), min(counts) + 1)
        needs.append(Need("runs", runs, min(counts)))
    if data_growth > 1 or not needs:
        what, present = _scarce_data(variance, overall)
        needs.append(Need(what, _grown(present, data_growth), present))
        positives = _grown(overall.study.positives, data_growth)
    lacks_negatives = needs[-1].what == "true cases" and _rests_on_negatives(deciding, overall)
    positives, runs = (positives, runs) if settles else (None, None)
    return Advice(needs, settles, positives, runs, lacks_negatives)


def _rests_on_negatives(deciding: Evidence, overall: Values) -> bool:
    are_fewer = overall.rows_of(positive=False) < overall.rows_of(positive=True)
    return are_fewer and overall.has_thinned_negatives and deciding.check.metric.needs_negatives


def _growth(deciding: Evidence, confidence: float, widening: float) -> float:
    """By how much the variance must shrink, to settle it four times in five."""
    gain = deciding.gain
    # The nearer goal: clearing the margin from above, or zero from below.
    goals = [
        (gain - deciding.least_gain, gain + deciding.check.margin),
        (deciding.most_gain - gain, -gain),
    ]
    # With more data, Student's quantile falls to the normal one.
    for_power = (
        1 + special.ndtri(POWER) / (critical_value(confidence) * widening)
    ) / deciding.interval.student
    growths = [(reach / distance * for_power) ** 2 for reach, distance in goals if distance > 0]
    return max(float(min(growths, default=math.inf)), 1.1)


def _split(growth: float, deciding: Evidence, overall: Values) -> tuple[float, float]:
    """Growth of the data, and of the runs. The larger source alone, if that can do it."""
    runs = deciding.interval.from_repeats if overall.measurement.fold_overlap is None else 0.0
    data, allowed = 1 - runs, 1 / growth
    if not runs:
        return growth, 1.0
    smaller, larger = sorted((data, runs))
    if smaller > allowed / 2:
        return growth, growth
    alone = larger / (allowed - smaller)
    return (1.0, alone) if runs > data else (alone, 1.0)


def _scarce_data(variance: Variance, overall: Values) -> tuple[Lack, int]:
    if variance.lacks_periods or variance.periods > variance.resampled:
        return "periods", overall.period_count
    if overall.study.audited:
        return "labelled rows", len(overall.parts[0].sample.positive)
    if overall.study.clustered:
        return "clusters", overall.support(positive=True).units
    return "true cases", overall.study.positives


def _grown(present: int, growth: float) -> int:
    return max(int(significant(math.ceil(present * growth), 2)), present + 1)
