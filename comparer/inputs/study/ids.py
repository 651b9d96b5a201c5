"""Ids as integers that are equal exactly where the ids are."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from comparer.arrays import Ints, in_threads
from comparer.inputs.cells.categories import as_text, encode
from comparer.inputs.roles.id_columns import Ids
from comparer.inputs.sources.sheet import Arrow, Column

# Text is numbered in buckets, which threads can share and whose hash tables fit the cache.
BUCKETS = 32
INTEGER_DIGITS = 18


def are_integers(ids: Ids) -> bool:
    """Such ids need not be turned into text."""
    return all(
        len(key) == 1 and pa.types.is_signed_integer(key[0].head.type) for key in ids.columns
    )


def id_codes(ids: Ids) -> list[Ints]:
    """For each sheet."""
    combined: list[Ints] = []
    for columns in zip(*ids.columns, strict=True):
        values = [column.load() for column in columns]
        if all(pa.types.is_signed_integer(each.type) and not each.null_count for each in values):
            if are_integers(ids):
                return [np.asarray(each.to_numpy()) for each in values]
            joined = _dense([each.to_numpy().astype(np.int64) for each in values])
        elif len(ids.columns[0]) == 1 and all(in_threads(_spells_integers, values)):
            return in_threads(lambda text: text.cast(pa.int64()).to_numpy(), values)
        else:
            texts = in_threads(lambda pair: _id_text(*pair, ids), zip(values, columns, strict=True))
            joined = _numbered([chunk for text in texts for chunk in text.chunks if len(chunk)])
        if combined:
            earlier = _dense(combined)
            joined = joined * (int(earlier.max()) + 1) + earlier
        combined = np.split(joined, np.cumsum([len(each) for each in values])[:-1])
    return combined


def _spells_integers(text: Arrow) -> bool:
    """Each in the one way that keeps 7 and 007 apart. Integers are paired much sooner."""
    if text.type not in (pa.string(), pa.large_string()) or text.null_count:
        return False
    if not pc.all(pc.ascii_is_decimal(text)).as_py():
        return False
    lengths = pc.binary_length(text)
    is_padded = pc.and_(pc.starts_with(text, "0"), pc.greater(lengths, 1))
    return pc.max(lengths).as_py() <= INTEGER_DIGITS and not pc.any(is_padded).as_py()


def _dense(parts: Sequence[Ints]) -> Ints:
    """The parts joined, and numbered from 0."""
    return np.asarray(encode(pa.array(np.concatenate(parts))).indices.to_numpy(), np.int64)


def in_order(codes: Ints) -> tuple[Ints, Ints]:
    """The rows by rising code, and their codes."""
    least, row_bits = int(codes.min()), len(codes).bit_length()
    if (int(codes.max()) - least) << row_bits >= 2**63:
        order = np.argsort(codes).astype(np.int32)
        return order, codes[order]
    # Sorting values is several times as fast as sorting indexes, so each carries its row.
    packed = np.subtract(codes, least, dtype=np.int64)
    packed <<= row_bits
    packed |= np.arange(len(codes), dtype=np.int32)
    packed.sort()
    order = packed.astype(np.int32)
    order &= 2**row_bits - 1
    packed >>= row_bits
    packed += least
    return order, packed


def _id_text(values: Arrow, column: Column, ids: Ids) -> Arrow:
    text = as_text(values, column)
    needed = ids.evidence in ("stated", "named") and len(ids.columns[0]) == 1
    if needed and (row := pc.index(text, "").as_py()) >= 0:
        raise column.error("no id. Fill it in, or remove the row if it holds no case.", row)
    return text


def _numbered(chunks: Sequence[Arrow]) -> Ints:
    starts = np.cumsum([0, *map(len, chunks)])
    split = in_threads(_into_buckets, chunks)
    codes = np.empty(starts[-1], np.int64)

    def number(bucket: int) -> None:
        parts = [each[bucket] for each in split]
        found = encode(pa.concat_arrays([text for _, text in parts])).indices.to_numpy()
        rows = np.concatenate([own + at for (own, _), at in zip(parts, starts, strict=False)])
        codes[rows] = found.astype(np.int64) * BUCKETS + bucket

    in_threads(number, range(BUCKETS))
    return codes


def _into_buckets(text: Arrow) -> list[tuple[Ints, Arrow]]:
    """Each bucket's rows and their text. The sum of its bytes picks a text's bucket."""
    _, offsets, data = text.buffers()
    bounds = np.frombuffer(offsets, np.int64)[text.offset :][: len(text) + 1]
    octets = np.frombuffer(data or b"", np.uint8)[: bounds[-1]]
    sums, filled = np.zeros(len(text), np.uint8), np.diff(bounds) > 0
    sums[filled] = np.add.reduceat(octets, bounds[:-1][filled], dtype=np.uint8) % BUCKETS
    order = np.argsort(sums, kind="stable")
    ordered, ends = text.take(order), np.searchsorted(sums[order], range(BUCKETS + 1))
    return [(order[start:stop], ordered[start:stop]) for start, stop in pairwise(ends)]
