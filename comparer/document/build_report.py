"""Adds the explanatory sections to a verdict."""

from dataclasses import replace

from comparer.decide.judging import Review
from comparer.document import types as doc
from comparer.progress import Progress
from comparer.sections.calibration import calibration
from comparer.sections.changes import changes
from comparer.sections.clinical import clinical
from comparer.sections.cost import cost
from comparer.sections.credit import credit
from comparer.sections.curves import curves
from comparer.sections.distributions import distributions
from comparer.sections.explorer import explorer
from comparer.sections.periods import periods
from comparer.sections.queues import queues
from comparer.sections.restated import restated
from comparer.sections.slices import slices
from comparer.sections.workload import workload
from comparer.wording import audiences, breakdowns, conclusions
from comparer.wording import workload as workload_wording
from comparer.wording.record import record
from comparer.wording.summary import summary
from comparer.wording.vocabulary import for_audience


def build_report(review: Review, comparison: doc.Comparison, progress: Progress) -> doc.Report:
    plan, findings = review.plan, list(comparison.findings)
    progress.stage("Slices and periods")
    by_slice = []
    for section in slices(review):
        worded, found = breakdowns.slices(section, comparison, plan)
        by_slice.append(worded)
        findings += found
    if by_period := periods(review):
        by_period, found = breakdowns.periods(by_period, comparison, plan)
        findings += found

    sections = doc.Sections(
        slices=by_slice, periods=by_period, record=record(comparison, plan.settings)
    )
    if review.measurement.has_curves:
        sections = _with_one_ranking(sections, review, comparison, progress)
    if (scores := sections.calibration) and any(
        each.miscalibrated for each in scores.models.values()
    ):
        findings.append(doc.Finding("miscalibrated", scores.conclusion, "note"))
    if sections.workload and (lead := sections.workload.leads[comparison.featured]).crossovers:
        findings.append(doc.Finding("curves_cross", lead.conclusion, "note"))
    progress.stage("Writing")
    paragraphs = summary(review, comparison, sections)
    if figures := audiences.for_page_one(comparison, sections, plan.settings.audience):
        paragraphs.insert(1, figures)
    report = doc.Report(
        **vars(replace(comparison, findings=findings)), summary=paragraphs, sections=sections
    )
    return for_audience(report, plan.settings.audience)


def _with_one_ranking(
    sections: doc.Sections, review: Review, comparison: doc.Comparison, progress: Progress
) -> doc.Sections:
    progress.stage("Calibration", comparison.data.rows)
    calibrated = calibration(review)
    progress.stage("Curves")
    by_queue, audience = queues(review), review.plan.settings.audience
    overlaps, costs, as_measured = changes(review), cost(review), restated(review)
    return replace(
        sections,
        curves=conclusions.curves(curves(review), comparison),
        workload=None
        if by_queue
        else workload_wording.workload(workload(review), review, comparison),
        explorer=None if by_queue else explorer(review),
        queues=by_queue,
        changes=overlaps and conclusions.changes(overlaps, comparison),
        calibration=calibrated and conclusions.calibration(calibrated),
        distributions=conclusions.distributions(distributions(review), comparison),
        cost=costs and conclusions.cost(costs, comparison, review.plan),
        restated=as_measured and conclusions.restated(as_measured, comparison.data),
        clinical=audiences.clinical(clinical(review), comparison)
        if audience == "clinical"
        else None,
        credit=audiences.credit(credit(review), comparison) if audience == "credit" else None,
    )
