"""Labels that only the top of each list has, and files that hold each model's alerts alone."""

from dataclasses import replace

import numpy as np

from comparer.arrays import Bools
from comparer.inputs.study import alerts, gaps
from comparer.inputs.study.assembly import Assembly
from comparer.inputs.study.pairing import Pairing, check_absences
from comparer.inputs.study.rows import Rows, in_any
from comparer.inputs.study.scoring import Runs


class ScarceAssembly(Assembly):
    """Keeps rows without a label where dropping them would mislead."""

    def _settle_gaps(self, rows: Rows, runs: Runs, paired: Pairing) -> Pairing:
        settings = self.settings
        paired = self._join_alerts(rows, runs, paired)
        if not (rows.alerts_only or gaps.are_labels_top_heavy(rows, settings)):
            return super()._settle_gaps(rows, runs, paired)
        gaps.check_combines(
            "files of alerts" if rows.alerts_only else gaps.TOP_ONLY, runs, settings
        )
        self._check_all_scored(rows, paired)
        if not rows.has_label().any():
            check_absences(paired, self.absences, self.sheets[:1])
        self._keep_unlabelled(rows, paired)
        return paired

    def _join_alerts(self, rows: Rows, runs: Runs, paired: Pairing) -> Pairing:
        """If that is what the files hold: the rows that any lists, and the others below them."""
        settings = self.settings
        if all(paired.has(part.sheet).all() for part in self.scored):
            return paired
        listings = gaps.listings(rows, runs, paired, settings)
        listed = self._in_score_files(paired)
        if not alerts.are_alerts(listings, settings):
            if not self.absences.hint and all((listed & ~each.listed).any() for each in listings):
                self.absences = replace(self.absences, hint=alerts.HINT)
            return paired
        alerts.check_operating_point(listings, settings)
        rows.alerts_only = True
        for key, scores in rows.scores.items():
            unlisted = ~paired.has(runs[key.model][key.run].part.sheet)
            scores[unlisted] = -np.inf * settings.sign(key.model)
        return self._keep_scored(rows, paired)

    def _check_all_scored(self, rows: Rows, paired: Pairing) -> None:
        if not rows.alerts_only:
            check_absences(paired, self.absences, [part.sheet for part in self.scored])

    def _keep_unlabelled(self, rows: Rows, paired: Pairing) -> None:
        gaps.check_described(self.shared, paired, gaps.is_scored(rows))
        rows.labelled = rows.has_label()
        rows.labels = {name: each.clip(0) for name, each in rows.labels.items()}

    def _in_score_files(self, paired: Pairing) -> Bools:
        return in_any(paired.has(part.sheet) for part in self.scored)

    def _keep_scored(self, rows: Rows, paired: Pairing) -> Pairing:
        """Without the rows that only the file of labels has."""
        if (kept := self._in_score_files(paired)).all():
            return paired
        rows.keep(kept)
        return replace(paired, rows={sheet: own[kept] for sheet, own in paired.rows.items()})
