"""The product's own judging, as the trials call it."""

from dataclasses import replace

from comparer import compare
from comparer.decide.judging import Review
from comparer.decide.rules import own_outcome
from comparer.measure.plan import make_plan
from tests.support import review_of

# With the data itself, they fill whole vectors, and 2.5% of them is a whole number.
RESAMPLES = 479
FALSE_OUTCOMES = {"better": "False `better`", "worse": "False `worse`"}
METRIC_NAMES = {
    "roc_auc": "ROC-AUC",
    "average_precision": "Average precision",
    "partial_auc": "Partial AUC",
    "precision": "Precision",
}


def _resampling(rng):
    return {"resamples": RESAMPLES, "seed": int(rng.integers(2**31))}


def review(rng, study, **options):
    return review_of(study, **_resampling(rng) | options)


def result(rng, labels, scores, **options):
    """Through the front door."""
    return compare(labels, scores, **_resampling(rng) | options)


def decided_on(reviewed, metric):
    """The same resamples, judged on another metric."""
    plan = make_plan(replace(reviewed.plan.settings, decide_on=metric))
    return Review(replace(reviewed.measurement, plan=plan))


def is_shown(reviewed):
    """What the deciding metric shows by itself, whatever the guards say."""
    own = own_outcome(reviewed.featured.facts)
    return {"better": own == "better", "worse": own == "worse"}


def is_better(reviewed):
    return any(each.outcome == "better" for each in reviewed.judgements.values())


def better_by_metric(reviewed, metrics):
    return {metric: is_better(decided_on(reviewed, metric)) for metric in metrics}


def against_the_truth(reviewed, true_values):
    """`true_values` has, by metric, each model's value in the population."""
    return {
        f"{metric} {key}": value
        for metric, values in true_values.items()
        for key, value in _observe(decided_on(reviewed, metric), values).items()
    }


def is_tie(true_values):
    return abs(true_values[1] - true_values[0]) < 1e-6


def _observe(reviewed, true_values):
    deciding = [each.deciding for each in reviewed.judgements.values()]
    gap, true_gap = deciding[0].interval, true_values[1] - true_values[0]
    plain_low, plain_high = gap.standard
    observed = {
        "covers": all(each.interval.low <= true_gap <= each.interval.high for each in deciding),
        "width": (gap.high - gap.low) / (plain_high - plain_low) if plain_high > plain_low else 1,
    }
    pair = list(reviewed.study.runs)[:2]
    for side, model, truth in zip(("old", "new"), pair, true_values, strict=False):
        alone = reviewed.overall.interval(model, reviewed.plan.decider)
        observed[f"covers {side}"] = alone.low <= truth <= alone.high
    if is_tie(true_values):
        return observed | {"false better": is_better(reviewed), "plain better": plain_low > 0}
    # With the worse model as the candidate, the truth lies on a margin of the true gap.
    excludes_truth = gap.high < true_gap if true_gap > 0 else gap.low > true_gap
    observed["false non-inferior"] = deciding[0].judged and excludes_truth
    if true_gap > 0:
        observed |= {"power": is_better(reviewed), "plain better": plain_low > 0}
    return observed
