"""Simulates two risk models for a disease of about 1 patient in 8. No real patient is in it.

The candidate adds a marker. The model in use leans on age, and its risks are too extreme.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

ROWS = 4_000

rng = np.random.default_rng(2)
age = rng.normal(62, 11, ROWS).clip(30, 95).round().astype(int)
signs, marker, error = rng.normal(size=(3, ROWS))
known = 0.06 * (age - 62) + signs
disease = rng.random(ROWS) < expit(-2.8 + known + 1.1 * marker)
columns = {
    "id": np.arange(1, ROWS + 1),
    "age": age,
    "label": disease.astype(int),
    "current": expit(-2.5 + known + 0.03 * (age - 62) + 0.3 * error).round(4),
    "candidate": expit(-2.75 + known + marker + 0.2 * error).round(4),
}
pd.DataFrame(columns).to_csv(Path(__file__).with_name("risks.csv"), index=False)
