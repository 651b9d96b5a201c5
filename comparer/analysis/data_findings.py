"""What could be wrong with the rows and the scores."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from comparer.analysis.evaluation import Evaluated, Evaluation
from comparer.document.types import Finding
from comparer.inputs.vocabulary import CANDIDATE_WORDS, REFERENCE_WORDS, has_word
from comparer.phrasing import counted, decimal, listed, names, percent, quoted

SELECTIVE_LABELS = (
    "If only that model’s alerts were ever checked, cases that another model finds count as false "
    "alerts or not at all, which can reverse the verdict. Audit a random sample of the rest, and "
    "pass --weight."
)


def data_findings(evaluation: Evaluation) -> Iterator[Finding]:
    for check in (
        _swapped_reference,
        _selective_labels,
        _odd_scores,
        _twins,
        _dropped,
        _overlooked,
        _chance_level,
    ):
        yield from check(evaluation)


def _swapped_reference(evaluation: Evaluation) -> Iterator[Finding]:
    """`comparer *.csv` puts candidate.csv before prod.csv."""

    def newness(model: Evaluated) -> int:
        return has_word(model.name, CANDIDATE_WORDS) - has_word(model.name, REFERENCE_WORDS)

    first, oldest = evaluation.reference, min(evaluation.candidates, key=newness)
    if newness(oldest) < newness(first) and not evaluation.settings.reference:
        yield Finding(
            "reference_in_doubt",
            f"{quoted(first.name)} is taken for the model in use, because it comes first. If that "
            f"is {quoted(oldest.name)}, the comparison is backwards: name it with --reference.",
        )


def _odd_scores(evaluation: Evaluation) -> Iterator[Finding]:
    def where(code: str, message: str, models: list[Evaluated]) -> Iterator[Finding]:
        if models:
            yield Finding(code, f"{names([model.name for model in models])}: {message}")

    models = list(evaluation.models.values())
    levels = {model.name: np.count_nonzero(model.ranking.ends_tie) for model in models}
    yield from where(
        "below_chance",
        "ROC-AUC is below chance. If low scores mean positive, pass --lower-is-positive; "
        "nothing was flipped.",
        [model for model in models if model.metrics["roc_auc"].value < 0.5 - 1e-9],
    )
    yield from where(
        "perfect_model",
        "every true case outranks every other row. Check for leakage of the label.",
        [model for model in models if model.metrics["roc_auc"].value > 1 - 1e-12],
    )
    yield from where(
        "constant_score",
        "every row has the same score, which ranks nothing.",
        [model for model in models if levels[model.name] == 1],
    )
    yield from where(
        "two_valued_score",
        "the score has only two values, like a predicted class. The areas then understate a "
        "model; give the underlying score.",
        [model for model in models if levels[model.name] == 2],
    )


def _twins(evaluation: Evaluation) -> Iterator[Finding]:
    groups: dict[tuple[float, ...], list[Evaluated]] = {}
    for model in evaluation.models.values():
        key = tuple(round(model.metrics[k].value, 10) for k in ("roc_auc", "average_precision"))
        groups.setdefault(key, []).append(model)
    for first, *others in groups.values():
        if twins := [other.name for other in others if other.ranking.ranks_like(first.ranking)]:
            yield Finding(
                "identical_models",
                f"{names([first.name, *twins])} put every row in the same order. "
                "Check that they are the models you meant.",
            )


def _dropped(evaluation: Evaluation) -> Iterator[Finding]:
    table = evaluation.table
    if not table.dropped:
        return
    parts = [
        f"{counted(each.unlabelled, 'row')} had no label"
        if each.model is None
        else f"{quoted(each.model)} had no score for {counted(each.positives, 'true case')} and "
        f"{counted(each.negatives + each.unlabelled, 'other row')}"
        for each in table.dropped
    ]
    # One dropped positive can move a verdict; a few dropped negatives cannot.
    negatives = np.count_nonzero(~table.positive)
    matters = any(
        each.positives or each.negatives + each.unlabelled > negatives / 1000
        for each in table.dropped
    )
    yield Finding(
        "rows_dropped",
        f"Rows were dropped for all models: {listed(parts)}. The verdict holds for the rest only.",
        "warning" if matters else "note",
    )


def _overlooked(evaluation: Evaluation) -> Iterator[Finding]:
    origin = evaluation.table.origin
    for column, units in (evaluation.table.possible_clusters or {}).items():
        distinct = int(units.max()) + 1
        yield Finding(
            "possible_cluster",
            f"{quoted(column)} repeats: {distinct:,} values in all. If rows that share one are "
            "alike, the ranges here are too narrow. Pass it as --cluster.",
        )
    for column in origin.possible_weights:
        yield Finding(
            "possible_weight",
            f"{quoted(column)} looks like a sampling weight, but is unused. Pass it as --weight.",
        )
    if origin.paired_by_position:
        yield Finding(
            "paired_by_position",
            "Rows were paired by position, for want of an id. That is right only if every file "
            "lists the same cases in the same order.",
            "note",
        )


def _chance_level(evaluation: Evaluation) -> Iterator[Finding]:
    scope = evaluation.scope
    if evaluation.table.weights is not None or evaluation.settings.prevalence:
        return
    rows, cases = scope.population, scope.cases
    harmonic = float(special.digamma(rows + 1)) + np.euler_gamma
    expected = ((cases - 1) + (rows - cases) * harmonic / rows) / (rows - 1)
    lowest = min(model.metrics["average_precision"].value for model in evaluation.models.values())
    if expected > 1.2 * scope.prevalence and lowest < 3 * expected:
        yield Finding(
            "chance_above_baseline",
            f"With so few true cases, a random ranking averages {decimal(expected)} on average "
            f"precision, above its baseline of {decimal(scope.prevalence)}.",
            "note",
        )


def _selective_labels(evaluation: Evaluation) -> Iterator[Finding]:
    reference = evaluation.reference
    if share := _cliff(reference):
        yield Finding(
            "selective_labels",
            f"True cases stop abruptly after the top {percent(share)} of the list of "
            f"{quoted(reference.name)}. {SELECTIVE_LABELS}",
        )
    follows = {name: _labelling_auc(evaluation, name) for name in evaluation.models}
    if follows[leader := max(follows, key=lambda name: follows[name])] > 0.7:
        yield Finding(
            "selective_labels",
            f"The rows that have labels are mostly those that {quoted(leader)} scores high. "
            + SELECTIVE_LABELS,
        )


def _cliff(model: Evaluated) -> float | None:
    """The share of the list at which the cases end, if they stop instead of thinning out."""
    depths = np.flatnonzero(model.ranking.positive) + 1
    batch = max(8, len(depths) // 20)
    if len(depths) <= 3 * batch:
        return None
    earlier, late, last = depths[[-1 - 2 * batch, -1 - batch, -1]]
    share = float(last / len(model.ranking.order))
    not_thinning = last - late < 3 * (late - earlier) and last < 1.5 * late
    # A near-perfect model also stops abruptly, but with no negatives among its last cases.
    among_negatives = last - earlier > 4 * batch
    return share if share < 0.5 and not_thinning and among_negatives else None


def _labelling_auc(evaluation: Evaluation, name: str) -> float:
    """The chance that a labelled row outranks an unlabelled one."""
    unlabelled = evaluation.table.unlabelled_scores[name]
    unlabelled = np.sort(unlabelled[~np.isnan(unlabelled)])
    if len(unlabelled) < 30:
        return 0.5
    ranking = evaluation.models[name].ranking
    labelled = ranking.scores[ranking.order]
    below = np.searchsorted(unlabelled, labelled) + np.searchsorted(unlabelled, labelled, "right")
    return float(below.mean() / 2 / len(unlabelled))
