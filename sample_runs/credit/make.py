"""Simulates four quarters of loans, about 1 in 12 of which go bad. No real applicant is in it.

The challenger also sees cash flow, which is weaker among the last quarter's applicants.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

ROWS = 10_000

rng = np.random.default_rng(1)
quarter = np.sort(rng.integers(1, 5, size=ROWS))
bureau, cash_flow, *errors = rng.normal(size=(4, ROWS))
cash_flow += 0.9 * (quarter == 4)
bad = rng.random(ROWS) < expit(-3.3 + 1.1 * bureau + 0.8 * cash_flow)
columns = {
    "id": np.arange(1, ROWS + 1),
    "quarter": [f"2025-Q{each}" for each in quarter],
    "label": bad.astype(int),
    "champion": expit(-2.9 + bureau + 0.25 * errors[0]).round(5),
    "challenger": expit(-3.3 + 1.05 * bureau + 0.75 * cash_flow + 0.25 * errors[1]).round(5),
}
pd.DataFrame(columns).to_csv(Path(__file__).with_name("scores.csv"), index=False)
