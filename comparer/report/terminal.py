"""The verdict as plain text, and the progress bar."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

from rich.cells import cell_len

from comparer.document import types as doc
from comparer.phrasing import MINUS, quoted, visible
from comparer.progress import SILENT, Progress
from comparer.report import studies, views

PLAIN = str.maketrans({MINUS: "-", "’": "'"})
SECONDS_BEFORE_BAR = 1.5


def as_text(report: doc.Report, written: Sequence[Path] = ()) -> str:
    """Lines are never wrapped, so users' text cannot open one and pass for a CI command."""
    featured = views.candidates_by_merit(report)[0]
    read = [f"Read {quoted(each.file)}: {views.roles_line(each)}" for each in report.inputs]
    blocks = [
        [*read, views.data_line(report)],
        [report.headline, *views.reasons(report)],
        _table(views.metrics_table(report, featured)),
        *map(_table, studies.tables(report)),
        _table(views.candidates_table(report)) if len(report.comparisons) > 1 else [],
        [f"Watch: {message}" for message in views.warnings_of(report)],
        [f"Wrote {visible(', '.join(map(str, written)))}"] if written else [],
        [report.gate.message] if report.gate else [],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block).translate(PLAIN)


def _table(table: views.Table) -> list[str]:
    rows = [table.header, *table.rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for at, (first, *others) in enumerate(rows, start=-1):
        cells = [
            " " * (w - cell_len(cell)) + cell for cell, w in zip(others, widths[1:], strict=True)
        ]
        mark = "*" if at == table.deciding else " "
        lines.append(f"{mark} {'  '.join([first + ' ' * (widths[0] - cell_len(first)), *cells])}")
    return lines if table.deciding is None else [*lines, "* decides"]


class _Bar(Progress):
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self.display = progress.Progress(
            progress.TextColumn("{task.description:<18}"),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
        )
        self.task = self.display.add_task("Starting", total=None)

    def stage(self, name: str, rows: int | None = None) -> None:
        previous, self.task = self.task, self.display.add_task(name, total=rows)
        self.display.remove_task(previous)

    def advance(self, rows: int) -> None:
        self.display.advance(self.task, rows)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shown on a terminal only, once a run has gone on for a while."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield SILENT
        return
    bar = _Bar()
    delay = Timer(SECONDS_BEFORE_BAR, bar.display.start)
    delay.start()
    try:
        yield bar
    finally:
        delay.cancel()
        delay.join()
        if bar.display.live.is_started:
            bar.display.stop()
