"""The two compiled loops. Everything else in the engine is NumPy.

A resample is a Poisson(1) count for every unit, hashed from the unit and the resample and
never stored. Resamples are the inner loop ("lanes"), which LLVM vectorises. Both kernels keep
their state in arrays that the caller owns, so that a long run can go a chunk of rows at a time.
"""

import math
import pickle
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

# Bits of a row's mark.
POSITIVE, ENDS_STEP = 1, 2
# Rows of the sweep's state. The NEXT_ rows hold the nearest target of each kind not yet reached.
TP, FP, MISORDERED, PRECISION_SUM, WIDEST_GAP, STEP_TP, STEP_FP = range(7)
NEXT_TP, NEXT_FP, NEXT_FLAGGED = range(7, 10)
STATE_ROWS = 10
# What a target counts, as an offset from NEXT_TP.
BY_TP, BY_FP, BY_FLAGGED = range(3)
# What the sweep records at a target, after TP, FP and MISORDERED.
POSITION = 3
# Rows that the tally adds in one pass over its sums.
ROWS_AT_ONCE = 4

# Poisson(1)'s distribution function on the int16 range, where a vector holds the most lanes.
# Counts stop at 7, which 1 draw in 100,000 would pass.
_POISSON_BOUNDS = tuple(
    np.int16(round(sum(1 / math.factorial(i) for i in range(k + 1)) / math.e * 2**16) - 2**15 - 1)
    for k in range(7)
)
_ROWS_AN_INT16_HOLDS = 4096


def _within_kernels[Function](function: Function) -> Function:
    register_jitable(function)
    return function


@_within_kernels
def _scramble(unit: int) -> tuple[np.int16, np.int16]:
    """The halves of MurmurHash3's finaliser: a bijection, so no two units share their counts."""
    key = np.uint32(unit)
    key = np.uint32((key ^ (key >> 16)) * 0x85EBCA6B)
    key = np.uint32((key ^ (key >> 13)) * 0xC2B2AE35)
    return np.int16(key >> 16), np.int16(key ^ (key >> 16))


@_within_kernels
def _count(key: tuple[np.int16, np.int16], a: np.int16, b: np.int16, offset: np.int16) -> np.int16:
    """Multiply-add hashing. Salts of 0 give every unit a count of 1."""
    uniform = np.int16(key[0] * a + key[1] * b + offset)
    count = np.int16(0)
    for bound in _POISSON_BOUNDS:
        count = np.int16(count + (uniform > bound))
    return count


def _tally(units: Any, values: Any, salts: Any, drawn: Any, counts: Any, sums: Any) -> None:
    """Add each row's values, times its count in each lane, to sums[column, lane]."""
    lanes = salts.shape[1]
    for row in range(len(units)):
        key, place = _scramble(units[row]), row % ROWS_AT_ONCE
        for lane in range(lanes):
            drawn[lane] = _count(key, salts[0, lane], salts[1, lane], salts[2, lane])
        for lane in range(lanes):
            counts[place, lane] = drawn[lane]
        for column in range(values.shape[0] if place == ROWS_AT_ONCE - 1 else 0):
            a, b = values[column, row - 3], values[column, row - 2]
            c, d = values[column, row - 1], values[column, row]
            for lane in range(lanes):
                sums[column, lane] += (a * counts[0, lane] + b * counts[1, lane]) + (
                    c * counts[2, lane] + d * counts[3, lane]
                )


