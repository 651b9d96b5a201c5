"""The gap between the highest and the lowest of several rates, and how a candidate changes it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from comparer.arrays import Floats
from comparer.stats.intervals import Inference, Interval, Resampled

# A group within this many standard errors of an extreme may be the true one.
NEAR = 3.0


def extremes(rates: Sequence[Resampled]) -> tuple[int, int]:
    """The places of the highest and the lowest. They differ, even if all are equal."""
    order = np.argsort([rate.value for rate in rates], kind="stable")
    return int(order[-1]), int(order[0])


def change_in_gap(
    new: Sequence[Resampled], old: Sequence[Resampled], inference: Inference, widening: float
) -> Interval:
    """Noise alone makes a gap look larger, and more so in the noisier model.

    So each end takes the most that noise could have added to one model's gap, over every group
    that may be its true extreme, and nothing to the other's.
    """
    plain = inference.difference(_gap(new), _gap(old), widening)
    low = inference.difference(_deflated(new), _gap(old), widening).low
    high = inference.difference(_gap(new), _deflated(old), widening).high
    return Interval(
        plain.value, min(low, plain.low), max(high, plain.high), undefined=plain.undefined
    )


def _gap(rates: Sequence[Resampled]) -> Resampled:
    highest, lowest = (rates[at] for at in extremes(rates))
    gap = highest.value - lowest.value
    has_repeats = highest.repeats is not None and highest.by_repeat.shape == lowest.by_repeat.shape
    return Resampled(
        highest.lanes - lowest.lanes,
        min(highest.cases_down, lowest.cases_up),
        min(highest.cases_up, lowest.cases_down),
        floor=gap - max(highest.value, 1 - lowest.value),
        ceiling=gap + max(1 - highest.value, lowest.value),
        repeats=highest.by_repeat - lowest.by_repeat if has_repeats else None,
    ).within(-1, 1)


def _deflated(rates: Sequence[Resampled]) -> Resampled:
    values = np.array([rate.value for rate in rates])
    errors = np.nan_to_num(np.array([rate.lanes - rate.value for rate in rates]))
    highest, lowest = extremes(rates)

    def near(extreme: int) -> Floats:
        spread = (errors - errors[extreme]).std(axis=1)
        return np.asarray(errors[np.abs(values - values[extreme]) <= NEAR * spread])

    gap = _gap(rates)
    inflation = near(highest).max(axis=0) - near(lowest).min(axis=0)
    return replace(gap, lanes=gap.value - inflation, jumps=True)
