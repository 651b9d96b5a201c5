"""Finds the very score at which each model meets a goal, without sorting the table.

The pilot brackets it. Each pass counts the bracket's rows in bins, and the bin that holds the goal
is the next bracket, until it holds one score.
"""

from dataclasses import dataclass

import ibis
import numpy as np

from comparer.arrays import Floats
from comparer.inputs.database.census import Census
from comparer.inputs.database.engine import Engine, Expression
from comparer.inputs.database.expressions import exactly
from comparer.inputs.database.frame import Frame
from comparer.inputs.database.goals import Goal
from comparer.inputs.database.pilot import Pilot

BINS = 1024
MOST_SCORES_LISTED = 5000
STANDARD_ERRORS = 4


@dataclass(frozen=True)
class Bracket:
    low: float
    high: float
    rows: float

    def bins(self, scores: Expression, finite_range: tuple[float, float]) -> Expression:
        """A number that never falls as the score rises."""
        ends = self.low, self.high
        low, high = (float(np.clip(end, *np.nan_to_num(finite_range))) for end in ends)
        inside = scores
        if self.rows > MOST_SCORES_LISTED and low < high:
            share = (scores / 2 - exactly(low / 2)) / exactly(high / 2 - low / 2 or high - low)
            inside = (share * BINS).floor().cast("float64")
        return ibis.cases(
            (scores < exactly(low), exactly(-np.inf)),
            (scores > exactly(high), exactly(np.inf)),
            else_=inside,
        )


def find_cuts(
    engine: Engine, frame: Frame, census: Census, pilot: Pilot, goal: Goal
) -> dict[str, list[float]]:
    """For each model, the score that meets the goal, with the next above and below it."""
    rows = frame.rows
    brackets = {model: _first_bracket(pilot, model, goal, census) for model in frame.scores}
    cuts: dict[str, list[float]] = {}
    while brackets:
        keys, totals = {"label": rows.label}, {"rows": rows.count(), "weight": rows.weight.sum()}
        for model, bracket in brackets.items():
            name = frame.scores[model]
            keys[f"bin_{name}"] = bracket.bins(rows[name], census.finite_range[model])
            totals |= {f"low_{name}": rows[name].min(), f"high_{name}": rows[name].max()}
        found = engine.fetch(rows.group_by(**keys).aggregate(**totals)).to_pandas()
        weight, is_case = found.weight.to_numpy(), found.label.to_numpy() == 1
        found["progress"] = goal.progress(weight * is_case, weight * ~is_case)

        for model in list(brackets):
            name = frame.scores[model]
            bins = found.groupby(f"bin_{name}").agg(
                low=(f"low_{name}", "min"),
                high=(f"high_{name}", "max"),
                rows=("rows", "sum"),
                progress=("progress", "sum"),
            )[::-1]
            at = goal.met_at(bins.progress.cumsum().to_numpy())
            low, high = bins.low.tolist(), bins.high.tolist()
            brackets[model] = Bracket(low[at], high[at], bins.rows.iloc[at])
            if low[at] == high[at]:
                cuts[model] = [*low[max(at - 1, 0) : at + 1], *high[at + 1 : at + 2]]
                del brackets[model]
    return cuts


def _first_bracket(pilot: Pilot, model: str, goal: Goal, census: Census) -> Bracket:
    """If it misses, the search only takes longer."""
    if not len(pilot.weights):
        return Bracket(-np.inf, np.inf, np.inf)
    order = np.argsort(pilot.scores[model])[::-1]
    steps: Floats = goal.progress(*pilot.classes())[order]
    doubt = STANDARD_ERRORS * np.sqrt(np.square(steps).cumsum() + steps.max() ** 2)
    first = goal.met_at(steps.cumsum() + doubt)
    last = goal.met_at(np.maximum.accumulate(steps.cumsum() - doubt))
    scores = pilot.scores[model][order]
    share = pilot.weights[order][first : last + 1].sum() / pilot.weights.sum()
    return Bracket(
        scores[last] if last < len(order) - 1 else -np.inf,
        scores[first] if first else np.inf,
        float(share) * sum(census.rows),
    )
