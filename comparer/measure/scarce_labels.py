"""Where only some rows have labels. Ranks and cuts still come from all of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from comparer.arrays import Bools, Floats, Ints, ratio
from comparer.errors import ComparerError
from comparer.inputs.study.study import Cases, Fold
from comparer.measure.cuts import Cut
from comparer.measure.folds import SweptFold, SweptRun, sweep_runs
from comparer.measure.metrics import SHARE, Metric
from comparer.measure.plan import Plan
from comparer.measure.readings import Counts, read_counts
from comparer.measure.scope import Sampling, Scope
from comparer.stats.bootstrap import Bootstrap
from comparer.stats.intervals import Interval, Resampled
from comparer.stats.ranking import Ranking, Sample

# The unseen case's weight at the end of a 95% interval, at which the worst row is looked for.
UNSEEN_AT_AN_END = 1.7


@dataclass(frozen=True, kw_only=True)
class KnownCut(Cut):
    """Made on all rows, and held fixed: a resample that moved it would reach unlabelled ones."""

    made_on_all: Cut
    own_shares: Floats | Bools

    @property
    def on_all_rows(self) -> Cut:
        return self.made_on_all

    @property
    def threshold(self) -> float:
        return self.made_on_all.threshold

    @cached_property
    def shares(self) -> Floats | Bools:
        return self.own_shares


def audited_rows(fold: Fold) -> Fold:
    """The labelled rows alone, weighted so that together they stand for exactly all."""
    cases = fold.cases
    rows = np.flatnonzero(
        np.ones_like(cases.positive) if cases.labelled is None else cases.labelled
    )
    weights = np.ones(len(rows)) if cases.weights is None else cases.weights[rows]
    sample, filled = fold.take(rows), weights * (len(cases.positive) / weights.sum())
    return replace(sample, cases=replace(sample.cases, weights=filled, labelled=None))


def cuts_on_all_rows(
    fold: Fold, rankings: dict[str, list[Ranking]], reference: str, plan: Plan
) -> dict[str, Cut]:
    everyone = Scope.of(Sample(fold.cases.positive, fold.cases.units), Bootstrap(0, 0), Sampling())
    runs = sweep_runs(everyone, rankings, reference, "", plan, [])
    return {model: run.cut for model, (run,) in runs.items()}


def check_lists_reach(cuts: dict[str, Cut], plan: Plan) -> None:
    for model, cut in cuts.items():
        if cut.threshold == -np.inf:
            listed = int(np.count_nonzero(cut.ranking.scores > -np.inf))
            raise ComparerError(
                f"{model!r} lists only {listed:,} alerts, which are too few to judge it "
                f"{plan.point.where}. Give a smaller budget, or none."
            )


def with_known_cuts(
    runs: dict[str, list[SweptRun]], cuts: dict[str, Cut], audit: Cases | None
) -> dict[str, list[SweptRun]]:
    """With an `audit`, the runs were swept on its labelled rows alone."""
    audited = audit.labelled if audit else None
    rows = slice(None) if audited is None else audited
    in_common = np.minimum.reduce([cut.shares.astype(np.float64) for cut in cuts.values()])
    known = {}
    for model, (run,) in runs.items():
        cut, scope = cuts[model], run.curve.scope
        counts = read_counts(scope, cut.shares[rows], cut.counts.terms)
        if audit and audited is not None and audit.weights is not None:
            cells = [in_common, cut.shares - in_common]
            counts = _calibrated(counts, cells, audited, is_sure=audit.weights[audited] == 1)
        own = KnownCut(run.ranking, counts, cut.depth, made_on_all=cut, own_shares=cut.shares[rows])
        known[model] = [replace(run, cut=own)]
    return known


def _calibrated(counts: Counts, cells: list[Floats], audited: Bools, is_sure: Bools) -> Counts:
    """How many rows each cell holds is known, so only its share of true cases is estimated.

    What all the models flag is one cell, and so cancels in their differences.
    """
    overall = ratio(counts.tp, counts.tp + counts.fp)
    tp = np.zeros(len(counts.tp))
    for shares in filter(np.any, cells):
        standing_for = _filling(float(shares.sum()), shares[audited], is_sure, counts.scope.sample)
        own = read_counts(counts.scope, standing_for, counts.terms)
        precision = ratio(own.tp, own.tp + own.fp)
        fallback = overall if np.isnan(precision[0]) else precision[0]
        tp += shares.sum() * np.where(np.isnan(precision), fallback, precision)
    fp = sum(shares.sum() for shares in cells) - tp
    # A resample of whole periods has more or fewer rows, and flags as many more or fewer.
    size = ratio(counts.scope.total, counts.scope.total[0])
    size[: 1 + counts.scope.bootstrap.resamples] = 1
    return replace(counts, tp=tp * size, fp=fp * size)


def _filling(rows: float, shares: Floats, is_sure: Bools, sample: Sample) -> Floats:
    """The shares, scaled so that the sampled rows stand for just those that are not sure ones."""
    weights = sample.weights_at(slice(None))
    if not (sampled := float((shares * weights)[~is_sure].sum())):
        return shares
    rest = rows - float(shares[is_sure].sum())
    return np.asarray(shares * np.where(is_sure, 1 / weights, rest / sampled))


def open_rows(fold: SweptFold) -> Ints:
    """Those that any model flags, and that have no label."""
    if fold.cases.labelled is None:
        return np.zeros(0, np.int32)
    return np.flatnonzero(fold.flagged_by_any & ~fold.cases.labelled)


def extreme_labellings(
    fold: SweptFold, within: Ints | None, new: str, old: str | None, metric: Metric
) -> list[SweptFold]:
    """With the open rows labelled all against `new`, and all in its favour, within some rows."""
    rows = open_rows(fold)

    def weight_in(model: str) -> Floats:
        shares = fold.runs[model][0].cut.shares
        alerts = float((shares if within is None else shares[within]).sum())
        return shares[rows] / ((alerts or 1) if metric.is_per_alert else 1.0)

    lead = weight_in(new) - (weight_in(old) if old else 0)
    labellings = [lead <= 0, lead > 0]
    if old and not metric.is_per_alert and (lead == 0).any():
        # Cases that favour neither model add to the known ones, and so shrink a loss or a gain.
        labellings += [lead < 0, lead >= 0]
    return [_with_cases(fold, rows[cases]) for cases in labellings]


def _with_cases(fold: SweptFold, rows: Ints) -> SweptFold:
    positive = fold.cases.positive.copy()
    positive[rows] = True
    scope = fold.scope.within(replace(fold.scope.sample, positive=positive))

    def recounted(run: SweptRun) -> SweptRun:
        counts = read_counts(scope, run.cut.shares, run.cut.counts.terms)
        return replace(run, cut=replace(run.cut, counts=counts))

    runs = {model: list(map(recounted, own)) for model, own in fold.runs.items()}
    return replace(
        fold, cases=replace(fold.cases, positive=positive, labelled=None), scope=scope, runs=runs
    )


def influence_on_difference(fold: SweptFold, new: str, old: str, metric: Metric) -> Floats | None:
    """How far each audited row would move the difference, for each true case that it stood for."""
    if metric.influence is None:
        return None
    sample = fold.scope.sample
    sizes = sample.weights_at(slice(None))
    ours, theirs = (
        metric.influence(
            fold.runs[model][0].ranking.shares_above(sample), sizes * sample.positive, sizes
        )
        for model in (new, old)
    )
    return ours - theirs


def audited_difference(
    new: Resampled, old: Resampled, influence: Floats, scope: Scope
) -> list[Resampled]:
    """The difference and a zero, as a pair whose unseen case is the audited row that matters most.

    An audit samples thinly only where the models agree, so its heavy rows move a difference little.
    """
    lanes, positives = new.lanes - old.lanes, float(scope.positives[0])
    cases = positives / scope.sample.weights_at(slice(None))
    towards = positives * influence
    moves = towards * UNSEEN_AT_AN_END / (cases + UNSEEN_AT_AN_END)
    down, up = int(moves.argmin()), int(moves.argmax())
    difference = Resampled(
        lanes,
        cases[down],
        cases[up],
        floor=lanes[0] + towards[down],
        ceiling=lanes[0] + towards[up],
        least=new.least - old.most,
        most=new.most - old.least,
    )
    return [difference, Resampled(np.zeros(len(lanes)), np.inf, np.inf).within(0, 0)]


def with_cases_below(gap: Interval, metric: Metric, scope: Scope, whole: Scope) -> Interval:
    """An audit often meets none of the true cases below the cuts, which overstates a gain or a
    loss in recall. Such cases shrink it, but cannot change its sign."""
    if metric.source != "cut" or metric.is_per_alert or metric.unit != SHARE:
        return gap
    positives = float(scope.positives[0])
    shrunk = positives / (positives + UNSEEN_AT_AN_END * whole.unseen.positive)
    return replace(gap, low=min(gap.low, gap.low * shrunk), high=max(gap.high, gap.high * shrunk))