def _sweep(
    units: Any,
    marks: Any,
    weights: Any,
    first_row: int,
    step_start: int,
    salts: Any,
    negative_scale: Any,
    class_ratio: Any,
    kinds: Any,
    whole_ties: Any,
    targets: Any,
    pending: Any,
    pending_since: Any,
    state: Any,
    found: Any,
) -> int:
    """Walk down sorted rows, a step of the curve at a time. Returns the open step's first row.

    Rows of one class and one weight are counted in `pending`, as integers, and weighted together.
    """
    lanes, last = salts.shape[1], len(units) - 1
    for row in range(len(units)):
        key, own = _scramble(units[row]), marks[row] & POSITIVE
        for lane in range(lanes):
            pending[own, lane] += _count(key, salts[0, lane], salts[1, lane], salts[2, lane])
        if pending_since[own] < 0:
            pending_since[own] = row
        for side in range(2):
            since = pending_since[side]
            if since < 0:
                continue
            weight = weights[since]
            is_due = row == last or marks[row] & ENDS_STEP or row - since == _ROWS_AN_INT16_HOLDS
            if is_due or (marks[row + 1] & POSITIVE == side and weights[row + 1] != weight):
                for lane in range(lanes):
                    state[STEP_FP - side, lane] += weight * pending[side, lane]
                    pending[side, lane] = 0
                pending_since[side] = -1
        if not marks[row] & ENDS_STEP:
            continue

        step_end = first_row + row + 1
        reached = 0
        for lane in range(lanes):
            tp = state[TP, lane] + state[STEP_TP, lane]
            fp = state[FP, lane] + state[STEP_FP, lane]
            reached |= (
                (tp >= state[NEXT_TP, lane])
                | (fp > state[NEXT_FP, lane])
                | (tp + fp * negative_scale[lane] >= state[NEXT_FLAGGED, lane])
            )
        for lane in range(lanes if reached else 0):
            tp, fp = state[TP, lane], state[FP, lane]
            more_tp, more_fp = state[STEP_TP, lane], state[STEP_FP, lane]
            scale = negative_scale[lane]
            before = (tp, fp, tp + fp * scale)
            after = (tp + more_tp, fp + more_fp, tp + more_tp + (fp + more_fp) * scale)
            for kind in range(3):
                if after[kind] < state[NEXT_TP + kind, lane]:
                    continue
                nearest = np.inf
                for at in range(len(kinds)):
                    target = targets[at, lane]
                    if kinds[at] != kind or target < state[NEXT_TP + kind, lane]:
                        continue
                    # A false-positive allowance runs on until it is exceeded.
                    if target > after[kind] or (kind == BY_FP and target == after[kind]):
                        nearest = target if target < nearest else nearest
                        continue
                    gain = after[kind] - before[kind]
                    share = (target - before[kind]) / gain if gain > 0 else 0.0
                    # Only a step that holds a positive is sure to be one tie.
                    if whole_ties[at] and more_tp > 0:
                        share = 0.0 if kind == BY_FP else 1.0
                    found[at, TP, lane] = tp + share * more_tp
                    found[at, FP, lane] = fp + share * more_fp
                    found[at, MISORDERED, lane] = state[MISORDERED, lane] + share * more_tp * (
                        fp + share * more_fp / 2
                    )
                    found[at, POSITION, lane] = step_start + share * (step_end - step_start)
                state[NEXT_TP + kind, lane] = nearest

        for lane in range(lanes):
            more_tp, more_fp = state[STEP_TP, lane], state[STEP_FP, lane]
            tp, fp = state[TP, lane] + more_tp, state[FP, lane] + more_fp
            flagged = tp + fp * negative_scale[lane]
            state[MISORDERED, lane] += more_tp * (fp - more_fp / 2)
            state[PRECISION_SUM, lane] += more_tp * tp / (flagged + 1e-300)
            gap, widest = tp - fp * class_ratio[lane], state[WIDEST_GAP, lane]
            state[WIDEST_GAP, lane] = gap if gap > widest else widest
            state[TP, lane], state[FP, lane] = tp, fp
            state[STEP_TP, lane] = state[STEP_FP, lane] = 0.0
        step_start = step_end
    return step_start


def _compile(function: Callable[..., Any], signature: str) -> Callable[..., Any]:
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        kernel = numba.njit(cache=True, **options)(function)
        try:
            kernel.compile(signature)
        except EOFError, pickle.UnpicklingError:  # a killed job left the cache half written
            kernel.recompile()  # which empties it
            kernel.compile(signature)
        kernel.disable_compile()
    except RuntimeError, OSError:  # a locked-down machine has nowhere to keep the cache
        kernel = numba.njit(signature, **options)(function)
    compiled: Callable[..., Any] = kernel
    return compiled


@cache
def tally() -> Callable[..., None]:
    return _compile(_tally, "void(i4[::1], f8[:,::1], i2[:,::1], i2[::1], f8[:,::1], f8[:,::1])")


@cache
def sweep() -> Callable[..., int]:
    return _compile(
        _sweep,
        "i8(i4[::1], u1[::1], f8[::1], i8, i8, i2[:,::1], f8[::1], f8[::1], i8[::1], b1[::1],"
        " f8[:,::1], i2[:,::1], i8[::1], f8[:,::1], f8[:,:,::1])",
    )
