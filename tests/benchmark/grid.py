"""Seconds at each size, changing one thing at a time."""

from tests.benchmark.data import Case
from tests.benchmark.speed import time_compare
from tests.benchmark.timing import apart, check_agreement, files_of

SIZES = (10_000, 100_000, 1_000_000)
OTHER_FORMATS = {
    "To PDF": "pdf",
    "To JSON": "json",
}
OTHER_DATA = {
    "0.1% positives": {"prevalence": 0.001},
    "40% positives": {"prevalence": 0.4},
    "Heavily tied scores": {"tied": True},
    "10 models": {"models": 10},
    "CSV, text ids": {"suffix": "csv", "text_ids": True},
    "Clusters, weights, slices, periods": {"breakdowns": True},
}


def _column(rows):
    with files_of(Case(rows)) as files:
        seconds = {"Plain": files.report().seconds}
        seconds["`compare`, on arrays"], values = apart(time_compare, Case(rows))
        check_agreement(values, files.truth)
        seconds["Cold"] = files.report(cold=True).seconds
        seconds |= {name: files.report(suffix).seconds for name, suffix in OTHER_FORMATS.items()}
    for name, change in OTHER_DATA.items():
        with files_of(Case(rows, **change)) as files:
            seconds[name] = files.report().seconds
    return seconds


def grid():
    columns = [_column(rows) for rows in SIZES]
    yield "Seconds", *(f"{rows:,} rows" for rows in SIZES)
    for name in columns[0]:
        yield name, *(f"{column[name]:.{1 + (column[name] < 1)}f}" for column in columns)
