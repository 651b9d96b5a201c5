"""How numbers and users' text are written, in every format."""

import math
import re
import unicodedata
from collections.abc import Sequence

UNDEFINED = "n/a"
MINUS = "−"
# A name in a sentence, fenced as in CommonMark, so that each writer can tell it from our words.
QUOTED = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_TEXT_DIRECTION = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def visible(text: str) -> str:
    """The text, with the characters that would act instead of show spelled out."""
    return "".join(
        char.encode("unicode_escape").decode()
        if unicodedata.category(char) in {"Cc", "Cs", "Cn", "Zl", "Zp"} or char in _TEXT_DIRECTION
        else char
        for char in text
    )


def quoted(name: str) -> str:
    text = visible(name) or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def listed(items: Sequence[str], most: int = 6, joiner: str = "and") -> str:
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f" {joiner} ".join([", ".join(items[:-1]), items[-1]] if len(items) > 1 else items)


def names(items: Sequence[str], most: int = 6, joiner: str = "and") -> str:
    return listed([quoted(item) for item in items], most, joiner)


def outcome_word(outcome: str) -> str:
    return outcome.replace("_", "-")


def shown(values: Sequence[str], most: int = 12) -> str:
    """Values from a file, for an error message."""
    return listed([repr(value[:60]) for value in values], most) or "none"


def decimal(value: float | None, places: int = 3) -> str:
    """Rounded, but never to a false 0 or 1."""
    if value is None:
        return UNDEFINED
    size = abs(value)
    gap = min(size, abs(1 - size)) if size < 1 else 0
    if size >= 10:
        places = 0 if size >= 1000 else min(places, 1)
    elif gap > 1e-12:
        places = max(places, math.ceil(-math.log10(gap)) + (size < 0.5))
    return (MINUS if value < -1e-12 else "") + f"{size:,.{places}f}"


def signed(value: float | None) -> str:
    return ("+" if value is not None and value > 1e-12 else "") + decimal(value)


def count(value: float | None) -> str:
    """Cases. Ties and weights make fractions of them, which only small counts show."""
    if value is None:
        return UNDEFINED
    if 1e-9 < abs(value) < 0.05:  # never a false 0
        return decimal(value, 1)
    text = f"{abs(value):,.{int(abs(value) < 10)}f}".removesuffix(".0")
    return MINUS + text if value < 0 and text != "0" else text


def whole(value: float | None) -> str:
    """The end of a range of cases: no fraction, unless rounding would make it a false 0."""
    return count(round(value) if value is not None and abs(value) >= 1 else value)


def counted(value: float, noun: str) -> str:
    return f"{count(value)} {noun}{'' if count(value) == '1' else 's'}"


def percent(value: float | None) -> str:
    if value is None:
        return UNDEFINED
    gap = 100 * min(value, 1 - value)
    places = max(1, math.ceil(-math.log10(gap)) + 1) if 1e-10 < gap < 1 else 1
    return f"{100 * value:.{places}f}".rstrip("0").rstrip(".") + "%"


def exact(value: float | str | None) -> str:
    """A setting or a threshold, in the fewest digits that give the same number back."""
    return UNDEFINED if value is None else repr(float(value)).removesuffix(".0")


def p_value(value: float | None) -> str:
    if value is None:
        return UNDEFINED
    # Rounded up, so that a p just above 0.05 is never shown as 0.050.
    return "<0.001" if value < 0.0005 else f"{math.ceil(value * 1000 - 1e-9) / 1000:.3f}"


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
