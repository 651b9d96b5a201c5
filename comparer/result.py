"""What `compare` returns."""

import os
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from comparer.document import types as doc
from comparer.options.settings import Settings
from comparer.report.outputs import write_outputs

if TYPE_CHECKING:
    import altair as alt
    import pandas as pd


class Result:
    """The verdict. The report's other sections are computed when first asked for."""

    def __init__(
        self, verdict: doc.Comparison, explain: Callable[[], doc.Report], settings: Settings
    ) -> None:
        self.verdict = verdict
        self._explain = explain
        self._settings = settings

    @property
    def recommended(self) -> str:
        """The best of the candidates shown to be better, or else the reference."""
        return self.verdict.recommended

    @property
    def outcomes(self) -> dict[str, doc.Outcome]:
        return {each.candidate: each.outcome for each in self.verdict.comparisons}

    @property
    def passed(self) -> bool:
        """Whether `require` is met. True if nothing was required."""
        return self.verdict.gate is None or self.verdict.gate.passed

    @cached_property
    def report(self) -> doc.Report:
        """Everything that the JSON holds, as typed objects."""
        return self._explain()

    def to_dict(self) -> dict[str, Any]:
        return doc.as_json(self.report)

    def to_frame(self) -> pd.DataFrame:
        """A row for each model and metric, with its difference from the reference.

        A candidate's `outcome` is on the row of the metric that decided it.
        """
        import pandas as pd

        candidates = {each.candidate: each for each in self.verdict.comparisons}
        rows = []
        for model in self.verdict.models:
            for key in self.verdict.rule.labels:
                estimate = asdict(getattr(model.metrics, key))
                row: dict[str, Any] = {"model": model.name, "metric": key}
                row |= {name: estimate.get(name) for name in ("value", "low", "high", "baseline")}
                if candidate := candidates.get(model.name):
                    gap = candidate.differences[key]
                    row |= {
                        "difference": gap.value,
                        "difference_low": gap.low,
                        "difference_high": gap.high,
                        "p_value": gap.p_value,
                        "outcome": candidate.outcome if key == candidate.decided_on else None,
                    }
                rows.append(row)
        return pd.DataFrame(rows)

    def charts(self) -> dict[str, alt.LayerChart]:
        """The report's Altair charts, by name, with legends."""
        from comparer.report.charts import chart_of
        from comparer.report.drawings import plots_of

        return {name: chart_of(plot, legend=True) for name, plot in plots_of(self.report).items()}

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Write .html, .pdf, .json, .md or .xml files: all of them, or none."""
        write_outputs([Path(path) for path in paths], self.report, self._settings)

    def __repr__(self) -> str:
        from comparer.report.terminal import as_text

        return as_text(self.report)

    def _repr_html_(self) -> str:
        from comparer.report.html import notebook_html

        return notebook_html(self.report)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the finished report: none of the rows, nor a database's login."""
        return _finished, (self.report, replace(self._settings, database=None))


def _finished(report: doc.Report, settings: Settings) -> Result:
    return Result(report, lambda: report, settings)
