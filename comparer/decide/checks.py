"""A check compares a candidate with the reference on one metric and one subset.

The verdict, guards, slices, periods and tasks are all checks, and `weigh` evaluates them all.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from comparer.measure.metrics import Metric
from comparer.measure.plan import Plan
from comparer.measure.subsets import Subset
from comparer.measure.values import Values
from comparer.stats.intervals import Interval, widening_for_many
from comparer.stats.support import Support

type Role = Literal["decides", "guards", "informs"]
# A group's fall is its own if it is over this many times what bluntness accounts for.
OWN_FALL = 3


@dataclass(frozen=True)
class Check:
    metric: Metric
    subset: Subset
    candidate: str
    role: Role
    margin: float
    """The largest loss that is acceptable."""
    must_show: bool = False
    """Whether the loss must be shown to be within the margin, not merely not shown beyond it."""
    tests_something: bool = True
    """False where the cut flags too little of the subset for this metric to tell."""
    collapses: bool = False
    """Whether the rows show a fall of half or more, whatever the range makes of it."""
    by_swaps: float = 1.0
    """Of money, or without a range: the chance of the rows' loss, if the models were level."""
    by_large_cases: float = 1.0
    """Of money that falls: the chance of losing so many of the largest cases, likewise."""
    is_ranked_far_worse: bool = False
    """Of a group's ROC-AUC: whether it falls so far that more finds there do not excuse it."""
    sinks_on_few_negatives: bool = False
    """Of such a fall: whether it stands out, where thinning leaves too few to expect proof."""
    blunt_fall: float = 0.0
    """Of a group's ranks: what the candidate's bluntness accounts for, unless that is allowed."""
    has_rough_spread: bool = False
    """Whether thinned negatives make it too far from normal for its variance to tell."""
    counts_amounts: bool = False
    may_flood: bool = False
    """Whether its group's alerts got worse at all, which a flood takes."""

    @property
    def is_of_all_the_money(self) -> bool:
        return self.counts_amounts and not self.subset.is_group


@dataclass(frozen=True)
class Evidence:
    check: Check
    interval: Interval
    new: float
    old: float
    lacking: Support | None
    """The class of which there is too little, if there is one."""
    widening: float = 1.0
    """How many times wider its range is made, to hold along with the rest of its family."""
    is_unlikely: bool = False
    """Whether its loss is beyond chance, by a test that is sharper than its range."""
    chance: float = 1.0
    """Of so large a loss by that test, if it were on its margin and the only check."""

    @property
    def judged(self) -> bool:
        return self.check.tests_something and not self.lacking and not math.isnan(self.interval.low)

    @property
    def gain(self) -> float:
        """Where missing labels leave it open, in the best case."""
        return max(
            each.value * self.check.metric.direction
            for each in self.interval.extremes or [self.interval]
        )

    @property
    def loss_beyond_margin(self) -> float:
        return -self.gain - self.check.margin

    @property
    def least_gain(self) -> float:
        return upwards(self.check.metric, self.interval.low, self.interval.high)[0]

    @property
    def most_gain(self) -> float:
        return upwards(self.check.metric, self.interval.low, self.interval.high)[1]

    @property
    def shown_worse(self) -> bool:
        return self._falls_beyond_margin and not self.may_be_only_blunt

    @property
    def _falls_beyond_margin(self) -> bool:
        return self.judged and self.most_gain < -self.check.margin

    @property
    def may_be_only_blunt(self) -> bool:
        """Ranks only stand in for the cut, and such a fall does not show that it does worse."""
        fall = self.check.blunt_fall
        return 0 < -self.gain <= OWN_FALL * fall and self.most_gain >= -fall

    @property
    def is_suspect(self) -> bool:
        """Not shown worse, but only for want of labels or of independent data."""
        if extremes := self.interval.extremes:
            worst = min(upwards(self.check.metric, each.low, each.high)[1] for each in extremes)
            if self.judged and worst < -self.check.margin:
                return not self.shown_worse
        return self.has_unproven_loss

    @property
    def has_unproven_loss(self) -> bool:
        is_plain = self.check.collapses or self.check.sinks_on_few_negatives
        return (is_plain or self.is_unlikely or self._falls_beyond_margin) and not self.shown_worse

    @property
    def shown_within_margin(self) -> bool:
        return self.judged and (self.least_gain > -self.check.margin or self.least_gain == 0)


def upwards(metric: Metric, low: float, high: float) -> tuple[float, float]:
    """An interval's ends, signed so that up is good."""
    return (low, high) if metric.direction > 0 else (-high, -low)


def make_check(
    plan: Plan,
    metric: Metric,
    subset: Subset,
    candidate: str,
    role: Role,
    tests_something: bool = True,
) -> Check:
    is_guard = role == "guards"
    must_show = is_guard and plan.guard_margin(metric) is not None
    margin = plan.margin(metric, is_guard)
    check = Check(metric, subset, candidate, role, margin, must_show, tests_something)
    return replace(check, counts_amounts=plan.counts_amounts(metric))


def on_all_rows(
    overall: Values, candidate: str, metric: Metric, role: Role, widening: float | None = None
) -> Evidence:
    check = make_check(overall.measurement.plan, metric, overall.subset, candidate, role)
    return weigh([check], overall, widening)[0]


def weigh(
    checks: Sequence[Check], overall: Values, widening: float | None = None
) -> list[Evidence]:
    """Without a `widening`, the checks are one family, whose intervals hold all at once."""
    measurement, reference = overall.measurement, overall.study.reference
    by_subset = defaultdict(list)
    for place, check in enumerate(checks):
        by_subset[check.subset].append((place, check))

    def values_of(subset: Subset, resampled: bool = True) -> Values:
        return overall if subset is overall.subset else Values(measurement, subset, resampled)

    # Counting comes first, so that no subset's resamples need be kept while the next is measured.
    lacking, testable = {}, defaultdict(set)
    for subset, own in by_subset.items():
        values = values_of(subset)
        for place, check in own:
            lacking[place] = values.lacking(check.metric)
            if check.tests_something and not lacking[place]:
                testable[subset].add(check.metric.key)
    if widening is None:
        widening = widening_for_many(sum(map(len, testable.values())), overall.settings.confidence)

    found = {}
    for subset, own in by_subset.items():
        values = values_of(subset, resampled=subset in testable)
        for place, check in own:
            new, old = values.new_and_old(check.candidate, check.metric)
            # All the rows get an interval however few they are, as a rough guide.
            if values is overall or (check.tests_something and not lacking[place]):
                interval = values.difference(check.candidate, reference, check.metric, widening)
            else:
                is_open = any(part.fold.cases.labelled is not None for part in values.parts)
                interval = Interval(math.nan if is_open else new - old)
            found[place] = Evidence(check, interval, new, old, lacking[place], widening)
    return [found[place] for place in range(len(checks))]
