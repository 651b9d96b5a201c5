"""What the writers of one save share."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from comparer.document.types import Report
from comparer.options.settings import Settings

if TYPE_CHECKING:
    from comparer.report.drawings import Drawings


@dataclass
class Edition:
    report: Report
    settings: Settings
    for_phones: bool = True

    @cached_property
    def drawings(self) -> Drawings:
        """Drawn once for HTML and PDF, and not at all for the other formats."""
        from comparer.report.drawings import Drawings

        return Drawings(self.report, self.for_phones)
