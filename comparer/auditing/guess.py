"""A rough guess at each cell's share of true cases, before the labels are in.

A wrong guess wastes labels, and misjudges the range to expect. It biases nothing.
"""

import numpy as np
from scipy import special

from comparer.arrays import Floats
from comparer.auditing.cells import Cells

# Without probabilities: a usual model (ROC-AUC 0.92), whose scores are normal in each class.
SEPARATION = 2.0
USUAL_PREVALENCE, FEWEST_CASES = 0.01, 20
# Scores that promise more true cases than this were most likely never calibrated.
HIGHEST_PREVALENCE = 0.25
AGREEMENT = 1.5
FEWEST_KNOWN = 20
LEAST_CHANCE = 1e-6


def from_ranks(cells: Cells) -> Floats:
    """Calibration has no say in it."""
    rows = float(cells.sizes.sum())
    workloads = [float(shares @ cells.sizes) for shares in cells.flagged.values()]
    cases = max(USUAL_PREVALENCE * rows, FEWEST_CASES, min(workloads, default=0) / 2)
    prevalence = min(cases / rows, HIGHEST_PREVALENCE)
    scores = np.linspace(9, -7, 400)
    above = prevalence * special.ndtr(SEPARATION - scores)
    above += (1 - prevalence) * special.ndtr(-scores)
    odds = special.logit(prevalence) + SEPARATION * (scores - SEPARATION / 2)
    each_model = [np.interp(own, above, odds) for own in cells.above.values()]
    return _fitted_to_known(np.mean(each_model, axis=0), cells)


def from_scores(cells: Cells) -> Floats | None:
    """If all the models give probabilities, and agree on about how many true cases there are."""
    scores = np.array(list(cells.scores.values()), np.float64)
    if not 0 <= scores.min() <= scores.max() <= 1:
        return None
    prevalences = np.average(scores, axis=1, weights=cells.sizes)
    if not 0 < prevalences.max() <= min(HIGHEST_PREVALENCE, AGREEMENT * prevalences.min()):
        return None
    log_odds = special.logit(scores.clip(LEAST_CHANCE, 1 - LEAST_CHANCE))
    return _fitted_to_known(log_odds.mean(axis=0), cells)


def _fitted_to_known(log_odds: Floats, cells: Cells) -> Floats:
    """Shifted so that the labelled rows hold as many true cases as they do."""
    known = float(cells.known.sum())
    if known >= FEWEST_KNOWN:
        shifts, labelled = np.linspace(-8, 8, 161), cells.known > 0
        found = [special.expit(log_odds[labelled] + s) @ cells.known[labelled] for s in shifts]
        log_odds = log_odds + np.interp(
            np.clip(cells.known_cases.sum(), 1, known - 1), found, shifts
        )
    return np.asarray(special.expit(log_odds))
