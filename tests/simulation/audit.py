"""Verdicts from the labels that an audit chooses."""

from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import norm

from comparer.auditing.design import draw_audit
from comparer.inputs.study.study import Groups
from comparer.measure.metrics import METRICS
from comparer.measure.plan import make_plan
from comparer.options.config import make_settings
from tests.simulation.cells import Cell, Part, Target, paragraphs, rates_table, table
from tests.simulation.judging import METRIC_NAMES, is_better, review
from tests.simulation.normal_scores import noises
from tests.support import study_of, with_cases

ROWS, PREVALENCE, BUDGET, LIFT, BLIND_TO = 200_000, 0.01, 2000, 2.0, 0.15
GROUPS = 5
OPTIONS = {"precision": {"budget": BUDGET}, "average_precision": {}}
TIMES_FEWER = {"precision": 50, "average_precision": 10}
ABOUT = f"""
Each trial draws {ROWS:,} new rows, {PREVALENCE:.0%} of them true cases, and labels only those that
`comparer audit` chooses, for precision in the top {BUDGET:,} or for average precision. Scores are
calibrated probabilities, and the models tie in the population, unless a row says otherwise.
`miscalibrated` multiplies one model's log-odds by 3, and adds 3 to the other's. With a `blind
spot`, the candidate scores {BLIND_TO:.0%} of the cases as it does negatives, and the rest so much
higher that the tie holds. The targets are a coverage of at least 93, and a false `better` in at
most 4.
"""
ABOUT_WIDTHS = """
### Labels saved, and the range promised

A uniform sample of the same rows, 50 or 10 times as large as the audit, is compared as any test
set is. Widths shrink with the root of the size, which gives how many times as many labels it would
need for the audit's width. The targets are 50 for precision and 10 for average precision, and a
promised width within a third of the one obtained. `timid` halves both models' log-odds, and keeps
their mean near the prevalence. These models suit the promise, which assumes just such a prevalence
and separation where the scores tell it none, and its scale for average precision was fitted
to them.
"""
ABOUT_GUARDS = f"""
### Guards under an audit

The audit has 1,000 labels for precision, and each of {GROUPS} equal groups is a guard. A tie may
be `mixed` in at most 5. A `ruined` candidate is far better overall but flags nothing in one group,
and may be `better` in at most 5.
"""


@dataclass(frozen=True)
class Scenario:
    metric: str
    labels: int
    correlation: float
    kind: str = ""

    @property
    def name(self):
        parts = (
            METRIC_NAMES[self.metric],
            f"{self.labels:,} labels",
            f"correlation {self.correlation}",
        )
        return ", ".join(filter(None, (*parts, self.kind)))

    @property
    def candidate(self):
        """How far it lifts the cases that it sees, and the share that it does not see."""
        if self.kind == "blind spot":
            return lift_that_ties(self.metric), BLIND_TO
        return LIFT + {"better": 0.3, "ruined": 1}.get(self.kind, 0), 0


@cache
def true_value(metric, lift, blind_to):
    cuts = np.linspace(13, -9, 100_001)
    recall = (1 - blind_to) * norm.sf(cuts, lift) + blind_to * norm.sf(cuts)
    found = PREVALENCE * recall
    flagged = found + (1 - PREVALENCE) * norm.sf(cuts)
    if metric == "precision":
        return np.interp(BUDGET / ROWS, flagged, found) * ROWS / BUDGET
    return np.diff(recall) @ (found / flagged)[1:]


@cache
def lift_that_ties(metric):
    level = true_value(metric, LIFT, 0)
    return brentq(lambda lift: true_value(metric, lift, BLIND_TO) - level, LIFT, 4, xtol=1e-7)


def population(scenario, rng):
    labels, noise = rng.random(ROWS) < PREVALENCE, noises(rng, 2, ROWS, scenario.correlation)
    lift, blind_to = scenario.candidate
    seen = labels & (rng.random(ROWS) >= blind_to)
    old, new = (
        logit(PREVALENCE) + by * (own + by * lifted - by / 2)
        for own, by, lifted in zip(noise, (LIFT, lift), (labels, seen), strict=True)
    )
    if scenario.kind == "miscalibrated":
        old, new = old + 3, 3 * new
    if scenario.kind == "timid":
        old, new = old / 2 - 1.7, new / 2 - 1.7
    return labels, {"old": expit(old), "new": expit(new)}


def with_labels(labels, scores, labelled, weights=None, **columns):
    study = with_cases(study_of(labels & labelled, scores, weights), labelled=labelled, **columns)
    return replace(study, audited=weights is not None)


