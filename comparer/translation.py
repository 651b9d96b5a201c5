"""Puts our phrases into an audience's words. Users' text, between backticks, is left alone."""

import re
from collections.abc import Mapping
from functools import lru_cache

from comparer.phrasing import QUOTED


def translated(text: str, vocabulary: Mapping[str, str]) -> str:
    """The longest phrase wins. Its capital, its plural in -s and its article carry over."""
    if not vocabulary:
        return text
    pattern, phrases = _compiled(tuple(vocabulary.items()))

    def reworded(found: re.Match[str]) -> str:
        ours, article = found["phrase"], found["article"]
        if ours is None:
            return found[0]
        theirs = phrases.get(ours.lower(), ours)
        if theirs.lower() == ours.lower():
            return found[0]
        if ours[0].isupper():
            theirs = theirs[0].upper() + theirs[1:]
        if article:
            theirs = f"{article[0]}{'n' * (theirs[0].lower() in 'aeiou')} {theirs}"
        return theirs + found["plural"]

    return pattern.sub(reworded, text)


@lru_cache(maxsize=8)
def _compiled(entries: tuple[tuple[str, str], ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    # The audience's own phrases stand for themselves, so that translating twice does no harm.
    phrases = {theirs.lower(): theirs for _, theirs in entries if theirs}
    phrases |= {ours.lower(): theirs for ours, theirs in entries if ours and theirs}
    choices = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    # A hyphen joins the words of an option, such as --at-recall.
    phrase = rf"(?<![\w-])(?:(?P<article>an?) )?(?P<phrase>{choices})(?P<plural>s?)(?![\w-])"
    return re.compile(f"{QUOTED.pattern}|{phrase}", re.IGNORECASE), phrases
