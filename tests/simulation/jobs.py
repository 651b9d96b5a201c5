"""Shares trials out among processes, which cannot import what `__main__` defines."""

import math
import os
import time

from threadpoolctl import threadpool_limits

from tests.simulation import page
from tests.simulation.cells import Measured

TRIALS_A_JOB = 50


def use_one_thread():
    os.environ["COMPARER_THREADS"] = "1"
    # Only the libraries that are loaded by now are limited.
    page.find_parts()
    threadpool_limits(1)


def run_job(cell, numbers):
    start = time.process_time()
    return cell.run(numbers), time.process_time() - start


def measure(pool, cells, share):
    """Yields each cell, measured, and the seconds of CPU that it took."""
    submitted = []
    for cell in cells:
        numbers = range(math.ceil(share * cell.trials))
        batches = [numbers[at : at + TRIALS_A_JOB] for at in numbers[::TRIALS_A_JOB]]
        submitted.append((cell, [pool.submit(run_job, cell, batch) for batch in batches]))
    for cell, jobs in submitted:
        batches, seconds = zip(*(job.result() for job in jobs), strict=True)
        yield Measured(cell, [trial for batch in batches for trial in batch]), sum(seconds)
