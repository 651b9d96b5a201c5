"""Each row's chance of being audited, and the draw."""

from dataclasses import dataclass

import numpy as np

from comparer.arrays import Floats, Ints, in_threads, ratio
from comparer.auditing import guess
from comparer.auditing.cells import Cells, group_rows
from comparer.auditing.forecast import Forecast, area_of, flag_weights, forecast, influences
from comparer.errors import ComparerError
from comparer.inputs.study.study import Study
from comparer.measure.plan import Plan
from comparer.measure.scarce_labels import check_lists_reach, cuts_on_all_rows
from comparer.phrasing import counted
from comparer.stats.ranking import rank
from comparer.stats.sampling import SPREAD_EVENLY, inclusion

# What the models agree on cancels in their difference, but each one's own value needs it.
AGREED_FLAGS, AGREED_RANKS = 0.3, 0.1
# The whole list's part of the importance, beside that of the flags, when precision decides.
BESIDE_PRECISION = 0.05
# This much of the importance is shared equally between the groups of the guards.
FOR_GUARDS = 0.5
# Fewer rows than this could not stand for all those that were passed over.
FEWEST_SAMPLED = 30


@dataclass(frozen=True)
class Draw:
    rows: Ints
    """In random order."""
    weights: Floats
    """How many unlabelled rows each stands for."""
    forecast: Forecast


def draw_audit(study: Study, plan: Plan, size: int) -> Draw:
    """The study is one ranking, with labels for some of its rows or none."""
    if study.alerts_only:
        plan = plan.for_study(study)
    plan.point.check_names(list(study.runs), [""])
    cells = _cells(study, plan)
    case_chances = guess.case_chances(cells)
    importance = _shared_with_guards(_importance(cells, case_chances, study, plan), cells)
    chances = _chances(cells, importance, size, study, plan)
    rows, weights = _drawn(cells, chances, np.random.default_rng(plan.settings.seed))
    return Draw(rows, weights, forecast(cells, case_chances, chances, study, plan))


def _cells(study: Study, plan: Plan) -> Cells:
    (fold,) = study.folds
    ranked = in_threads(lambda runs: rank(runs[0], fold.cases.positive), fold.scores.values())
    rankings, cuts = dict(zip(fold.scores, ranked, strict=True)), {}
    if not plan.point.needs_labels:
        as_runs = {model: [ranking] for model, ranking in rankings.items()}
        cuts = cuts_on_all_rows(fold, as_runs, study.reference, plan)
    if study.alerts_only:
        check_lists_reach(cuts, plan)
    return group_rows(fold.cases, rankings, cuts)


def _importance(cells: Cells, case_chances: Floats, study: Study, plan: Plan) -> Floats:
    def sway(by_model: dict[str, Floats], agreed: float) -> Floats:
        gaps = [by_model[model] - by_model[study.reference] for model in study.candidates]
        own = np.abs(list(by_model.values())).max(axis=0)
        return np.asarray(np.maximum(np.abs(gaps).max(axis=0), agreed * own))

    def as_shares(importance: Floats) -> Floats:
        return importance / (float(importance @ cells.unlabelled) or 1.0)

    by_ranks = sway(influences(cells, case_chances, area_of(plan)), AGREED_RANKS)
    whole_list = as_shares(by_ranks * np.sqrt(case_chances))
    if not cells.flagged:
        return whole_list
    flags = as_shares(sway(flag_weights(cells), AGREED_FLAGS))
    return flags + whole_list * (BESIDE_PRECISION if plan.decider.is_per_alert else 1)


def _shared_with_guards(importance: Floats, cells: Cells) -> Floats:
    """A small group needs as many labels as a large one, before its guard can show a loss."""
    evenly = []
    for groups in cells.groups:
        totals = np.bincount(groups, importance * cells.unlabelled).astype(np.float64)
        evenly.append(np.nan_to_num(ratio(totals.mean(), totals))[groups] * importance)
    if not evenly:
        return importance
    return np.asarray((1 - FOR_GUARDS) * importance + FOR_GUARDS * np.mean(evenly, axis=0))


def _chances(cells: Cells, importance: Floats, size: int, study: Study, plan: Plan) -> Floats:
    unlabelled = cells.unlabelled
    is_flagged = np.any([np.zeros(len(unlabelled)), *cells.flagged.values()], axis=0)
    all_open, open_rows = int(unlabelled.sum()), int(unlabelled[is_flagged].sum())
    flags_can_decide = plan.decider.is_per_alert or not plan.settings.decide_on
    chances = np.zeros(len(unlabelled))
    if cells.flagged and flags_can_decide and size >= open_rows:
        chances[is_flagged] = 1
        spare = size - open_rows
        is_little = spare < min(max(FEWEST_SAMPLED, SPREAD_EVENLY * size), all_open - open_rows)
        if study.alerts_only or is_little:
            if not open_rows:
                raise ComparerError("Every flagged row has a label already. Compare the models.")
            return chances
        size, unlabelled = spare, unlabelled * ~is_flagged
    elif study.alerts_only:
        raise ComparerError(
            f"The files hold alerts alone, of which {open_rows:,} need a label. Give --size "
            f"{open_rows}; to label fewer, give each model's scores for all rows."
        )
    elif size < min(FEWEST_SAMPLED, all_open):
        enough = min(FEWEST_SAMPLED, open_rows or all_open)
        raise ComparerError(
            f"{counted(size, 'label')} cannot stand for the other rows. Give --size {enough} "
            "or more."
        )
    is_open = unlabelled > 0
    if is_open.any():
        chances[is_open] = inclusion(importance[is_open], unlabelled[is_open], size)
    return chances


def _drawn(cells: Cells, chances: Floats, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Systematically, so that the size is exact and the weights add up to about the rows."""
    order = np.argsort(chances, kind="stable")
    expected = np.cumsum((chances * cells.unlabelled)[order])
    # Rounding errors must neither lose the last row, nor skip one that is certain.
    ends = np.floor(np.minimum(expected, round(expected[-1])) + rng.uniform(1e-6, 1 - 1e-6))
    counts = np.diff(ends, prepend=0).astype(np.int64)
    rows = np.concatenate(
        [
            rng.choice(cells.rows[cell], count, replace=False)
            for cell, count in zip(order[counts > 0], counts[counts > 0], strict=True)
        ]
    )
    shuffled = rng.permutation(len(rows))
    return rows[shuffled], 1 / np.repeat(chances[order], counts)[shuffled]
