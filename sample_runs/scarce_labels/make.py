"""Simulates two models' scores, labels for the alerts of the one in use, and every true label."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit

ROWS, PREVALENCE, WORKED = 10_000, 0.03, 300
HERE = Path(__file__).parent

rng = np.random.default_rng(0)
label = rng.random(ROWS) < PREVALENCE
noise = 0.7**0.5 * rng.normal(size=ROWS) + 0.3**0.5 * rng.normal(size=(2, ROWS))
truth = pd.DataFrame({"id": np.arange(1, ROWS + 1), "label": label.astype(int)})
truth.to_csv(HERE / "truth.csv", index=False)
for name, gain, own in zip(("prod", "candidate"), (1.7, 2.2), noise, strict=True):
    score = expit(logit(PREVALENCE) + gain * (own + gain * label - gain / 2))
    scores = pd.DataFrame({"id": truth["id"], "score": score})
    scores.to_csv(HERE / f"{name}.csv", index=False, float_format="%.4g")
    if name == "prod":
        truth.loc[scores.nlargest(WORKED, "score").index].to_csv(HERE / "worked.csv", index=False)
