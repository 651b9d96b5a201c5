"""Gives the columns their roles, one role after another, and pairs the rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from comparer.arrays import Ints
from comparer.inputs import capacity
from comparer.inputs.cells.categories import read_categories
from comparer.inputs.cells.labels import UNLABELLED
from comparer.inputs.roles import folds, overlooked, repeats
from comparer.inputs.roles.id_columns import Ids, find_ids
from comparer.inputs.roles.stated import find_any, find_in_some
from comparer.inputs.roles.traits import counts_rows, few_classes
from comparer.inputs.sources.sheet import Column
from comparer.inputs.study import (
    gaps,
    identity,
    labelling,
    models,
    position,
    scoring,
    shared_values,
)
from comparer.inputs.study.divisions import pair_divided
from comparer.inputs.study.ids import are_integers
from comparer.inputs.study.labelling import LabelsBySheet
from comparer.inputs.study.pairing import Absences, Pairing, check_absences, pair
from comparer.inputs.study.parts import Part, split_by_model, split_by_run
from comparer.inputs.study.rows import Rows, ScoreKey
from comparer.inputs.study.scoring import Runs
from comparer.inputs.study.shared_values import AMOUNTS
from comparer.inputs.study.study import Origin
from comparer.options.settings import Settings
from comparer.phrasing import listed

RUNS_HINT = (
    " Every run scores the same rows: if each has test rows of its own, they are folds. Give those "
    "as one file or folder for each model, with --fold."
)


class Assembly:
    def __init__(self, files: Sequence[Part], labels_file: Part | None, settings: Settings) -> None:
        self.settings = settings
        every_file = [*files, *filter(None, [labels_file])]
        self.records = [file.record for file in every_file]
        if run_column := settings.column("run"):
            find_in_some([file.sheet for file in files], run_column, "run")
        by_model = split_by_model(files, settings)
        self.is_wide = len({(part.group, part.model) for part in by_model}) == 1
        self.scored = split_by_run(by_model, settings)
        self.labelled = split_by_run([labels_file], settings) if labels_file else self.scored
        self.parts = self.labelled + self.scored if labels_file else self.scored
        self.sheets = [part.sheet for part in self.parts]
        self.split_by = {part.sheet.columns[at] for part in self.parts for at in part.spent}
        self.taken = set(self.split_by)
        self._check_room(len(self.scored))

        self.shared = shared_values.find(self.sheets, settings)
        self.divisions = {
            role.option: holders
            for role, holders in self.shared.items()
            if role.option in shared_values.DIVISIONS
        }
        self.described = self._columns_of(*(role.option for role in self.shared))
        self.stated_scores = find_any(self.sheets, settings.score, "score")
        has_runs = any(part.run or part.file_run for part in self.scored)
        self.absences = Absences(settings.missing == "drop", RUNS_HINT if has_runs else "")

    def read(self) -> tuple[Rows, dict[str, list[str]], Origin]:
        """The rows, the names of each model's runs, and what was noticed."""
        settings = self.settings
        self._note_shared()
        labels = self.labels = self._read_labels()
        ids = self._find_ids()
        paired = self._pair(ids)
        runs = self.runs = self._find_runs(labels)
        scores = scoring.read_runs(runs, labels, self.taken, paired, settings)
        rows = Rows(labelling.agreed_labels(labels, paired), scores)

        is_unchecked = self._check_order(rows, runs, labels, ids, paired)
        shared_values.read_into(rows, self.shared, paired)
        paired = self._settle_gaps(rows, runs, paired)
        if self.divisions:
            self._identify(rows, ids, paired)
        if settings.may_lack_some_labels and settings.missing != "drop":
            scoring.check_complete(rows, runs, labels, paired)
        unused = self.unused = self._unused_columns(paired)
        open_columns = self._open_columns(labels, runs)
        if not settings.run:
            self._check_not_stacked(rows, open_columns, paired)
        pooled_folds = self._check_folds(rows, open_columns, paired)
        if not settings.cluster:
            self._add_possible_clusters(rows, unused, paired)

        every_unused = [column for columns in unused.values() for column in columns]
        divided = rows.divisions.get("fold") or rows.possible_folds
        origin = Origin(
            self.records,
            paired_by_position=not (paired.ids or settings.unpaired) and len(self.sheets) > 1,
            pairing_unchecked=is_unchecked,
            possible_weights=[] if settings.weight else overlooked.possible_weights(every_unused),
            pooled_folds=pooled_folds,
            lacks_ids=not (
                settings.id or (ids and paired.ids and folds.tell_repeats(ids, divided))
            ),
        )
        return rows, {model: list(own) for model, own in runs.items()}, origin

    def _columns_of(self, *options: str) -> set[Column]:
        roles = [role for role in self.shared if role.option in options]
        return {column for role in roles for column in self.shared[role].values()}

    def _check_room(self, scores: int, text_ids: int = 0) -> None:
        longest = max(self.sheets, key=lambda sheet: sheet.rows)
        capacity.check_table(longest.source, longest.rows, scores, text_ids)

    def _note_shared(self) -> None:
        for part in self.parts:
            names: dict[str, list[str]] = {}
            for role, holders in self.shared.items():
                if column := holders.get(part.sheet):
                    names.setdefault(role.option.replace("guard", "slice"), []).append(column.name)
            for option, own in names.items():
                part.note(option, ", ".join(own), inferred=False)

    def _not_labels(self) -> set[Column]:
        settings = self.settings
        spoken_for = self.taken | self.described | find_any(self.sheets, settings.id, "id")
        if not settings.labels:
            predicted = list(filter(None, [settings.column("predicted")]))
            spoken_for |= self.stated_scores | find_any(self.sheets, predicted, "predicted")
        elif settings.multi_label and not settings.label:
            evident = filter(None, (folds.evident_folds(s.columns) for s in self.sheets))
            spoken_for |= {column for column in evident if not few_classes(column)}
        return spoken_for

    def _read_labels(self) -> LabelsBySheet:
        settings, sheets = self.settings, [part.sheet for part in self.labelled]
        self._labels_as = partial(labelling.read_labels, sheets, self._not_labels(), settings)
        # Whether blanks are a fault is seen only beside the scores.
        labels = self._labels_as(may_be_blank=self.absences.allowed or not self.divisions)
        for part in self.labelled:
            if own := list(labels.get(part.sheet, {}).values()):
                columns = dict.fromkeys(each.column for each in own)
                self.taken.update(columns)
                part.note("label", listed([each.name for each in columns]), not settings.label)
                if not settings.one_vs_rest:
                    part.note("positive", own[0].classes.positive, not settings.positive)
        return labels

    def _find_ids(self) -> Ids | None:
        no_ids = (
            self.taken | self.stated_scores | self._columns_of("weight", *AMOUNTS, *self.divisions)
        )
        ids = self._ids_among(no_ids)
        if ids is None:
            return None
        if not are_integers(ids):
            self._check_room(0, text_ids=len(self.sheets))
        keys = [[each for each in key if each not in self.split_by] or key for key in ids.columns]
        return replace(ids, columns=keys) if len(set(map(len, keys))) == 1 else ids

    def _ids_among(self, taken: set[Column]) -> Ids | None:
        return find_ids(self.sheets, self.settings.id, taken)

    def _join(self, ids: Ids | None) -> Pairing:
        clusters, absences = self._columns_of("cluster"), self.absences
        if ids and self.divisions and ids.evidence != "index":
            labels_file = self.sheets[0] if self.settings.labels else None
            paired = pair_divided(self.sheets, ids, self.divisions, labels_file, clusters, absences)
        else:
            paired = pair(self.sheets, ids, clusters, absences if self.divisions else None)
        if not paired.ids:
            position.check_lengths(self.sheets, absences.hint)
        return paired

    def _pair(self, ids: Ids | None) -> Pairing:
        settings, paired = self.settings, self._join(ids)
        # Working the largest amounts first is a model to beat, too.
        self.taken |= self.described - (self._columns_of(*AMOUNTS) & self.stated_scores)
        if not ids or not paired.ids:
            return paired
        for part, key in zip(self.parts, ids.columns, strict=True):
            self.taken.update(key)
            part.note("id", ", ".join(each.name or "(index)" for each in key), not settings.id)
        return paired

    def _find_runs(self, labels: LabelsBySheet) -> Runs:
        settings = self.settings
        chosen = scoring.choose_scores(self.scored, labels, self.taken, self.is_wide, settings)
        for part, own in chosen.items():
            self.taken.update(column for score in own for column in score.made_from)
            part.note("score", ", ".join(score.description for score in own), not settings.score)
        runs = models.name_runs(chosen, self.is_wide, settings)
        self._check_room(sum(len(score.by_label) for own in chosen.values() for score in own))
        return runs

    def _settle_gaps(self, rows: Rows, runs: Runs, paired: Pairing) -> Pairing:
        """Refuses rows that lack a label, or that a file lacks, unless they are to be dropped."""
        if not self.divisions:
            self._refuse_blank_labels()
            check_absences(paired, self.absences, self.sheets)
        return paired

    def _refuse_blank_labels(self) -> None:
        each_column = (each for own in self.labels.values() for each in own.values())
        has_blanks = any((each.values == UNLABELLED).any() for each in each_column)
        if has_blanks and not self.absences.allowed:
            self._labels_as(may_be_blank=False)

    def _check_order(
        self, rows: Rows, runs: Runs, labels: LabelsBySheet, ids: Ids | None, paired: Pairing
    ) -> bool:
        """Refuses files without ids that are evidently out of step. True if nothing can tell."""
        if self.settings.id or self.settings.unpaired or len(self.sheets) == 1:
            return False
        each_has_labels = all(sheet in labels for sheet in self.sheets)
        if ids and paired.ids:
            # An index of 0, 1, 2, ... may have been reset, and then says nothing.
            is_doubtful = ids.evidence == "index" and any(counts_rows(c) for (c,) in ids.columns)
            return is_doubtful and not each_has_labels
        is_confirmed = position.check_same_order(self.sheets, self.taken - self.described)
        label = next(iter(rows.labels))
        scores = {
            run.score.by_label[label]: rows.scores[ScoreKey(model, name, label)]
            for model, own in runs.items()
            for name, run in own.items()
        }
        position.check_not_sorted(scores, rows.labels[label], each_has_labels)
        return not (each_has_labels or is_confirmed)

    def _identify(self, rows: Rows, ids: Ids | None, paired: Pairing) -> None:
        sheet = self.scored[0].sheet
        if ids is None or ids.evidence == "index" or not paired.ids:
            identity.check_without_ids(rows, sheet.source, is_meant=bool(self.settings.id))
            return
        key = ids.columns[self.sheets.index(sheet)]
        splits = list(self._columns_of("run", "fold"))
        rows.identity = identity.identify(rows, sheet, key, splits, paired)

    def _open_columns(self, labels: LabelsBySheet, runs: Runs) -> dict[Part, list[Column]]:
        """Those that might tell runs or folds apart, and are not named as such."""
        outputs = {c for own in runs.values() for run in own.values() for c in run.score.made_from}
        outputs |= {each.column for own in labels.values() for each in own.values()}
        settled = outputs | self.split_by | self._columns_of("weight", *self.divisions)
        return {
            part: [column for column in part.sheet.columns if column not in settled]
            for part in self._unlike_parts()
        }

    def _check_not_stacked(
        self, rows: Rows, open_columns: dict[Part, list[Column]], paired: Pairing
    ) -> None:
        settings, breakdowns = self.settings, self._columns_of("period", "per", "slice", "guard")
        for part, columns in open_columns.items():
            repeats.check_no_seeds(columns)
            own_labels = _first_labels(rows, part, paired)
            key = paired.ids.get(part.sheet, [])
            never_repeats = key if len(key) == 1 else []
            others = [c for c in columns if c not in breakdowns and c not in never_repeats]
            repeats.check_not_stacked(part.sheet, others, own_labels)
            if not (settings.task or settings.period or settings.per or rows.identity is not None):
                repeats.check_labels_do_not_repeat(part.sheet, own_labels)

    def _check_folds(
        self, rows: Rows, open_columns: dict[Part, list[Column]], paired: Pairing
    ) -> str | None:
        """Returns the name of an evident fold column that is pooled."""
        settings, pooled = self.settings, None
        for part, columns in open_columns.items():
            evident = None if settings.fold else folds.evident_folds(columns)
            column = evident or self.divisions.get("fold", {}).get(part.sheet)
            if column and not (paired.ids or settings.id):
                folds.check_no_case_recurs(column, columns, _first_labels(rows, part, paired))
            if not evident:
                continue
            if settings.require:
                raise evident.error(
                    "scores of different folds come from different fitted models, and pooling "
                    f"them gives false wins. Pass --fold {evident.name!r}, and any budget as a "
                    "share of the rows; if one model scored every row, pass --fold none."
                )
            part.note("pooled over", pooled := evident.name, inferred=True)
            if not settings.unpaired:
                found = read_categories(evident)
                rows.possible_folds = gaps.for_all_rows(found, pooled, part.sheet, paired)
        return pooled

    def _unlike_parts(self) -> list[Part]:
        """The first with each set of columns: the others would only show the same again."""
        by_names = {tuple(c.name for c in p.sheet.columns): p for p in reversed(self.parts)}
        return [part for part in self.parts if part in by_names.values()]

    def _unused_columns(self, paired: Pairing) -> dict[Part, list[Column]]:
        """Those without a role, and the parts of a compound id: each name once."""
        seen: set[str] = set()
        unused = {}
        for part in self._unlike_parts():
            key = [c for c in paired.ids.get(part.sheet, []) if c not in self.described]
            free = [c for c in part.sheet.columns if c not in self.taken or (c in key and key[1:])]
            unused[part] = [c for c in free if c.name not in seen and not c.argument]
            seen.update(column.name for column in free)
        return unused

    def _add_possible_clusters(
        self, rows: Rows, unused: dict[Part, list[Column]], paired: Pairing
    ) -> None:
        for part, columns in unused.items():
            sheet, key = part.sheet, paired.ids.get(part.sheet, [])
            cases = sheet.rows if rows.identity is None else rows.count(rows.has_label())
            for name, values in overlooked.possible_clusters(columns, key, cases).items():
                rows.possible_clusters[name] = gaps.for_all_rows(values, name, sheet, paired)


def _first_labels(rows: Rows, part: Part, paired: Pairing) -> Ints:
    return paired.in_sheet_order(part.sheet, next(iter(rows.labels.values())))
