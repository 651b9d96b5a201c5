"""One model's scores."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from comparer.arrays import Bools, Floats
from comparer.errors import ComparerError
from comparer.inputs.cells.categories import as_text
from comparer.inputs.cells.labels import DROP_HINT
from comparer.inputs.cells.numbers import read_numbers
from comparer.inputs.sources.sheet import Arrow, Column

CODE_FOR_MISSING = re.compile(r"-1|-9+|99+")
FEWEST_PROBABILITIES = 10
LARGEST_EXACT_INTEGER = 2.0**53


def read_scores(column: Column, may_be_coded: bool, may_lack: bool) -> Floats:
    """NaN where a score is missing, or is a code for that."""
    values = column.load()
    scores = read_numbers(column, values)
    if scores.ndim == 2:
        raise column.error("holds lists. Give one score a row.")
    low, high = float(np.fmin.reduce(scores)), float(np.fmax.reduce(scores))
    if max(-low, high) >= LARGEST_EXACT_INTEGER:
        _check_integers_stay_apart(column, values, scores)
    if (code := code_for_missing(scores, low, high)) is not None:
        coded = scores == code
        if not may_be_coded:
            raise column.error(
                f"{code:g} among probabilities stands for a missing score ({coded.sum():,} in "
                f"all). {DROP_HINT} If it is meant as the {'lowest' if code < 0 else 'highest'} "
                f"score, write {'-inf' if code < 0 else 'inf'}.",
                int(coded.argmax()),
            )
        scores = np.where(coded, np.nan, scores)
    if not may_lack and (missing := np.isnan(scores)).any():
        raise no_score(column, missing, int(missing.argmax()))
    return scores


def no_score(column: Column, missing: Bools, row: int) -> ComparerError:
    more = f" ({missing.sum():,} rows have none)" if missing.sum() > 1 else ""
    return column.error(f"no score{more}. {DROP_HINT}", row)


def code_for_missing(scores: Floats, low: float, high: float) -> float | None:
    """Such as -1 or -999, where every other score is a probability or a percentage."""
    code = low if low < 0 else high
    if not CODE_FOR_MISSING.fullmatch(f"{code:.15g}"):
        return None
    others = scores[(scores != code) & ~np.isnan(scores)]
    most = 100 if code <= -99 else 1
    if ((others < 0) | (others > most)).any():
        return None
    return code if len(np.unique(others[:100_000])) >= FEWEST_PROBABILITIES else None


def _check_integers_stay_apart(column: Column, values: Arrow, scores: Floats) -> None:
    if pa.types.is_floating(values.type):
        return
    large = np.isfinite(scores) & (np.abs(scores) >= LARGEST_EXACT_INTEGER)
    written = as_text(values.filter(large), column)
    are_integers = pc.all(pc.match_substring_regex(written, r"^[-+]?\d+(\.0*)?$")).as_py()
    if are_integers and pc.count_distinct(written).as_py() > len(np.unique(scores[large])):
        raise column.error(
            "whole numbers this large cannot be told apart as floats, and would tie. "
            "Subtract the smallest from them all, or give their ranks.",
            int(large.argmax()),
        )
