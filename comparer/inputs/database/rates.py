"""How thinly each class, and each band of the models' lists, is sampled."""

from collections.abc import Iterator

import numpy as np

from comparer.arrays import Floats, Ints
from comparer.inputs.database.pilot import Pilot
from comparer.stats.sampling import average_precision_influence, inclusion, roc_auc_influence

# Each band is this much of the depth of the one below it.
BAND_RATIO = 2**-0.5
# About how much of the variance at a cut comes from the negatives.
NEGATIVES_SHARE_AT_CUT = 0.1


def band_edges(pilot: Pilot) -> dict[str, list[float]]:
    """Rising scores, at the same depths of each model's list."""
    bands = int(np.log(max(len(pilot.weights), 1)) / -np.log(BAND_RATIO))
    shares_below = 1 - BAND_RATIO ** np.arange(1, bands + 1)
    return {
        model: np.quantile(
            scores, shares_below, weights=pilot.weights, method="inverted_cdf"
        ).tolist()
        if bands
        else []
        for model, scores in pilot.scores.items()
    }


def importance(
    pilot: Pilot, edges: dict[str, list[float]], sizes: Floats, cut_band: int, fpr: float
) -> Floats:
    """Of a negative, by the highest band that any model puts it in.

    Neyman's allocation, for the sum of every area's variance relative to the whole table's.
    """
    squares, negative = np.zeros(len(sizes)), pilot.labels == 0
    if negative.any() and not negative.all():
        in_each = [np.searchsorted(edges[m], own, "right") for m, own in pilot.scores.items()]
        bands, weights = np.max(in_each, axis=0)[negative], pilot.weights[negative]
        relative = sum(
            np.square(each[negative]) / (np.square(each) @ pilot.weights or 1)
            for each in _influences(pilot, fpr)
        )
        seen = np.bincount(bands, weights, len(sizes))
        squares = np.bincount(bands, weights * relative, len(sizes)) / np.where(seen, seen, 1)
        squares *= weights.sum() / sizes.sum()
    # Resamples move the cut, so the band below it counts as well.
    near_cut = slice(max(cut_band - 1, 0), None)
    rows_near_cut = max(int(sizes[near_cut].sum()), 1)
    squares[near_cut] += 2 * len(edges) * NEGATIVES_SHARE_AT_CUT / rows_near_cut
    return np.asarray(np.sqrt(np.maximum.accumulate(squares)))


def one_in(importance: Floats, negatives: Floats, cases: float, room: float) -> tuple[Ints, int]:
    """One row in so many is fetched: of the negatives of each band, and of the true cases.

    True cases take up to half of the room, or more if the negatives leave it.
    """
    of_cases = int(np.ceil(cases / max(room / 2, room - float(negatives.sum()))))
    room -= cases / of_cases
    wanted = room
    while True:
        of_negatives = np.rint(1 / inclusion(importance, negatives, wanted)).astype(np.int64)
        if (negatives / of_negatives).sum() <= room:
            return of_negatives, of_cases
        wanted *= 0.99


def _influences(pilot: Pilot, fpr: float) -> Iterator[Floats]:
    """Each row's on each model's areas, and on their differences from the first model's."""
    first, *others = (_on_areas(pilot, scores, fpr) for scores in pilot.scores.values())
    yield from first
    for own in others:
        yield from own
        yield from own - first


def _on_areas(pilot: Pilot, scores: Floats, fpr: float) -> Floats:
    """What a row's presence adds to ROC-AUC, average precision and the partial area."""
    order = np.argsort(scores)[::-1]
    sizes, (cases, negatives) = pilot.weights[order], (each[order] for each in pilot.classes())
    depth, found = sizes.cumsum(), cases.cumsum() / cases.sum()
    rate, above = negatives.cumsum() / negatives.sum(), depth / depth[-1]

    def centred(values: Floats, weights: Floats) -> Floats:
        return np.asarray((values - np.average(values, weights=weights)) / weights.sum())

    found_in_part = found[min(int(np.searchsorted(rate, fpr)), len(found) - 1)]
    as_a_case = [
        roc_auc_influence(above, cases, sizes),
        average_precision_influence(above, cases, sizes),
        centred(np.maximum(fpr - rate, 0), cases),
    ]
    as_a_negative = [
        centred(found, negatives),
        -(cases * found / depth**2)[::-1].cumsum()[::-1],
        centred(np.minimum(found - found_in_part, 0), negatives),
    ]
    influences = np.empty((len(as_a_case), len(order)))
    influences[:, order] = np.where(cases > 0, as_a_case, as_a_negative)
    return influences
