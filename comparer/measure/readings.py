"""What a metric is computed from: a model's curve, or its counts at a cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from comparer.arrays import Bools, Floats, ratio
from comparer.measure.scope import Scope, Unseen
from comparer.stats.bootstrap import Reached, Swept, Target
from comparer.stats.kernels import BY_FP
from comparer.stats.ranking import Ranking

Held = Literal["alerts", "false alerts", "cases"]


@dataclass(frozen=True)
class Reading:
    scope: Scope

    @property
    def unseen(self) -> Unseen:
        return self.scope.unseen

    @property
    def unseen_negative(self) -> float:
        """What one more negative would weigh beside the positives."""
        return self.unseen.negative * float(self.scope.negative_scale[0])

    @property
    def positive_cases(self) -> float:
        """How many unseen positives the seen ones outweigh."""
        return float(self.scope.positives[0] / self.unseen.positive)

    @property
    def negative_cases(self) -> float:
        return float(self.scope.negatives[0] / self.unseen.negative)


@dataclass(frozen=True)
class Curve(Reading):
    swept: Swept
    fpr: tuple[float, float]
    """The partial area's interval, whose ends are the sweep's first two targets."""


@dataclass(frozen=True)
class Terms:
    """What an operating point tells the metrics at its cut."""

    holds: Held | None = None
    """What is the same for every model."""
    limit: float = np.nan
    """The share of the negatives that may be flagged."""
    costs: tuple[float, float] = (1.0, 1.0)
    """Of a false alert, and of a miss."""
    risk: float = np.nan
    """The probability at which a row is worth flagging."""


@dataclass(frozen=True)
class Counts(Reading):
    """The flagged positives and (unscaled) negatives, in each lane."""

    tp: Floats
    fp: Floats
    terms: Terms = Terms()
    flags_thin_rows: bool = True
    jumps: bool = False
    """Whether resamples take or leave a whole tie."""
    cost_doubt: Floats | float = 0.0

    @property
    def unseen(self) -> Unseen:
        """A row of the thinly sampled part cannot move what is flagged outside it."""
        return self.scope.unseen if self.flags_thin_rows else self.scope.unseen_outside_thin_rows

    @property
    def false_alerts(self) -> Floats:
        return self.fp * self.scope.negative_scale

    @property
    def flagged(self) -> Floats:
        return self.tp + self.false_alerts

    @property
    def missed(self) -> Floats:
        return self.scope.positives - self.tp

    @property
    def passed(self) -> Floats:
        """The negatives that are not flagged."""
        return (self.scope.negatives - self.fp) * self.scope.negative_scale

    @property
    def recall(self) -> Floats:
        return ratio(self.tp, self.scope.positives)

    @property
    def alerts(self) -> float:
        """In rows of the population."""
        return float(self.flagged[0] * self.scope.to_population)


def read_curve(
    scope: Scope, ranking: Ranking, fpr: tuple[float, float], targets: Sequence[Target] = ()
) -> tuple[Curve, list[Reached]]:
    """One sweep gives every area, and meets any further targets."""
    ends = [Target(BY_FP, rate * scope.negatives) for rate in fpr]
    swept = scope.sweep(ranking, [*ends, *targets])
    curve = Curve(scope, replace(swept, reached=swept.reached[: len(ends)]), fpr)
    return curve, swept.reached[len(ends) :]


def read_counts(scope: Scope, shares: Floats | Bools, terms: Terms) -> Counts:
    """When each row is flagged by the given share."""
    rows = np.flatnonzero(shares)
    part = replace(scope.sample.take(rows), weights=scope.sample.weights_at(rows) * shares[rows])
    return Counts(scope, *scope.bootstrap.totals(part), terms, scope.has_thin_rows(rows))
