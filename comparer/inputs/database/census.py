"""One pass over every row: what is missing or wrong, and the totals of the rest."""

from collections.abc import Mapping
from dataclasses import dataclass

import ibis
import numpy as np
import pandas as pd
import pyarrow as pa

from comparer.document.types import Dropped
from comparer.errors import ComparerError
from comparer.inputs.cells.labels import DROP_HINT, UNLABELLED
from comparer.inputs.cells.numbers import read_weights
from comparer.inputs.cells.scores import LARGEST_EXACT_INTEGER, code_for_missing
from comparer.inputs.database.engine import Engine
from comparer.inputs.database.expressions import as_text, exactly
from comparer.inputs.database.frame import Frame
from comparer.inputs.database.pilot import Pilot
from comparer.inputs.database.refusals import table_changed
from comparer.inputs.database.tables import as_column
from comparer.inputs.sources.sheet import Column
from comparer.options.settings import Settings


@dataclass(frozen=True)
class Census:
    """Of the complete rows. Pairs are of the negatives, then the true cases."""

    rows: tuple[int, int]
    weight: tuple[float, float]
    finite_range: dict[str, tuple[float, float]]
    found: dict[str, float]
    """The weight of the true cases that reach each stated threshold."""
    next_below: dict[str, float]
    """The highest score that falls short of it, or NaN."""
    dropped: list[Dropped]


def take_census(
    engine: Engine, frame: Frame, pilot: Pilot, thresholds: Mapping[str, float], settings: Settings
) -> Census:
    rows = frame.rows
    keys = {"label": rows.label, "counts": (rows.weight != 0).fill_null(True)}
    totals = {"rows": rows.count(), "weight": rows.weight.sum()}
    totals |= {"lightest": rows.weight.min(), "heaviest": rows.weight.max()}
    totals["unweighed"] = rows.count(where=rows.weight.isnull())
    if cluster := frame.described_as("cluster"):
        is_empty = as_text(rows[cluster]).fill_null("") == ""
        totals["unclustered"] = rows.count(where=is_empty)
    for model, name in frame.scores.items():
        scores = rows[name]
        keys[f"lacks_{name}"] = scores.isnull()
        finite = ibis.ifelse(scores.abs() < exactly(np.inf), scores, ibis.null())
        totals |= {f"low_{name}": finite.min(), f"high_{name}": finite.max()}
        if model in thresholds:
            reaches = scores >= exactly(thresholds[model])
            totals[f"found_{name}"] = rows.weight.sum(where=reaches)
            totals[f"below_{name}"] = scores.max(where=~reaches)
    found = engine.fetch(rows.group_by(**keys).aggregate(**totals)).to_pandas()

    if settings.missing != "drop" and (found.label == UNLABELLED).any():
        raise table_changed()  # every row had a label when they were counted
    _check_described(found, frame)
    ranges = {
        model: (float(found[f"low_{name}"].min()), float(found[f"high_{name}"].max()))
        for model, name in frame.scores.items()
    }
    for model, name in frame.scores.items():
        sign = settings.sign(model)
        _check_range(pilot.columns[model], sign * np.append(pilot.scores[model], ranges[model]))
        if settings.missing != "drop" and (count := found.rows[found[f"lacks_{name}"]].sum()):
            raise pilot.columns[model].error(f"no score ({count:,} in all). {DROP_HINT}")

    found = found[found.counts]
    complete = found[~found[[f"lacks_{name}" for name in frame.scores.values()]].any(axis=1)]
    negatives, cases = (complete[complete.label == side] for side in (0, 1))
    if negatives.empty or cases.empty:
        raise ComparerError(
            f"No {'positive' if cases.empty else 'negative'} row is left once rows with a missing "
            "value or a zero weight are dropped. Comparing needs both classes."
        )
    both = pd.concat([negatives, cases])
    return Census(
        (int(negatives.rows.sum()), int(cases.rows.sum())),
        (float(negatives.weight.sum()), float(cases.weight.sum())),
        ranges,
        {model: float(cases[f"found_{frame.scores[model]}"].sum()) for model in thresholds},
        {model: float(both[f"below_{frame.scores[model]}"].max()) for model in thresholds},
        _dropped(found, frame),
    )


def _check_described(found: pd.DataFrame, frame: Frame) -> None:
    # A row that some table lacks has no weight or cluster from it, and is about to be dropped.
    lacks_score = found[[f"lacks_{name}" for name in frame.scores.values()]].any(axis=1)
    found = found[~lacks_score & (found.label != UNLABELLED)]
    if weight := frame.described_as("weight"):
        extremes = [*found.lightest, *found.heaviest, *[np.nan] * bool(found.unweighed.any())]
        column = frame.origins[weight]
        read_weights(as_column(column.source, column.name, pa.chunked_array([extremes], "float64")))
    if (cluster := frame.described_as("cluster")) and (count := found.unclustered.sum()):
        raise frame.origins[cluster].error(
            f"no cluster ({count:,} in all). Give each one, of its own if need be."
        )


def _check_range(column: Column, scores: np.ndarray) -> None:
    """`scores` are some of the column's, with its extremes."""
    low, high = float(np.fmin.reduce(scores)), float(np.fmax.reduce(scores))
    if (code := code_for_missing(scores, low, high)) is not None:
        raise column.error(
            f"{code:g} among probabilities stands for a missing score. Make it NULL in a view, "
            "and pass --missing drop."
        )
    if not pa.types.is_floating(column.head.type) and max(-low, high) >= LARGEST_EXACT_INTEGER:
        raise column.error("whole numbers this large would tie as floats. Give their ranks.")


def _dropped(found: pd.DataFrame, frame: Frame) -> list[Dropped]:
    def by_class(rows: pd.DataFrame) -> list[int]:
        return [int(rows.rows[rows.label == side].sum()) for side in (1, 0, UNLABELLED)]

    dropped = [Dropped(None, 0, 0, by_class(found)[2])]
    dropped += [Dropped(m, *by_class(found[found[f"lacks_{n}"]])) for m, n in frame.scores.items()]
    return [each for each in dropped if each.positives or each.negatives or each.unlabelled]
