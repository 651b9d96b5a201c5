"""What the writers of one save share."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from comparer.document.types import Report
from comparer.options.settings import Settings

if TYPE_CHECKING:
    from comparer.report.drawings import Drawing


@dataclass
class Edition:
    report: Report
    settings: Settings

    @cached_property
    def drawings(self) -> "dict[str, Drawing]":
        """Drawn once for HTML and PDF, and not at all for the other formats."""
        from comparer.report.drawings import drawn, plots_of

        return drawn(plots_of(self.report))

    @cached_property
    def phone_drawings(self) -> "dict[str, Drawing]":
        from comparer.report.drawings import drawn, phone_plots_of

        return drawn(phone_plots_of(self.report))
