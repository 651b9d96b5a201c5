"""One error for whatever a format's library raises on a file that it cannot read."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from comparer.errors import ComparerError

DAMAGE = (
    OSError,
    EOFError,
    UnicodeError,
    pa.ArrowException,
    lzma.LZMAError,
    zipfile.BadZipFile,
    zlib.error,
)


@contextmanager
def reading(path: Path, *other_damage: type[Exception]) -> Iterator[None]:
    try:
        yield
    except ComparerError:
        raise
    except FileNotFoundError:
        raise ComparerError(f"{path}: no such file. Check the path.") from None
    except DAMAGE + other_damage as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise ComparerError(
            f"{path}: cannot be read: {cause.rstrip('.')}. "
            "Check that it is whole, and is what its extension says."
        ) from None
