"""DeLong's test and the plain percentile interval, which decide nothing."""

import math
from dataclasses import dataclass
from typing import Literal

from comparer.arrays import in_threads
from comparer.decide.checks import upwards
from comparer.decide.judging import Judgement, Review
from comparer.decide.rules import own_outcome
from comparer.measure.folds import SweptRun
from comparer.stats.delong import delong, mean_and_variance, placements, unpaired_delong
from comparer.stats.intervals import critical_value

type Cause = Literal[
    "other metric", "too few", "margin", "repeats", "periods", "candidates", "unseen case", "skew"
]
SIGNS = {"better": 1, "worse": -1}


@dataclass(frozen=True)
class Dissent:
    delong_p: float | None
    standard: tuple[float, float] | None
    """Whichever of the two finds a difference that the outcome does not, or the reverse."""
    cause: Cause


def delong_obstacles(review: Review) -> list[str]:
    study = review.study
    weighted = any(
        f.cases.weights is not None and (f.cases.weights != 1).any() for f in study.folds
    )
    obstacles = {
        "clustered": study.clustered,
        "weighted": weighted,
        "averaged": not (study.is_one_ranking or study.unpaired),
        "partly labelled": study.folds[0].cases.labelled is not None,
    }
    return [name for name, applies in obstacles.items() if applies]


def delong_tests(review: Review) -> dict[str, tuple[float, float]]:
    """z and p, by candidate."""
    if delong_obstacles(review):
        return {}
    measurement = review.measurement
    if review.study.unpaired:
        arms = {model: _area(measurement.only_run(model)) for model in review.study.runs}
        return {
            m: unpaired_delong(arms[m], arms[review.study.reference])
            for m in review.study.candidates
        }
    sample = measurement.only_fold.scope.sample
    rankings = {model: measurement.only_run(model).ranking for model in review.study.runs}
    reference, first = review.study.reference, review.study.candidates[0]
    theirs, ours = in_threads(lambda model: placements(sample, rankings[model]), [reference, first])
    tests = {}
    for model in review.study.candidates:  # one at a time, since each is as long as the table
        ours = ours if model == first else placements(sample, rankings[model])
        ours -= theirs
        tests[model] = delong(ours, sample.positive)
    return tests


def _area(run: SweptRun) -> tuple[float, float]:
    sample = run.curve.scope.sample
    return mean_and_variance(placements(sample, run.ranking), sample.positive)


def dissent(
    review: Review, judgement: Judgement, test: tuple[float, float] | None
) -> Dissent | None:
    metric, interval = review.plan.decider, judgement.deciding.interval
    ours = SIGNS.get(own_outcome(judgement.facts), 0)
    if judgement.facts.ranks_alike or math.isnan(interval.standard[0]):
        return None
    low, high = upwards(metric, *interval.standard)
    standard_differs = (low > 0) - (high < 0) != ours

    z, p = test or (math.nan, math.nan)
    theirs = int(math.copysign(1, z)) if p < 1 - review.plan.settings.confidence else 0
    same_metric = metric.follows_roc_auc
    # Where ROC-AUC misses or opposes a clear outcome, page one says so in its own paragraph.
    delong_differs = not math.isnan(p) and theirs != ours and (same_metric or not ours)
    if not (standard_differs or delong_differs):
        return None
    if not standard_differs and not same_metric:
        return Dissent(p, None, "other metric")
    return Dissent(
        p if delong_differs and same_metric else None,
        interval.standard if standard_differs else None,
        "skew" if ours else _cause(review, judgement),
    )


def _cause(review: Review, judgement: Judgement) -> Cause:
    deciding, variance = judgement.deciding, judgement.deciding.interval.variance
    if deciding.lacking or not variance:
        return "too few"
    if deciding.least_gain > 0 or deciding.most_gain < 0:
        return "margin"
    if variance.lacks_periods:
        return "periods"
    critical = critical_value(review.plan.settings.confidence) * deciding.interval.student
    is_within_noise = abs(deciding.gain) < critical * math.sqrt(variance.total)
    if is_within_noise and max(variance.repeats, variance.periods) > variance.total / 10:
        return "repeats" if variance.repeats > variance.periods else "periods"
    return "candidates" if review.widening > 1.05 else "unseen case"
