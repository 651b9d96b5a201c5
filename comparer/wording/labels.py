"""What metrics, subsets and ranges are called."""

from comparer.decide.checks import Evidence
from comparer.measure.metrics import METRICS, Metric
from comparer.measure.plan import Plan
from comparer.phrasing import decimal, exact, quoted, signed


def label(metric: Metric, plan: Plan) -> str:
    low, high = plan.settings.fpr
    # "Recall at a recall of 80%" would say nothing.
    where = "at the operating point" if metric.key in plan.point.cannot_decide else plan.point.where
    return metric.label.format(fpr=f"{exact(low)} to {exact(high)}", where=where)


def short_label(key: str, plan: Plan) -> str:
    """Where the operating point is said nearby."""
    metric = METRICS[key]
    return (
        metric.label.removesuffix(" {where}") if "{where}" in metric.label else label(metric, plan)
    )


def watched(evidence: Evidence, plan: Plan) -> str:
    """A check's metric and subset."""
    subset, name = evidence.check.subset, label(evidence.check.metric, plan)
    if subset.column is not None:
        return f"{name} where {quoted(subset.column)} is {quoted(subset.value or '')}"
    return name if subset.task is None else f"{name} for the task {quoted(subset.task)}"


def with_range(evidence: Evidence) -> str:
    gap = evidence.interval
    value = " to ".join(signed(each.value) for each in gap.extremes or [gap])
    return f"{value}, range {signed(gap.low)} to {signed(gap.high)}"


def possible_loss(evidence: Evidence, plan: Plan) -> str:
    return f"a loss of up to {decimal(-evidence.least_gain)} in {watched(evidence, plan)}"


def change(loss: Evidence) -> str:
    verb = "falls" if loss.check.metric.direction > 0 else "rises"
    return f"{verb} from {decimal(loss.old)} to {decimal(loss.new)}"
