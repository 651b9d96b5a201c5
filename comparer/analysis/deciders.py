"""Which metrics may decide."""

from dataclasses import replace

from comparer.errors import ComparerError
from comparer.options.settings import OPERATING_POINTS, Settings, flag

MATCHED_PRECISION = "precision_at_reference_recall"
AREAS = ("roc_auc", "average_precision", "partial_auc")
DECIDERS = (*AREAS, "precision", "recall", "expected_cost", MATCHED_PRECISION)
SPELLINGS = {
    "auc": "roc_auc",
    "pr_auc": "average_precision",
    "ap": "average_precision",
    "pauc": "partial_auc",
    "cost": "expected_cost",
}


def checked(settings: Settings) -> Settings:
    key = SPELLINGS.get(settings.decide_on or "", settings.decide_on)
    if key and key not in DECIDERS:
        raise ComparerError(f"--decide-on takes one of {', '.join(DECIDERS)}; got {key!r}.")
    needs = {"expected_cost": ["cost"], MATCHED_PRECISION: ["threshold"]}
    needed = needs.get(key or "", OPERATING_POINTS)
    if key not in (None, *AREAS) and settings.operating_point not in needed:
        raise ComparerError(f"--decide-on {key} needs {' or '.join(map(flag, needed))}.")
    if key == "recall" and settings.at_recall:
        raise ComparerError("--at-recall gives all models one recall, so recall cannot decide.")
    in_cost_units = settings.cost and key in (None, "expected_cost")
    if settings.margin and settings.margin >= 1 and not in_cost_units:
        raise ComparerError(
            f"--margin {settings.margin:g} spans the whole range of the deciding metric, 0 to 1. "
            "For one percentage point, write 0.01."
        )
    return replace(settings, decide_on=key)
