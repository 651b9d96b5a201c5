"""Fills in what a result without the newer fields implies."""

from dataclasses import replace

from comparer.document import types as doc
from comparer.phrasing import signed

_COSTS = ("false_alerts_per_1000", "expected_cost")


def completed(report: doc.Report) -> doc.Report:
    if report.rule.traits:
        return report
    traits = {
        key: doc.Traits(*((-1, False) if key in _COSTS else (1, True)))
        for key in report.rule.labels
    }
    candidates = [
        replace(
            each,
            passes=each.candidate not in report.gate.misses
            if report.gate
            else each.outcome not in ("worse", "mixed"),
            guards=[_guard(guard) for guard in each.guards],
        )
        for each in report.comparisons
    ]
    return replace(report, rule=replace(report.rule, traits=traits), comparisons=candidates)


def _guard(guard: doc.Guard) -> doc.Guard:
    gap = guard.difference
    message = f"Difference {signed(gap.value)}, range {signed(gap.low)} to {signed(gap.high)}."
    return replace(
        guard,
        blocks=guard.shown_worse,
        message=message if guard.judged else "Too few cases to judge.",
    )
