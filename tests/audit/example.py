"""A simulated table, of which few rows have labels."""

import numpy as np
import pandas as pd

from tests.support import simulate

ROWS, BUDGET = 6000, 200
LABELS, SCORES = simulate(ROWS, 0.04)
IDS = np.arange(1000, 1000 + ROWS)
FILES = ["old.csv", "new.csv"]
QUICK = {"resamples": 200}


def top(model, rows=BUDGET):
    return SCORES[model] >= np.sort(SCORES[model])[-rows]


FLAGGED = top("old") | top("new")


def true_precisions(rows=BUDGET):
    return [LABELS[top(model, rows)].mean() for model in SCORES]


def precisions(result):
    return [model.metrics.precision.value for model in result.verdict.models]


def only(labelled):
    return np.where(labelled, LABELS, np.nan)


def write_scores(kept=None, scores=SCORES, ids=IDS, **columns):
    """`kept` has each file's rows, by model."""
    for model, own in scores.items():
        frame = pd.DataFrame({"id": ids, "score": own, **columns})
        frame[kept[model] if kept else slice(None)].to_csv(f"{model}.csv", index=False)
    return [f"{model}.csv" for model in scores]


def write_labels(labelled, name="known.csv", **columns):
    pd.DataFrame({"id": IDS, "label": LABELS, **columns})[labelled].to_csv(name, index=False)
    return name


def fill_in(name="sheet.csv"):
    sheet = pd.read_csv(name)
    sheet["label"] = sheet["label"].fillna(sheet["id"].map(dict(zip(IDS, LABELS, strict=True))))
    sheet.to_csv(name, index=False)
    return sheet
