"""The calibration slope and intercept: logistic regressions on the scores' log odds."""

import numpy as np
from scipy import special

from comparer.arrays import Bools, Floats
from comparer.stats.calibration import SMALLEST_PROBABILITY

MOST_STEPS, SETTLED = 100, 1e-10


def log_odds(scores: Floats) -> Floats:
    inside = scores.astype(np.float64).clip(SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY)
    return np.asarray(special.logit(inside))


def newton_terms(odds: Floats, positive: Bools | bool, line: Floats) -> list[Floats]:
    """Each row's part of the gradient (two terms) and of the information (three) at a line."""
    fitted = special.expit(line[0] + line[1] * odds)
    residual, spread = positive - fitted, fitted * (1 - fitted)
    return [residual, residual * odds, spread, spread * odds, spread * odds**2]


def newton_step(sums: Floats, free_slope: bool) -> Floats:
    """The change in intercept and slope, from the sums of those terms. Later axes are lanes."""
    level, tilt, spread, cross, leverage = sums
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if free_slope:
            change = [leverage * level - cross * tilt, spread * tilt - cross * level]
            step = np.array(change) / (spread * leverage - cross**2)
        else:
            step = np.array([level / spread, np.zeros_like(level)])
    return np.where(np.isfinite(step), step, np.nan)


def fitted_line(odds: Floats, positive: Bools, weights: Floats, free_slope: bool) -> Floats:
    """Intercept and slope. NaN if there is no best line, as when the scores part the classes."""
    cases, others = odds[positive], odds[~positive]
    if free_slope and (cases.min() >= others.max() or cases.max() <= others.min()):
        return np.full(2, np.nan)

    def loss(line: Floats) -> float:
        against = np.where(positive, -1, 1) * (line[0] + line[1] * odds)
        return float(weights @ np.logaddexp(0, against))

    line = np.array([0.0, 0.0 if free_slope else 1.0])
    least = loss(line)
    for _ in range(MOST_STEPS):
        sums = np.array([weights @ term for term in newton_terms(odds, positive, line)])
        step = newton_step(sums, free_slope)
        # Far from the best line, a whole step overshoots.
        while np.abs(step).max() > SETTLED and (reached := loss(line + step)) > least:
            step /= 2
        if not np.abs(step).max() > SETTLED:
            return np.asarray(line + step)
        line, least = line + step, reached
    return np.full(2, np.nan)
