"""Dates in the usual spellings, or ordered labels, grouped into periods."""

import calendar
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from comparer import limits
from comparer.inputs.cells.categories import NO_VALUE, Categories, read_categories, read_filled
from comparer.inputs.sources.sheet import Column
from comparer.inputs.vocabulary import MISSING

MOST_PERIODS = 60
POSITIVES_WANTED = 10
TIME_OF_DAY = r"[T ,]+\d{1,2}:\d{2}.*$"
# Separators are reduced to spaces first.
SPELLINGS = (
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%Y%m%d"),
    *("%d %b %Y", "%b %d %Y", "%d %b %y", "%Y %b %d", "%b %Y"),
    *("%d %B %Y", "%B %d %Y", "%d %B %y", "%Y %B %d", "%B %Y"),
)
STEPS: tuple[Callable[[date], str], ...] = (
    date.isoformat,
    lambda day: "{}-W{:02}".format(*day.isocalendar()),
    lambda day: day.isoformat()[:7],
    lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    lambda day: str(day.year),
)
CALENDAR_ORDER = {
    name.casefold(): place
    for names in (calendar.month_name, calendar.month_abbr, calendar.day_name, calendar.day_abbr)
    for place, name in enumerate(names)
    if name
}


def read_periods(column: Column) -> Categories:
    """ISO dates if the column holds dates; otherwise its labels."""
    found = read_categories(column)
    if found.ordered:
        return found.renamed(pc.replace_substring_regex(found.names, "^$", NO_VALUE))
    found = found.renamed(_without_time(found.names))
    if len(found.names) > 10 * limits.SLICE_VALUES:
        raise column.error(
            f"{len(found.names):,} different values; the limit for a period is "
            f"{10 * limits.SLICE_VALUES:,}. Give dates, or group the values first."
        )
    cells = found.names.to_pylist()
    filled = [cell for cell in cells if cell.casefold() not in MISSING]
    readings = {tuple(days) for spelling in SPELLINGS if (days := _dates(filled, spelling))}
    if serials := _spreadsheet_dates(filled):
        readings = {serials}

    def row_of(cell: str) -> int:
        return int(np.argmax(found.codes == cells.index(cell)))

    if len(readings) > 1:
        cell = next(cell for cell, *days in zip(filled, *readings, strict=True) if len({*days}) > 1)
        raise column.error(
            f"{cell!r} could have the day or the month first. Write dates as 2026-01-31.",
            row_of(cell),
        )
    if not readings and any(re.fullmatch(r"\d+([-/.])\d+\1\d+", cell) for cell in filled):
        usual = max(SPELLINGS, key=lambda s: sum(bool(_dates([c], s)) for c in filled[:200]))
        cell = next(cell for cell in filled if not _dates([cell], usual))
        raise column.error(
            f"{cell!r} is no date, or is not written like the others. Write dates as 2026-01-31.",
            row_of(cell),
        )
    spelled = [day.isoformat() for day in readings.pop()] if readings else filled
    names = dict(zip(filled, spelled, strict=True))
    return found.renamed(pa.array([names.get(cell, NO_VALUE) for cell in cells], pa.large_string()))


def read_budget_groups(column: Column) -> Categories:
    """Days if the column holds dates or times; otherwise each value as it stands."""
    what = "day, shift or queue"
    found, days = read_filled(column, what), read_periods(column)
    names = days.names.to_pylist()
    if _dates([name for name in names if name != NO_VALUE], SPELLINGS[0]):
        if NO_VALUE in names:
            row = int(np.argmax(days.codes == names.index(NO_VALUE)))
            raise column.error(f"no {what}. Fill it in.", row)
        found = days
    if len(found.names) > limits.BUDGET_GROUPS:
        raise column.error(
            f"{len(found.names):,} different values; the limit for --per is "
            f"{limits.BUDGET_GROUPS:,}. Group them first."
        )
    return found


def in_sequence(groups: Categories) -> Categories:
    """Without unused names, and in their own order or else the natural one."""
    groups = groups.compact()
    if groups.ordered:
        return groups
    names = groups.names.to_pylist()
    order = np.array(sorted(range(len(names)), key=lambda at: _natural_order(names[at])))
    return Categories(order.argsort().astype(np.int32)[groups.codes], groups.names.take(order))


def _without_time(names: pa.Array) -> pa.Array:
    try:
        numbers = pc.if_else(pc.equal(names, ""), None, names).cast(pa.float64())
    except pa.ArrowInvalid:
        return pc.replace_substring_regex(names, TIME_OF_DAY, "")
    low, high = (end or 0 for end in pc.min_max(numbers).as_py().values())
    for per_day in (86_400, 86_400_000):  # Unix times, from 2001 to 2096
        if 11_500 * per_day < low <= high < 46_000 * per_day:
            days = pc.floor(pc.divide(numbers, per_day)).cast(pa.int32()).cast(pa.date32())
            return days.cast(pa.large_string()).fill_null("")
    return names


def _dates(cells: list[str], spelling: str) -> list[date]:
    if spelling == "%Y%m%d" and any(len(cell) != 8 for cell in cells):
        return []
    try:
        return [datetime.strptime(re.sub(r"[-/.,\s]+", " ", c), spelling).date() for c in cells]
    except ValueError:
        return []


def _spreadsheet_dates(cells: list[str]) -> tuple[date, ...]:
    """Day numbers from 1995 to 2064."""
    if not all(re.fullmatch(r"(3[5-9]|[45]\d)\d{3}(\.\d+)?", cell) for cell in cells):
        return ()
    return tuple(date(1899, 12, 30) + timedelta(int(cell[:5])) for cell in cells)


def group_periods(periods: Categories, positives: int) -> Categories:
    """In order, at the finest step that leaves few enough periods, with enough positives each."""
    periods = periods.compact()
    cells = periods.names.to_pylist()
    filled = [cell for cell in cells if cell != NO_VALUE]
    if not periods.ordered and (days := _dates(filled, SPELLINGS[0])):
        wanted = min(MOST_PERIODS, max(positives // POSITIVES_WANTED, 13))
        step = next((step for step in STEPS if len({*map(step, days)}) <= wanted), STEPS[-1])
        names = dict(sorted(zip(filled, map(step, days), strict=True), key=lambda pair: pair[1]))
    else:
        filled = filled if periods.ordered else sorted(filled, key=_natural_order)
        size = max(1, -(-len(filled) // MOST_PERIODS))
        runs = [filled[start : start + size] for start in range(0, len(filled), size)]
        names = {
            cell: f"{run[0]} to {run[-1]}" if len(run) > 1 else cell for run in runs for cell in run
        }
    order = list(dict.fromkeys([*names.values(), NO_VALUE]))
    codes = np.array([order.index(names.get(cell, NO_VALUE)) for cell in cells], np.int32)
    return Categories(codes[periods.codes], pa.array(order), ordered=True).compact()


def _natural_order(label: str) -> tuple[str, list[tuple[float, str]]]:
    """Week 2 before week 10, March before April, and Q4 2025 before Q1 2026."""
    year = re.search(r"(?<![\d.])(19|20)\d\d(?!\d)", label)
    if re.fullmatch(r"-?\d+(\.\d+)?", label) and len(label) < 300:
        return "", [(float(label), "")]
    parts = re.findall(r"\d{1,300}|[^\W\d_]+", label.casefold())
    keys = [float(p) if p.isdecimal() else CALENDAR_ORDER.get(p, np.inf) for p in parts]
    return year[0] if year else "", list(zip(keys, parts, strict=True))
