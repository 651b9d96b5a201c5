"""Asks the operating point where it cuts a table that is still in a database."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from comparer.errors import ComparerError
from comparer.inputs.database.goals import Goal
from comparer.measure.points import operating_point
from comparer.measure.scope import Sampling, Scope
from comparer.options.settings import Settings
from comparer.stats.bootstrap import Bootstrap
from comparer.stats.kernels import BY_FP, BY_TP
from comparer.stats.ranking import Sample, rank


@dataclass(frozen=True)
class Landmarks:
    settings: Settings

    def thresholds(self, models: Sequence[str]) -> dict[str, float]:
        point, scope = operating_point(self.settings), self._scope(1, 1)
        point.check_names(models, [""])
        ranking, stated = rank(np.array([1.0, 0.0]), scope.sample.positive), {}
        for model in models:
            if cut := point.fixed_cut(scope, ranking, model, ""):
                if cut.stated is None:
                    raise ComparerError(f"A sample cannot give exact counts {point.where}.")
                stated[model] = cut.stated
        return stated

    def goal(self, cases: float, negatives: float, found_in_use: float | None) -> Goal | None:
        scope = self._scope(cases, negatives)
        found = None if found_in_use is None else np.array([found_in_use])
        if (target := operating_point(self.settings).target(scope, found)) is None:
            return None
        amount = float(target.amount[0])
        if target.kind == BY_TP:
            return Goal(1, 0, amount)
        if target.kind == BY_FP:
            return Goal(0, 1, amount, must_exceed=True)
        return Goal(1, float(scope.negative_scale[0]), amount)

    def _scope(self, cases: float, negatives: float) -> Scope:
        """A target depends on the totals alone, so one weighted row stands for each class."""
        weights = np.array([cases, negatives], np.float64)
        sample = Sample(np.array([True, False]), np.arange(2, dtype=np.int32), weights)
        return Scope.of(sample, Bootstrap(0, 0), Sampling()).at_prevalence(self.settings.prevalence)
