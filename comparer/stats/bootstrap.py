"""Runs the kernels over all resamples, in threads.

Every result has a last axis of "lanes". Lane 0 is the data as it is. The next lanes resample the
units and, where there are periods, the last ones resample whole periods.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from comparer.arrays import Bools, Floats, Ints, in_threads, thread_count
from comparer.progress import SILENT, Progress
from comparer.stats import kernels
from comparer.stats.ranking import Ranking, Sample

# Draws between returns to Python, where progress is reported and Ctrl-C is seen.
DRAWS_PER_CHUNK = 2**31
DRAWS_WORTH_THREADS = 2**23
# A block's state fits the first-level cache, and its width the vector registers.
WIDEST_BLOCK, VECTOR, CACHE_LINE = 256, 32, 64


@dataclass(frozen=True)
class Target:
    """A count (kernels.BY_...) for the sweep to reach, in each lane."""

    kind: int
    amount: Floats
    whole_ties: bool = False
    """Otherwise the tie that holds the target counts pro rata."""


@dataclass(frozen=True)
class Reached:
    """Where the sweep stood when it met a target."""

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
    end: Reached
    precision_sum: Floats
    widest_gap: Floats
    """The most by which the cases found exceed a random ranking's, at as many false alerts."""
    reached: list[Reached]


class _Block(NamedTuple):
    """The lanes that one call of a kernel works on."""

    lanes: slice
    by_period: bool
    salts: Ints

    @property
    def width(self) -> int:
        return int(self.lanes.stop - self.lanes.start)


class _TallyState(NamedTuple):
    """The tally's arguments that belong to a block, in the kernel's order."""

    salts: Ints
    drawn: Ints
    counts: Floats
    sums: Floats


class _SweepState(NamedTuple):
    """The sweep's arguments that belong to a block, in the kernel's order."""

    salts: Ints
    negative_scale: Floats
    class_ratio: Floats
    kinds: Ints
    whole_ties: Bools
    targets: Floats
    pending: Ints
    pending_since: Ints
    state: Floats
    found: Floats


