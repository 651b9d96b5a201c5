"""What the command does first, because most runs are small and mostly start-up."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from comparer.options.settings import Settings
from comparer.report.chart_engine import engine_warming_up


@contextmanager
def quick_start(settings: Settings) -> Iterator[None]:
    has_charts = any(path.suffix.lower() in (".html", ".pdf") for path in settings.output)
    with engine_warming_up() if has_charts else nullcontext():
        if not settings.database:
            _start_arrow_without_pandas()
        yield


def _start_arrow_without_pandas() -> None:
    """Arrow imports pandas once, to ask whether a list is a Series. Files never hold one."""
    import pyarrow

    sys.meta_path.insert(0, absence := _NoPandas())
    try:
        pyarrow.array([])
    finally:
        sys.meta_path.remove(absence)


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ImportError(name)
