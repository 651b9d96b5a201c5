"""Times a peer's bootstrap of two areas for two models. Prints seconds per resample, and the areas.

Usage: bootstrap_loops.py PEER DATA.npz RESAMPLES
"""

import json
import math
import sys
import time

import numpy as np


def with_scikit_learn(labels, models):
    from sklearn.metrics import average_precision_score, roc_auc_score

    def areas(weights=None):
        functions = (roc_auc_score, average_precision_score)
        return [f(labels, scores, sample_weight=weights) for scores in models for f in functions]

    rng = np.random.default_rng(0)
    return areas(), lambda times: [areas(rng.poisson(1, len(labels))) for _ in range(times)]


def with_rapidstats(labels, models):
    import rapidstats

    def resample(times):
        bootstrap = rapidstats.Bootstrap(iterations=times, sampling_method="poisson", seed=0)
        for scores in models:
            bootstrap.roc_auc(labels, scores)
            bootstrap.average_precision(labels, scores)

    functions = (rapidstats.metrics.roc_auc, rapidstats.metrics.average_precision)
    return [f(labels, scores) for scores in models for f in functions], resample


def with_scors(labels, models):
    """Tuned by hand: sorted once, counts drawn from a table, and only bytes gathered."""
    import scors

    first, second = (np.argsort(-scores) for scores in models)
    place = np.argsort(first)[second]
    ordered = [
        (labels[order].astype(np.uint8), scores[order])
        for order, scores in zip((first, second), models, strict=True)
    ]
    bounds = np.cumsum([1 / math.e / math.factorial(count) for count in range(9)])
    table = np.searchsorted(bounds, (np.arange(2**16) + 0.5) / 2**16).astype(np.uint8)
    bits, weights = np.random.PCG64(0), np.empty(len(labels))

    def areas(counts):
        found = []
        for rows, own_counts in zip(ordered, (counts, counts.take(place)), strict=True):
            weights[:] = own_counts
            for function in (scors.roc_auc, scors.average_precision):
                found.append(function(*rows, weights=weights, order=scors.Order.DESCENDING))
        return found

    def resample(times):
        for _ in range(times):
            areas(table.take(bits.random_raw(len(labels) // 4).view(np.uint16)))

    return areas(np.ones(len(labels), np.uint8)), resample


peer, file, resamples = sys.argv[1], np.load(sys.argv[2]), int(sys.argv[3])
prepare = {"scors": with_scors, "rapidstats": with_rapidstats, "scikit-learn": with_scikit_learn}
values, run = prepare[peer](file["label"], [file["m0"], file["m1"]])
start = time.perf_counter()
run(resamples)
print(json.dumps([(time.perf_counter() - start) / resamples, values]))
