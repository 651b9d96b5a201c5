"""Starts the slow things that a run will need while its files are still being read."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from comparer.settings import Settings


def warm_up(settings: Settings) -> None:
    if any(path.suffix.lower() in (".html", ".pdf") for path in settings.output):
        in_background(_start_chart_engine)


def in_background(work: Callable[[], object]) -> None:
    def quietly() -> None:
        with suppress(Exception):  # the real call will meet the same fault, and report it
            work()

    Thread(target=quietly, daemon=True).start()


def _start_chart_engine() -> None:
    from comparer.report.svg import start_engine

    start_engine()
