"""Normal scores where the classes are about equally common."""

from functools import partial

from tests.simulation import grids
from tests.simulation.cells import Cell, Part, paragraphs
from tests.simulation.normal_scores import (
    BETTER,
    CROSS,
    SAME,
    Scenario,
    level_on_average_precision,
    truth,
)
from tests.simulation.rare import trial

SIZES, TRIALS, MOST_WRONG = (25, 100, 1000), 1000, 0.055
SCENARIOS = {
    "half, same": Scenario(SAME, prevalence=0.5),
    "half, better": Scenario(BETTER, prevalence=0.5),
    "half, cross": Scenario(CROSS, prevalence=0.5),
    "half, level": level_on_average_precision(0.5),
    "half, tied, same": Scenario(SAME, tied=True, prevalence=0.5),
}
HELD_OUT = {
    "30%, weak": Scenario(((0.5, 1), (0.5, 1)), prevalence=0.3),
    "70%, cross": Scenario(CROSS, prevalence=0.7),
}
ABOUT = """
The scenarios of the rare cases, where half, 30% or 70% of the rows are positive. In `weak`, both
models' positives are N(0.5, 1). In `level`, the curves cross and average precision ties: the
positives are N(1.94, 1.4²) under the reference, and N(1.65, 0.6²) under the candidate. Precision is
with as many alerts as true cases.
"""


def write(measured):
    tables = grids.grid_tables(measured, SCENARIOS | HELD_OUT, SIZES)
    return paragraphs(ABOUT, grids.legend(SIZES, TRIALS, MOST_WRONG), *tables)


CELLS = [
    Cell(
        grids.cell_name(name, size),
        partial(trial, scenario, size),
        TRIALS,
        grids.error_targets(MOST_WRONG, grids.tied_metrics(truth(scenario))),
        held_out=name in HELD_OUT,
    )
    for name, scenario in (SCENARIOS | HELD_OUT).items()
    for size in SIZES
]
PART = Part("Balanced classes", 20, CELLS, write)
