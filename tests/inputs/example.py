"""One small data set, to be saved in many ways and read back."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score, roc_auc_score

from comparer import compare, compare_files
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


def against_old(new):
    return [save("old.csv", frame(OLD)), save("new.csv", new)]


def study(*arguments, using=compare_files, **options):
    """What the reader hands to the analysis."""
    with patch("comparer.pipeline.run", lambda read, *_: read()):
        return using(*arguments, **options)


def study_in_memory(*arguments, **options):
    return study(*arguments, using=compare, **options)


def rows_of(fold):
    """Each row's label and scores, in an order that is easy to compare."""
    return as_rows(fold.cases.positive, *(run for runs in fold.scores.values() for run in runs))


def as_rows(*columns):
    return sorted(map(tuple, np.column_stack(columns).astype(float).round(9).tolist()))


def holds_example(found, kept=slice(None)):
    (fold,) = found.folds
    return rows_of(fold) == as_rows(LABELS[kept], OLD[kept], NEW[kept])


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
