"""Simulates 40 days of card payments, of which a team can review 10 a day. None of it is real.

The candidate ranks fraud a little better, and heeds the amount, so it gains more money than cases.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

ROWS, DAYS = 8_000, 40

rng = np.random.default_rng(3)
day = np.sort(rng.integers(DAYS, size=ROWS))
fraud = rng.random(ROWS) < 0.05 * rng.gamma(12, 1 / 12, DAYS)[day]
size = rng.normal(size=ROWS)
old, new = 0.7**0.5 * rng.normal(size=ROWS) + 0.3**0.5 * rng.normal(size=(2, ROWS))
columns = {
    "id": np.arange(1, ROWS + 1),
    "day": np.datetime64("2026-03-02") + day,
    "amount": np.exp(4.8 + size).round(2),
    "label": fraud.astype(int),
    "prod": expit(1.5 * (old + 1.9 * fraud) - 4.5).round(4),
    "candidate": expit(1.5 * (new + (2.05 + 0.4 * size) * fraud) - 4.5).round(4),
}
pd.DataFrame(columns).to_csv(Path(__file__).with_name("scores.csv"), index=False)
