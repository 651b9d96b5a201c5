"""Adds the explanatory sections to a verdict."""

from dataclasses import replace

from comparer.analysis.judging import Judge
from comparer.analysis.sections.calibration import calibration
from comparer.analysis.sections.changes import changes
from comparer.analysis.sections.cost import cost
from comparer.analysis.sections.curves import curves
from comparer.analysis.sections.distributions import distributions
from comparer.analysis.sections.explorer import explorer
from comparer.analysis.sections.periods import periods
from comparer.analysis.sections.record import record
from comparer.analysis.sections.restated import restated
from comparer.analysis.sections.slices import slices
from comparer.analysis.sections.summary import summary
from comparer.analysis.sections.workload import workload
from comparer.document import types as doc


def explain(judge: Judge, comparison: doc.Comparison) -> doc.Report:
    evaluation, featured = judge.evaluation, comparison.featured
    progress = evaluation.scope.bootstrap.progress
    progress.stage("Slices and periods")
    by_slice, slice_findings = slices(judge, featured)
    by_period, period_findings = periods(evaluation, featured)
    progress.stage("Calibration", comparison.data.rows)
    calibrated, calibration_findings = calibration(evaluation)
    progress.stage("Curves")
    sections = doc.Sections(
        curves=curves(evaluation, featured),
        workload=workload(evaluation, comparison),
        explorer=explorer(evaluation),
        changes=changes(evaluation, featured),
        slices=by_slice,
        periods=by_period,
        calibration=calibrated,
        distributions=distributions(evaluation, featured),
        cost=cost(evaluation),
        restated=restated(evaluation),
        record=record(evaluation, comparison),
    )
    findings = [*comparison.findings, *slice_findings, *period_findings, *calibration_findings]
    if (lead := sections.workload.leads[featured]).crossovers:
        findings.append(doc.Finding("curves_cross", lead.conclusion, "note"))
    progress.stage("Writing")
    return doc.Report(
        **vars(replace(comparison, findings=findings)),
        summary=summary(evaluation, comparison, sections),
        sections=sections,
    )
