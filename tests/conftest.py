import gc

import pytest
from hypothesis import HealthCheck, settings

gc.set_threshold(200_000)  # collecting more often takes a tenth of the tests' time
pytest.register_assert_rewrite("tests.wording.claims")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
