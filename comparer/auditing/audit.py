"""An audit, as its caller gets it."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from comparer.arrays import Floats, Ints
from comparer.auditing.forecast import Forecast
from comparer.auditing.writing import Columns, write_sheet
from comparer.inputs.study.audit_sheet import LABEL
from comparer.phrasing import counted, decimal, percent, significant, visible

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Audit:
    rows: Ints = field(repr=False)
    """For columns in memory: the positions to label, in random order."""
    weights: Floats = field(repr=False)
    """For columns in memory: each row's `audit_weight`, which is 0 outside the audit."""
    forecast: Forecast
    _spellings: tuple[str, str] = field(repr=False)
    """Of a negative label, and of a positive one."""
    _columns: Columns = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """The sheet."""
        import pandas as pd

        return pd.DataFrame({**self._columns, LABEL: [x or None for x in self._columns[LABEL]]})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the sheet as .csv or .xlsx. A file that exists is never replaced."""
        write_sheet(Path(path), self._columns)

    def instructions(self, path: Path) -> str:
        forecast, sheet = self.forecast, visible(str(path))
        known = len(self._columns[LABEL]) - len(self.rows)
        carried = f", and below them {known:,} whose labels are known" if known else ""
        assumed = "This is a guess."
        if forecast.prevalence is not None:
            share = percent(significant(forecast.prevalence, 2))
            assumed = f"This is a guess, which takes {share} of all rows to be true cases."
        negative, case = map(visible, self._spellings)
        return (
            f"Wrote {sheet}: {counted(len(self.rows), 'row')} to label{carried}.\n"
            f"Expect the difference in {forecast.metric} to have a range of about "
            f"+/-{decimal(forecast.half_width)}. {assumed}\n"
            f"Fill in every label, with {case} for a true case and {negative} for any other. Then "
            f"compare the same files with --labels {sheet}."
        )
