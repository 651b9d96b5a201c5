"""A cut that is found again in each resample takes every slice with it."""

from dataclasses import dataclass, replace

import numpy as np

from comparer.arrays import Bools, Floats, Ints, ratio
from comparer.measure.readings import Counts
from comparer.stats.ranking import LONGEST_MERGED_RUN, Ranking, Sample


def rows_passed(ranking: Ranking, positions: Floats) -> Ints:
    """Those between the highest and the lowest of the resamples' cuts, in whole ties."""
    ends = np.array(
        [positions.min() - LONGEST_MERGED_RUN, positions.max() + LONGEST_MERGED_RUN], int
    )
    first, last = ends.clip(0, len(ranking.order) - 1)
    return ranking.order[ranking.tie_around(first)[0] : ranking.tie_around(last)[1]]


@dataclass(frozen=True)
class _Sums:
    cases: float
    negatives: float
    amounts: dict[str, float]

    @classmethod
    def of(cls, sample: Sample, rows: Bools) -> _Sums:
        weights = sample.weights_at(slice(None)) * rows
        cases = weights * sample.positive
        amounts = {name: float(cases @ each) for name, each in sample.amounts.items()}
        return cls(float(cases.sum()), float(weights @ ~sample.positive), amounts)


class Drift:
    """What the `moving` cut flags in each lane, beyond the rows that are `held` from the data."""

    def __init__(self, moving: Counts, held: Counts, passed: Ints) -> None:
        self._moving, self._held = moving, held
        self._is_passed = np.zeros(len(moving.scope.sample.positive), bool)
        self._is_passed[passed] = True
        self._whole = _Sums.of(moving.scope.sample, self._is_passed)

    def added_to(self, counts: Counts, rows: Ints) -> Counts:
        """A slice gets as much of it as it has of the rows that the cut passes."""
        scope, moving, held, whole = counts.scope, self._moving, self._held, self._whole
        own = _Sums.of(scope.sample, self._is_passed[rows])
        tp = _moved(counts.tp, moving.tp - held.tp, own.cases, whole.cases)
        fp = _moved(counts.fp, moving.fp - held.fp, own.negatives, whole.negatives)
        amounts = {
            name: _moved(
                found,
                moving.amounts[name] - held.amounts[name],
                own.amounts[name],
                whole.amounts[name],
            ).clip(0, scope.amount_totals[name])
            for name, found in counts.amounts.items()
        }
        tp, fp = tp.clip(0, scope.positives), fp.clip(0, scope.negatives)
        return replace(counts, tp=tp, fp=fp, amounts=amounts, jumps=moving.jumps)


def _moved(lanes: Floats, drift: Floats, own: float, whole: float) -> Floats:
    shifts = np.nan_to_num(drift * ratio(own, whole))
    shifts[0] = 0  # the data's own lane differs only by rounding
    return np.asarray(lanes + shifts)
