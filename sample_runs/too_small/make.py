"""Simulates a candidate that is truly better, on too few cases to show it."""

from pathlib import Path

import numpy as np
import pandas as pd

ROWS, POSITIVES = 300, 14

rng = np.random.default_rng(0)
label = rng.permutation(ROWS) < POSITIVES
noise = 0.7**0.5 * rng.normal(size=ROWS) + 0.3**0.5 * rng.normal(size=(2, ROWS))
for name, gain, own in zip(("prod", "candidate"), (1.6, 1.9), noise, strict=True):
    columns = {
        "id": np.arange(1, ROWS + 1),
        "label": label.astype(int),
        "score": own + gain * label,
    }
    pd.DataFrame(columns).round(4).to_csv(Path(__file__).parent / f"{name}.csv", index=False)
