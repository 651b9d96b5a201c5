"""Several runs of each model, whose quality varies by chance."""

from dataclasses import dataclass
from functools import partial

from tests import oracle
from tests.simulation.cells import Cell, Part, Target, paragraphs, rates_table
from tests.simulation.judging import METRIC_NAMES, better_by_metric, is_better, review
from tests.simulation.normal_scores import noises
from tests.support import study_of

ROWS, PREVALENCE, TRIALS, POWER_TRIALS = 600, 0.25, 1500, 500
METRICS = ("roc_auc", "average_precision")


@dataclass(frozen=True)
class Mix:
    run_spread: float
    """Of the lift that a run gives the positives."""
    correlation: float
    """Between the two models' noises on a row."""
    gain: float
    """One that the formula finds more often than not."""
    own_noise: float = 0.1


MIXES = {
    "runs vary most": Mix(0.2, 0.99, 0.4),
    "both vary": Mix(0.1, 0.8, 0.27),
    "rows vary most": Mix(0.02, 0.7, 0.22),
}
# The reference's, and the candidate's.
COUNTS = ((2, 2), (3, 3), (5, 5), (10, 10), (5, 1))
ABOUT = f"""
There are {ROWS} rows, a quarter of them positive. A run lifts the positives by 1.5 on average. The
lift varies between runs with a standard deviation of 0.2, 0.1 or 0.02, while the two models' noises
on a row have correlation 0.99, 0.8 or 0.7. Paired runs share a further lift. In `noisy runs`, each
run has much noise of its own on every row. The first count is the reference's.

### False `better` where the ways of training tie

The target is at most 4.5.
"""
ABOUT_POWER = """
### True wins found with 5 runs, on ROC-AUC

The formula is Obuchowski and Rockette's, with DeLong's covariances, on the same data. The target is
to be within 10 points of it.
"""


def draw(rng, mix, counts, gain=0.0, paired=False):
    labels = rng.random(ROWS) < PREVALENCE
    shared_lift = rng.normal(0, 0.2, (counts[0], 1)) if paired else 0
    scores = {}
    models = zip(("old", "new"), counts, noises(rng, 2, ROWS, mix.correlation), strict=True)
    for model, runs, noise in models:
        lifts = rng.normal(1.5 + gain * (model == "new"), mix.run_spread, (runs, 1)) + shared_lift
        scores[model] = noise + rng.normal(0, mix.own_noise, (runs, ROWS)) + lifts * labels
    return labels, scores


def tie(mix, counts, paired, rng):
    study = study_of(*draw(rng, mix, counts, paired=paired))
    return better_by_metric(review(rng, study, paired_runs=paired), METRICS)


def win(mix, rng):
    labels, scores = draw(rng, mix, (5, 5), mix.gain)
    ours = is_better(review(rng, study_of(labels, scores), decide_on="roc_auc"))
    theirs = oracle.unpaired_runs(labels, scores["old"], scores["new"]).low > 0
    return {"power": ours, "formula": theirs, "lead": int(ours) - int(theirs)}


def tie_cell(name, mix, counts, paired=False, held_out=False):
    return Cell(
        f"{name}, {counts[0]} against {counts[1]}{', paired' * paired}",
        partial(tie, mix, counts, paired),
        TRIALS,
        [Target(metric, most=0.045) for metric in METRICS],
        held_out,
    )


TIES = [
    *(tie_cell(name, mix, counts) for name, mix in MIXES.items() for counts in COUNTS),
    tie_cell("both vary", MIXES["both vary"], (3, 3), paired=True),
    tie_cell("both vary", MIXES["both vary"], (1, 3), held_out=True),
    tie_cell("noisy runs", Mix(0.05, 0.99, 0, own_noise=0.8), (4, 2), held_out=True),
]
WINS = [
    Cell(name, partial(win, mix), POWER_TRIALS, [Target("lead", -0.1, 0.1)])
    for name, mix in MIXES.items()
]


def write(measured):
    ties, wins = ([measured[cell.name] for cell in cells] for cells in (TIES, WINS))
    return paragraphs(
        ABOUT,
        rates_table("Runs", ties, {metric: METRIC_NAMES[metric] for metric in METRICS}),
        ABOUT_POWER,
        rates_table("Runs", wins, {"power": "Found", "formula": "By the formula"}),
    )


PART = Part("Runs", 70, TIES + WINS, write)
