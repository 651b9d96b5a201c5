"""Puts the templates' own text into the audience's words, before any value is filled in."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import escape

from comparer.translation import translated

# A value may stand within a tag, and so cut it in two.
_TAG = re.compile(r"(<[^<>]*>?|^[^<>]*>)")


def rewording(vocabulary: Mapping[str, str], overrides: Path | None) -> type[Extension]:
    """A house template is its owner's text, and is left as it is."""
    escaped = {ours: str(escape(theirs)) for ours, theirs in vocabulary.items()}

    def reworded(html: str) -> str:
        parts = _TAG.split(html)
        parts[::2] = [translated(text, escaped) for text in parts[::2]]
        return "".join(parts)

    class Rewording(Extension):
        def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
            name = stream.name or ""
            is_ours = name.endswith(".html") and not (overrides and (overrides / name).exists())
            for token in stream:
                is_text = is_ours and token.type == "data"
                yield token._replace(value=reworded(token.value)) if is_text else token

    return Rewording