@dataclass(frozen=True)
class Bootstrap:
    resamples: int
    seed: int
    progress: Progress = SILENT
    period_resamples: int = 0

    @property
    def lanes(self) -> int:
        return 1 + self.resamples + self.period_resamples

    @cached_property
    def salts(self) -> Ints:
        raw = np.random.PCG64(self.seed).random_raw(self.lanes)
        salts = np.array([raw >> 32 | 1, raw >> 16, raw]).astype(np.int16)
        salts[:, 0] = 0
        return salts

    def tally(self, sample: Sample, values: Callable[[slice], Sequence[Floats]]) -> Floats:
        """Sums as [column, lane]; `values` gives the columns for a range of rows."""
        kernel, columns = kernels.tally(), len(values(slice(0)))
        blocks = self._blocks_for(len(sample.units))
        states = [
            _TallyState(
                salts=block.salts,
                drawn=_aligned(np.zeros(block.width, np.int16)),
                counts=_aligned(np.zeros((kernels.ROWS_AT_ONCE, block.width))),
                sums=_aligned(np.zeros((columns, block.width))),
            )
            for block in blocks
        ]

        def add(rows: slice) -> None:
            count = len(sample.units[rows])
            padding = (0, -count % kernels.ROWS_AT_ONCE)
            units = [np.pad(each, padding) for each in _units_and_periods(sample, rows)]
            padded = np.pad(values(rows), ((0, 0), padding))
            self._run(
                lambda block, state: kernel(units[block.by_period], padded, *state),
                blocks,
                states,
                count,
            )

        for rows in self._chunks(len(sample.units)):
            add(rows)
        return _joined(state.sums for state in states)

    def totals(self, sample: Sample) -> tuple[Floats, Floats]:
        """The weight of the positives, and of the negatives: one step that never ends."""
        marks, ones = sample.positive.view(np.uint8), np.ones(self.lanes)
        state, _ = self._walk(sample, None, marks, ones, ones, [])
        return state[kernels.STEP_TP], state[kernels.STEP_FP]

    def sweep(
        self,
        sample: Sample,
        ranking: Ranking,
        negative_scale: Floats,
        class_ratio: Floats,
        targets: Sequence[Target],
    ) -> Swept:
        """`class_ratio` is the positives' weight over the negatives'."""
        state, found = self._walk(
            sample, ranking.order, ranking.marks, negative_scale, class_ratio, targets
        )
        end = np.vstack([state[: kernels.POSITION], np.full(self.lanes, len(ranking.order))])
        reached = [Reached(*np.where(np.isnan(each), end, each)) for each in found]
        return Swept(
            Reached(*end), state[kernels.PRECISION_SUM], state[kernels.WIDEST_GAP], reached
        )

    def _walk(
        self,
        sample: Sample,
        order: Ints | None,
        marks: Ints,
        negative_scale: Floats,
        class_ratio: Floats,
        targets: Sequence[Target],
    ) -> tuple[Floats, Floats]:
        """The kernel's last state, and what it recorded at each target that it reached."""
        kernel, blocks = kernels.sweep(), self._blocks_for(len(marks))
        kinds = np.array([target.kind for target in targets], dtype=np.int64)
        whole_ties = np.array([target.whole_ties for target in targets], dtype=bool)
        amounts = np.array([target.amount for target in targets]).reshape(len(targets), self.lanes)
        start = np.zeros((kernels.STATE_ROWS, self.lanes))
        for kind in (kernels.BY_TP, kernels.BY_FP, kernels.BY_FLAGGED):
            start[kernels.NEXT_TP + kind] = amounts[kinds == kind].min(axis=0, initial=np.inf)
        states = [
            _SweepState(
                salts=block.salts,
                negative_scale=negative_scale[block.lanes],
                class_ratio=class_ratio[block.lanes],
                kinds=kinds,
                whole_ties=whole_ties,
                targets=amounts[:, block.lanes].copy(),
                pending=_aligned(np.zeros((2, block.width), np.int16)),
                pending_since=_aligned(np.full(2, -1)),
                state=_aligned(start[:, block.lanes]),
                found=np.full((len(targets), 4, block.width), np.nan),
            )
            for block in blocks
        ]

        def walk(places: slice, step_start: int) -> int:
            rows = places if order is None else order[places]
            units = _units_and_periods(sample, rows)
            chunk = (marks[places], _writable(sample.weights_at(rows)), places.start, step_start)
            starts: list[int] = self._run(
                lambda block, state: kernel(units[block.by_period], *chunk, *state),
                blocks,
                states,
                len(units[0]),
            )
            return starts[0]

        open_step = 0
        for places in self._chunks(len(marks)):
            open_step = walk(places, open_step)
        return _joined(each.state for each in states), _joined(each.found for each in states)

    def _blocks_for(self, rows: int) -> list[_Block]:
        """On few rows, setting up a block would cost more than the cache or a thread saves."""
        return (
            self._narrow_blocks
            if rows * self.resamples >= DRAWS_WORTH_THREADS
            else self._wide_blocks
        )

    @cached_property
    def _narrow_blocks(self) -> list[_Block]:
        return self._blocks(WIDEST_BLOCK, thread_count())

    @cached_property
    def _wide_blocks(self) -> list[_Block]:
        return self._blocks(4 * WIDEST_BLOCK, threads=1)

    def _blocks(self, widest: int, threads: int) -> list[_Block]:
        first_by_period, blocks = 1 + self.resamples, []
        for start, stop in ((0, first_by_period), (first_by_period, self.lanes)):
            count = max(1, -(-(stop - start) // (widest * threads)) * threads)
            width = max(1, -(-(stop - start) // (count * VECTOR))) * VECTOR
            for at in range(start, stop, width):
                lanes = slice(at, min(at + width, stop))
                blocks.append(_Block(lanes, start > 0, _aligned(self.salts[:, lanes])))
        return blocks

    def _chunks(self, rows: int) -> list[slice]:
        size = min(2**20, DRAWS_PER_CHUNK // self.lanes)
        return [slice(start, start + size) for start in range(0, rows, size)]

    def _run[Result](
        self,
        work: Callable[[_Block, Any], Result],
        blocks: list[_Block],
        states: Sequence[Any],
        rows: int,
    ) -> list[Result]:
        jobs = list(zip(blocks, states, strict=True))
        if rows * self.resamples < DRAWS_WORTH_THREADS or thread_count() == 1:
            results = [work(*job) for job in jobs]
        else:
            results = in_threads(lambda job: work(*job), jobs)
        self.progress.advance(rows)
        return results


def _units_and_periods(sample: Sample, rows: Ints | slice) -> list[Ints]:
    return [_writable(each[rows]) for each in (sample.units, sample.periods) if each is not None]


def _writable(array: Any) -> Any:
    """As the kernels' signatures demand. Arrow's arrays are not."""
    return np.require(array, requirements=["C", "W"])


def _joined(blocks: Iterable[Floats]) -> Floats:
    return np.concatenate(list(blocks), axis=-1)


def _aligned(array: Any) -> Any:
    """A copy on cache lines of its own: no vector straddles two, and no thread shares one."""
    room = np.empty(array.nbytes + 2 * CACHE_LINE, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, room, -room.ctypes.data % CACHE_LINE)
    copy[...] = array
    return copy
