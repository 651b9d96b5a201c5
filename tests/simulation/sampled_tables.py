"""Tables that are counted in DuckDB, and of which a sample is fetched."""

from functools import partial

import pandas as pd

from comparer.inputs.database.routing import read_given
from comparer.measure.landmarks import Landmarks
from comparer.options.config import make_settings
from tests.inputs.database.example import FETCH, in_duckdb
from tests.simulation.cells import Cell, Part, Target, paragraphs, table
from tests.simulation.judging import METRIC_NAMES, against_the_truth, review
from tests.simulation.normal_scores import BETTER, CROSS, Scenario, draw, truth

ROWS, TABLES = 100_000, 200
ABOUT = f"""
Each table has {ROWS:,} rows, of which at most {FETCH:,} are [fetched](databases.md). The budget is
as many alerts as true cases. The figure is how often the difference's range holds the population's
value; the target is at least 93.
"""


def trial(scenario, rng):
    (fold,) = draw(scenario, ROWS * scenario.prevalence, rng).folds
    columns = {"id": rng.permutation(ROWS), "label": fold.cases.positive}
    columns |= {model: scores for model, (scores,) in fold.scores.items()}
    options = {"budget": scenario.budget, "score": list(fold.scores), "fetch": FETCH}
    if scenario.clustered:
        columns["customer"], options["cluster"] = fold.cases.units, "customer"
    settings = make_settings(options)
    stored = in_duckdb(scores=pd.DataFrame(columns))["scores"]
    study = read_given(stored, None, settings, Landmarks(settings))
    assert study.sampled.fetched <= FETCH
    return against_the_truth(review(rng, study, budget=scenario.budget), truth(scenario))


SCENARIOS = {
    "2% true cases, all fetched": Scenario(BETTER),
    "30% true cases, in clusters; crossing curves": Scenario(CROSS, clustered=True, prevalence=0.3),
}
COVERS = [Target(f"{metric} covers", least=0.93) for metric in METRIC_NAMES]
CELLS = [Cell(name, partial(trial, each), TABLES, COVERS) for name, each in SCENARIOS.items()]


def write(measured):
    rows = [
        [name, TABLES, *(each.with_error(target.key) for target in COVERS)]
        for name, each in measured.items()
    ]
    return paragraphs(ABOUT, table(["Table", "Trials", *METRIC_NAMES.values()], rows))


PART = Part("Sampled tables", 120, CELLS, write)
