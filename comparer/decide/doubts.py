"""Doubts about the input that would decide the verdict. Each stops the run with a remedy."""

from dataclasses import replace

from comparer.decide.fold_doubts import check_folds
from comparer.decide.judging import Review
from comparer.errors import ComparerError
from comparer.inputs.study.study import Study
from comparer.inputs.vocabulary import CANDIDATE_WORDS, REFERENCE_WORDS, has_word
from comparer.measure.measurement import measure
from comparer.measure.metrics import METRICS
from comparer.options.settings import NONE, Settings
from comparer.phrasing import decimal, outcome_word
from comparer.progress import SILENT
from comparer.stats.intervals import Interval, critical_value

# Confidence that a reference is backwards, and that a model is better than chance.
BEYOND_DOUBT, BEYOND_CHANCE = 0.998, 0.99


def likelier_reference(study: Study, settings: Settings) -> str | None:
    """`comparer *.csv` puts candidate.csv before prod.csv."""

    def newness(model: str) -> int:
        return has_word(model, CANDIDATE_WORDS) - has_word(model, REFERENCE_WORDS)

    oldest = min(study.candidates, key=newness)
    is_likelier = newness(oldest) < newness(study.reference) and not settings.reference
    return oldest if is_likelier else None


def check_reference(study: Study, settings: Settings) -> None:
    if settings.require and (other := likelier_reference(study, settings)):
        raise ComparerError(
            f"{study.reference!r} comes first, but the names suggest that {other!r} is the model "
            "in use, and the gate would then be backwards. Name the one in use with --reference."
        )


def check_review(review: Review) -> None:
    if not review.plan.flagged_labels_only:
        _check_pairing(review)
        _check_direction(review)
    _check_clusters(review)
    check_folds(review)


def _roc_auc(review: Review, model: str, confidence: float) -> Interval | None:
    metric = METRICS["roc_auc"]
    widening = critical_value(confidence) / critical_value(review.plan.settings.confidence)
    return (
        None if review.overall.lacking(metric) else review.overall.interval(model, metric, widening)
    )


def _check_pairing(review: Review) -> None:
    """Rows in another order make a good model look like a random one."""
    for model in review.study.runs if review.study.origin.pairing_unchecked else ():
        if (area := _roc_auc(review, model, BEYOND_CHANCE)) and area.low <= 0.5 <= area.high:
            raise ComparerError(
                f"{model!r} cannot be told from chance (ROC-AUC {decimal(area.value)}), as if its "
                "rows were in another order, and nothing in the files pairs them. Add an id column "
                "and name it with --id; if the rows do match one for one, pass --id none."
            )


def _check_direction(review: Review) -> None:
    reference, stated = review.study.reference, review.plan.settings.lower_is_positive
    is_settled = reference in stated or NONE in map(str.casefold, stated)
    if is_settled or review.overall.of(reference, METRICS["roc_auc"]).value >= 0.5:
        return
    if (area := _roc_auc(review, reference, BEYOND_DOUBT)) and area.high < 0.5:
        raise ComparerError(
            f"The reference, {reference!r}, ranks backwards (ROC-AUC {decimal(area.value)}), so "
            f"almost any model would beat it. If its low scores mean positive, pass "
            f"--lower-is-positive {reference}; if the other label is the positive one, --positive; "
            "if it really is that bad, --lower-is-positive none."
        )


def _check_clusters(review: Review) -> None:
    for column in review.measurement.folds[0].cases.possible_clusters:
        study = _clustered_by(review.study, column)
        clustered = Review(
            measure(study, review.plan, SILENT, review.measurement, for_charts=False)
        )
        for name, alone in review.judgements.items():
            if change := alone.change_in(clustered.judgements[name]):
                raise ComparerError(
                    f"The column {column!r} repeats. {name!r} is {outcome_word(alone.outcome)} if "
                    f"the rows are independent, but {change} if those that share a value are "
                    f"alike. Pass --cluster {column}, or --cluster none."
                )


def _clustered_by(study: Study, column: str) -> Study:
    tasks = []
    for task in study.tasks:
        folds = [
            replace(fold, cases=replace(fold.cases, units=fold.cases.possible_clusters[column]))
            for fold in task.folds
        ]
        tasks.append(replace(task, folds=folds))
    return replace(study, tasks=tasks, clustered=True)
