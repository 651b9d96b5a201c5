"""What a metric is computed from: a model's curve, or its counts at a cut."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from comparer.arrays import Bools, Floats, ratio
from comparer.measure.scope import Scope, Unseen
from comparer.stats.bootstrap import Reached, Swept, Target
from comparer.stats.kernels import BY_FP, BY_TP
from comparer.stats.ranking import Ranking, rank

type Held = Literal["alerts", "false alerts", "cases"]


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
    cases_above_negatives: tuple[int, int, int]
    """How many true cases outrank the first negative, and the fifth; and how many there are."""


@dataclass(frozen=True)
class Terms:
    """What an operating point tells the metrics at its cut."""

    holds: Held | None = None
    """What is the same for every model."""
    limit: float = np.nan
    """The share of the negatives that may be flagged."""
    risk: float = np.nan
    """The probability at which a row is worth flagging."""


@dataclass(frozen=True)
class Counts(Reading):
    """The flagged positives and (unscaled) negatives, in each lane."""

    tp: Floats
    fp: Floats
    terms: Terms = Terms()
    unseen_flagged: Unseen | None = None
    amounts: Mapping[str, Floats] = field(default_factory=dict)
    """How much of each is found."""
    jumps: bool = False
    """Whether resamples take or leave a whole tie."""
    cost_doubt: Floats | float = 0.0

    @property
    def unseen(self) -> Unseen:
        return self.unseen_flagged or self.scope.unseen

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
    curve = Curve(
        scope,
        replace(swept, reached=swept.reached[: len(ends)]),
        fpr,
        ranking.cases_above_negatives(),
    )
    return curve, swept.reached[len(ends) :]


def read_counts(scope: Scope, shares: Floats | Bools, terms: Terms) -> Counts:
    """When each row is flagged by the given share."""
    rows = np.flatnonzero(shares)
    part = replace(scope.sample.take(rows), weights=scope.sample.weights_at(rows) * shares[rows])
    tp, fp = scope.bootstrap.totals(part)
    return Counts(scope, tp, fp, terms, scope.unseen_among(rows), scope.amounts_in(part))


def amounts_down_to(scope: Scope, ranking: Ranking, cases: Floats) -> dict[str, Floats]:
    """How much of each amount lies with so many of the top true cases, in each lane."""
    if not scope.sample.amounts:
        return {}
    # Each case gets a twin among the negatives, which weighs its amount and ties with it.
    rows = np.repeat(ranking.order[ranking.positive], 2)
    is_case = np.arange(len(rows)) % 2 == 0
    if not len(rows):
        return dict.fromkeys(scope.sample.amounts, np.zeros_like(cases))
    twins, order, found = scope.sample.take(rows), rank(ranking.scores[rows], is_case), {}
    for name, amounts in twins.amounts.items():
        weights = twins.weights_at(slice(None)) * np.where(is_case, 1, amounts)
        paired = replace(scope, sample=replace(twins, positive=is_case, weights=weights))
        found[name] = paired.sweep(order, [Target(BY_TP, cases)]).reached[0].fp
    return found
