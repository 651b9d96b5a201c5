"""Runs the kernels over all resamples, in threads.

Every result has a last axis of "lanes": lane 0 is the data as it is, the rest are resamples.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from comparer.arrays import Floats, Ints, in_threads, thread_count
from comparer.progress import SILENT, Progress
from comparer.stats import kernels
from comparer.stats.ranking import Ranking, Sample

# Draws between returns to Python, where progress is reported and Ctrl-C is seen.
DRAWS_PER_STRETCH = 2**29
DRAWS_WORTH_THREADS = 2**22
# A block's state fits the first-level cache, and its width the vector registers.
WIDEST_BLOCK, VECTOR, CACHE_LINE = 256, 32, 64


@dataclass(frozen=True)
class Cut:
    """The point of the curve at which a count (kernels.BY_...) meets a target, in each lane."""

    kind: int
    target: Floats


@dataclass(frozen=True)
class Point:
    tp: Floats
    fp: Floats
    misordered: Floats
    """Pairs in which a negative outranks one of the positives so far; ties count half."""
    position: Floats
    """How many sorted rows lie above."""

    @property
    def area(self) -> Floats:
        """The area under the unscaled ROC curve up to here."""
        return self.tp * self.fp - self.misordered


@dataclass(frozen=True)
class Swept:
    end: Point
    precision_sum: Floats
    points: list[Point]


@dataclass(frozen=True)
class Bootstrap:
    resamples: int
    seed: int
    progress: Progress = SILENT

    @cached_property
    def salts(self) -> Ints:
        raw = np.random.PCG64(self.seed).random_raw(self.resamples + 1)
        salts = np.array([raw >> 32 | 1, raw >> 16, raw]).astype(np.int16)
        salts[:, 0] = 0
        return salts

    def tally(self, units: Ints, values: Callable[[slice], Sequence[Floats]]) -> Floats:
        """Sums as [column, lane]; `values` gives the columns for a range of rows."""
        kernel, columns = kernels.tally(), len(values(slice(0)))
        blocks = [
            (
                _lanes(self.salts, lanes),
                _aligned(np.zeros(width, np.int16)),
                _aligned(np.zeros((kernels.ROWS_AT_ONCE, width))),
                _aligned(np.zeros((columns, width))),
            )
            for lanes, width in self._blocks()
        ]
        for rows in self._stretches(len(units)):
            padding = (0, -len(units[rows]) % kernels.ROWS_AT_ONCE)
            padded = np.pad(units[rows], padding), np.pad(values(rows), ((0, 0), padding))
            self._run(kernel, padded, blocks)
        return _joined(block[-1] for block in blocks)

    def totals(self, sample: Sample) -> tuple[Floats, Floats]:
        """The weight of the positives, and of the negatives: one step that never ends."""
        marks = sample.positive.view(np.uint8)
        state, _ = self._walk(sample, None, marks, np.ones(self.resamples + 1), [])
        return state[kernels.STEP_TP], state[kernels.STEP_FP]

    def sweep(
        self, sample: Sample, ranking: Ranking, negative_scale: Floats, cuts: Sequence[Cut]
    ) -> Swept:
        state, found = self._walk(sample, ranking.order, ranking.marks, negative_scale, cuts)
        end = np.vstack([state[: kernels.POSITION], np.full(state.shape[1], len(ranking.order))])
        points = [Point(*np.where(np.isnan(point), end, point)) for point in found]
        return Swept(Point(*end), state[kernels.PRECISION_SUM], points)

    def _walk(
        self, sample: Sample, order: Ints | None, marks: Ints, scale: Floats, cuts: Sequence[Cut]
    ) -> tuple[Floats, Floats]:
        """The kernel's last state, and what it recorded at each cut that it reached."""
        kernel, all_lanes = kernels.sweep(), self.resamples + 1
        kinds = np.array([cut.kind for cut in cuts], dtype=np.int64)
        targets = np.array([cut.target for cut in cuts]).reshape(len(cuts), all_lanes)
        start = np.zeros((kernels.STATE_ROWS, all_lanes))
        for kind in (kernels.BY_TP, kernels.BY_FP, kernels.BY_FLAGGED):
            start[kernels.NEXT_TP + kind] = targets[kinds == kind].min(axis=0, initial=np.inf)
        blocks = [
            (
                _lanes(self.salts, lanes),
                _lanes(scale, lanes),
                kinds,
                _lanes(targets, lanes),
                _aligned(np.zeros((2, width), np.int16)),
                _aligned(np.full(2, -1)),
                _lanes(start, lanes),
                np.full((len(cuts), 4, width), np.nan),
            )
            for lanes, width in self._blocks()
        ]
        step_start = 0
        for places in self._stretches(len(marks)):
            rows = np.arange(*places.indices(len(marks))) if order is None else order[places]
            data = (sample.units[rows], marks[places], sample.weights_at(rows))
            step_start = self._run(kernel, (*data, places.start, step_start), blocks)[0]
        return _joined(each[-2] for each in blocks), _joined(each[-1] for each in blocks)

    def _blocks(self) -> list[tuple[slice, int]]:
        lanes, threads = self.resamples + 1, thread_count()
        blocks = -(-lanes // (WIDEST_BLOCK * threads)) * threads
        width = -(-lanes // (blocks * VECTOR)) * VECTOR
        return [(slice(at, at + width), min(width, lanes - at)) for at in range(0, lanes, width)]

    def _stretches(self, rows: int) -> list[slice]:
        size = min(2**20, DRAWS_PER_STRETCH // (self.resamples + 1))
        return [slice(start, start + size) for start in range(0, rows, size)]

    def _run(
        self, kernel: Callable[..., Any], data: tuple[Any, ...], blocks: Sequence[tuple[Any, ...]]
    ) -> list[Any]:
        rows = len(data[0])
        if rows * self.resamples < DRAWS_WORTH_THREADS or thread_count() == 1:
            results = [kernel(*data, *block) for block in blocks]
        else:
            results = in_threads(lambda block: kernel(*data, *block), blocks)
        self.progress.advance(rows)
        return results


def _joined(blocks: Iterable[Floats]) -> Floats:
    return np.concatenate(list(blocks), axis=-1)


def _lanes(array: Any, lanes: slice) -> Any:
    return _aligned(array[..., lanes])


def _aligned(array: Any) -> Any:
    """A copy on cache lines of its own: no vector straddles two, and no thread shares one."""
    room = np.empty(array.nbytes + 2 * CACHE_LINE, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, room, -room.ctypes.data % CACHE_LINE)
    copy[...] = array
    return copy
