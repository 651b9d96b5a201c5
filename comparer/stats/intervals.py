"""Intervals from resamples: percentiles, with an allowance for a case that the sample lacks.

docs/method.md gives the reasons, and docs/error-rates.md measures the result.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

import numpy as np
from scipy import special

from comparer.arrays import Bools, Floats
from comparer.stats.variation import Design, Variance, variance_of

# The unseen case's mean weight. Half a case is Jeffreys' prior; a difference splits it between
# the two models.
UNSEEN_ALONE, UNSEEN_IN_DIFFERENCE = 0.5, 0.25
# Sums of weights carry rounding errors, which must not pass for a difference.
NEGLIGIBLE = 1e-13
# Resamples lack the rare rows that their sample does, and so show about half of its bias.
BIAS_OVER_RESAMPLED = 2


@dataclass(frozen=True)
class Resampled:
    """A metric in every lane, and how far one more case could move it.

    Among `cases_down` like cases, one more would pull it towards `floor`; likewise upwards.
    """

    lanes: Floats
    cases_down: float
    cases_up: float
    floor: float = -math.inf
    ceiling: float = math.inf
    least: float = -math.inf
    most: float = math.inf
    cases_alone: float = math.inf
    """Replaces `cases_down`, if fewer, for one model: a case that all miss moves no difference."""
    jumps: bool = False
    """Whether resamples fall into clumps, whose mean is no sign of bias."""
    is_biased: bool = False
    """Whether small samples flatter it, and some models more than others."""
    parts: int = 1
    """How many folds and tasks it is a mean over."""
    repeats: Floats | None = None
    """Where it is a mean over runs or folds: each of them, as [repeat, lane]."""
    runs: tuple[float, ...] = ()
    """Where it is a mean: each run's value, over all the folds and tasks."""

    @property
    def value(self) -> float:
        return float(self.lanes[0])

    @property
    def by_repeat(self) -> Floats:
        return self.lanes[None] if self.repeats is None else self.repeats

    @property
    def by_run(self) -> tuple[float, ...]:
        return self.runs or (self.value,)

    def within(self, least: float, most: float) -> Resampled:
        """Sums of weights can overshoot a bound by a rounding error."""
        least, most = max(least, self.least), min(most, self.most)
        return replace(
            self,
            lanes=self.lanes.clip(least, most),
            floor=max(self.floor, least),
            ceiling=min(self.ceiling, most),
            least=least,
            most=most,
        )

    def falling_by(self, share: float) -> Resampled:
        """With an unseen case that can fall short of the best by that share of the range."""
        return replace(self, floor=min(self.floor, self.most - share * (self.most - self.least)))


@dataclass(frozen=True)
class Interval:
    value: float
    low: float = math.nan
    high: float = math.nan
    p_value: float = math.nan
    undefined: int = 0
    other_seeds: tuple[tuple[float, float], ...] = ()
    """The widest and the narrowest ends that another seed might give."""
    standard: tuple[float, float] = (math.nan, math.nan)
    """The plain percentile interval."""
    variance: Variance | None = None
    student: float = 1.0
    """How much wider it is for having few degrees of freedom."""
    from_repeats: float = 0.0
    """The share of its squared width that comes from runs or folds, and not from the rows."""
    extremes: tuple[Interval, ...] = ()
    """Where missing labels leave the value open: the lowest that it can be, and the highest."""


def spanning(one: Interval, other: Interval) -> Interval:
    """The first, widened to hold the other."""
    low, high = min(one.low, other.low), max(one.high, other.high)
    return replace(one, low=low, high=high, p_value=max(one.p_value, other.p_value), other_seeds=())


def between_extremes(*each: Interval) -> Interval:
    lowest, *_, highest = sorted(each, key=lambda one: one.value)
    whole = reduce(spanning, each)
    if lowest.value == highest.value:
        return whole
    return Interval(math.nan, whole.low, whole.high, extremes=(lowest, highest))


