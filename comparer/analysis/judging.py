"""Applies the verdict's rules to each candidate."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from comparer.analysis import verdict
from comparer.analysis.deciders import MATCHED_PRECISION
from comparer.analysis.estimates import difference
from comparer.analysis.evaluation import Evaluated, Evaluation
from comparer.analysis.metrics import AREA_METRICS, direction, label
from comparer.analysis.scope import FEWEST_UNITS
from comparer.analysis.slices import compare_slices
from comparer.document import types as doc
from comparer.phrasing import quoted, significant
from comparer.stats.intervals import Interval

# Beyond this many times the present data, advice on the sample size means nothing.
LARGEST_GROWTH = 100


@dataclass(frozen=True)
class Judged:
    model: Evaluated
    differences: dict[str, Interval]
    evidence: verdict.Evidence
    guards: list[doc.Guard]
    outcome: doc.Outcome
    other_outcomes: set[doc.Outcome]
    """What another seed might give instead."""
    positives_needed: int | None

    @property
    def failed_guards(self) -> list[doc.Guard]:
        return [guard for guard in self.guards if guard.shown_worse]


class Judge:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.settings = evaluation.settings
        self.metric, self.why = verdict.deciding_metric(self.settings)

    @cached_property
    def order(self) -> list[Evaluated]:
        """All models, best estimate first. The reference wins a tie."""

        def merit(model: Evaluated) -> float:
            value = model.metrics[self.metric].value * direction(self.metric)
            return -math.inf if math.isnan(value) else value

        models = [self.evaluation.reference, *self.evaluation.candidates]
        return sorted(models, key=merit, reverse=True)

    @cached_property
    def guard_slices(self) -> dict[str, list[doc.Slice]]:
        return {column: compare_slices(self.evaluation, column) for column in self.settings.guard}

    @cached_property
    def stretch(self) -> float:
        return self._stretch_against(self.evaluation.reference)

    def ranking(self) -> list[doc.Standing]:
        best = self.order[0]
        stretch = self._stretch_against(best)

        def is_tied(model: Evaluated) -> bool:
            pair = best.metrics[self.metric], model.metrics[self.metric]
            gap = self.evaluation.intervals.of_difference(*pair, stretch)
            ahead = verdict.upwards(self.metric, gap.low, gap.high)[0] > 0
            return not (ahead and self.evaluation.scope.is_enough)

        return [doc.Standing(model.name, is_tied(model)) for model in self.order]

    def judge(self, model: Evaluated) -> Judged:
        evaluation = self.evaluation
        ranks_alike = model.name in evaluation.alike
        differences = {
            key: evaluation.intervals.of_difference(
                metric,
                evaluation.reference.metrics[key],
                self.stretch if key == self.metric else 1.0,
                ranks_alike
                if key in (*AREA_METRICS, MATCHED_PRECISION)
                else evaluation.flags_alike(model),
            )
            for key, metric in model.metrics.items()
        }

        def evidence(ends: tuple[float, float]) -> verdict.Evidence:
            low, high = verdict.upwards(self.metric, *ends)
            margin = self.settings.margin or 0.0
            return verdict.Evidence(low, high, margin, evaluation.scope.is_enough, ranks_alike)

        deciding = differences[self.metric]
        guards = list(self._guards(model, differences))
        blocked = any(guard.shown_worse for guard in guards)
        seen = evidence((deciding.low, deciding.high))
        outcome = verdict.outcome(seen, blocked)
        others = {verdict.outcome(evidence(ends), blocked) for ends in deciding.other_seeds}
        needed = self._positives_needed(deciding.value, seen) if outcome == "inconclusive" else None
        return Judged(model, differences, seen, guards, outcome, others - {outcome}, needed)

    def _stretch_against(self, base: Evaluated) -> float:
        others = [model for model in self.evaluation.models.values() if model is not base]
        theirs = base.metrics[self.metric].lanes
        gaps = [model.metrics[self.metric].lanes - theirs for model in others]
        return self.evaluation.intervals.stretch_for_family(gaps)

    def _guards(self, model: Evaluated, differences: dict[str, Interval]) -> Iterator[doc.Guard]:
        enough = self.evaluation.scope.is_enough
        for key in verdict.guard_metrics(self.settings):
            gap = differences[key]
            judged = enough and not math.isnan(gap.value)
            worse = judged and verdict.is_shown_worse(key, gap.low, gap.high, self.settings)
            yield doc.Guard(key, key, label(key, self.settings), difference(gap), judged, worse)
        for column, slices in self.guard_slices.items():
            for each in slices:
                where = f"where {quoted(column)} is {quoted(each.value)}"
                for key, found in each.differences[model.name].items():
                    yield doc.Guard(
                        f"{column}={each.value}: {key}",
                        key,
                        f"{label(key, self.settings)} {where}",
                        found,
                        found.low is not None,
                        key in each.worse[model.name],
                    )

    def _positives_needed(self, value: float, evidence: verdict.Evidence) -> int | None:
        """Enough to settle it four times in five, if the true difference is the estimated one."""
        gain, scope = value * direction(self.metric), self.evaluation.scope
        # The nearer goal: clearing the margin from above, or zero from below.
        goals = [(gain - evidence.low, gain + evidence.margin), (evidence.high - gain, -gain)]
        growths = [
            self.evaluation.intervals.growth_to_clear(reach, distance, self.stretch)
            for reach, distance in goals
            if distance > 0
        ]
        if not growths or min(growths) > LARGEST_GROWTH:
            return None
        too_few = FEWEST_UNITS / min(scope.positive.units, scope.negative.units)
        positives = np.count_nonzero(scope.sample.positive) * max(min(growths), too_few)
        return int(significant(math.ceil(positives), 2))
