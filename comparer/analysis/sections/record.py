"""What a reviewer files: what was declared, what must stay true, and how to run it again."""

import shlex
from datetime import UTC, datetime

from comparer.analysis.evaluation import Evaluation
from comparer.document import types as doc
from comparer.options.settings import RECORD, flag
from comparer.phrasing import count, percent

DEFAULT_TITLE = "Model comparison"


def record(evaluation: Evaluation, comparison: doc.Comparison) -> doc.Record:
    settings, scope = evaluation.settings, evaluation.scope
    values = {name.replace("_", " "): getattr(settings, name) for name in RECORD}
    must_stay_true = [
        f"True cases remain about {percent(scope.prevalence)} of the rows. "
        "Precision falls as they get rarer.",
        "Cases are defined and labelled as they were here, whichever model flags them.",
    ]
    if settings.operating_point:
        must_stay_true.insert(
            1,
            f"The workload stays near {count(evaluation.workload)} alerts in "
            f"{count(scope.population)} rows. At another, the other model may lead.",
        )
    return doc.Record(
        settings.title or DEFAULT_TITLE,
        {name: value for name, value in values.items() if value},
        [name for name, value in values.items() if not value],
        must_stay_true,
        _command(evaluation, comparison),
        datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC") if settings.timestamp else None,
    )


def _command(evaluation: Evaluation, comparison: doc.Comparison) -> str | None:
    settings, files = evaluation.settings, [each.file for each in comparison.inputs]
    if not files:
        return None
    words = ["comparer"]
    for model, file in zip(settings.models, files, strict=False):
        word = f"{model.name}={file}" if model.name else file
        words.append(f"./{word}" if word.startswith("-") and not model.name else word)
    options = [("labels", files[-1])] if settings.labels else []
    options += [(s.name, v) for s in comparison.settings if s.source != "default" for v in s.values]
    for name, value in options:
        words += [f"{flag(name)}={value}"] if value.startswith("-") else [flag(name), value]
    return shlex.join(words)
