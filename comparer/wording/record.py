"""What a reviewer files: what was declared, what must stay true, and how to run it again."""

from datetime import UTC, datetime

from comparer.document import types as doc
from comparer.options.settings import RECORD, Settings
from comparer.phrasing import count, counted, percent, quoted
from comparer.wording.command import command_line
from comparer.wording.verdict import threshold_of

DEFAULT_TITLE = "Model comparison"


def record(comparison: doc.Comparison, settings: Settings) -> doc.Record:
    values = {name.replace("_", " "): getattr(settings, name) for name in RECORD}
    return doc.Record(
        settings.title or DEFAULT_TITLE,
        {name: value for name, value in values.items() if value},
        [name for name, value in values.items() if not value],
        _must_stay_true(comparison),
        command_line(comparison.inputs, settings),
        datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC") if settings.timestamp else None,
    )


def _must_stay_true(comparison: doc.Comparison) -> list[str]:
    data = comparison.data
    share = percent(data.restated_prevalence or data.prevalence)
    on_average = ", on average over the tasks" * bool(comparison.tasks)
    about = (
        f"about {share} of the rows{on_average}" if data.prevalence else "as common as they are now"
    )
    rows = (
        f"in {count(data.population)} rows"
        if data.prevalence and not data.unpaired
        else "in as much traffic as it scored here"
    )
    conditions = [f"True cases remain {about}. Precision falls as they get rarer."]
    model = next(each for each in comparison.models if each.name == comparison.recommended)
    if model.confusion and model.rounded_threshold:
        conditions.append(
            f"At its threshold of {threshold_of(model)}, the workload of {quoted(model.name)} "
            f"stays near {counted(model.confusion.flagged, 'alert')} {rows}. At another workload, "
            "the other model may lead."
        )
    return [
        *conditions,
        "Cases are defined and labelled as they were here, whichever model flags them.",
        "No row had a part in training the model that scored it, or in choosing the candidates. "
        "If it had, the gain is overstated.",
    ]
