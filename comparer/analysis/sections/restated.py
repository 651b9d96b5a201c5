"""The metrics as measured, to stand beside those restated at the deployment's prevalence."""

from dataclasses import replace

from comparer.analysis.estimates import describe_metrics
from comparer.analysis.evaluation import Evaluation, evaluate_in
from comparer.document import types as doc
from comparer.phrasing import percent


def restated(evaluation: Evaluation) -> doc.Restated | None:
    if not evaluation.settings.prevalence:
        return None
    scope = evaluation.scope.as_measured()
    rankings = {name: model.ranking for name, model in evaluation.models.items()}
    settings = replace(evaluation.settings, prevalence=None)
    measured = evaluate_in(scope, rankings, evaluation.table, settings)
    return doc.Restated(
        f"The verdict and its figures are restated at a prevalence of "
        f"{percent(evaluation.settings.prevalence)}; the data has {percent(scope.prevalence)}. "
        "That assumes each class was sampled at random, and says nothing of a retrained model.",
        {name: describe_metrics(measured, model) for name, model in measured.models.items()},
    )
