"""Keeps a URL's user, password and tokens out of reports and messages."""

import re
from urllib.parse import unquote

HIDDEN = "***"
FILE_ENGINES = ("", "duckdb", "sqlite")
SEPARATORS = r"[\s:/@?&;=#\[\]]+"


def redacted(url: str) -> str:
    """The engine, host and database, or a database file's name."""
    scheme, place, _ = _split(url)
    if scheme in FILE_ENGINES and place.startswith("/"):
        place = place.rpartition("/")[2]
    return f"{scheme}://{place}" if scheme else place


def scrubbed(message: str, url: str) -> str:
    """Piece by piece, since a driver that misreads a URL quotes only part of the password."""
    secret = _split(url)[2]
    pieces = {*re.split(SEPARATORS, secret), *re.split(SEPARATORS, unquote(secret))} - {""}
    message = message.replace(url, redacted(url)) if url else message
    for piece in sorted(pieces, key=len, reverse=True):
        alone = re.escape(piece) if len(piece) > 5 else rf"(?<![^\W_]){re.escape(piece)}(?![^\W_])"
        message = re.sub(alone, HIDDEN, message, flags=re.IGNORECASE)
    return message


def _split(url: str) -> tuple[str, str, str]:
    """The scheme, what may be shown, and what may not."""
    start = re.match(r"([\w+]+)://", url)
    scheme, rest = (start[1], url[start.end() :]) if start else ("", url)
    login, _, after = rest.rpartition("@")
    if re.search(r"[?;=]", login):  # the @ may be within a token, so nothing is safe to show
        return scheme, HIDDEN, rest
    place, *options = re.split(r"[?;#&]|\s*\b\w+\s*=", after, maxsplit=1)
    values = re.sub(r"(^|[&;\s])\w+=", " ", "".join(options))
    return scheme, place, f"{login} {values}"
