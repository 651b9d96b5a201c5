"""From a study to a result."""

from collections.abc import Callable

from comparer.analysis.comparison import conclude
from comparer.analysis.deciders import checked
from comparer.analysis.evaluation import evaluate
from comparer.analysis.judging import Judge
from comparer.analysis.reporting import explain
from comparer.analysis.table import ScoreTable
from comparer.inputs.study.study import Study
from comparer.options.settings import Settings
from comparer.progress import SILENT, Progress
from comparer.report.outputs import check_outputs
from comparer.result import Result


def run(read: Callable[[], Study], settings: Settings, progress: Progress = SILENT) -> Result:
    """Whatever can be refused without the data is refused before it is read."""
    settings = checked(settings)
    check_outputs(settings.output, settings)
    progress.stage("Reading")
    judge = Judge(evaluate(ScoreTable.of(read()), settings, progress))
    progress.stage("Judging")
    comparison = conclude(judge)
    result = Result(comparison, lambda: explain(judge, comparison), settings)
    if settings.output:
        result.save(*settings.output)
    return result
