"""From score files to a `Study`."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from comparer.arrays import Floats, Ints, in_threads
from comparer.document.types import Input
from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.cells.categories import read_categories
from comparer.inputs.cells.labels import UNLABELLED, Classes, read_labels
from comparer.inputs.cells.numbers import read_scores
from comparer.inputs.roles import finding as roles
from comparer.inputs.roles import score_columns
from comparer.inputs.roles.overlooked import possible_clusters, possible_weights
from comparer.inputs.sources.formats import read_sheet
from comparer.inputs.sources.naming import model_names, short_paths
from comparer.inputs.sources.sheet import Column, Sheet
from comparer.inputs.study import pairing, shared_values
from comparer.inputs.study.ids import are_integers
from comparer.inputs.study.pairing import Pairing
from comparer.inputs.study.study import Origin, Study
from comparer.inputs.study.table import Rows, build_table, check_names
from comparer.options.settings import Settings


@dataclass
class _Part:
    """A file, or one model's rows of a long file."""

    sheet: Sheet
    name: str
    record: Input
    model_column: Column | None = None
    labels: Ints | None = None
    classes: Classes | None = None
    label: Column | None = None
    scores: dict[str, Column] = field(default_factory=dict)

    def note(self, role: str, description: str, inferred: bool) -> None:
        self.record.roles[role] = description
        if inferred and role not in self.record.inferred:
            self.record.inferred.append(role)


def read_files(settings: Settings) -> Study:
    if not settings.models:
        raise ComparerError("No score files. Give two or more, or one with several models.")
    capacity.check_models(len(settings.models))
    rows, origin = _Reading(settings).rows()
    pa.default_memory_pool().release_unused()
    return build_table(rows, settings, origin)


