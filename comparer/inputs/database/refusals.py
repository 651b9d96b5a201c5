"""What a sample cannot answer rightly."""

from dataclasses import fields

from comparer.errors import ComparerError
from comparer.options.settings import (
    BOOTSTRAP,
    FOR_THE_RECORD,
    OPTIONS,
    OUTPUT,
    TAKE_NONE,
    VERDICT,
    Settings,
    flag,
)

# Listed by what is allowed, so that a new option is refused until it is known to be right.
SOUND_GROUPS = (VERDICT, BOOTSTRAP, OUTPUT, FOR_THE_RECORD)
SOUND_OPTIONS = {
    *("models", "reference", "labels", "label", "score", "id", "positive", "negative", "where"),
    *("lower_is_positive", "missing", "database", "fetch"),
    *("threshold", "budget", "at_recall", "at_fpr"),
    *("cluster", "weight", "prevalence", "slice", "guard", "period"),
}


def check_options(settings: Settings) -> None:
    for field in fields(settings):
        name = field.name
        if name not in OPTIONS or name in SOUND_OPTIONS or OPTIONS[name].group in SOUND_GROUPS:
            continue
        if (
            settings.column(name) if name in TAKE_NONE else getattr(settings, name)
        ) != field.default:
            raise not_for_a_sample(flag(name), "Leave it out")


def not_for_a_sample(what: str, remedy: str) -> ComparerError:
    return ComparerError(
        f"{what} cannot be used on a table that is large enough to be sampled. {remedy}, keep "
        "fewer rows with --where, or fetch them all with a larger --fetch."
    )


def has_copies(source: str) -> ComparerError:
    return ComparerError(
        f"{source}: many rows are exactly alike and have no id, so they cannot be sampled one by "
        "one. Add an id column and name it with --id."
    )


def table_changed() -> ComparerError:
    return ComparerError(
        "The table gave other rows from one query to the next. Compare on a table or a snapshot "
        "that stays as it is, and on no view that draws random numbers."
    )
