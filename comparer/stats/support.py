"""How much independent evidence some rows hold, and what a row that they lack would weigh."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from comparer.arrays import Bools, Floats, Ints
from comparer.stats.ranking import Sample

FEWEST_UNITS = 10
# Where a few units hold most of the weight, they count as fewer (Kish's effective number).
FEWEST_EFFECTIVE_UNITS = 5
# The effective number over the number, for clusters whose sizes differ only by chance.
ORDINARY_EVENNESS = 0.8


@dataclass(frozen=True)
class Support:
    """The units, rows or clusters, of one class."""

    positive: bool
    units: int
    effective: float

    @property
    def is_enough(self) -> bool:
        return self.units >= FEWEST_UNITS and self.effective >= FEWEST_EFFECTIVE_UNITS

    @property
    def for_student(self) -> float:
        """Their number, unless their sizes differ by more than resampling them takes care of."""
        return min(self.units, self.effective / ORDINARY_EVENNESS)


def support(samples: Sequence[Sample], positive: bool, clustered: bool) -> Support:
    """For a mean over these samples, which may share units."""
    if len(samples) != 1 or clustered:
        weights = _pooled([(each.units, each) for each in samples], positive)
    elif samples[0].weights is not None:
        weights = samples[0].weights[samples[0].positive == positive]
    else:
        rows = int(np.count_nonzero(samples[0].positive == positive))
        return Support(positive, rows, rows)
    return Support(positive, len(weights), _effective(weights))


def effective_periods(samples: Sequence[Sample]) -> float:
    dated = [(each.periods, each) for each in samples if each.periods is not None]
    return _effective(_pooled(dated, positive=True))


def _pooled(parts: Iterable[tuple[Ints, Sample]], positive: bool) -> Floats:
    """The weight of each group that has rows of the class, where every sample weighs the same."""
    groups, weights = [], []
    for codes, sample in parts:
        if (rows := sample.positive == positive).any():
            groups.append(codes[rows])
            weights.append((own := sample.weights_at(rows)) / own.sum())
    return _sums_by(np.concatenate(groups), np.concatenate(weights)) if groups else np.zeros(0)


def _sums_by(groups: Ints, values: Floats) -> Floats:
    if 8 * len(groups) < groups.max():  # a small slice must not pay for the whole study
        groups = np.unique(groups, return_inverse=True)[1]
    return np.asarray(np.bincount(groups, values)[np.bincount(groups) > 0], np.float64)


def _effective(weights: Floats) -> float:
    return round(float(weights.sum()) / typical(weights), 9) if len(weights) else 0.0


def typical(weights: Floats) -> float:
    """The weight of the row that a random member of the population belongs to (Kish's mean)."""
    return float(np.square(weights).sum() / weights.sum())


def typical_cluster(sample: Sample, rows: Bools) -> float:
    return typical(_sums_by(sample.units[rows], sample.weights_at(rows)))


def likeness(sample: Sample, scores: Iterable[Floats]) -> float:
    """How nearly the true cases of a cluster are copies of one another, from 0 to 1.

    It stays at 0 until their ranks correlate by three quarters.
    """
    units = sample.units[sample.positive]
    sizes = _sums_by(units, np.ones(len(units))) if len(units) else np.zeros(0)
    if not (pairs := float(sizes @ (sizes - 1))):
        return 0.0
    correlations = []
    for values in scores:
        own = values[sample.positive]
        ordered = np.sort(own)
        ranks = np.searchsorted(ordered, own) + np.searchsorted(ordered, own, "right")
        standard = (ranks - ranks.mean()) / (ranks.std() or 1)
        products = np.square(_sums_by(units, standard)).sum() - np.square(standard).sum()
        correlations.append(products / pairs)
    return float(np.clip(4 * np.mean(correlations) - 3, 0, 1) ** 2)


def cases_sampled_apart(sample: Sample, scores: Iterable[Floats]) -> bool:
    """Whether true cases were kept more fully than the negatives that score as they do.

    Otherwise, as in an audit, a case in the thinly sampled part is as rarely seen as any row there.
    """
    if sample.weights is None or sample.positive.all():
        return True
    thin = sample.weights >= typical(sample.weights[~sample.positive]) / 2
    if thin[~sample.positive].all():
        return True
    among_thin = ~thin
    for values in scores:
        among_thin &= values < values[thin].max()
    kept = sample.positive[among_thin]
    return bool(len(kept)) and bool(kept.all())
