"""Do scores that look like probabilities come true as often as they say?"""

from dataclasses import dataclass

import numpy as np

from comparer.arrays import Floats
from comparer.stats.ranking import Ranking, Sample

BINS = 12
# A score of exactly 0 or 1 that turns out wrong would make the log loss infinite.
SMALLEST_PROBABILITY = float(np.finfo(np.float64).eps)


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

    def is_off(self, positive_case: float, negative_case: float) -> bool:
        """Whether the gaps are both large enough to matter and well beyond chance."""
        gap = np.abs(self.observed - self.expected)
        rate = self.expected / self.rows
        case = positive_case * (1 - rate) + negative_case * rate
        rates = np.array([rate, self.observed / self.rows])
        noise = np.sqrt(case * (self.rows * (rates * (1 - rates)).max(axis=0).clip(0) + case))
        rarer_class = min(self.observed.sum(), (self.rows - self.observed).sum())
        return bool(gap.sum() > 0.15 * rarer_class and (gap > 3.5 * noise).any())


def reliability(sample: Sample, ranking: Ranking, negative_scale: float) -> Reliability:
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
    return Reliability(rows, np.add.reduceat(expected, starts), np.add.reduceat(weights, starts))
