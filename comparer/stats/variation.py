"""Variation that resampling the rows cannot see: between runs, folds and periods."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from comparer.arrays import Floats

# A prior from other tasks counts for at most this many degrees of freedom.
MOST_BORROWED_FREEDOM = 20
FEWEST_TASKS_TO_POOL = 4
# A variance with fewer degrees of freedom than this may be many times too large, by chance.
STEADY_FREEDOM = 4


@dataclass(frozen=True)
class Prior:
    """What a study's tasks together say of the variance between runs or folds in any one."""

    ratio: float
    """To the variance of the task's resamples."""
    freedom: float


@dataclass(frozen=True)
class Design:
    """How the lanes and the repeats of a metric came about."""

    resamples: int
    units: float
    """The effective number of units that the metric rests on."""
    periods: float = 0.0
    """The effective number of periods."""
    paired_runs: bool = False
    fold_overlap: float | None = None
    """A fold's rows over the rows that its models were trained on. None if the repeats are runs."""
    prior: Prior | None = None
    rows: float = 0.0
    """How many rows the units hold, if they are clusters that are not mere copies."""

    def draws(self, lanes: Floats) -> Floats:
        """The lanes that resample the units."""
        return lanes[..., 1 : 1 + self.resamples]


@dataclass(frozen=True)
class Variance:
    resampled: float
    """What the resamples of the units show."""
    rows: float
    repeats: float
    periods: float
    freedom: float
    """Degrees of freedom of the total."""
    correction: float = 1.0
    """How many times larger it is made, for the training rows that folds share."""
    lacks_periods: bool = False
    """Whether they are so few that their number sets the degrees of freedom."""

    @property
    def total(self) -> float:
        return self.rows + self.repeats + self.periods

    @property
    def beyond_rows(self) -> float:
        """How many times what the rows alone explain is seen."""
        return self.total / self.correction / self.resampled if self.resampled else 1.0

    def steadied(self, beyond_rows: float, lenders: int = 0) -> float:
        """With any degrees of freedom that it lacks made up by so many times the rows' variance.

        Each of the `lenders`, on which that ratio was seen, adds one more.
        """
        borrowed = max(STEADY_FREEDOM - self.freedom, min(lenders, MOST_BORROWED_FREEDOM))
        own = self.freedom / (self.freedom + borrowed)
        # Runs that happen to agree can leave the total below what the rows alone show.
        return own * max(self.total, self.resampled) + (1 - own) * beyond_rows * self.resampled


@dataclass(frozen=True)
class _Term:
    variance: float
    freedom: float


def variance_of(
    lanes: Floats,
    repeats: Sequence[Floats],
    design: Design,
    lender: Floats | None = None,
    runs: Sequence[Sequence[float]] = (),
) -> Variance:
    """Of one model's metric, or of a difference.

    `repeats` has each model's metric as [run or fold, lane], and `runs` its runs' values. A model
    with one run borrows the spread of the `lender`'s runs.
    """
    resampled = _spread(design.draws(lanes))
    terms = _between_repeats(repeats, design, lender)
    if terms and (prior := design.prior):
        own, freedom = sum(t.variance for t in terms), sum(t.freedom for t in terms)
        pooled = prior.freedom * prior.ratio * resampled + freedom * own
        terms = [_Term(pooled / (prior.freedom + freedom), prior.freedom + freedom)]
    if terms and design.fold_overlap is not None:
        rows, terms = 0.0, [_Term(max(terms[0].variance, resampled), terms[0].freedom)]
    else:
        # Obuchowski and Rockette: the runs' own spread replaces the part that resampling shows.
        shown = [
            share * _resampled_between(design.draws(each))
            for each, share in _run_shares(repeats, design, lender)
        ]
        rows = max(0.0, resampled - sum(shown))
    if runs and design.fold_overlap is not None:  # a run's luck may be the same in all its folds
        terms += _terms(_run_shares([np.array(each)[:, None] for each in runs], design, None))
    between_repeats = sum(term.variance for term in terms)

    periods = 0.0
    if design.periods > 1.5:
        by_period = _spread(lanes[1 + design.resamples :]) * poisson_shortfall(design.periods)
        periods = max(0.0, by_period - resampled)
        terms.append(_Term(periods, design.periods - 1))

    most = max(design.units - 1, 1)
    terms.append(_Term(rows, most))
    total = sum(term.variance for term in terms)
    # Satterthwaite's degrees of freedom.
    freedom = 1 / sum((t.variance / total) ** 2 / t.freedom for t in terms) if total > 0 else most
    # Two or three periods often agree by chance. This bound holds false wins below 4% at any swing.
    by_periods = design.periods**2 / 3 if design.periods > 1.5 else math.inf
    lacks_periods = by_periods < min(freedom, most, 2 * STEADY_FREEDOM)
    freedom = max(1.0, min(freedom, most, by_periods))
    correction = 1 + len(repeats[0]) * (design.fold_overlap or 0)
    return Variance(resampled, rows, between_repeats, periods, freedom, correction, lacks_periods)