class _Reading:
    """Gives the columns their roles, one role after another, and then pairs the rows."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.may_lack = settings.missing == "drop"
        paths = [model.path for model in settings.models]
        names = [
            m.name or stem for m, stem in zip(settings.models, model_names(paths), strict=True)
        ]
        paths += filter(None, [settings.labels])
        files = in_threads(self._open, zip(paths, short_paths(paths), strict=True))
        self.records = [record for _, record in files]
        self.scored = [
            part
            for (sheet, record), name in zip(files, names, strict=False)
            for part in self._split(_Part(sheet, name, record))
        ]
        self.labelled = [_Part(files[-1][0], "", files[-1][1])] if settings.labels else self.scored
        self.parts = self.labelled + self.scored if settings.labels else self.scored
        self.sheets = [part.sheet for part in self.parts]
        self.taken = {part.model_column for part in self.parts if part.model_column}
        self._check_room(len(self.scored))

    def rows(self) -> tuple[Rows, Origin]:
        settings = self.settings
        shared = shared_values.find(self.sheets, settings)
        for part in self.parts:
            for option in dict.fromkeys(role.option for role in shared):
                own = [shared[role].get(part.sheet) for role in shared if role.option == option]
                if any(own):
                    part.note(option, ", ".join(c.name for c in own if c), inferred=False)
        weights = {c for role in shared if role.option == "weight" for c in shared[role].values()}
        clusters = {c for role in shared if role.option == "cluster" for c in shared[role].values()}
        described = {column for columns in shared.values() for column in columns.values()}
        stated = {c for name in settings.score for s in self.sheets if (c := s.find(name))}

        classes = self._read_labels(described | stated)
        ids = roles.find_ids(self.sheets, settings.id, self.taken | weights | stated)
        if ids and not are_integers(ids):
            self._check_room(0, text_ids=len(self.sheets))
        paired = pairing.pair(self.sheets, ids, clusters, self.may_lack)
        self.taken |= described | {column for own in paired.ids.values() for column in own}
        by_position = not paired.ids and len(self.sheets) > 1
        if by_position:
            pairing.check_lengths(self.sheets)
        for part in self.parts:
            if key := paired.ids.get(part.sheet):
                part.note("id", ", ".join(c.name or "(index)" for c in key), not settings.id)

        scores = self._read_scores(classes, paired)
        labels = self._agreed_labels(paired)
        if by_position and not settings.id:
            columns = {c: scores[name] for part in self.scored for name, c in part.scores.items()}
            pairing.check_same_order(self.sheets, self.taken - described)
            pairing.check_not_sorted(columns, labels, all(part.label for part in self.scored))
        rows = Rows(labels, scores)
        shared_values.read_into(rows, shared, paired)

        first = self.sheets[0]
        key = paired.ids.get(first, [])
        free = [c for c in first.columns if c not in self.taken or (c in key and len(key) > 1)]
        for name, values in (
            {} if settings.cluster else possible_clusters(free, key, first.rows)
        ).items():
            codes = paired.align(first, values.codes, 0)
            rows.possible_clusters[name] = replace(values, codes=codes)
        return rows, Origin(
            self.records,
            by_position,
            False,
            [] if settings.weight else possible_weights(free),
        )

    def _check_room(self, models: int, text_ids: int = 0) -> None:
        longest = max(self.sheets, key=lambda sheet: sheet.rows)
        capacity.check_table(longest.source, longest.rows, models, text_ids)

    def _open(self, file: tuple[Path, str]) -> tuple[Sheet, Input]:
        path, short_path = file
        sheet, digest = read_sheet(path, self.settings.sheet)
        return sheet, Input(short_path, digest, {}, [])

    def _split(self, whole: _Part) -> list[_Part]:
        settings = self.settings
        only_file = len(settings.models) == 1
        inferable = only_file and len(settings.score) < 2
        column = roles.find_model_column(whole.sheet, settings.model_column, inferable)
        if column is None:
            return [whole]
        models = read_categories(column)
        if len(models.names) == 1 and not settings.model_column:
            return [whole]
        capacity.check_models(len(models.names))
        whole.note("model", column.name, not settings.model_column)
        names, groups = models.names.to_pylist(), {}
        for code, name in enumerate(names):
            rows = np.flatnonzero(models.codes == code)
            if not name:
                raise column.error("no model is named. Fill it in.", int(rows[0]))
            groups[f"{whole.sheet.source} (model {name!r})"] = rows
        place = whole.sheet.columns.index(column)
        return [
            _Part(sheet, name, whole.record, sheet.columns[place])
            for sheet, name in zip(whole.sheet.split(groups), names, strict=True)
        ]

    def _read_labels(self, spoken_for: set[Column]) -> Classes:
        settings = self.settings
        sheets = [part.sheet for part in self.labelled]
        columns = roles.find_labels(sheets, settings.label, self.taken | spoken_for)
        self.taken |= set(columns.values())

        def read(part: _Part) -> Classes:
            part.label = columns[part.sheet]
            part.labels, part.classes = read_labels(part.label, settings.positive, self.may_lack)
            part.note("label", part.label.name, not settings.label)
            part.note("positive", part.classes.positive, not settings.positive)
            return part.classes

        return in_threads(read, [part for part in self.labelled if part.sheet in columns])[0]

    def _read_scores(self, classes: Classes, paired: Pairing) -> dict[str, Floats]:
        settings = self.settings
        sheets = [part.sheet for part in self.scored]
        choices = score_columns.find_scores(sheets, settings.score, self.taken, classes)
        if settings.predicted and settings.predicted.casefold() != roles.NONE:
            roles.find_in_some(sheets, settings.predicted, "--predicted")
        names = []
        for part, choice in zip(self.scored, choices, strict=True):
            self.taken |= set(choice.columns)
            part.note("score", ", ".join(c.name for c in choice.columns), not settings.score)
            for column in choice.columns:
                name = part.name if len(choice.columns) == 1 else f"{part.name}:{column.name}"
                names.append(column.name if len(sheets) == 1 else name)
                part.scores[names[-1]] = column
        self._check_room(len(names))
        check_names(names, settings)

        jobs = [(part, column) for part in self.scored for column in part.scores.values()]
        read = in_threads(lambda job: self._read_score(*job, classes, paired), jobs)
        for (_, column), scores, choice in zip(jobs[1:], read[1:], choices[1:], strict=False):
            if choice.passed_over and np.array_equal(scores, read[0]):
                raise column.error(
                    f"the same numbers as in {jobs[0][1].source}, so this may be an input of the "
                    "models. Name the score with --score; there is also "
                    f"{roles.column_names(choice.passed_over)}."
                )
        return dict(zip(names, read, strict=True))

    def _read_score(self, part: _Part, column: Column, usual: Classes, paired: Pairing) -> Floats:
        settings, sheet, classes = self.settings, part.sheet, part.classes or usual
        scores = read_scores(column, classes, self.may_lack, sorted_pairs=False)
        if part.label and part.labels is not None and not settings.label:
            score_columns.check_label_is_no_prediction(
                sheet, part.label, part.labels, scores, self.taken
            )
        predicted = score_columns.find_predicted(
            sheet, column, scores, settings.predicted, self.taken, classes
        )
        if predicted and len(part.scores) > 1:
            raise predicted.error(
                "one predicted class cannot serve several models. Give each model a file of its "
                "own, or pass --predicted none if the scores are the positive class's."
            )
        if predicted:
            part.note("predicted class", predicted.name, not settings.predicted)
            scores = score_columns.positive_class_scores(scores, predicted, classes)
        return paired.align(sheet, scores, np.nan)

    def _agreed_labels(self, paired: Pairing) -> Ints:
        readings = [
            (part.sheet, part.label, paired.align(part.sheet, part.labels, UNLABELLED))
            for part in self.labelled
            if part.label and part.labels is not None
        ]
        remedy = (
            "Take the labels from one source, or name the true label with --label if this column "
            "is the model's prediction."
            if paired.ids
            else "Without ids, the files must hold the same test set in the same order, not each "
            "sorted by its own score: add an id column and name it with --id."
        )
        return shared_values.agree(readings, UNLABELLED, paired, "label", remedy)
