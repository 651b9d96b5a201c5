"""What a reviewer files: what was declared, what must stay true, and how to run it again."""

import shlex
from datetime import UTC, datetime

from comparer.document import types as doc
from comparer.options.settings import RECORD, Settings, flag
from comparer.phrasing import count, counted, percent, quoted
from comparer.wording.verdict import threshold_of

DEFAULT_TITLE = "Model comparison"


def record(comparison: doc.Comparison, settings: Settings) -> doc.Record:
    values = {name.replace("_", " "): getattr(settings, name) for name in RECORD}
    return doc.Record(
        settings.title or DEFAULT_TITLE,
        {name: value for name, value in values.items() if value},
        [name for name, value in values.items() if not value],
        _must_stay_true(comparison),
        _command(comparison, settings),
        datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC") if settings.timestamp else None,
    )


def _must_stay_true(comparison: doc.Comparison) -> list[str]:
    data = comparison.data
    share = percent(data.restated_prevalence or data.prevalence)
    on_average = ", on average over the tasks" * bool(comparison.tasks)
    conditions = [
        f"True cases remain about {share} of the rows{on_average}. Precision falls as they "
        "get rarer."
    ]
    model = next(each for each in comparison.models if each.name == comparison.recommended)
    if model.confusion and model.rounded_threshold:
        conditions.append(
            f"At its threshold of {threshold_of(model)}, the workload of "
            f"{quoted(model.name)} stays "
            f"near {counted(model.confusion.flagged, 'alert')} in {count(data.population)} "
            "rows. At "
            "another workload, the other model may lead."
        )
    return [
        *conditions,
        "Cases are defined and labelled as they were here, whichever model flags them.",
        "No row had a part in training the model that scored it, or in choosing the candidates. If "
        "it had, the gain is "
        "overstated.",
    ]


def _command(comparison: doc.Comparison, settings: Settings) -> str | None:
    if not (files := [each.file for each in comparison.inputs]):
        return None
    words = ["comparer"]
    for model, file in zip(settings.models, files, strict=False):
        word = f"{model.name}={file}" if model.name else file
        words.append(f"./{word}" if word.startswith("-") and not model.name else word)
    if settings.labels:
        words += _option("labels", files[-1])
    for setting in comparison.settings:
        if getattr(settings, setting.name) is True:
            words.append(flag(setting.name))
        elif setting.source != "default":
            words += [word for value in setting.values for word in _option(setting.name, value)]
    return shlex.join(words)


def _option(name: str, value: str) -> list[str]:
    return [f"{flag(name)}={value}"] if value.startswith("-") else [flag(name), value]
