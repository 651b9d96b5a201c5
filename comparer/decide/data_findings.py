"""What could be wrong with the rows and the scores."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import special

from comparer.arrays import Floats
from comparer.decide.doubts import likelier_reference
from comparer.decide.findings import Finding
from comparer.decide.judging import Review
from comparer.inputs.vocabulary import has_word
from comparer.measure.measurement import is_averaged
from comparer.measure.metrics import METRICS
from comparer.measure.scarce_labels import open_rows
from comparer.stats.ranking import Ranking

ROC_AUC, AVERAGE_PRECISION = METRICS["roc_auc"], METRICS["average_precision"]
MONEY_WORDS = frozenset({"amount", "amt", "value", "exposure", "balance", "price", "loss", "ead"})


def data_findings(review: Review) -> Iterator[Finding]:
    study = review.study
    if other := likelier_reference(study, review.plan.settings):
        yield Finding("reference_in_doubt", {"first": study.reference, "other": other})
    yield from _scarce_labels(review)
    if study.sampled:
        facts = {"sampled": study.sampled, "rows": study.rows, "positives": study.positives}
        yield Finding("sampled", facts)
    if review.measurement.has_curves:
        yield from _selective_labels(review)
    for look in (_odd_scores, _twins, _dropped, _overlooked):
        yield from look(review)
    if review.measurement.has_curves:
        yield from _chance_level(review)
    if left_out := [task.name for task in study.tasks if not is_averaged(task, study)]:
        yield Finding("tasks_left_out", {"tasks": left_out})
    if review.measurement.weight_scale != 1:
        yield Finding("weights_rescaled", level="note")


def _scarce_labels(review: Review) -> Iterator[Finding]:
    study, plan, cases = review.study, review.plan, review.study.folds[0].cases
    if cases.labelled is not None:
        facts = {"labelled": int(cases.labelled.sum())}
        yield (
            Finding("audited", facts | {"rows": study.rows})
            if study.audited
            else Finding("flagged_labels_only", facts)
        )
    if plan.flagged_labels_only and (rows := len(open_rows(review.measurement.only_fold))):
        yield Finding("labels_lacking", {"rows": rows, "plan": plan, "inputs": study.origin.inputs})
    if plan.common_prevalence:
        rates = {
            m: review.measurement.only_run(m).curve.scope.as_measured().prevalence
            for m in study.runs
        }
        yield Finding("arms_differ", {"prevalences": rates, "common": plan.common_prevalence})


def _odd_scores(review: Review) -> Iterator[Finding]:
    def areas(model: str) -> Floats:
        return review.overall.of(model, ROC_AUC).by_repeat[:, 0]

    def levels(model: str) -> int:
        by_run = zip(
            *(part.fold.runs[model] for part in review.overall.parts_of(model)), strict=True
        )
        return int(min(max(each.ranking.levels for each in run) for run in by_run))

    def is_below_chance(model: str) -> bool:
        if review.study.audited:  # one heavy case can sink its estimate
            return review.overall.interval(model, ROC_AUC).high < 0.5
        is_by_fold = review.measurement.fold_overlap is not None
        return bool((areas(model).mean() if is_by_fold else areas(model).min()) < 0.5 - 1e-9)

    tests: dict[str, Callable[[str], bool]] = {
        "below_chance": is_below_chance,
        "perfect_model": lambda m: float(areas(m).mean()) > 1 - 1e-12 and not review.study.audited,
        "constant_score": lambda m: levels(m) == 1,
        "two_valued_score": lambda m: levels(m) == 2,
    }
    for code, applies in tests.items():
        if models := list(filter(applies, review.study.runs)):
            yield Finding(code, {"models": models})


def _twins(review: Review) -> Iterator[Finding]:
    groups: dict[tuple[float, ...], list[str]] = {}
    for model in review.study.runs:
        areas = (review.overall.of(model, metric).value for metric in (ROC_AUC, AVERAGE_PRECISION))
        groups.setdefault(tuple(round(area, 10) for area in areas), []).append(model)
    for first, *others in groups.values():
        if twins := [other for other in others if review.measurement.rank_alike(other, first)]:
            yield Finding("identical_models", {"models": [first, *twins]})


def _dropped(review: Review) -> Iterator[Finding]:
    study = review.study
    if not study.dropped:
        return
    # One dropped positive can move a verdict; a few dropped negatives cannot.
    few = (study.rows - study.positives) / 1000
    matters = any(
        each.positives or each.negatives + each.unlabelled > few for each in study.dropped
    )
    yield Finding("rows_dropped", {"dropped": study.dropped}, "warning" if matters else "note")


def _overlooked(review: Review) -> Iterator[Finding]:
    folds, origin = review.study.folds, review.study.origin
    for column in folds[0].cases.possible_clusters:
        distinct = 1 + max(
            int(fold.cases.possible_clusters[column].max(initial=0)) for fold in folds
        )
        yield Finding("possible_cluster", {"column": column, "distinct": distinct})
    for column in origin.possible_weights:
        yield Finding("possible_weight", {"column": column})
    if has_word(weight := review.plan.settings.weight or "", MONEY_WORDS):
        yield Finding("weight_like_money", {"column": weight})
    if origin.pooled_folds:
        yield Finding("folds_pooled", {"column": origin.pooled_folds})
    if review.measurement.fold_overlap and review.plan.point.counts_rows:
        share = review.measurement.share_worked
        shared = share / review.measurement.folds_in_a_pass
        yield Finding("budget_per_fold", {"share": share, "shared": shared})
    if origin.paired_by_position:
        yield Finding("paired_by_position", level="note")


def _chance_level(review: Review) -> Iterator[Finding]:
    scope = review.measurement.only_fold.scope
    if scope.sample.weights is not None or review.plan.settings.prevalence:
        return
    rows, cases = scope.population, scope.cases
    harmonic = float(special.digamma(rows + 1)) + np.euler_gamma
    expected = ((cases - 1) + (rows - cases) * harmonic / rows) / (rows - 1)
    lowest = min(review.overall.of(model, AVERAGE_PRECISION).value for model in review.study.runs)
    if expected > 1.2 * scope.prevalence and lowest < 3 * expected:
        facts = {"expected": expected, "baseline": scope.prevalence}
        yield Finding("chance_above_baseline", facts, "note")


def _selective_labels(review: Review) -> Iterator[Finding]:
    study, measurement = review.study, review.measurement
    is_audit = measurement.only_fold.scope.sample.weights is not None
    if not is_audit and (share := _cliff(measurement.only_run(study.reference).ranking)):
        yield Finding("selective_labels", {"model": study.reference, "cliff": share})
    weights = measurement.only_fold.scope.sample.weights if study.sampled else None
    follows = {
        model: _labelling_auc(measurement.only_run(model).ranking, unlabelled, weights)
        for model, unlabelled in study.unlabelled_scores.items()
    }
    if follows and follows[leader := max(follows, key=lambda model: follows[model])] > 0.7:
        yield Finding("selective_labels", {"model": leader, "cliff": None})


def _cliff(ranking: Ranking) -> float | None:
    """The share of the list at which cases all but end, if they stop instead of thinning out."""
    depths = np.flatnonzero(ranking.positive) + 1
    batch = max(12, len(depths) // 10)
    if len(depths) <= 3 * batch or ranking.levels < len(ranking.order) / 20:
        return None
    edges = depths[batch:]
    spans = edges - depths[:-batch]
    found = np.arange(batch + 1, len(depths) + 1)
    # As many rows below each case as the last batch took above it.
    below = np.searchsorted(depths, edges + spans, "right") - found
    stops = below <= batch / 8
    # Cases also thin out fast where a batch spans much of the list, or below a nearly pure top.
    is_sharp = (spans < 0.4 * edges) & (spans > 2.5 * batch) & (found < 0.6 * edges)
    cliffs = edges[stops & is_sharp & (edges < len(ranking.order) / 2)]
    return float(cliffs[0] / len(ranking.order)) if len(cliffs) else None


def _labelling_auc(ranking: Ranking, unlabelled: Floats, weights: Floats | None) -> float:
    """The chance that a labelled row outranks an unlabelled one."""
    unlabelled = np.sort(unlabelled[~np.isnan(unlabelled)])
    if len(unlabelled) < 30:
        return 0.5
    labelled = ranking.scores[ranking.order]
    below = np.searchsorted(unlabelled, labelled) + np.searchsorted(unlabelled, labelled, "right")
    weights = None if weights is None else weights[ranking.order]
    return float(np.average(below, weights=weights) / 2 / len(unlabelled))
