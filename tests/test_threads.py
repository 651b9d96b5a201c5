import os

import pytest

from comparer import arrays
from tests.support import python


@pytest.mark.parametrize(("asked", "threads"), [("", 8), ("2", 2), ("99", 8), ("0", 1)])
def test_the_user_can_ask_for_fewer_threads(asked, threads, monkeypatch):
    monkeypatch.setattr(arrays, "_usable_cpus", lambda: 8)
    monkeypatch.setenv("COMPARER_THREADS", asked)
    assert arrays.thread_count() == threads


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_threads_respect_affinity():
    code = """
import os
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
from comparer.arrays import thread_count
print(thread_count())
"""
    assert python(code).stdout == "1\n"
