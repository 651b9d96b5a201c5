"""Groups of rows that every model ranks about alike. The design works on these, not on rows."""

from dataclasses import dataclass

import numpy as np

from comparer.arrays import Floats, Ints
from comparer.inputs.cells.categories import rows_of_each
from comparer.inputs.study.study import Cases
from comparer.measure.cuts import Cut
from comparer.stats.ranking import Ranking

# A band of a list ends this many times as deep as the one above, or sooner.
BAND_GROWTH = 1.08
WIDEST_BAND = 0.02


@dataclass(frozen=True)
class Cells:
    rows: list[Ints]
    """Each cell's unlabelled rows."""
    sizes: Floats
    known: Floats
    """How many of its rows have a label already."""
    known_cases: Floats
    above: dict[str, Floats]
    """By model: the share of all rows that outrank the cell."""
    scores: dict[str, Floats]
    """By model: a typical one."""
    flagged: dict[str, Floats]
    """By model: how much of each row is flagged. Empty if only labels can place the cuts."""
    groups: list[Ints]
    """For each guarded column: the cell's value of it."""

    @property
    def unlabelled(self) -> Floats:
        return self.sizes - self.known


def group_rows(cases: Cases, rankings: dict[str, Ranking], cuts: dict[str, Cut]) -> Cells:
    rows = len(cases.positive)
    ends = {model: _band_ends(each, cuts.get(model)) for model, each in rankings.items()}
    bands = {model: _band_of_each_row(rankings[model], own) for model, own in ends.items()}
    cell_of = _combined([*bands.values(), *(groups.codes for groups in cases.guards.values())])
    sizes = np.bincount(cell_of)
    example = np.empty(len(sizes), np.int32)
    example[cell_of] = np.arange(rows, dtype=np.int32)
    middles = {
        model: (own - np.diff(own, prepend=0) / 2)[bands[model][example]]
        for model, own in ends.items()
    }
    known = np.zeros(rows, bool) if cases.labelled is None else cases.labelled
    *unlabelled, _ = rows_of_each(np.where(known, len(sizes), cell_of), len(sizes) + 1)
    return Cells(
        unlabelled,
        sizes.astype(np.float64),
        np.bincount(cell_of[known], minlength=len(sizes)).astype(np.float64),
        np.bincount(cell_of[cases.positive], minlength=len(sizes)).astype(np.float64),
        {model: depths / rows for model, depths in middles.items()},
        {m: rankings[m].score_at(depths.astype(np.int32)) for m, depths in middles.items()},
        {model: cut.shares[example].astype(np.float64) for model, cut in cuts.items()},
        [groups.codes[example] for groups in cases.guards.values()],
    )


def _band_ends(ranking: Ranking, cut: Cut | None) -> Ints:
    """Depths. No band splits a tie, or straddles the cut."""
    rows = len(ranking.order)
    depths = [1]
    while depths[-1] < rows:
        step = min((BAND_GROWTH - 1) * depths[-1], WIDEST_BAND * rows)
        depths.append(min(rows, depths[-1] + max(1, int(step))))
    ends = {depth + int(ranking.ends_tie[depth - 1 :].argmax()) for depth in depths}
    if cut:
        ends |= {cut.depth, cut.depth - cut.tied} - {0}
    return np.array(sorted(ends))


def _band_of_each_row(ranking: Ranking, ends: Ints) -> Ints:
    bands = np.empty(len(ranking.order), np.int16)
    bands[ranking.order] = np.repeat(np.arange(len(ends), dtype=np.int16), np.diff(ends, prepend=0))
    return bands


def _combined(bands: list[Ints]) -> Ints:
    """A number from 0 for each combination that occurs."""
    codes = bands[0]
    for own in bands[1:]:
        count = int(own.max()) + 1
        joint = codes.astype(np.int64) * count + own
        if int(codes.max()) * count > 4 * len(own):
            codes = np.unique(joint, return_inverse=True)[1]
        else:
            codes = (np.cumsum(np.bincount(joint) > 0, dtype=np.int32) - 1)[joint]
    return codes