@dataclass(frozen=True)
class Inference:
    """Turns resamples into intervals.

    A `widening` multiplies the normal quantile, so that a family of intervals holds at once.
    """

    confidence: float
    seed: int
    design: Design

    def interval(self, metric: Resampled, widening: float = 1.0) -> Interval:
        alone = replace(metric, cases_down=min(metric.cases_down, metric.cases_alone))
        down, up = self._with_unseen_case(alone, UNSEEN_ALONE)
        variance = variance_of(metric.lanes, [metric.by_repeat], self.design, runs=[metric.by_run])
        bounds = (metric.least, metric.most)
        return self._percentiles(metric.lanes, down, up, variance, widening, bounds)

    def difference(
        self,
        new: Resampled,
        old: Resampled,
        widening: float = 1.0,
        alike: bool = False,
        lender: Resampled | None = None,
    ) -> Interval:
        """`alike` models treat every row the same way, and so would an unseen one."""
        lanes = new.lanes - old.lanes
        if alike:
            down = up = self.design.draws(lanes)
        else:
            new_down, new_up = self._with_unseen_case(new, UNSEEN_IN_DIFFERENCE)
            old_down, old_up = self._with_unseen_case(old, UNSEEN_IN_DIFFERENCE)
            down, up = new_down - old_up, new_up - old_down
        if new.is_biased and new.parts > 1 and not np.isnan(lanes[0]):
            # A mean over parts has less noise than each, but all of their bias.
            bias = BIAS_OVER_RESAMPLED * float(np.mean(self.design.draws(lanes)) - lanes[0])
            down, up = down - max(bias, 0), up - min(bias, 0)
        repeats, runs = [new.by_repeat, old.by_repeat], [new.by_run, old.by_run]
        variance = variance_of(
            lanes, repeats, self.design, lender.repeats if lender else None, runs
        )
        bounds = (new.least - old.most, new.most - old.least)
        return self._percentiles(lanes, down, up, variance, widening, bounds)

    def widening_for_related(self, differences: Sequence[Floats]) -> float:
        """Max-T, for differences on the same rows."""
        if len(differences) < 2:
            return 1.0
        deviations = []
        for lanes in differences:
            draws = self.design.draws(lanes)
            defined = draws[~np.isnan(draws)]
            if len(defined) > 1 and (spread := defined.std()) > NEGLIGIBLE:
                deviations.append(np.nan_to_num(np.abs(draws - defined.mean()) / spread))
        if not deviations:
            return 1.0
        together = np.quantile(np.max(deviations, axis=0), self.confidence)
        alone = np.quantile(deviations, self.confidence, axis=1).mean()
        return max(1.0, float(together / alone)) if alone else 1.0

    def _with_unseen_case(self, metric: Resampled, mean: float) -> tuple[Floats, Floats]:
        """The resamples, centred on the estimate, with the unseen case against and in favour."""
        draws, unseen = (
            self.design.draws(metric.lanes),
            _unseen(mean, self.design.resamples, self.seed),
        )
        defined = draws[~np.isnan(draws)]
        shift = metric.value - defined.mean() if len(defined) else 0.0
        down = draws + (min(shift, 0) if metric.jumps else shift)
        up = draws + (max(shift, 0) if metric.jumps else shift)
        down += unseen / (metric.cases_down + unseen) * np.minimum(metric.floor - down, 0)
        up += unseen / (metric.cases_up + unseen) * np.maximum(metric.ceiling - up, 0)
        return down, up

    def _percentiles(
        self,
        lanes: Floats,
        down: Floats,
        up: Floats,
        variance: Variance,
        widening: float,
        bounds: tuple[float, float],
    ) -> Interval:
        value, defined = float(lanes[0]), ~np.isnan(down)
        kept, undefined = int(defined.sum()), int((~defined).sum())
        place = int((kept + 1) * (1 - self.confidence) / 2 + 1e-9)
        if math.isnan(value):
            return Interval(value, undefined=undefined)
        if place < 1:
            return Interval(value, *bounds, 1.0, undefined)

        draws = self.design.draws(lanes)[defined]
        normal = critical_value(self.confidence) * widening
        student = _student(variance.freedom, normal)
        # The unseen case is a row, so few clusters, runs or periods do not make it larger.
        for_rows = min(student, _student(max(self.design.rows, self.design.units) - 1, normal))
        other_variation = self._beyond_resampling(draws, variance, defined)
        noise_only = (student - for_rows) * (draws - draws.mean() + other_variation)
        distances = (
            for_rows * (side[defined] + other_variation - value) + noise_only for side in (down, up)
        )
        lows, highs = (np.sort(value + widening * each).clip(*bounds) for each in distances)
        for side in (lows, highs):
            side[np.abs(side) < NEGLIGIBLE] = 0
        np.minimum(lows, value, out=lows)
        np.maximum(highs, value, out=highs)

        def ends(place: int) -> tuple[float, float]:
            place = min(max(place, 1), kept)
            return float(lows[place - 1]), float(highs[-place])

        # The same order statistics give the p-value, so that the two cannot disagree.
        beyond_zero = min(int((lows <= 0).sum()), int((highs >= 0).sum()))
        noise = round(2.5 * place**0.5)
        draws.sort()
        draws[np.abs(draws) < NEGLIGIBLE] = 0
        low, high = ends(place)
        unseen_reach = float(np.sort((up - down)[defined])[-place]) / 2
        as_a_variance = variance.total + (unseen_reach / critical_value(self.confidence)) ** 2
        return Interval(
            value,
            low,
            high,
            p_value=min(1.0, 2 * (beyond_zero + 1) / (kept + 1)),
            undefined=undefined,
            other_seeds=(ends(place - noise), ends(place + noise)),
            standard=(float(draws[place - 1]), float(draws[-place])),
            variance=variance,
            student=student,
            from_repeats=variance.repeats / as_a_variance if as_a_variance else 0.0,
        )

    def _beyond_resampling(
        self, draws: Floats, variance: Variance, defined: Bools
    ) -> Floats | float:
        """What to add to the resamples, so that they vary as much as all sources together."""
        missing = variance.total - variance.resampled
        if missing > 0:
            return np.asarray(
                math.sqrt(missing) * _normal(self.design.resamples, self.seed)[defined]
            )
        if missing < 0:
            return np.asarray(
                (draws - draws.mean()) * (math.sqrt(variance.total / variance.resampled) - 1)
            )
        return 0.0


