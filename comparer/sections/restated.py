"""The metrics as measured, to stand beside those restated at the deployment's prevalence."""

from dataclasses import replace

from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.measure.measurement import measure
from comparer.measure.subsets import everything
from comparer.measure.values import Values
from comparer.sections.estimates import metrics


def restated(review: Review) -> doc.Restated | None:
    if not review.plan.settings.prevalence:
        return None
    plan = replace(review.plan, settings=replace(review.plan.settings, prevalence=None))
    measured = measure(review.study, plan, sorted_as=review.measurement, for_charts=False)
    values = Values(measured, everything(measured))
    return doc.Restated("", {model: metrics(values, model) for model in review.study.runs})
