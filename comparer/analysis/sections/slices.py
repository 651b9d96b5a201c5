"""Where each candidate loses, by slice."""

from comparer.analysis.judging import Judge
from comparer.analysis.metrics import label
from comparer.analysis.scope import FEWEST_UNITS
from comparer.analysis.slices import compare_slices, slice_metrics
from comparer.document import types as doc
from comparer.phrasing import listed, names, quoted


def slices(judge: Judge, featured: str) -> tuple[list[doc.Slices], list[doc.Finding]]:
    evaluation = judge.evaluation
    sections, findings = [], []
    for column in evaluation.table.slices:
        is_guard = column in judge.guard_slices
        found = judge.guard_slices[column] if is_guard else compare_slices(evaluation, column)
        losers = [m.name for m in evaluation.candidates if any(s.worse[m.name] for s in found)]
        judged = sum(each.judged for each in found)
        if featured in losers:
            conclusion = _loss(judge, column, found, featured)
            # A failed guard is in the verdict already.
            findings.append(
                doc.Finding("slice_worse", conclusion, "note" if is_guard else "warning")
            )
        elif judged:
            conclusion = (
                f"{quoted(featured)} is not shown to be worse in any slice ({judged} judged)."
            )
        else:
            conclusion = f"No slice has {FEWEST_UNITS} rows of each class, so none is judged."
        if others := [name for name in losers if name != featured]:
            conclusion += f" Shown to be worse in a slice: {names(others)}."
        sections.append(doc.Slices(column, is_guard, conclusion, slice_metrics(evaluation), found))
    return sections, findings


def _loss(judge: Judge, column: str, found: list[doc.Slice], name: str) -> str:
    losing = [each for each in found if each.worse[name]]
    keys = dict.fromkeys(key for each in losing for key in each.worse[name])
    metrics = [
        key if key in ("precision", "recall") else label(key, judge.settings) for key in keys
    ]
    return (
        f"{quoted(name)} is worse than {quoted(judge.evaluation.reference.name)} on "
        f"{listed(metrics)} where {quoted(column)} is "
        f"{names([each.value for each in losing], joiner='or')}."
    )
