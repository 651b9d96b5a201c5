"""From a study to a result."""

from collections.abc import Callable
from functools import partial

from comparer.decide import doubts
from comparer.decide.judging import Review
from comparer.document.build import build_comparison
from comparer.document.build_report import build_report
from comparer.inputs.study.study import Study
from comparer.measure.measurement import measure
from comparer.measure.plan import make_plan
from comparer.options.settings import Settings
from comparer.progress import SILENT, Progress
from comparer.report.outputs import check_outputs
from comparer.result import Result
from comparer.wording.vocabulary import for_audience


def run(read: Callable[[], Study], settings: Settings, progress: Progress = SILENT) -> Result:
    """Whatever can be refused without the data is refused before it is read."""
    plan = make_plan(settings)
    check_outputs(settings.output, settings)
    progress.stage("Reading")
    study = read()
    doubts.check_reference(study, settings)
    measurement = measure(study, plan, progress)
    progress.stage("Judging")
    review = Review(measurement)
    doubts.check_review(review)
    comparison = build_comparison(review)
    explain = partial(build_report, review, comparison, progress)
    result = Result(for_audience(comparison, settings.audience), explain, plan.settings)
    if settings.output:
        result.save(*settings.output)
    return result
