"""Slices and periods, as the rows of one kind of table."""

from collections.abc import Sequence
from dataclasses import dataclass

from comparer.document import types as doc
from comparer.report import views

MOST_METRICS_DRAWN = 2


@dataclass(frozen=True)
class Row:
    name: str
    part: doc.Slice | doc.Period
    gaps: dict[str, doc.Difference]
    worse: list[str]
    withholds: Sequence[str] = ()
    """The metrics whose guards block without being shown worse."""


@dataclass(frozen=True)
class Breakdown:
    """One candidate's table."""

    candidate: str
    labels: dict[str, str]
    rows: list[Row]
    left_out: int
    reaches: dict[str, float]
    """The scale of each metric's forest plot. Empty where the numbers fill the page's width."""


def of_slices(report: doc.Comparison, section: doc.Slices) -> list[Breakdown]:
    return [
        _breakdown(report, section, name, _slice_rows(report, section, name), views.ROWS_SHOWN)
        for name in _candidates(report, [each.worse for each in section.slices])
    ]


def _slice_rows(report: doc.Comparison, section: doc.Slices, name: str) -> list[Row]:
    judged = report.candidate(name)
    blocking = {guard.name for guard in judged.guards if guard.blocks and section.is_guard}
    rows = []
    for each in section.slices:
        place, worse = f"{section.column}={each.value}", each.worse[name]
        withholds = [k for k in section.metrics if f"{place}: {k}" in blocking and k not in worse]
        rows.append(Row(each.value, each, each.differences[name], worse, withholds))
    return rows


def with_rates(section: doc.Slices) -> list[doc.Slice]:
    return [each for each in section.slices if each.rates][: views.ROWS_SHOWN]


def of_periods(report: doc.Comparison, section: doc.Periods) -> list[Breakdown]:
    periods = list(zip(period_names(section), section.periods, strict=True))
    return [
        _breakdown(
            report,
            section,
            name,
            [Row(label, p, p.compared[name], p.worse[name]) for label, p in periods],
            len(periods),
        )
        for name in _candidates(report, [each.worse for each in section.periods])
    ]


def period_names(section: doc.Periods) -> list[str]:
    if views.has_plain_labels(section):
        return [each.label for each in section.periods]
    return [f"{at}. {each.label}" for at, each in enumerate(section.periods, start=1)]


def _candidates(report: doc.Comparison, losses: list[dict[str, list[str]]]) -> list[str]:
    losers = {name for loss in losses for name, metrics in loss.items() if metrics}
    return views.candidates_to_detail(report, losers)


def _breakdown(
    report: doc.Comparison, section: doc.Slices | doc.Periods, name: str, rows: list[Row], most: int
) -> Breakdown:
    # A guard may judge thousands: losses are kept first, then the earliest.
    by_need = sorted(range(len(rows)), key=lambda at: (not rows[at].worse, not rows[at].withholds))
    shown = [rows[at] for at in sorted(by_need[:most])]
    keys = section.metrics
    labels = {key: section.labels.get(key) or report.rule.labels[key] for key in keys}

    shares = [key for key in keys if report.rule.traits[key].is_share]

    def reach(key: str) -> float:
        alike = shares if key in shares else [key]
        return views.widest(row.gaps[other] for row in shown for other in alike)

    reaches = {key: reach(key) for key in keys} if len(keys) <= MOST_METRICS_DRAWN else {}
    return Breakdown(name, labels, shown, len(rows) - len(shown), reaches)