def critical_value(confidence: float) -> float:
    return -float(special.ndtri((1 - confidence) / 2))


def _student(freedom: float, normal: float) -> float:
    """Student's quantile over the normal one."""
    return -float(special.stdtrit(max(freedom, 1), float(special.ndtr(-normal)))) / normal


def widening_for_many(comparisons: int, confidence: float) -> float:
    """Bonferroni's."""
    return critical_value(1 - (1 - confidence) / max(comparisons, 1)) / critical_value(confidence)


def _shuffled(quantiles: Floats, seed: int, stream: int) -> Floats:
    return quantiles[np.argsort(np.random.PCG64([seed, stream]).random_raw(len(quantiles)))]


@lru_cache(maxsize=8)
def _unseen(mean: float, resamples: int, seed: int) -> Floats:
    """Gamma weights: evenly spaced quantiles, in an order that the seed fixes."""
    return _shuffled(_gamma_quantiles(mean, resamples), seed, stream=1)


@lru_cache(maxsize=8)
def _normal(resamples: int, seed: int) -> Floats:
    return _shuffled(special.ndtri((np.arange(resamples) + 0.5) / resamples), seed, stream=2)


@lru_cache(maxsize=8)
def _gamma_quantiles(mean: float, count: int) -> Floats:
    return np.asarray(special.gammaincinv(mean, (np.arange(count) + 0.5) / count))
