"""The decision curve: each model's net benefit, as the probability worth acting on varies."""

import numpy as np

from comparer.arrays import Floats
from comparer.document import types as doc
from comparer.measure.metrics import METRICS
from comparer.measure.readings import Counts, Terms
from comparer.measure.scope import Scope
from comparer.sections.curves import rounded
from comparer.stats.intervals import Resampled
from comparer.stats.ranking import Ranking

RISKS = 40


def highest_risk(central: float) -> float:
    """Where a curve about this probability ends."""
    return min(4 * central, (1 + central) / 2, 0.999)


def net_benefits(scope: Scope, ranking: Ranking, risks: Floats) -> list[Resampled]:
    """At each of the rising `risks`."""
    tp = fp = np.zeros_like(scope.positives)
    above, benefits = 0, []
    for risk in risks[::-1]:
        depth = ranking.depth_of(risk)
        more_tp, more_fp = scope.bootstrap.totals(scope.sample.take(ranking.order[above:depth]))
        tp, fp, above = tp + more_tp, fp + more_fp, depth
        benefits.append(METRICS["net_benefit"].measure(Counts(scope, tp, fp, Terms(risk=risk))))
    return benefits[::-1]


def decision_curve(
    scope: Scope, risks: Floats, benefits: dict[str, list[Resampled]]
) -> doc.DecisionCurve:
    flag_all = scope.prevalence - (1 - scope.prevalence) * risks / (1 - risks)
    values = {
        model: rounded(np.array([each.value for each in own])) for model, own in benefits.items()
    }
    return doc.DecisionCurve(rounded(risks), rounded(flag_all), values)
