"""A view of simulated scores of any length, computed from hashes, and its true metrics.

A score is the sum of two uniform numbers, one of which both models share. A true case's is lifted.
"""

import duckdb
import numpy as np

PREVALENCE, BUDGET, FPR = 0.01, 0.01, 0.05
LIFTS = {"old_score": 0.8, "new_score": 0.82}


def create(path, rows):
    def uniform(salt):
        return f"hash(id + {salt * 10**12})::DOUBLE / {2**64}::DOUBLE"

    scores = [
        f"{uniform(2)} + {uniform(salt)} + {lift}::DOUBLE * label AS {name}"
        for salt, (name, lift) in enumerate(LIFTS.items(), start=3)
    ]
    with duckdb.connect(path) as connection:
        connection.execute(f"""
            CREATE VIEW scores AS
            SELECT id, ({uniform(1)} < {PREVALENCE})::INTEGER AS label, {", ".join(scores)}
            FROM range({rows}) AS numbers(id)
        """)
    each = [_truth(lift) for lift in LIFTS.values()]
    return {key: [own[key] for own in each] for key in each[0]}


def _truth(lift):
    def share_above(cuts):
        cuts = cuts.clip(0, 2)
        return np.where(cuts < 1, 1 - cuts**2 / 2, (2 - cuts) ** 2 / 2)

    cuts, rates = np.linspace(2 + lift, 0, 4_000_001), np.linspace(0, FPR, 4_000_001)
    recall, fpr = share_above(cuts - lift), share_above(cuts)
    found = PREVALENCE * recall
    flagged = found + (1 - PREVALENCE) * fpr
    return {
        "roc_auc": float(np.trapezoid(recall, fpr)),
        "average_precision": float(np.diff(recall) @ (found[1:] / flagged[1:])),
        "partial_auc": float(np.trapezoid(share_above(2 - np.sqrt(2 * rates) - lift), rates) / FPR),
        "precision": float(np.interp(BUDGET, flagged, found) / BUDGET),
    }
