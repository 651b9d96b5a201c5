"""Keeps compiled templates in memory. Compiling them is half of the time that a page takes."""

from functools import lru_cache

from jinja2.bccache import Bucket, BytecodeCache


class _InMemory(BytecodeCache):
    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


@lru_cache(maxsize=16)
def compiled_in(_vocabulary: tuple[tuple[str, str], ...]) -> BytecodeCache:
    """One for each vocabulary, since its words are compiled into the templates."""
    return _InMemory()
