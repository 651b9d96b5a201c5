"""Where each candidate loses, by slice."""

from collections import defaultdict
from collections.abc import Sequence

from comparer.decide import breakdowns, watching
from comparer.decide.breakdowns import Group
from comparer.decide.checks import Evidence, weigh
from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.values import Values
from comparer.sections.estimates import difference
from comparer.sections.groups import rates_and_gaps
from comparer.sections.rough import total_is_unknown

NOT_CHECKED = doc.Difference(None, None, None, None, 0)


def slices(review: Review) -> list[doc.Slices]:
    sections = []
    guards = [guard for judgement in review.judgements.values() for guard in judgement.guards]
    for column, groups in review.guard_slices.items():
        own = [guard for guard in guards if guard.check.subset.column == column]
        sections.append(_section(review, column, True, groups, own))
    for column in review.measurement.folds[0].cases.slices:
        groups = breakdowns.slices(review.overall, column, is_guard=False)
        checks = [
            c
            for group in groups
            for c in watching.slice_checks(review.overall, group, "informs", {})
        ]
        sections.append(_section(review, column, False, groups, weigh(checks, review.overall)))
    return sections


def by_value(evidence: Sequence[Evidence]) -> dict[str | None, list[Evidence]]:
    grouped = defaultdict(list)
    for each in evidence:
        grouped[each.check.subset.value].append(each)
    return grouped


def differences_and_losses(
    evidence: Sequence[Evidence], candidates: Sequence[str], keys: Sequence[str]
) -> tuple[dict[str, dict[str, doc.Difference]], dict[str, list[str]]]:
    differences = {name: dict.fromkeys(keys, NOT_CHECKED) for name in candidates}
    worse: dict[str, list[str]] = {name: [] for name in candidates}
    for each in evidence:
        name, key = each.check.candidate, each.check.metric.key
        differences[name][key] = difference(each.interval)
        worse[name] += [key] * each.shown_worse
    return differences, worse


def _prevalence(review: Review, group: Group) -> float | None:
    if total_is_unknown(review.measurement):
        return None
    return Values(review.measurement, group.subset).measured_prevalence


def _section(
    review: Review, column: str, is_guard: bool, groups: list[Group], evidence: list[Evidence]
) -> doc.Slices:
    keys = list(dict.fromkeys(each.check.metric.key for each in evidence))
    grouped, described = by_value(evidence), []
    rates, gaps = rates_and_gaps(review, groups)
    for group in groups:
        own = grouped[group.subset.value]
        described.append(
            doc.Slice(
                group.subset.value or "",
                group.rows,
                group.positives,
                _prevalence(review, group),
                any(each.judged for each in own),
                *differences_and_losses(own, review.study.candidates, keys),
                rates.get(group.subset.value or "", {}),
            )
        )
    return doc.Slices(column, is_guard, "", keys, described, gaps=gaps)
