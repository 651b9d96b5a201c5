"""Files that each hold one model's alerts, as against full tables with rows left out."""

import math
from dataclasses import dataclass

import numpy as np

from comparer.arrays import Bools, Floats
from comparer.errors import ComparerError
from comparer.inputs.study.top_heavy import lead_of
from comparer.options.settings import Settings
from comparer.phrasing import exact

HINT = " If each file holds its model's alerts alone, give their --budget or --threshold."
# A list may run past its budget, to the end of a tie.
PAST_THE_BUDGET = 1.1
# A list's own rows must be this many, and rank this clearly below those that all lists have.
FEWEST_OWN, LEAST_LEAD, STANDARD_ERRORS = 0.02, 0.6, 3
SCORES_AT_THE_END = 20


@dataclass(frozen=True)
class Listing:
    """One run's file, over the rows of all the files."""

    model: str
    listed: Bools
    scores: Floats
    """Of the listed rows. Higher means positive."""
    threshold: float | None
    """On the same scale."""


def are_alerts(listings: list[Listing], settings: Settings) -> bool:
    in_all = np.logical_and.reduce([each.listed for each in listings])
    if all(np.array_equal(each.listed, in_all) for each in listings):
        return False
    budget = settings.budget
    if budget and not budget.is_percent and not settings.per:
        longest = max(len(each.scores) for each in listings)
        if longest <= PAST_THE_BUDGET * budget.amount:
            return True
    if not in_all.any():  # as in a live trial
        return False
    return all(map(_is_all_flagged, listings)) or _own_rows_rank_low(listings, in_all)


def check_operating_point(listings: list[Listing], settings: Settings) -> None:
    if settings.budget and settings.budget.is_percent:
        raise ComparerError(
            f"The files hold alerts alone, and do not say of how many rows --budget "
            f"{settings.budget} is a share. Give it as a number of rows."
        )
    for each in listings:
        if each.threshold is None or len(levels := np.unique(each.scores)) <= SCORES_AT_THE_END:
            continue
        if levels[0] - each.threshold > levels[SCORES_AT_THE_END] - levels[0]:
            sign = settings.sign(each.model)
            raise ComparerError(
                f"The alerts of {each.model!r} end at {exact(sign * levels[0])}, well short of "
                f"--threshold {exact(sign * each.threshold)}, so rows that it flags seem to be "
                "left out. Give the threshold that the list was cut at, or none."
            )


def _is_all_flagged(listing: Listing) -> bool:
    return listing.threshold is not None and not (listing.scores < listing.threshold).any()


def _own_rows_rank_low(listings: list[Listing], in_all: Bools) -> bool:
    """Models agree most at the very top. Rows that one skipped would lie anywhere."""
    shared = [in_all[each.listed] for each in listings]
    if any(own.mean() > 1 - FEWEST_OWN for own in shared):
        return False
    leads = [lead_of(each.scores, own) for each, own in zip(listings, shared, strict=True)]
    together = sum(lead.z for lead in leads) / math.sqrt(len(leads))
    shares = [lead.share for lead in leads]
    return (
        together >= STANDARD_ERRORS and min(shares) > 0.5 and float(np.mean(shares)) >= LEAST_LEAD
    )
