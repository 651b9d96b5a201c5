import json

from comparer.document.types import as_json
from comparer.report.edition import Edition


def render(edition: Edition) -> bytes:
    return json.dumps(as_json(edition.report), indent=1, allow_nan=False).encode() + b"\n"
