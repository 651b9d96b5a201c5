"""Counts the table by class and by the side of each model's cut, and draws the sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ibis
import numpy as np

from comparer.errors import ComparerError
from comparer.inputs.database import rates
from comparer.inputs.database.breakdowns import Tally
from comparer.inputs.database.census import Census
from comparer.inputs.database.engine import Engine, Expression
from comparer.inputs.database.expressions import by_steps, drawn_rows, exactly, look_up
from comparer.inputs.database.frame import Frame
from comparer.inputs.database.pilot import Pilot
from comparer.inputs.database.refusals import table_changed
from comparer.inputs.sources.sheet import Arrow

# So many rows are expected of every stratum and group, which leaves none of them empty.
FEWEST_ROWS = 25
# Small slices and periods share this much of the sample, up to so many rows a class each.
SHARE_FOR_GROUPS, ENOUGH_FOR_A_GROUP = 0.05, 2000
NO_LIMIT = 2**30


@dataclass(frozen=True)
class Drawn:
    rows: Arrow
    """The frame's columns, with each row's `stratum`, and `every`: its chance is one in so many."""
    totals: dict[int, float]
    """The table's weight in each stratum."""


def draw_sample(
    engine: Engine,
    frame: Frame,
    census: Census,
    pilot: Pilot,
    marks: Mapping[str, Sequence[float]],
    tallies: Sequence[Tally],
    size: int,
    fpr: float,
) -> Drawn:
    """The rows at each of a model's `marks`, and those between two, are strata of their own."""
    rows = frame.rows.mutate(stratum=_stratum(frame, marks))
    scores = {model: rows[name] for model, name in frame.scores.items()}
    edges = rates.band_edges(pilot)
    bands = range(len(next(iter(edges.values()))) + 1)
    heaviness = _heaviness(rows, frame, census)

    band = ibis.greatest(*(by_steps(scores[model], edges[model], bands) for model in scores))
    cells = rows.group_by("stratum", "label", band=band).aggregate(
        rows=rows.count(), weight=rows.weight.sum(), size=heaviness.sum()
    )
    found = engine.fetch(cells).to_pandas()
    if found.rows.sum() != sum(census.rows):
        raise table_changed()
    strata = found.groupby("stratum")[["rows", "weight"]].sum()

    limits, reserved = _limits_for_small_groups(rows, strata.rows.to_dict(), tallies, size)
    negatives, cases = (found[found.label == side] for side in (0, 1))
    sizes = np.bincount(negatives.band, negatives["size"], len(bands)).astype(np.float64)
    cut_band = min(int(np.searchsorted(edges[m], min(own), "right")) for m, own in marks.items())
    importance = rates.importance(pilot, edges, sizes, cut_band, fpr)
    room = size - reserved - 6 * np.sqrt(size)
    of_negatives, of_cases = rates.one_in(importance, sizes, cases["size"].sum(), room)

    by_rank = [by_steps(scores[model], edges[model], of_negatives.tolist()) for model in scores]
    every = (rows.label == 1).ifelse(of_cases, ibis.least(*by_rank))
    if frame.described_as("weight"):
        every = (every / heaviness).ceil()
    rows = rows.mutate(every=ibis.least(every, *limits))
    return Drawn(
        engine.fetch(drawn_rows(rows, size, frame.has_id)),
        {int(stratum): weight for stratum, weight in zip(strata.index, strata.weight, strict=True)},
    )


def _stratum(frame: Frame, marks: Mapping[str, Sequence[float]]) -> Expression:
    stratum, count = frame.rows.label.cast("int64"), 2
    for model, own in marks.items():
        scores, branches = frame.rows[frame.scores[model]], []
        for mark in sorted(set(own)):
            branches += [scores < exactly(mark), scores == exactly(mark)]
        side = ibis.cases(*((test, at) for at, test in enumerate(branches)), else_=len(branches))
        stratum += side.cast("int64") * count
        count *= len(branches) + 1
        if count >= 2**63:
            raise _too_many_groups()
    return stratum


def _heaviness(rows: Expression, frame: Frame, census: Census) -> Expression:
    """A row that outweighs the mean of its class is that much likelier to be fetched."""
    if not frame.described_as("weight"):
        return rows.weight
    negative, case = (exactly(w / n) for w, n in zip(census.weight, census.rows, strict=True))
    return ibis.greatest(rows.weight / (rows.label == 1).ifelse(case, negative), exactly(1))


def _limits_for_small_groups(
    rows: Expression, strata: Mapping[Any, int], tallies: Sequence[Tally], size: int
) -> tuple[list[Expression], float]:
    """The most thinly that a row may be sampled, and how many rows that may add."""
    reserved = 0.0

    def limit(values: Expression, counts: Mapping[Any, int], wanted: int) -> Expression:
        nonlocal reserved
        # Powers of two keep the query short.
        every = {v: 2 ** max(0, (n // wanted).bit_length() - 1) for v, n in counts.items()}
        reserved += sum(counts[value] / every[value] for value in counts)
        return look_up(values, every, NO_LIMIT)

    limits = [limit(rows.stratum, strata, FEWEST_ROWS)]
    groups = sum(len(counts) for tally in tallies for counts in tally.counts)
    wanted = int(np.clip(SHARE_FOR_GROUPS * size / (groups or 1), FEWEST_ROWS, ENOUGH_FOR_A_GROUP))
    for tally in tallies:
        negative, case = (limit(rows[tally.key], own, wanted) for own in tally.counts)
        limits.append((rows.label == 1).ifelse(case, negative))
    if reserved > size / 2:
        raise _too_many_groups()
    return limits, reserved


def _too_many_groups() -> ComparerError:
    return ComparerError(
        "The models, slices and periods divide the table into more groups than its sample can "
        "cover. Compare fewer at once, or fetch more rows with --fetch."
    )
