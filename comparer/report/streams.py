"""Writing to standard streams, which may be full or closed."""

from pathlib import Path
from typing import TextIO

STANDARD_OUTPUT = Path("-")


def say(text: str, stream: TextIO | None) -> str | None:
    """Prints a line. Returns why it could not, unless the reader left, as `| head` does."""
    if stream is None or stream.closed:
        return "the stream is closed"
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        return None
    except OSError as error:
        return error.strerror or str(error)
    return None
