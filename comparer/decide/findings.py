"""Something that a reader should know, as a code and the facts that its sentence needs."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Finding:
    code: str
    facts: dict[str, Any] = field(default_factory=dict)
    level: Literal["warning", "note"] = "warning"
