"""Do scores that look like probabilities come true as often as they say?"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from comparer.arrays import Floats
from comparer.stats.ranking import Ranking, Sample

BINS = 12
NEWTON_STEPS = 20
# A score of exactly 0 or 1 that turns out wrong would make the log loss infinite.
SMALLEST_PROBABILITY = float(np.finfo(np.float64).eps)
# Deviances that calibrated scores pass about once in 200 times: in any one bin, and for a line.
BIN_BEYOND_CHANCE, LINE_BEYOND_CHANCE = 3.5**2, 10.6
# What is large enough to matter: cases misplaced in all, and in a bin that is off by a factor, as
# shares of the rarer class; and a slope.
GAP_IN_ALL, GAP_IN_A_BIN, FACTOR, SLOPE = 0.15, 0.02, 2, 1.25


def losses(scores: Floats, positive: bool) -> tuple[Floats, Floats]:
    """Each row's squared error and log loss."""
    scores = scores.astype(np.float64)
    for_the_truth = scores if positive else 1 - scores
    return (1 - for_the_truth) ** 2, -np.log(for_the_truth.clip(SMALLEST_PROBABILITY))


@dataclass(frozen=True)
class Reliability:
    """Weighted sums, by bin of score."""

    rows: Floats
    expected: Floats
    observed: Floats
    positive_weight: float
    negative_weight: float
    """What one independent row of each class weighs."""

    @property
    def worst_bin(self) -> int:
        return int(self._deviance(self._rate).argmax())

    @property
    def is_off(self) -> bool:
        """Whether the gaps are both large enough to matter and well beyond chance."""
        deviance = self._deviance(self._rate)
        slope, on_the_line = self._line()
        line_is_off = deviance.sum() - self._deviance(on_the_line).sum() > LINE_BEYOND_CHANCE
        bin_is_off = deviance > BIN_BEYOND_CHANCE

        rarer_class = min(self.observed.sum(), (self.rows - self.observed).sum())
        gap = np.abs(self.observed - self.expected) / rarer_class
        log_odds_ratio = special.logit(self.observed / self.rows) - special.logit(self._rate)
        far_off = (np.abs(log_odds_ratio) > np.log(FACTOR)) & (gap > GAP_IN_A_BIN)
        return bool(
            (gap.sum() > GAP_IN_ALL and (line_is_off or bin_is_off.any()))
            or (line_is_off and not 1 / SLOPE < slope < SLOPE)
            or (bin_is_off & far_off).any()
        )

    @property
    def _rate(self) -> Floats:
        return _inside(self.expected / self.rows)

    @property
    def _trials(self) -> Floats:
        """The independent rows that each bin is worth."""
        return self.rows / (
            self.positive_weight * (1 - self._rate) + self.negative_weight * self._rate
        )

    def _deviance(self, rate: Floats) -> Floats:
        seen = (self.observed / self.rows).clip(0, 1)
        divergence = special.rel_entr(seen, rate) + special.rel_entr(1 - seen, 1 - rate)
        return np.asarray(2 * self._trials * divergence)

    def _line(self) -> tuple[float, Floats]:
        """The slope of a logistic regression on the bins' log odds, and its fitted rates."""
        terms = np.array([np.ones(len(self.rows)), special.logit(self._rate)])
        line, fitted = np.array([0.0, 1.0]), self._rate
        for _ in range(NEWTON_STEPS):
            information = terms * (self._trials * fitted * (1 - fitted)) @ terms.T
            gradient = terms @ (self._trials * (self.observed / self.rows - fitted))
            step = np.linalg.lstsq(information, gradient)[0]
            line += step / max(1, 2 * np.abs(step).max())
            fitted = _inside(special.expit(line @ terms))
        return float(line[1]), fitted


def _inside(rates: Floats) -> Floats:
    return rates.clip(1e-9, 1 - 1e-9)


def reliability(
    sample: Sample, ranking: Ranking, negative_scale: float, row_weights: tuple[float, float]
) -> Reliability:
    """Bins hold equal shares of rows plus expected cases, so that the rare top scores get some."""
    positive = ranking.positive
    weights = sample.weights_at(ranking.order)
    weights[~positive] *= negative_scale
    expected = weights * ranking.scores[ranking.order]
    mass = expected * (weights.sum() / max(expected.sum(), 1e-300))
    mass += weights
    np.cumsum(mass, out=mass)
    places = np.searchsorted(mass, mass[-1] * np.arange(1, BINS) / BINS)
    ends = {int(place + ranking.ends_tie[place:].argmax()) + 1 for place in places}
    starts = sorted({0, *ends} - {len(mass)})
    rows = np.add.reduceat(weights, starts)
    weights[~positive] = 0
    observed = np.add.reduceat(weights, starts)
    return Reliability(rows, np.add.reduceat(expected, starts), observed, *row_weights)
