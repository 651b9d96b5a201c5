"""Runs the product's own judging on simulated test sets, and counts how often it is wrong."""

import zlib
from collections import defaultdict
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from comparer.analysis import evaluation
from comparer.analysis.judging import Judge
from comparer.options.config import make_settings
from tests.simulation.scenarios import BUDGET_SHARE, FPR, SCENARIOS, Scenario, draw, truth

TIE = 1e-6
AT_BUDGET = {"budget": f"{100 * BUDGET_SHARE}%"}
OTHER_POINTS = {
    "--threshold 2": {"threshold": 2},
    "--at-recall 0.8": {"at_recall": 0.8},
    "--at-fpr 0.01": {"at_fpr": 0.01},
    "--cost 1:20": {"cost": (1, 20)},
    "--prevalence 0.002": {"prevalence": 0.002},
}
SMALL_GAIN = Scenario(((2, 1), (2.15, 1)))


def evaluate(table, seed, resamples, point=AT_BUDGET):
    options = {**point, "fpr": (0, FPR), "resamples": resamples}
    # The workloads serve a chart, and would only slow the trials.
    with patch.object(evaluation, "WORKLOAD_STEPS", 0):
        return evaluation.evaluate(table, make_settings({**options, "seed": seed}))


def judge_on(evaluated, metric):
    judge = Judge(replace(evaluated, settings=replace(evaluated.settings, decide_on=metric)))
    return [judge.judge(model) for model in evaluated.candidates]


def run_cell(name, positives, trials, resamples=2000):
    """For each metric, the mean over the trials of each thing that can be observed."""
    scenario = SCENARIOS[name]
    rng = np.random.default_rng([zlib.crc32(name.encode()), positives])
    true_values = truth(scenario)
    seen = {metric: defaultdict(list) for metric in true_values}
    for trial in range(trials):
        evaluated = evaluate(draw(scenario, positives, rng), trial, resamples)
        for metric, values in true_values.items():
            for key, value in _observe(evaluated, metric, values).items():
                seen[metric][key].append(value)
    return {
        metric: {key: np.mean(values, axis=0).min() for key, values in observed.items()}
        for metric, observed in seen.items()
    }


def _observe(evaluated, metric, true_values):
    judged = judge_on(evaluated, metric)
    gaps = [each.differences[metric] for each in judged]
    true_gap = true_values[1] - true_values[0]
    models = list(evaluated.models.values())
    alone = [evaluated.intervals.of(model.metrics[metric]) for model in models]
    draws = (models[1].metrics[metric].lanes - models[0].metrics[metric].lanes)[1:]
    plain_low, plain_high = np.nanquantile(draws, [0.025, 0.975])
    observed = {
        "covers": all(gap.low <= true_gap <= gap.high for gap in gaps),
        "covers_alone": [a.low <= t <= a.high for a, t in zip(alone, true_values, strict=True)],
        "width": gaps[0].high - gaps[0].low,
        "plain_width": plain_high - plain_low,
    }
    called_better = any(each.outcome == "better" for each in judged)
    if abs(true_gap) < TIE:
        return observed | {"false_better": called_better, "plain_false_better": plain_low > 0}
    # Swapping the two models mirrors the interval, and puts the truth on a margin of true_gap.
    on_margin = evaluated.scope.is_enough and gaps[0].high < true_gap
    return observed | {
        "false_non_inferior": on_margin,
        "power": called_better,
        "plain_power": plain_low > 0,
    }


def false_wins(point, positives, trials, resamples=2000):
    """How often the second of two equal models is called better, at another operating point."""
    rng = np.random.default_rng([zlib.crc32(point.encode()), positives])
    tables = (draw(SCENARIOS["same"], positives, rng) for _ in range(trials))
    judged = (
        judge_on(evaluate(table, trial, resamples, OTHER_POINTS[point]), None)[0]
        for trial, table in enumerate(tables)
    )
    return np.mean([each.outcome == "better" for each in judged])


def check_advice(metric, studies, pilot_positives=100, resamples=2000):
    """Follows the advice of inconclusive pilots whose estimate happened to be near the truth.

    Returns the median number of positives advised, and the share of studies that settled it.
    """
    rng = np.random.default_rng(zlib.crc32(metric.encode()))
    reference, candidate = truth(SMALL_GAIN)[metric]
    advised, settled = [], []

    def study(positives):
        evaluated = evaluate(draw(SMALL_GAIN, positives, rng), rng.integers(2**31), resamples)
        return judge_on(evaluated, metric)[0]

    while len(settled) < studies:
        pilot = study(pilot_positives)
        near = abs(pilot.differences[metric].value / (candidate - reference) - 1) < 0.2
        if near and pilot.positives_needed:
            advised.append(pilot.positives_needed)
            settled.append(study(pilot.positives_needed).outcome == "better")
    return np.median(advised), np.mean(settled)
