"""Simulates alert triage at about 1% positives. No real customer is in it.

The two models have the same true ROC-AUC, but the candidate is far better at the top of the list.
It also scores on another scale, and is weaker at night. One week is busier than the rest.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

ROWS, CUSTOMERS, WEEKS, BUSY_WEEK = 24_000, 6_000, 8, 5

rng = np.random.default_rng(11)
customer = rng.integers(CUSTOMERS, size=ROWS)
week = rng.integers(WEEKS, size=ROWS)
night = rng.random(ROWS) < 0.3
risk = rng.gamma(2, 0.5, CUSTOMERS)[customer] * np.where(week == BUSY_WEEK, 2.5, 1)
label = rng.random(ROWS) < 0.0105 * risk / risk.mean()

# Noise that the models share, part of it the customer's own.
shared = 0.2**0.5 * rng.normal(size=CUSTOMERS)[customer] + 0.5**0.5 * rng.normal(size=ROWS)
old, new = shared + 0.3**0.5 * rng.normal(size=(2, ROWS))
old = np.where(label, 0.6 * old + 1.65, old)
new = np.where(label, 1.4 * new + np.where(night, 2.1, 2.58), new)

cases = pd.DataFrame({"id": np.arange(1, ROWS + 1), "label": label.astype(int)})
context = {
    "customer": customer,
    "shift": np.where(night, "night", "day"),
    "week": np.datetime64("2026-01-05") + 7 * week,
}
folder = Path(__file__).parent
cases.assign(score=expit(1.2 * old - 1.5).round(5), **context).to_csv(
    folder / "prod.csv", index=False
)
cases.assign(score=expit(2.2 * new - 7.5).round(7)).to_csv(folder / "candidate.csv", index=False)
