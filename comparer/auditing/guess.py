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
# Scores that look like probabilities may still be too timid or too bold.
TRUST = 1 / 3
MOST_GAIN = 1.5
FEWEST_KNOWN = 20
LEAST_CHANCE = 1e-6


def case_chances(cells: Cells) -> Floats:
    if (stated := _from_scores(cells)) is None:
        return _from_ranks(cells, _usual_prevalence(cells))
    usual = _from_ranks(cells, float(np.average(stated, weights=cells.sizes)))
    return TRUST * stated + (1 - TRUST) * usual


def _usual_prevalence(cells: Cells) -> float:
    rows = float(cells.sizes.sum())
    workloads = [float(shares @ cells.sizes) for shares in cells.flagged.values()]
    cases = max(USUAL_PREVALENCE * rows, FEWEST_CASES, min(workloads, default=0) / 2)
    return min(cases / rows, HIGHEST_PREVALENCE)


def _from_ranks(cells: Cells, prevalence: float) -> Floats:
    scores = np.linspace(9, -7, 400)
    above = prevalence * special.ndtr(SEPARATION - scores)
    above += (1 - prevalence) * special.ndtr(-scores)
    odds = special.logit(prevalence) + SEPARATION * (scores - SEPARATION / 2)
    each_model = [np.interp(own, above, odds) for own in cells.above.values()]
    return _fitted_to_known(_together(np.array(each_model), prevalence, cells), cells)


def _from_scores(cells: Cells) -> Floats | None:
    """If all the models give probabilities, and agree on about how many true cases there are."""
    scores = np.array(list(cells.scores.values()), np.float64)
    if not 0 <= scores.min() <= scores.max() <= 1:
        return None
    prevalences = np.average(scores, axis=1, weights=cells.sizes)
    if not 0 < prevalences.max() <= min(HIGHEST_PREVALENCE, AGREEMENT * prevalences.min()):
        return None
    log_odds = special.logit(scores.clip(LEAST_CHANCE, 1 - LEAST_CHANCE))
    return _fitted_to_known(_together(log_odds, float(prevalences.mean()), cells), cells)


def _together(log_odds: Floats, prevalence: float, cells: Cells) -> Floats:
    """Models that differ know more together than each does alone."""
    spread = np.cov(log_odds, aweights=cells.sizes, bias=True)
    gain = np.diag(spread).mean() / spread.mean() if spread.mean() > 0 else 1.0
    prior = special.logit(prevalence)
    return np.asarray(prior + min(gain, MOST_GAIN) * (log_odds.mean(axis=0) - prior))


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
