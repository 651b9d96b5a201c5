"""Normal scores with 2% positives."""

from functools import partial

from tests.simulation import grids
from tests.simulation.cells import Cell, Part, Target, paragraphs
from tests.simulation.judging import against_the_truth, review
from tests.simulation.normal_scores import BETTER, CROSS, SAME, Scenario, draw, truth

SIZES, TRIALS, MOST_WRONG = (20, 50, 200, 1000), 2000, 0.04
SCENARIOS = {
    "same": Scenario(SAME),
    "better": Scenario(BETTER),
    "cross": Scenario(CROSS),
    "strong": Scenario(((3.2, 1), (3.8, 1))),
    "tied, same": Scenario(SAME, tied=True),
    "tied, better": Scenario(BETTER, tied=True),
    "clustered, same": Scenario(SAME, clustered=True),
    "clustered, better": Scenario(BETTER, clustered=True),
    "weighted, same": Scenario(SAME, weighted=True),
    "weighted, better": Scenario(BETTER, weighted=True),
    "six equal": Scenario(((2, 1),) * 7),
}
# On ROC-AUC, and on average precision.
LEAST_POWER = {
    ("better", 50): (0.6, 0.85),
    ("better", 200): (0.95, 0.95),
    ("clustered, better", 50): (0.45, 0.65),
}
ABOUT = """
Prevalence is 2%. Partial AUC is over FPR 0 to 0.05, and precision is in the top 2%. Negatives score
N(0, 1) under every model, and the models' noises have correlation 0.7.

| Scenario | Positives under the reference | Under the candidate |
| --- | --- | --- |
| same | N(2, 1) | N(2, 1) |
| better | N(2, 1) | N(2.5, 1) |
| cross (equal ROC-AUC) | N(1.65, 0.6²) | N(2.434, 1.4²) |
| strong | N(3.2, 1) | N(3.8, 1) |

- **tied**: scores are rounded to whole numbers.
- **clustered**: clusters of 5 rows share half their noise, and the cases gather in 4% of them.
- **weighted**: one negative in 10 is kept, with weight 10.
- **six equal**: six candidates as in `same`. A trial is wrong if it is wrong about any of them.

At 50 positives, `better` must be found in 60% of trials on ROC-AUC and 85% on average precision,
and its clustered variant in 45% and 65%.
"""


def trial(scenario, positives, rng):
    study = draw(scenario, positives, rng)
    return against_the_truth(review(rng, study, budget=scenario.budget), truth(scenario))


def targets(name, positives):
    true_values = truth(SCENARIOS[name])
    found = grids.error_targets(MOST_WRONG, grids.tied_metrics(true_values))
    powers = zip(true_values, LEAST_POWER.get((name, positives), ()), strict=False)
    found += [Target(f"{metric} power", least) for metric, least in powers]
    for metric in true_values:
        if positives >= 50:
            sides = (f"{metric} covers old", f"{metric} covers new")
            found += [Target(side, grids.LEAST_COVERAGE) for side in sides]
        if positives == 1000 and name in ("same", "better"):
            found.append(Target(f"{metric} width", most=1.1))
    return found


def write(measured):
    def plain_in_a_tie(cell, metric):
        return f"{metric} false better" in cell and cell.percent(f"{metric} plain better")

    def worse_covered(cell, metric):
        return f"{100 * min(cell[f'{metric} covers {side}'] for side in ('old', 'new')):.1f}"

    def width(cell, metric):
        return f"{cell[f'{metric} width']:.2f}"

    others = [
        ("False `better` from a plain percentile interval", plain_in_a_tie, ("same", "cross")),
        ("Coverage for one model, the worse of the two", worse_covered, SCENARIOS),
        ("Width, relative to a plain percentile interval", width, ("same", "better")),
    ]
    return paragraphs(
        ABOUT,
        grids.legend(SIZES, TRIALS, MOST_WRONG),
        *grids.grid_tables(measured, SCENARIOS, SIZES),
        *(grids.grid_table(title, f, measured, names, SIZES) for title, f, names in others),
    )


CELLS = [
    Cell(grids.cell_name(name, size), partial(trial, scenario, size), TRIALS, targets(name, size))
    for name, scenario in SCENARIOS.items()
    for size in SIZES
]
PART = Part("Rare cases", 10, CELLS, write)
