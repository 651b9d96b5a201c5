"""Text files, packed or not."""

import bz2
import codecs
import gzip
import hashlib
import lzma
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa

from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.sources.sheet import NoRowsError, Sheet

RECORDS = {".json", ".jsonl", ".ndjson"}
BLOCK = 2**24


def _only_member(stream: Any) -> Any:
    archive = zipfile.ZipFile(stream)
    files = [each for each in archive.infolist() if not each.is_dir()]
    files = [each for each in files if not each.filename.startswith("__MACOSX")]
    if len(files) != 1 or files[0].flag_bits & 1:
        raise zipfile.BadZipFile("the archive must hold one file, without a password")
    return archive.open(files[0])


UNPACKERS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
    ".zst": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}


def unpacked_name(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() in UNPACKERS else path.name)


def read_text(path: Path) -> tuple[Sheet, str]:
    """The table, and the file's SHA-256."""
    from bs4.dammit import UnicodeDammit

    source, most = str(path), capacity.most_text_bytes()
    capacity.check_text(source, size := path.stat().st_size, most)
    with path.open("rb") as stream:
        data = _read_at_most(source, stream, most, max(size, BLOCK))
    digest = hashlib.sha256(data).hexdigest()
    if unpack := UNPACKERS.get(path.suffix.lower()):
        data = _read_at_most(source, unpack(pa.BufferReader(data)), most)
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise NoRowsError(f"{source}: the file is empty. Check the export that wrote it.")

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    del data
    if "\0" in text[:1000]:
        raise ComparerError(
            f"{source}: not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 or, if it is "
            "Parquet, Feather, a workbook or compressed, give it that format's extension."
        )
    if unpacked_name(path).suffix.lower() in RECORDS:
        from comparer.inputs.sources.records import read_records

        return read_records(source, text), digest
    from comparer.inputs.sources.delimited import read_delimited

    utf8 = text.encode()
    del text
    return read_delimited(source, utf8), digest


def _read_at_most(source: str, stream: Any, most: int, at_once: int = BLOCK) -> bytes:
    blocks: list[bytes] = []
    while block := stream.read(at_once):
        blocks.append(block)
        capacity.check_text(source, sum(map(len, blocks)), most)
    return b"".join(blocks)
