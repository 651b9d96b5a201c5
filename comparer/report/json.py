import json

from comparer.document.types import Report, as_json
from comparer.options.settings import Settings


def render(report: Report, _: Settings) -> bytes:
    return json.dumps(as_json(report), indent=1, allow_nan=False).encode() + b"\n"
