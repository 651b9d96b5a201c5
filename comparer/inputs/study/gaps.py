"""Rows without a label or a score, where that is the nature of the input and no fault in it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from comparer.arrays import Bools, Floats
from comparer.errors import ComparerError
from comparer.inputs.cells.categories import Categories, encode, read_categories
from comparer.inputs.roles.traits import is_plain
from comparer.inputs.sources.sheet import Sheet
from comparer.inputs.study.alerts import Listing
from comparer.inputs.study.pairing import ABSENT, Pairing
from comparer.inputs.study.rows import Rows, ScoreKey, in_any
from comparer.inputs.study.scoring import Runs
from comparer.inputs.study.shared_values import Holders, Role
from comparer.inputs.study.top_heavy import FEWEST_UNLABELLED, labels_favour_the_top
from comparer.options.settings import Settings, flag

DIVIDING = ("run", "fold", "task", "multi_label", "one_vs_rest", "per", "value")
NEED_EVERY_LABEL = ("weight", "prevalence", "cost")
TOP_ONLY = "labels that only the top of each list has"


def check_combines(
    kind: str, runs: Runs, settings: Settings, options: Sequence[str] = DIVIDING + NEED_EVERY_LABEL
) -> None:
    for option in options:
        if settings.column(option) if option in ("run", "fold") else getattr(settings, option):
            raise ComparerError(f"{flag(option)} does not combine with {kind}. Leave it out.")
    for model, own in runs.items():
        if len(own) > 1:
            raise ComparerError(
                f"Several runs of {model!r} do not combine with {kind}. Give one run of each model."
            )


def check_described(shared: Mapping[Role, Holders], paired: Pairing, kept: Bools) -> None:
    """Rows without a label still count in their slice, period and cluster."""
    for role, holders in shared.items():
        lacking = kept & ~in_any(paired.has(sheet) for sheet in holders)
        if lacking.any():
            raise next(iter(holders.values())).error(
                f"--{role.option} needs a value for every row, and {lacking.sum():,} have none. "
                "Put this column in the score files."
            )


def listings(rows: Rows, runs: Runs, paired: Pairing, settings: Settings) -> list[Listing]:
    label, found = next(iter(rows.labels)), []
    thresholds = settings.threshold or {}
    for model, own in runs.items():
        sign, threshold = settings.sign(model), thresholds.get(model, thresholds.get(""))
        for name, run in own.items():
            listed = paired.has(run.part.sheet)
            scores = sign * rows.scores[ScoreKey(model, name, label)][listed]
            found.append(
                Listing(model, listed, scores, None if threshold is None else sign * threshold)
            )
    return found


def are_labels_top_heavy(rows: Rows, settings: Settings) -> bool:
    unlabelled = rows.never_labelled()
    if unlabelled.mean() < FEWEST_UNLABELLED / 2 or _weights_undo_it(rows, unlabelled, settings):
        return False
    each_run = [settings.sign(key.model) * each for key, each in rows.scores.items()]
    return labels_favour_the_top(each_run, ~unlabelled)


def _weights_undo_it(rows: Rows, unlabelled: Bools, settings: Settings) -> bool:
    """Whether the labelled rows are a sample whose weights make it stand for the rest."""
    if rows.weights is None or settings.missing != "drop":
        return False
    weights: Floats = rows.weights.clip(0)
    return not weights[unlabelled].any() or float(weights[~unlabelled].sum()) >= len(weights) / 2


def is_scored(rows: Rows) -> Bools:
    """By every model."""
    return ~in_any(np.isnan(each) for each in rows.scores.values())


def for_all_rows(values: Categories, name: str, sheet: Sheet, paired: Pairing) -> Categories:
    """A possible cluster or fold, filled in from the other files. A row that none has is alone."""
    codes, names = paired.align(sheet, values.codes, ABSENT), values.names
    for other in paired.rows:
        column = next((each for each in other.columns if each.name == name), None)
        if column and is_plain(column) and (wanted := (codes == ABSENT) & paired.has(other)).any():
            theirs = read_categories(column)
            joined = encode(pa.concat_arrays([names, theirs.names]))
            recoded = joined.indices.to_numpy()[len(names) :][theirs.codes]
            codes[wanted], names = recoded[paired.rows[other][wanted]], joined.dictionary
    if (unknown := codes == ABSENT).any():
        codes[unknown] = len(names) + np.arange(unknown.sum())
    return Categories(codes, names)
