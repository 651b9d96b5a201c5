"""Should the candidate model replace the one in use?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from comparer.errors import ComparerError
from comparer.version import VERSION

if TYPE_CHECKING:
    from comparer.api import Runs, audit, compare, compare_files, compare_table, load
    from comparer.result import Result

__all__ = [
    "ComparerError",
    "Result",
    "Runs",
    "audit",
    "compare",
    "compare_files",
    "compare_table",
    "load",
]
__version__ = VERSION


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `comparer --help` loads nothing heavy.
    if name in __all__:
        return getattr(import_module("comparer.api"), name)
    raise AttributeError(f"module 'comparer' has no attribute {name!r}")
