import os
from pathlib import Path

from tests.support import python

SUM_OF_ONES = """
import numpy as np
from comparer.stats.bootstrap import Bootstrap
from comparer.stats.ranking import Sample

sample = Sample(np.ones(5, bool), np.arange(5, dtype=np.int32), None, None)
print(Bootstrap(0, 0).tally(sample, lambda rows: [np.ones(5)[rows]]).item())
"""


def test_a_cache_that_a_killed_job_left_empty_is_written_again():
    environment = os.environ | {"NUMBA_CACHE_DIR": str(Path("cache").resolve())}
    assert python(SUM_OF_ONES, env=environment).stdout == "5.0\n"
    files = list(Path("cache").rglob("*.nb?"))
    assert files
    for file in files:
        file.write_bytes(b"")
    finished = python(SUM_OF_ONES, env=environment)
    assert (finished.stdout, finished.stderr) == ("5.0\n", "")
    assert all(file.stat().st_size for file in files)
