import warnings

import pytest


@pytest.fixture(autouse=True)
def without_the_drivers_deprecations():
    """Ibis calls methods that newer engines deprecate."""
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="(ibis|duckdb)")
