"""A cut: the rows that one run of a model flags, and its threshold."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from comparer.arrays import Bools, Floats, Ints, in_threads
from comparer.measure.drift import Drift, rows_passed
from comparer.measure.readings import Counts, Terms, amounts_down_to, read_counts
from comparer.measure.scope import Scope
from comparer.stats.bootstrap import Reached, Target
from comparer.stats.cheapest import Cheapest
from comparer.stats.kernels import BY_FLAGGED, BY_TP
from comparer.stats.ranking import LONGEST_MERGED_RUN, Ranking, counts_above, rank

# Sums of weights differ in their last bits with the order of adding.
SLACK = 1e-11


@dataclass(frozen=True)
class Cut:
    ranking: Ranking
    counts: Counts
    depth: int
    """How many top rows score the threshold or more."""
    tied: int = 0
    """How many of them, at the bottom, count only by `tie_share`."""
    tie_share: float = 1.0
    stated: float | None = None
    """The threshold, on the ranking's scale, if it was not found on the data."""
    positions: Floats | None = None
    """The depth in each lane, if it is found again in each."""

    is_priced_out_of_fold: ClassVar[bool] = False

    @property
    def threshold(self) -> float:
        """On the ranking's scale. NaN if a cut found on the data flags nothing."""
        if self.stated is not None:
            return self.stated
        return float(self.ranking.score_at(self.depth - 1)) if self.depth else np.nan

    @property
    def on_all_rows(self) -> Cut:
        """The same cut where its threshold was found: on all rows, with labels or without."""
        return self

    @cached_property
    def alerts_in_whole(self) -> float:
        """What the threshold flags, with the whole of a tie that counts pro rata."""
        return float(alerts_within(self.counts.scope, self.ranking, np.array([self.depth]))[0])

    @property
    def alerts_tied(self) -> float:
        above = alerts_within(self.counts.scope, self.ranking, np.array([self.depth - self.tied]))
        return self.alerts_in_whole - float(above[0])

    @cached_property
    def shares(self) -> Floats | Bools:
        """For each row, how much of it is flagged."""
        order = self.ranking.order
        shares = np.zeros(len(order), np.float64 if self.tied else bool)
        shares[order[: self.depth]] = 1
        shares[order[self.depth - self.tied : self.depth]] = self.tie_share
        return shares

    @property
    def last_alerts(self) -> Counts:
        """The lowest third of those that it raises, in whole ties. Lane 0 alone."""
        scores = self.ranking.scores
        flagged = np.sort(scores[self.shares > 0])
        is_last = scores <= flagged[(len(flagged) - 1) // 3] if len(flagged) else False
        return read_counts(self.counts.scope.unresampled, self.shares * is_last, self.counts.terms)

    @property
    def priced(self) -> Counts:
        """The counts that costs are judged on."""
        return self.counts

    @property
    def priced_shares(self) -> Floats | Bools:
        return self.shares

    def counts_within(self, scope: Scope, rows: Ints) -> Counts:
        shares = self.shares[rows]
        counts = read_counts(scope, shares, self.counts.terms)
        # Where it flags nothing, a row that it did flag would weigh as its others do.
        return counts if shares.any() else replace(counts, unseen_flagged=self.counts.unseen)

    def drifting_within(self, scope: Scope, rows: Ints) -> Counts:
        """As `counts_within`, but each resample has the cut that all its rows give."""
        counts = self.counts_within(scope, rows)
        is_resampled = len(counts.tp) > 1
        return self._drift.added_to(counts, rows) if is_resampled and self._drift else counts

    def priced_within(self, scope: Scope, rows: Ints) -> Counts:
        return self.drifting_within(scope, rows)

    @property
    def passed(self) -> Ints:
        """The rows that it moves over in the resamples."""
        if self.positions is None:
            return self.ranking.order[:0]
        return rows_passed(self.ranking, self.positions)

    @cached_property
    def _drift(self) -> Drift | None:
        if not len(passed := self.passed):
            return None
        held = read_counts(self.counts.scope, self.shares, self.counts.terms)
        return Drift(self.counts, held, passed)


@dataclass(frozen=True, kw_only=True)
class CheapestCut(Cut):
    """Its costs come from rows that had no say in it, and its counts vary as its choice would."""

    cheapest: Cheapest

    is_priced_out_of_fold = True

    @classmethod
    def of(cls, scope: Scope, ranking: Ranking, cheapest: Cheapest, terms: Terms) -> CheapestCut:
        counts = counts_to_depth(scope, ranking, cheapest.depth, terms)
        tp, fp = counts_above(scope.sample, ranking, cheapest.other_depths)
        return cls(ranking, _wavering(counts, tp, fp), cheapest.depth, cheapest=cheapest)

    @cached_property
    def priced(self) -> Counts:
        held_out = read_counts(self.counts.scope, self.cheapest.held_out, self.counts.terms)
        return replace(held_out, cost_doubt=self.cheapest.doubt)

    @property
    def priced_shares(self) -> Floats | Bools:
        return self.cheapest.held_out

    def counts_within(self, scope: Scope, rows: Ints) -> Counts:
        places, weights = self._places[rows], scope.sample.weights_at(slice(None))
        tp, fp = (
            np.array(
                [weights[side & (places < depth)].sum() for depth in self.cheapest.other_depths]
            )
            for side in (scope.sample.positive, ~scope.sample.positive)
        )
        return _wavering(super().counts_within(scope, rows), tp, fp)

    def priced_within(self, scope: Scope, rows: Ints) -> Counts:
        return read_counts(scope, self.cheapest.held_out[rows], self.counts.terms)

    @cached_property
    def _places(self) -> Ints:
        places = np.empty_like(self.ranking.order)
        places[self.ranking.order] = np.arange(len(places))
        return places


@dataclass(frozen=True, kw_only=True)
class QueueCut(Cut):
    """Each queue is ranked and cut by itself, so there is no one threshold."""

    flagged_shares: Floats
    is_passed: Bools

    @classmethod
    def of(cls, scope: Scope, ranking: Ranking, worked: list[float], terms: Terms) -> QueueCut:
        """`worked` is the share of each of the scope's queues that its budget covers."""
        shares, is_passed = np.zeros(len(ranking.order)), np.zeros(len(ranking.order), bool)

        def cut_queue(place: int) -> Counts:
            rows, queue = scope.by_queue[place]
            own = rank(ranking.scores[rows], queue.sample.positive)
            target = Target(BY_FLAGGED, worked[place] * queue.total)
            cut = cut_at(queue, own, target, queue.sweep(own, [target]).reached[0], terms)
            shares[rows], is_passed[rows[cut.passed]] = cut.shares, True
            return cut.counts

        each_queue = in_threads(cut_queue, range(len(worked)))
        flagged = np.flatnonzero(shares)
        counts = Counts(
            scope,
            np.sum([each.tp for each in each_queue], axis=0),
            np.sum([each.fp for each in each_queue], axis=0),
            terms,
            scope.unseen_among(flagged),
            {
                n: np.sum([each.amounts[n] for each in each_queue], axis=0)
                for n in scope.sample.amounts
            },
        )
        return cls(ranking, counts, len(flagged), flagged_shares=shares, is_passed=is_passed)

    @property
    def threshold(self) -> float:
        return np.nan

    @cached_property
    def shares(self) -> Floats:
        return self.flagged_shares

    @property
    def passed(self) -> Ints:
        return np.flatnonzero(self.is_passed)


def _wavering(counts: Counts, other_tp: Floats, other_fp: Floats) -> Counts:
    """With each resample moved as far as one of the other cuts lies from their mean."""

    def moved(lanes: Floats, others: Floats, most: Floats) -> Floats:
        shifts = np.resize(others - others.mean(), len(lanes))
        shifts[0] = 0
        return (lanes + shifts).clip(0, most)

    scope = counts.scope
    tp, fp = (
        moved(counts.tp, other_tp, scope.positives),
        moved(counts.fp, other_fp, scope.negatives),
    )
    return replace(counts, tp=tp, fp=fp)


def workload_target(scope: Scope, rows: float) -> Target:
    """In a resample, the same share of the rows."""
    return Target(BY_FLAGGED, rows * (scope.total / scope.population))


def cases_target(scope: Scope, cases: Floats, whole_ties: bool = False) -> Target:
    least = cases * (1 - SLACK)
    return Target(BY_TP, np.ceil(least) if scope.sample.counts_whole_rows else least, whole_ties)


def counts_to_depth(scope: Scope, ranking: Ranking, depth: int, terms: Terms) -> Counts:
    rows = ranking.order[:depth]
    flagged = scope.sample.take(rows)
    tp, fp = scope.bootstrap.totals(flagged)
    return Counts(scope, tp, fp, terms, scope.unseen_among(rows), scope.amounts_in(flagged))


def alerts_within(scope: Scope, ranking: Ranking, depths: Ints) -> Floats:
    """The population's rows that flagging each number of top rows stands for."""
    tp, fp = counts_above(scope.sample, ranking, depths)
    return np.asarray((tp + fp * scope.negative_scale[0]) * scope.to_population)


def depths_reached(scope: Scope, ranking: Ranking, reached: list[Reached]) -> Ints:
    """How many top rows are flagged, in whole or in part, at each."""
    alerts = np.array([Counts(scope, each.tp, each.fp).alerts for each in reached])
    # The sweep places a cut to within one merged run; weights settle the row.
    nearby = np.arange(-2 * LONGEST_MERGED_RUN, 2 * LONGEST_MERGED_RUN + 1)
    depths = np.array([int(each.position[0]) + nearby for each in reached])
    depths = depths.clip(1, len(ranking.order))
    too_short = alerts_within(scope, ranking, depths) < alerts[:, None] * (1 - SLACK)
    first_enough = too_short.sum(axis=1).clip(0, len(nearby) - 1)
    return np.where(alerts > 0, depths[np.arange(len(reached)), first_enough], 0)


def cut_at(scope: Scope, ranking: Ranking, target: Target, reached: Reached, terms: Terms) -> Cut:
    """Where the sweep met the target."""
    counts = Counts(scope, reached.tp, reached.fp, terms)
    start = depth = int(depths_reached(scope, ranking, [reached])[0])
    share = 1.0
    if depth:
        start, depth = ranking.tie_around(depth - 1)
        above, through = alerts_within(scope, ranking, np.array([start, depth]))
        if counts.alerts < through * (1 - SLACK):
            share = float((counts.alerts - above) / (through - above))
    if target.whole_ties:
        # The sweep cannot tell ties apart within a run of negatives.
        depth, share = (depth if share == 1 else start), 1.0
        tp, fp = counts.tp.copy(), counts.fp.copy()
        tp[:1], fp[:1] = counts_above(scope.sample, ranking, np.array([depth]))
        counts = replace(counts, tp=tp, fp=fp)
    counts = replace(
        counts,
        jumps=_has_ties_near(ranking, reached.position),
        unseen_flagged=scope.unseen_among(ranking.order[:depth]),
        amounts=amounts_down_to(scope, ranking, counts.tp * (1 - SLACK)),
    )
    tied = depth - start if share < 1 else 0
    return Cut(ranking, counts, depth, tied, share, positions=reached.position)


def _has_ties_near(ranking: Ranking, positions: Floats) -> bool:
    """Whether most rows share their score, where the resamples cut."""
    ends = ranking.ends_tie[int(positions.min()) : int(positions.max()) + 1]
    return 2 * int(np.count_nonzero(ends)) < len(ends)
