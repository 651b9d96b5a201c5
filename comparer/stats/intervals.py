"""Intervals from resamples: percentiles, with an allowance for a case that the sample lacks.

docs/method.md gives the reasons, and the simulation that chose the constants.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import special

from comparer.arrays import Floats

# The unseen case's mean weight. Half a case is Jeffreys' prior; a difference splits it between
# the two models.
UNSEEN_ALONE, UNSEEN_IN_DIFFERENCE = 0.5, 0.25
POWER = 0.8
# Sums of weights carry rounding errors, which must not pass for a difference.
NEGLIGIBLE = 1e-13


@dataclass(frozen=True)
class Resampled:
    """A metric in every lane, and how far one more case could move it.

    Among `cases_down` like cases, one more would pull it towards `floor`; likewise upwards.
    """

    lanes: Floats
    cases_down: float
    cases_up: float
    floor: float = 0.0
    ceiling: float = 1.0
    most: float = 1.0

    @property
    def value(self) -> float:
        return float(self.lanes[0])

    def moved(self, unseen: Floats) -> tuple[Floats, Floats]:
        """The resamples, centred on the estimate, with the unseen case against and in favour."""
        draws = self.lanes[1:]
        if (defined := ~np.isnan(draws)).any():
            draws = draws + (self.value - draws[defined].mean())
        down = unseen / (self.cases_down + unseen) * np.minimum(self.floor - draws, 0)
        up = unseen / (self.cases_up + unseen) * np.maximum(self.ceiling - draws, 0)
        return draws + down, draws + up


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float
    p_value: float = np.nan
    undefined: int = 0
    other_seeds: tuple[tuple[float, float], ...] = ()
    """The widest and the narrowest ends that another seed might give."""


@dataclass(frozen=True)
class Intervals:
    confidence: float
    seed: int
    units: float
    """The effective number of units in the smaller class."""

    def of(self, metric: Resampled) -> Interval:
        down, up = metric.moved(_unseen(UNSEEN_ALONE, len(metric.lanes) - 1, self.seed))
        return self._percentiles(metric.value, down, up, 1.0, (0.0, metric.most))

    def of_difference(
        self, candidate: Resampled, reference: Resampled, stretch: float = 1.0, alike: bool = False
    ) -> Interval:
        """`alike` models order every row the same way, and so would an unseen one."""
        if alike:
            down = up = (candidate.lanes - reference.lanes)[1:]
        else:
            unseen = _unseen(UNSEEN_IN_DIFFERENCE, len(candidate.lanes) - 1, self.seed)
            new_down, new_up = candidate.moved(unseen)
            old_down, old_up = reference.moved(unseen)
            down, up = new_down - old_up, new_up - old_down
        bounds = (-candidate.most, candidate.most)
        return self._percentiles(candidate.value - reference.value, down, up, stretch, bounds)

    def stretch_for_family(self, differences: Sequence[Floats]) -> float:
        """Max-T: how much wider these differences' intervals must be to hold all at once."""
        if len(differences) < 2:
            return 1.0
        deviations = []
        for lanes in differences:
            draws = lanes[1:]
            defined = draws[~np.isnan(draws)]
            if len(defined) > 1 and (spread := defined.std()) > NEGLIGIBLE:
                deviations.append(np.nan_to_num(np.abs(draws - defined.mean()) / spread))
        if not deviations:
            return 1.0
        together = np.quantile(np.max(deviations, axis=0), self.confidence)
        alone = np.quantile(deviations, self.confidence, axis=1).mean()
        return max(1.0, float(together / alone)) if alone else 1.0

    def stretch_for_independent(self, comparisons: int) -> float:
        """Bonferroni's widening, for slices that share no rows."""
        return float(special.ndtri(self._tail / max(comparisons, 1)) / special.ndtri(self._tail))

    def growth_to_clear(self, reach: float, distance: float, stretch: float = 1.0) -> float:
        """How many times the data would pull an interval's reach clear of a distance, at POWER."""
        critical = -special.ndtri(self._tail) * stretch
        return float((reach / distance * (1 + special.ndtri(POWER) / critical)) ** 2)

    @property
    def _tail(self) -> float:
        return (1 - self.confidence) / 2

    def _percentiles(
        self, value: float, down: Floats, up: Floats, stretch: float, bounds: tuple[float, float]
    ) -> Interval:
        defined = ~np.isnan(down)
        kept, undefined = int(defined.sum()), int((~defined).sum())
        place = int((kept + 1) * self._tail + 1e-9)
        if np.isnan(value):
            return Interval(value, np.nan, np.nan, undefined=undefined)
        if place < 1:
            return Interval(value, *bounds, 1.0, undefined)

        stretch *= special.stdtrit(max(self.units - 1, 1), self._tail) / special.ndtri(self._tail)
        lows, highs = (
            np.sort(value + stretch * (side[defined] - value)).clip(*bounds) for side in (down, up)
        )
        for side in (lows, highs):
            side[np.abs(side) < NEGLIGIBLE] = 0
        np.minimum(lows, value, out=lows)
        np.maximum(highs, value, out=highs)

        def ends(place: int) -> tuple[float, float]:
            place = min(max(place, 1), kept)
            return float(lows[place - 1]), float(highs[-place])

        # The same order statistics give the p-value, so that the two cannot disagree.
        beyond_zero = min(int((lows <= 0).sum()), int((highs >= 0).sum()))
        p_value = min(1.0, 2 * (beyond_zero + 1) / (kept + 1))
        noise = round(2.5 * place**0.5)
        other_seeds = (ends(place - noise), ends(place + noise))
        return Interval(value, *ends(place), p_value, undefined, other_seeds)


@lru_cache(maxsize=8)
def _unseen(mean: float, resamples: int, seed: int) -> Floats:
    """Gamma weights: evenly spaced quantiles, in an order that the seed fixes."""
    order = np.argsort(np.random.PCG64([seed, 1]).random_raw(resamples))
    return _gamma_quantiles(mean, resamples)[order]


@lru_cache(maxsize=8)
def _gamma_quantiles(mean: float, count: int) -> Floats:
    return np.asarray(special.gammaincinv(mean, (np.arange(count) + 0.5) / count))
