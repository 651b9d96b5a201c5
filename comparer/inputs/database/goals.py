"""What the engine must be told of the operating point, to find each model's cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from comparer.arrays import Floats


@dataclass(frozen=True)
class Goal:
    """A count that the flagged rows reach at the cut, and what each class adds to it."""

    per_case: float
    per_negative: float
    amount: float
    must_exceed: bool = False

    def progress(self, cases: Floats, negatives: Floats) -> Floats:
        return self.per_case * cases + self.per_negative * negatives

    def met_at(self, running_total: Floats) -> int:
        """The first place that meets it, or else the last."""
        place = np.searchsorted(running_total, self.amount, "right" if self.must_exceed else "left")
        return min(int(place), len(running_total) - 1)


class Landmarks(Protocol):
    def thresholds(self, models: Sequence[str]) -> dict[str, float]:
        """Those that were stated, on a scale where higher means positive."""

    def goal(self, cases: float, negatives: float, found_in_use: float | None) -> Goal | None:
        """From the table's totals, and the cases that the reference finds at its threshold."""
