"""The operating point: which rows each model flags, and at what threshold."""

from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np

from comparer.analysis.metrics import Counts
from comparer.analysis.scope import Scope
from comparer.arrays import Bools, Floats, Ints
from comparer.errors import ComparerError
from comparer.options.settings import Settings
from comparer.phrasing import count
from comparer.stats.bootstrap import Cut, Point
from comparer.stats.cheapest import cheapest_cut
from comparer.stats.kernels import BY_FLAGGED, BY_FP, BY_TP
from comparer.stats.ranking import LONGEST_MERGED_RUN, Ranking, Sample, counts_above

# Sums of weights differ in their last bits with the order of adding.
SLACK = 1e-11


@dataclass(frozen=True)
class Operating:
    counts: Counts
    threshold: float
    """On the ranking's scale. NaN if a cut found on the data flags nothing."""
    positions: Floats | None = None
    """The cut's depth in each lane, if it is found again in each."""
    flagged_rows: Bools | None = None
    """Where the threshold does not tell: each row's out-of-fold flag."""


def workload_cut(scope: Scope, rows: float) -> Cut:
    """In a resample, the same share of the rows."""
    return Cut(BY_FLAGGED, rows * (scope.total / scope.population))


def cases_cut(cases: Floats, scope: Scope) -> Cut:
    whole = scope.sample.counts_whole_rows
    return Cut(BY_TP, np.ceil(cases * (1 - SLACK)) if whole else cases * (1 - SLACK))


def budget_rows(scope: Scope, settings: Settings) -> float | None:
    if not settings.budget:
        return None
    rows = settings.budget.rows(scope.population)
    if rows >= scope.population * (1 - SLACK):
        raise ComparerError(
            f"--budget {settings.budget} takes all {count(scope.population)} rows"
            f"{' (by weight)' if settings.weight else ''}, so no model can differ. "
            "Give a smaller one, or a share such as 1%."
        )
    return rows


def moving_cut(scope: Scope, settings: Settings) -> Cut | None:
    """The operating point, if it is one that each resample finds again."""
    if rows := budget_rows(scope, settings):
        return workload_cut(scope, rows)
    if settings.at_recall:
        return cases_cut(settings.at_recall * scope.positives, scope)
    if settings.at_fpr:
        allowed = settings.at_fpr * scope.negatives * (1 + SLACK)
        return Cut(BY_FP, np.floor(allowed) if scope.sample.counts_whole_rows else allowed)
    return None


def at_point(scope: Scope, ranking: Ranking, point: Point) -> Operating:
    return Operating(
        Counts(point.tp, point.fp), float(thresholds_at(scope, ranking, [point])[0]), point.position
    )


def fixed_cut(scope: Scope, ranking: Ranking, name: str, settings: Settings) -> Operating | None:
    if settings.threshold:
        stated = settings.threshold.get(name, settings.threshold.get("", np.nan))
        threshold = -stated if name in settings.lower_is_positive else stated
        rows = ranking.order[: ranking.depth_of(threshold)]
        return Operating(Counts(*scope.bootstrap.totals(scope.sample.take(rows))), threshold)
    if settings.cost:
        false_alert = settings.cost[0] * float(scope.negative_scale[0])
        cut = cheapest_cut(scope.sample, ranking, false_alert, settings.cost[1], scope.bootstrap)
        threshold = float(ranking.score_at(cut.depth - 1)) if cut.depth else np.nan
        counts = replace(counts_of(scope, cut.flagged), cost_doubt=cut.doubt)
        return Operating(counts, threshold, flagged_rows=cut.flagged)
    return None


def counts_of(scope: Scope, shares: Floats | Bools) -> Counts:
    """The counts in each lane when each row is flagged by the given share."""
    rows = np.flatnonzero(shares)
    part = scope.sample.take(rows)
    weighted = Sample(part.positive, part.units, scope.sample.weights_at(rows) * shares[rows])
    return Counts(*scope.bootstrap.totals(weighted))


def rows_within(scope: Scope, ranking: Ranking, depths: Ints) -> Floats:
    """The population's rows that flagging each number of top rows stands for."""
    tp, fp = counts_above(scope.sample, ranking, depths)
    return np.asarray((tp + fp * scope.negative_scale[0]) * scope.to_population)


def thresholds_at(scope: Scope, ranking: Ranking, points: list[Point]) -> Floats:
    """The score of the last row flagged at each point."""
    flagged = np.array([Counts(p.tp, p.fp).flagged(scope)[0] for p in points]) * scope.to_population
    # The sweep places a cut to within one merged run; weights settle the row.
    nearby = np.arange(-2 * LONGEST_MERGED_RUN, 2 * LONGEST_MERGED_RUN + 1)
    depths = np.array([int(point.position[0]) + nearby for point in points])
    depths = depths.clip(1, len(ranking.order))
    short = rows_within(scope, ranking, depths) < flagged[:, None] * (1 - SLACK)
    depth = depths[np.arange(len(points)), short.sum(axis=1).clip(0, len(nearby) - 1)]
    return np.where(flagged > 0, ranking.score_at(depth - 1), np.nan)


def tie_share(scope: Scope, ranking: Ranking, operating: Operating) -> tuple[int, int, float]:
    """The depths between which rows score exactly the threshold, and the share of them flagged."""
    if np.isnan(operating.threshold):
        return 0, 0, 1.0
    stop = ranking.depth_of(operating.threshold)
    if operating.positions is None:
        return stop, stop, 1.0
    earlier = ranking.ends_tie[: stop - 1][::-1]
    start = stop - 1 - int(earlier.argmax()) if earlier.any() else 0
    above, through = rows_within(scope, ranking, np.array([start, stop]))
    flagged = operating.counts.flagged(scope)[0] * scope.to_population
    share = float((flagged - above) / (through - above)) if through > above else 1.0
    return start, stop, 1.0 if share > 1 - 1e-6 else share


def flag_shares(scope: Scope, ranking: Ranking, operating: Operating) -> Floats | Bools:
    """For each row, how much of it is flagged: a tie at the cut counts pro rata."""
    if operating.flagged_rows is not None:
        return operating.flagged_rows
    start, stop, share = tie_share(scope, ranking, operating)
    shares = np.zeros(len(ranking.order), bool if share == 1 else np.float64)
    shares[ranking.order[:start]] = 1
    shares[ranking.order[start:stop]] = share
    return shares


def shortest_threshold(ranking: Ranking, threshold: float) -> float:
    """The number with the fewest digits (three at least) that flags the same rows."""
    if np.isfinite(threshold):
        depth = ranking.depth_of(threshold)
        written = Decimal(str(ranking.scores.dtype.type(threshold)))
        for digits in range(3, 17):
            rounded = float(Context(digits, ROUND_FLOOR).plus(written))
            if ranking.depth_of(rounded) == depth:
                return rounded
    return threshold