def audited(scenario, labels, scores, rng, **columns):
    """The review, and the width that was promised."""
    options, labelled, weights = OPTIONS[scenario.metric], np.zeros(ROWS, bool), np.ones(ROWS)
    plan = make_plan(make_settings({"seed": int(rng.integers(2**31)), **options}))
    drawn = draw_audit(with_labels(labels, scores, labelled), plan, scenario.labels)
    labelled[drawn.rows], weights[drawn.rows] = True, drawn.weights
    reviewed = review(rng, with_labels(labels, scores, labelled, weights, **columns), **options)
    return reviewed, 2 * drawn.forecast.half_width


def width(reviewed):
    gap = reviewed.featured.deciding.interval
    return gap.high - gap.low


def errors(scenario, rng):
    reviewed, _ = audited(scenario, *population(scenario, rng), rng)
    gap, metric = reviewed.featured.deciding.interval, scenario.metric
    truth = true_value(metric, *scenario.candidate) - true_value(metric, LIFT, 0)
    outcome = "power" if scenario.kind == "better" else "false better"
    observed = {"covers": gap.low <= truth <= gap.high, outcome: is_better(reviewed)}
    if metric == "precision":  # which equals recall, with as many alerts as true cases
        recall = reviewed.overall.difference("new", "old", METRICS["recall"])
        observed["covers recall"] = recall.low <= truth <= recall.high
    return observed


def guarded(scenario, rng):
    (labels, scores), group = population(scenario, rng), rng.integers(GROUPS, size=ROWS)
    if scenario.kind == "ruined":
        scores["new"] *= group > 0
    guards = {"group": Groups(group, list(map(str, range(GROUPS))))}
    outcome = audited(scenario, labels, scores, rng, guards=guards)[0].featured.outcome
    return {"better": outcome == "better", "mixed": outcome == "mixed"}


def widths(scenario, rng):
    labels, scores = population(scenario, rng)
    reviewed, promised = audited(scenario, labels, scores, rng)
    rows = slice(TIMES_FEWER[scenario.metric] * scenario.labels)
    sample = study_of(labels[rows], {model: own[rows] for model, own in scores.items()})
    options = {"budget": f"{BUDGET / ROWS:.0%}"} if scenario.metric == "precision" else {}
    obtained, uniform = width(reviewed), width(review(rng, sample, **options))
    return {
        "obtained": obtained,
        "uniform": uniform,
        "over uniform": obtained / uniform,
        "promised": promised / obtained,
    }


PLAIN = [(labels, correlation) for labels in (300, 2000) for correlation in (0.7, 0.95)]
AWKWARD = [(1000, 0.7, "miscalibrated"), (300, 0.95, "blind spot"), (2000, 0.7, "blind spot")]
TIMID = (1000, 0.7, "timid")


def targets(scenario):
    covered = ["covers"] + ["covers recall"] * (scenario.metric == "precision")
    seldom = [Target("false better", most=0.04)] * (scenario.kind != "better")
    return [Target(key, least=0.93) for key in covered] + seldom


ERRORS = [
    Cell(each.name, partial(errors, each), 350, targets(each))
    for metric in OPTIONS
    for each in (Scenario(metric, *rest) for rest in [*PLAIN, *AWKWARD, (1000, 0.7, "better")])
]
GUARDED = [
    Cell(f"Guards: {each.name}", partial(guarded, each), 200, [Target(wrong, most=0.05)], True)
    for kind, wrong in (("", "mixed"), ("ruined", "better"))
    for each in (Scenario("precision", 1000, correlation, kind) for correlation in (0.7, 0.95))
]
NARROW = [Target("over uniform", most=1), Target("promised", least=2 / 3, most=4 / 3)]
SIZED = [Scenario(metric, *rest) for metric in OPTIONS for rest in [*PLAIN, AWKWARD[0], TIMID]]
WIDTHS = [Cell(f"Width: {each.name}", partial(widths, each), 30, NARROW) for each in SIZED]


def write(measured):
    rates = {
        "covers": "Coverage",
        "covers recall": "Of recall",
        "false better": "False `better`",
        "power": "Power",
    }
    rows = [
        [
            scenario.name,
            f"{each['obtained']:.3f}",
            f"{TIMES_FEWER[scenario.metric] * (each['uniform'] / each['obtained']) ** 2:.0f}",
            f"{each['promised']:.2f}",
        ]
        for scenario, each in zip(SIZED, (measured[cell.name] for cell in WIDTHS), strict=True)
    ]
    return paragraphs(
        ABOUT,
        rates_table("Audit", [measured[cell.name] for cell in ERRORS], rates),
        ABOUT_WIDTHS,
        table(["Audit", "Width", "Times fewer labels", "Promised over obtained"], rows),
        ABOUT_GUARDS,
        rates_table(
            "Audit",
            [measured[cell.name] for cell in GUARDED],
            {"better": "`better`", "mixed": "`mixed`"},
        ),
    )


PART = Part("Audits", 145, ERRORS + WIDTHS + GUARDED, write)