def _between_repeats(
    repeats: Sequence[Floats], design: Design, lender: Floats | None
) -> list[_Term]:
    shares = _run_shares(repeats, design, lender)
    if design.fold_overlap is not None and len(folds := _paired(repeats)) > 1:
        # Nadeau and Bengio's correction, for the training rows that folds share.
        shares = [(folds, 1 / len(folds) + design.fold_overlap)]
    return _terms(shares)


def _terms(shares: list[tuple[Floats, float]]) -> list[_Term]:
    return [_Term(share * float(each[:, 0].var(ddof=1)), len(each) - 1) for each, share in shares]


def prior_from_tasks(tasks: Sequence[Sequence[Floats]], design: Design) -> Prior | None:
    """Smyth's moderated variance, from each task's two models as [run or fold, lane].

    A few runs give one task too few degrees of freedom to show even a ruinous loss, in a family
    of many. The more alike the tasks' variances are, the more each may borrow from the rest.
    """
    logs, noise = [], []
    for new, old in tasks:
        terms = _between_repeats([new, old], design, None)
        between = sum(term.variance for term in terms)
        resampled = _spread(design.draws(new.mean(axis=0) - old.mean(axis=0)))
        if between > 0 and resampled > 0:
            half = sum(term.freedom for term in terms) / 2
            logs.append(math.log(between / resampled) - special.digamma(half) + math.log(half))
            noise.append(special.polygamma(1, half))
    if len(logs) < FEWEST_TASKS_TO_POOL:
        return None
    excess = np.var(logs, ddof=1) - np.mean(noise)
    halves = np.geomspace(0.05, min(MOST_BORROWED_FREEDOM, len(logs)) / 2, 100)
    half = float(halves[np.abs(special.polygamma(1, halves) - excess).argmin()])
    return Prior(math.exp(np.mean(logs) + special.digamma(half) - math.log(half)), 2 * half)


def poisson_shortfall(units: float) -> float:
    """The unbiased variance of a mean of so few units, over what resampling them shows."""
    if not 1.5 < units < 200:
        return 1.0
    # The mean of 1 / N over the resamples that draw any unit, where N is Poisson.
    mean_inverse = (special.expi(units) - math.log(units) - np.euler_gamma) / math.expm1(units)
    return max(1.0, float(1 / ((units - 1) * mean_inverse)))


def _paired(repeats: Sequence[Floats]) -> Floats:
    return repeats[0] - repeats[1] if len(repeats) == 2 else repeats[0]


def _run_shares(
    repeats: Sequence[Floats], design: Design, lender: Floats | None
) -> list[tuple[Floats, float]]:
    """Each set of runs whose variance counts, and the share of it that does."""
    if design.paired_runs:
        repeats = [_paired(repeats)]
    several = [(runs, 1 / len(runs)) for runs in repeats if len(runs) > 1]
    single = len(repeats) - len(several)
    if single and several:
        return [(several[0][0], several[0][1] + single)]
    if single and lender is not None and len(lender) > 1:
        return [(lender, single)]
    return several


def _resampled_between(draws: Floats) -> float:
    """How much of the variance between runs comes from the rows that they were scored on."""
    defined = draws[:, ~np.isnan(draws).any(axis=0)]
    if defined.shape[1] < 2:
        return 0.0
    return float((defined - defined.mean(axis=1, keepdims=True)).var(axis=0, ddof=1).mean())


def _spread(draws: Floats) -> float:
    defined = draws[~np.isnan(draws)]
    return float(defined.var()) if len(defined) > 1 else 0.0
