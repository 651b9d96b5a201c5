from collections.abc import Iterable
from difflib import get_close_matches


class ComparerError(ValueError):
    """A wrong call or unusable input. The message names the place and the remedy."""


def suggestion(given: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing if no known word is near."""
    near = get_close_matches(given, list(known), n=1)
    return f" Did you mean {near[0]!r}?" if near else ""


class ComparerWarning(UserWarning):
    """The work is done, with a flaw that the user can mend."""
