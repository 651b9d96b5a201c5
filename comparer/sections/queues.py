"""Cases found as the budget of each day, shift or queue grows."""

import numpy as np

from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.scope import VALUE
from comparer.phrasing import significant
from comparer.sections.curves import rounded, value_above
from comparer.stats.ranking import counts_above, rank

STEPS_TO_THE_BUDGET, MOST_TIMES = 10, 3


def queues(review: Review) -> doc.Queues | None:
    settings, noun = review.plan.settings, review.plan.point.queue
    if not (noun and (budget := review.plan.point.budget_of_a_queue)):
        return None
    scope = review.measurement.only_fold.scope
    times = np.arange(MOST_TIMES * STEPS_TO_THE_BUDGET + 1) / STEPS_TO_THE_BUDGET
    alerts, worked_whole = np.zeros(len(times)), 0
    found = {model: np.zeros(len(times)) for model in review.study.runs}
    value = {model: np.zeros(len(times)) for model in found if VALUE in scope.sample.amounts}
    for rows, queue in scope.by_queue:
        size = float(queue.total[0]) * scope.to_population
        worked = np.minimum(times * budget.rows(size), size)
        alerts += worked
        worked_whole += budget.rows(size) >= size
        for model, total in found.items():
            ranking = rank(
                review.measurement.only_run(model).ranking.scores[rows], queue.sample.positive
            )
            depths = np.concatenate([[0], np.flatnonzero(ranking.ends_tie) + 1])
            tp, fp = counts_above(queue.sample, ranking, depths)
            flagged = (tp + fp * scope.negative_scale[0]) * scope.to_population
            total += np.interp(worked, flagged, tp * scope.to_population)
            if value:
                worth = value_above(queue.sample, ranking, depths)
                value[model] += np.interp(worked, flagged, worth * scope.to_population)
    return doc.Queues(
        settings.per or "",
        noun,
        len(scope.by_queue),
        worked_whole,
        [significant(each * budget.amount, 10) for each in times],
        budget.is_percent,
        STEPS_TO_THE_BUDGET,
        [significant(each, 10) for each in alerts],
        {model: [significant(each, 10) for each in total] for model, total in found.items()},
        {model: rounded(total) for model, total in value.items()},
    )
