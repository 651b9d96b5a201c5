"""Whether a count has fallen by half, and by more than chance would take."""

import math

MOST_KEPT, STANDARD_ERRORS = 0.5, 3


def is_halved(kept: float, count: float) -> bool:
    """As if the two counts were independent, which overstates their noise."""
    return kept <= MOST_KEPT and (1 - kept) * math.sqrt(count / (1 + kept)) > STANDARD_ERRORS + 1e-9
