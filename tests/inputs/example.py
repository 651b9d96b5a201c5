"""One small data set, to be saved in many ways and read back."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score, roc_auc_score

from comparer import compare_files
from tests.support import simulate

ROWS = 120
LABELS, _logits = simulate(ROWS, 0.3, old=1, new=2)
OLD, NEW = (expit(values - 1).round(4) for values in _logits.values())
IDS = np.arange(1000, 1000 + ROWS)
SHUFFLE = np.random.default_rng(0).permutation(ROWS)


def frame(scores):
    return pd.DataFrame({"id": IDS, "label": LABELS, "score": scores})


def save(name, columns, **options):
    pd.DataFrame(columns).to_csv(name, **{"index": False, **options})
    return name


def both(columns_of, **options):
    return [
        save("old.csv", columns_of(OLD), **options),
        save("new.csv", columns_of(NEW), **options),
    ]


def read_rightly(files, **options):
    """Checks each model's areas, and, through a paired count, that the rows were paired rightly."""
    result = compare_files(files, resamples=40, **{"at_recall": 0.5, **options})
    assert (result.verdict.data.rows, result.verdict.data.positives) == (ROWS, LABELS.sum())
    flags = []
    for model, scores in zip(result.verdict.models, (OLD, NEW), strict=True):
        assert model.metrics.roc_auc.value == pytest.approx(roc_auc_score(LABELS, scores))
        expected = average_precision_score(LABELS, scores)
        assert model.metrics.average_precision.value == pytest.approx(expected)
        flags.append(scores[LABELS == 1] > np.median(scores[LABELS == 1]))
    (overlap,) = result.report.sections.changes.overlaps.values()
    assert overlap.both == (flags[0] & flags[1]).sum()
    return result
