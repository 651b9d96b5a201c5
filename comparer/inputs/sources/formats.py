"""From a path to a `Sheet`. The extension picks the reader."""

import bz2
import gzip
import hashlib
import lzma
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
from charset_normalizer import from_bytes

from comparer.errors import ComparerError
from comparer.inputs import capacity
from comparer.inputs.sources.sheet import HEAD_ROWS, Arrow, Sheet, make_sheet

COLUMNAR = {".parquet": "parquet", ".pq": "parquet", ".feather": "ipc", ".arrow": "ipc"}
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
RECORDS = {".json", ".jsonl", ".ndjson"}
BLOCK = 2**24


def read_sheet(path: Path, sheet: str | None = None) -> tuple[Sheet, str]:
    """The table, and the SHA-256 of the file (of a folder: of its parts, joined in order)."""
    suffix = path.suffix.lower()
    with _reading(path):
        path.stat()
        if path.is_dir() or suffix in COLUMNAR:
            return _read_columnar(path, COLUMNAR.get(suffix, "parquet"))
        if suffix in WORKBOOKS:
            from comparer.inputs.sources.workbook import read_workbook

            return read_workbook(path, sheet), _digest([path])
        return _read_text(path)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise ComparerError(f"{path}: no such file. Check the path.") from None
    except (
        OSError,
        EOFError,
        UnicodeError,
        pa.ArrowException,
        lzma.LZMAError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise ComparerError(
            f"{path}: cannot be read: {cause.rstrip('.')}. "
            "Check that it is whole, and is what its extension says."
        ) from None


def _digest(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            hashlib.file_digest(stream, lambda: digest)
    return digest.hexdigest()


def _read_columnar(path: Path, kind: str) -> tuple[Sheet, str]:
    import pyarrow.dataset

    dataset = pyarrow.dataset.dataset(path.absolute(), format=kind, partitioning="hive")
    names, rows = dataset.schema.names, dataset.count_rows()
    capacity.check_table(str(path), rows, 1)

    def load(index: int) -> Arrow:
        with _reading(path):
            return dataset.to_table({"only": pyarrow.dataset.field(names[index])}).column(0)

    head = dataset.head(HEAD_ROWS, batch_size=HEAD_ROWS, batch_readahead=0, fragment_readahead=0)
    sheet = make_sheet(str(path), names, rows, head, load)
    return sheet, _digest([Path(file) for file in sorted(dataset.files)])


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


def _read_text(path: Path) -> tuple[Sheet, str]:
    source, suffix, most = str(path), path.suffix.lower(), capacity.most_text_bytes()
    capacity.check_text(source, size := path.stat().st_size, most)
    with path.open("rb") as stream:
        data = _read_at_most(source, stream, most, max(size, BLOCK))
    digest = hashlib.sha256(data).hexdigest()
    if suffix in UNPACKERS:
        data = _read_at_most(source, UNPACKERS[suffix](pa.BufferReader(data)), most)
        suffix = Path(path.stem).suffix.lower()

    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None or "\0" in str(decoded)[:8]:
        raise ComparerError(
            f"{source}: not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 or, if it is "
            "Parquet, Feather, a workbook or compressed, give it that format's extension."
        )
    text = (data if decoded.encoding == "utf_8" else str(decoded).encode()).removeprefix(BOM_UTF8)
    del data, decoded
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if suffix in RECORDS:
        from comparer.inputs.sources.records import read_records

        return read_records(source, text.decode()), digest
    from comparer.inputs.sources.delimited import read_delimited

    return read_delimited(source, text), digest


def _read_at_most(source: str, stream: Any, most: int, at_once: int = BLOCK) -> bytes:
    blocks: list[bytes] = []
    while block := stream.read(at_once):
        blocks.append(block)
        capacity.check_text(source, sum(map(len, blocks)), most)
    return b"".join(blocks)
