"""Array types, and the threads that work on them."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]


def thread_count() -> int:
    """The CPUs that this process may use, or COMPARER_THREADS if that is fewer."""
    asked = os.environ.get("COMPARER_THREADS", "")
    return max(1, min(_usable_cpus(), int(asked))) if asked.isdecimal() else _usable_cpus()


@cache
def _usable_cpus() -> int:
    from joblib import cpu_count  # slow to import, and opening a saved result needs no threads

    return int(cpu_count())


def in_threads[In, Out](work: Callable[[In], Out], items: Iterable[In]) -> list[Out]:
    pool = ThreadPoolExecutor(thread_count())
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C need not wait for a long sort


def ends_of_runs(values: NDArray[Any]) -> Bools:
    """True on the last of each run of equal values."""
    ends = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=ends[:-1])
    return ends


def ratio(top: Floats | float, bottom: Floats | float) -> Floats:
    """top / bottom, undefined (NaN) where bottom is 0."""
    return np.asarray(top / np.where(bottom == 0, np.nan, bottom), dtype=np.float64)
