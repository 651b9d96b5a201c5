"""The settings, and the command that would give them again."""

import shlex
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from comparer.document import types as doc
from comparer.inputs.database.secrets import redacted
from comparer.options.settings import OPTIONS, OUTPUT, Settings, flag
from comparer.phrasing import exact


def command_line(
    inputs: list[doc.Input], settings: Settings, subcommand: str = "", *more: str
) -> str | None:
    if not (files := [each.file for each in inputs]):
        return None
    words = ["comparer", subcommand] if subcommand else ["comparer"]
    for model, file in zip(settings.models, files, strict=False):
        word = f"{model.name}={file}" if model.name else file
        words.append(
            f"./{word}" if not model.name and (word.startswith("-") or word == "audit") else word
        )
    if settings.labels:
        words += _option("labels", files[-1])
    for setting in settings_as_typed(settings):
        if getattr(settings, setting.name) is True:
            words.append(flag(setting.name))
        elif setting.source != "default":
            words += [word for value in setting.values for word in _option(setting.name, value)]
    return shlex.join([*words, *more])


def _option(name: str, value: str) -> list[str]:
    return [f"{flag(name)}={value}"] if value.startswith("-") else [flag(name), value]


def settings_as_typed(settings: Settings) -> list[doc.Setting]:
    """Those that bear on the contents. Files are listed apart, without their folders."""
    listed = []
    for field in fields(settings):
        name, value = field.name, getattr(settings, field.name)
        if not _is_listed(name, value, field.default):
            continue
        value = redacted(value) if name == "database" else value
        values = _as_typed(value, OPTIONS[name].repeats)
        if name in settings.from_config:
            listed.append(doc.Setting(name, values, "config"))
        else:
            listed.append(
                doc.Setting(name, values, "default" if value == field.default else "given")
            )
    return listed


def _is_listed(name: str, value: Any, default: Any) -> bool:
    if name not in OPTIONS or name in ("models", "labels") or value in (None, ()) or value is False:
        return False
    return OPTIONS[name].group != OUTPUT or (name == "audience" and value != default)


def _as_typed(value: Any, repeats: bool) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{name}={exact(each)}" if name else exact(each) for name, each in value.items()]
    if isinstance(value, tuple):
        return list(value) if repeats else [":".join(map(_typed, value))]
    return [_typed(value)]


def _typed(value: Any) -> str:
    return exact(value) if isinstance(value, float) else str(value)
