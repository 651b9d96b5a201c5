import os
from pathlib import Path

import pytest

from comparer import arrays


@pytest.mark.parametrize(
    ("quota", "asked", "threads"),
    [("max 100000", "", 8), ("250000 100000", "", 3), ("max 100000", "2", 2), ("max 1", "99", 8)],
)
def test_threads_respect_affinity_a_containers_quota_and_the_user(
    quota, asked, threads, monkeypatch
):
    Path("cpu.max").write_text(quota)
    monkeypatch.setattr(arrays, "CPU_QUOTA", Path("cpu.max"))
    monkeypatch.setattr(arrays, "_container_cpus", arrays._container_cpus.__wrapped__)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setenv("COMPARER_THREADS", asked)
    assert arrays.thread_count() == threads
