"""For a lender: gains by decile, the swap set, migration between deciles, and score stability."""

import numpy as np

from comparer.arrays import Floats, Ints
from comparer.decide import breakdowns
from comparer.decide.breakdowns import FEWEST_ROWS
from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.cuts import workload_target
from comparer.measure.metrics import METRICS, PRECISION, RECALL
from comparer.measure.readings import Counts, Terms, read_counts
from comparer.measure.scope import Scope
from comparer.phrasing import significant
from comparer.sections.estimates import difference, ends
from comparer.sections.sums import restated_weights, unpulled
from comparer.stats.deciles import DECILES, deciles_of, stability_index
from comparer.stats.intervals import Inference, Resampled
from comparer.stats.ranking import Ranking, rank, rows_by_code

FEWEST_ROWS_IN_DECILES = DECILES * FEWEST_ROWS


def credit(review: Review) -> doc.Credit:
    inference = review.overall.inference(METRICS["roc_auc"])
    rankings = {model: review.measurement.only_run(model).ranking for model in review.study.runs}
    scope = review.measurement.only_fold.scope
    has_deciles = _fills_deciles(restated_weights(scope))
    return doc.Credit(
        _gains(review, rankings, inference) if has_deciles else None,
        _swaps(review, inference) if review.plan.point.is_named else None,
        _migration(review, rankings) if has_deciles else None,
        _stability(review, rankings),
    )


def _fills_deciles(weights: Floats) -> bool:
    """Whether no decile could rest on so few rows as to single them out."""
    if len(weights) < FEWEST_ROWS_IN_DECILES:
        return False
    heaviest = np.partition(weights, -FEWEST_ROWS)[-FEWEST_ROWS:]
    return bool(heaviest.sum() <= weights.sum() / DECILES * (1 + 1e-9))


def counts_through_deciles(scope: Scope, ranking: Ranking) -> list[Counts]:
    """From the top of the list to the end of each. Every resample finds its own deciles."""
    depths = [scope.population * at / DECILES for at in range(1, DECILES)]
    swept = scope.sweep(ranking, [workload_target(scope, rows) for rows in depths])
    return [Counts(scope, at.tp, at.fp, Terms("alerts")) for at in (*swept.reached, swept.end)]


def _gains(review: Review, rankings: dict[str, Ranking], inference: Inference) -> doc.Gains:
    scope = review.measurement.only_fold.scope
    through = {model: counts_through_deciles(scope, ranking) for model, ranking in rankings.items()}
    # The last decile ends with every case, for any model.
    shares = {model: list(map(RECALL.measure, own[:-1])) for model, own in through.items()}
    theirs, leads = shares[review.study.reference], {}
    for model in review.study.candidates:
        pairs = list(zip(shares[model], theirs, strict=True))
        widening = inference.widening_for_related([new.lanes - old.lanes for new, old in pairs])
        alike = model in review.measurement.ranks_alike
        leads[model] = [difference(inference.difference(*pair, widening, alike)) for pair in pairs]

    def deciles(model: str) -> list[doc.Decile]:
        gains = [doc.Estimate(*ends(inference.interval(each))) for each in shares[model]]
        described, above = [], Counts(scope, 0 * scope.positives, 0 * scope.negatives)
        for counts, gain in zip(through[model], [*gains, doc.Estimate(1, 1, 1)], strict=True):
            own, above = Counts(scope, counts.tp - above.tp, counts.fp - above.fp), counts
            rate, share = (inference.interval(each.measure(own)) for each in (PRECISION, RECALL))
            lift = doc.Estimate(*ends(share, DECILES))
            described.append(doc.Decile(doc.Estimate(*ends(rate)), lift, gain))
        return described

    return doc.Gains("", {model: deciles(model) for model in rankings}, leads)


def _swaps(review: Review, inference: Inference) -> doc.Swaps:
    scope = review.measurement.only_fold.scope

    def flagged(model: str) -> Floats:
        return review.measurement.only_run(model).cut.shares.astype(np.float64)

    def group(shares: Floats) -> doc.SwapGroup:
        counts, rate = read_counts(scope, shares, Terms()), doc.Estimate(None, None, None)
        if np.count_nonzero(shares) >= FEWEST_ROWS:
            rate = doc.Estimate(*ends(inference.interval(PRECISION.measure(counts))))
        return doc.SwapGroup(significant(counts.alerts, 10), rate)

    theirs, sets = flagged(review.study.reference), {}
    for model in review.study.candidates:
        ours = flagged(model)
        both, neither = np.minimum(ours, theirs), 1 - np.maximum(ours, theirs)
        sets[model] = doc.SwapSet(*map(group, (theirs - both, ours - both, both, neither)))
    return doc.Swaps("", sets)


def _migration(review: Review, rankings: dict[str, Ranking]) -> doc.Migration:
    weights = restated_weights(review.measurement.only_fold.scope)
    before = deciles_of(rankings[review.study.reference], weights)
    moves = {}
    for model in review.study.candidates:
        after = deciles_of(rankings[model], weights)
        cells, size = DECILES * before + after, DECILES**2
        shares = np.bincount(cells, weights, size) / weights.sum()
        is_hidden = np.isin(np.bincount(cells, minlength=size), range(1, FEWEST_ROWS))
        shown = [
            None if hide else significant(share, 10)
            for share, hide in zip(shares, is_hidden, strict=True)
        ]
        steps = np.abs(after - before)
        moves[model] = doc.Moves(
            [shown[at : at + DECILES] for at in range(0, size, DECILES)],
            float(np.average(steps == 0, weights=weights)),
            float(np.average(steps > 1, weights=weights)),
        )
    return doc.Migration("", moves)


def _stability(review: Review, rankings: dict[str, Ranking]) -> doc.Stability | None:
    fold, column = review.measurement.only_fold, review.plan.settings.period or ""
    periods = {
        group.subset.value or "": rows
        for group in breakdowns.periods(review.overall, column)
        if not group.is_pooled and (rows := group.subset.rows[fold]) is not None
        if len(rows) >= FEWEST_ROWS_IN_DECILES
    }
    if len(periods) < 2:
        return None
    inference = review.overall.inference_within_periods(METRICS["roc_auc"])
    indices = {
        model: [
            doc.Estimate(*ends(inference.interval(each)))
            for each in stability_indices(fold.scope, ranking, list(periods.values()))
        ]
        for model, ranking in rankings.items()
    }
    first, *later = periods
    return doc.Stability("", first, later, indices)


def stability_indices(scope: Scope, ranking: Ranking, periods: list[Ints]) -> list[Resampled]:
    """Of each later period against the first, in the first one's deciles."""
    first, weights = periods[0], restated_weights(scope)
    scores = ranking.scores[first]
    own = deciles_of(rank(scores, scope.sample.positive[first]), weights[first])
    edges = np.sort([scores[own == decile].min() for decile in np.unique(own)])[1:]

    def binned(rows: Ints) -> Floats:
        bins = np.searchsorted(edges, ranking.scores[rows], side="right")
        parts = (scope.sample.take(rows[each]) for each in rows_by_code(bins, len(edges) + 1))
        return np.array([scope.within(part).total for part in parts])

    before, indices = binned(first), []
    for rows in periods[1:]:
        lanes = stability_index(before, binned(rows), float(weights.mean()))
        indices.append(unpulled(lanes).within(0, np.inf))
    return indices
