"""Each run's scores, as the positive class's."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from comparer.arrays import Floats, in_threads
from comparer.errors import ComparerError
from comparer.inputs.cells.labels import DROP_HINT, UNLABELLED, Labels
from comparer.inputs.cells.scores import no_score, read_scores
from comparer.inputs.roles import confidence
from comparer.inputs.roles.score_columns import ONLY_LABEL, Score, find_scores
from comparer.inputs.roles.stated import find_in_some
from comparer.inputs.roles.task_scores import find_task_scores
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study.labelling import LabelsBySheet, targets
from comparer.inputs.study.models import Run
from comparer.inputs.study.pairing import Pairing
from comparer.inputs.study.parts import Part
from comparer.inputs.study.rows import Rows, ScoreKey
from comparer.options.settings import Settings

type Runs = dict[str, dict[str, Run]]


def choose_scores(
    parts: Sequence[Part],
    labels: LabelsBySheet,
    taken: Collection[Column],
    wide: bool,
    settings: Settings,
) -> dict[Part, list[Score]]:
    sheets = [part.sheet for part in parts]
    if predicted := settings.column("predicted"):
        find_in_some(sheets, predicted, "predicted")
    if not (settings.multi_label or settings.one_vs_rest):
        for name in settings.score:
            find_in_some(sheets, name, "score")
        return {
            part: find_scores(part.sheet, settings.score, taken, own.classes, own.column.name, wide)
            for part, own in ((part, _labels_for(part.sheet, labels)) for part in parts)
        }
    wanted = targets(labels, taken, settings)
    found = {p: find_task_scores(p.sheet, settings.score, taken, wanted, wide) for p in parts}
    scores = [score for own in found.values() for score in own]
    if wanted.are_unnamed:
        _check_same_names([score for score in scores if not score.made_from[0].in_array])
    if len({score.name for score in scores}) < len(settings.score):
        raise (
            scores[0]
            .made_from[0]
            .error(
                "with a task for each label or class, each --score names another model's "
                "scores, by one of their columns. Give it once for each model."
            )
        )
    return found


def _check_same_names(scores: Sequence[Score]) -> None:
    """Labels without names are matched by position, which must mean the same for every model."""
    names = [[column.name for column in score.made_from] for score in scores]
    for score, own in zip(scores, names, strict=True):
        if own != names[0] and sorted(own) == sorted(names[0]):
            raise score.made_from[0].error(
                f"the columns of {scores[0].made_from[0].source} in another order, and the labels "
                "have no names to match them by. Name the labels' columns."
            )


def _labels_for(sheet: Sheet, labels: LabelsBySheet) -> Labels:
    return labels.get(sheet, next(iter(labels.values())))[ONLY_LABEL]


def read_runs(
    runs: Runs,
    labels: LabelsBySheet,
    taken: Collection[Column],
    paired: Pairing,
    settings: Settings,
) -> dict[ScoreKey, Floats]:
    # A task needs no score where it has no label, which `check_complete` sees to.
    may_drop = settings.missing == "drop"
    may_lack = may_drop or settings.may_lack_some_labels
    jobs = {
        ScoreKey(model, name, label): run
        for model, own in runs.items()
        for name, run in own.items()
        for label in run.score.by_label
    }

    scores_in = Counter(run.part for run in jobs.values())

    def read(key: ScoreKey) -> Floats:
        run = jobs[key]
        scores = read_scores(run.score.by_label[key.label], may_drop, may_lack)
        if key.label == ONLY_LABEL and not run.part.sheet.in_memory:
            is_alone = scores_in[run.part] == 1
            scores = _for_positive_class(run, scores, is_alone, labels, taken, settings)
        return paired.align(run.part.sheet, scores, np.nan)

    found = dict(zip(jobs, in_threads(read, jobs), strict=True))
    first, *others = jobs
    for key in others:
        run = jobs[key]
        is_apart = key.model != first.model and run.part.sheet is not jobs[first].part.sheet
        if is_apart and run.score.passed_over and np.array_equal(found[key], found[first]):
            raise run.score.made_from[0].error(
                f"the same numbers as in {jobs[first].part.sheet.source}, so this may be an input "
                "of the models. Name the score with --score; there is also "
                f"{run.part.sheet.describe(run.score.passed_over)}."
            )
    return found


def _for_positive_class(
    run: Run,
    scores: Floats,
    is_alone: bool,
    labels: LabelsBySheet,
    taken: Collection[Column],
    settings: Settings,
) -> Floats:
    sheet, own = run.part.sheet, _labels_for(run.part.sheet, labels)
    if sheet in labels and not settings.label:
        confidence.check_label_is_no_prediction(sheet, own, scores, taken)
    if wanted := settings.column("predicted"):
        predicted = sheet.find(wanted, "predicted")
        if predicted is own.column:
            raise own.column.error("cannot be both the true label and the predicted class.")
        if predicted in run.score.made_from:  # by a position that means another file's column
            return scores
        if predicted and (run.score.is_for_class or confidence.is_plain_score(predicted, scores)):
            return scores
    elif settings.predicted or run.score.is_for_class:
        return scores
    else:
        column = run.score.made_from[0]
        predicted = confidence.find_predicted(sheet, column, scores, taken, own.classes)
    if predicted is None:
        return scores
    if not is_alone:
        raise predicted.error(
            "one predicted class cannot serve several models. Give each model a file of its "
            "own, or pass --predicted none if the scores are the positive class's."
        )
    run.part.note("predicted class", predicted.name, not settings.predicted)
    return confidence.positive_class_scores(scores, predicted, own.classes)


def check_complete(rows: Rows, runs: Runs, labels: LabelsBySheet, paired: Pairing) -> None:
    """Among tasks, each case needs a label in some, and a score wherever it has a label."""
    if (unlabelled := rows.never_labelled()).any():
        sheet, own = next(iter(labels.items()))
        case = paired.first(sheet, unlabelled)
        if (row := paired.row(sheet, case)) >= 0:
            raise next(iter(own.values())).column.error(f"no label in any task. {DROP_HINT}", row)
        scored = next(other for other in paired.rows if paired.row(other, case) >= 0)
        raise ComparerError(
            f"{sheet.source}: no label for {paired.name_case(scored, case)} of {scored.source}, "
            f"in any task. {DROP_HINT}"
        )
    for key, scores in rows.scores.items():
        if (missing := np.isnan(scores) & (rows.labels[key.label] != UNLABELLED)).any():
            run = runs[key.model][key.run]
            row = paired.row(run.part.sheet, paired.first(run.part.sheet, missing))
            raise no_score(run.score.by_label[key.label], missing, row)
