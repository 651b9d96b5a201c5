"""Columns of ids, clusters, slices and periods: text, however it was stored."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from comparer import limits
from comparer.arrays import Bools, Ints
from comparer.inputs.sources.sheet import Arrow, Column

NO_VALUE = "(missing)"


@dataclass(frozen=True)
class Categories:
    codes: Ints
    names: Arrow
    """Distinct text; an empty cell is ''."""
    ordered: bool = False
    """Whether the names came in an order of their own, as pandas' ordered categories do."""

    def take(self, rows: Ints | Bools) -> Categories:
        return Categories(self.codes[rows], self.names, self.ordered)

    def renamed(self, names: Arrow) -> Categories:
        """With a new name for each old one. Those that now share a name become one."""
        merged = encode(names)
        return Categories(merged.indices.to_numpy()[self.codes], merged.dictionary, self.ordered)

    def compact(self) -> Categories:
        """Without unused names, and sorted, so that codes do not depend on the order of rows."""
        used = np.flatnonzero(np.bincount(self.codes, minlength=len(self.names)))
        if not self.ordered:
            used = used[pc.sort_indices(self.names.take(used)).to_numpy()]
        new_codes = np.zeros(len(self.names), np.int32)
        new_codes[used] = np.arange(len(used))
        return Categories(new_codes[self.codes], self.names.take(used), self.ordered)


def as_text(values: Arrow, column: Column) -> Arrow:
    """Trimmed text, with '' for null. The integer 7 and the float 7.0 both become '7'."""
    try:
        if pa.types.is_floating(values.type):
            values = values.cast(pa.float32()) if values.type == pa.float16() else values
            values = pc.if_else(pc.is_nan(values), None, values)
            whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 2.0**53))
            if pc.all(whole).as_py():
                values = values.cast(pa.int64())
        text = values.cast(pa.large_string())
    except pa.ArrowException:
        raise column.error(f"holds {values.type}, where plain values are needed.") from None
    return pc.utf8_trim_whitespace(text.fill_null("") if text.null_count else text)


def encode(values: Arrow) -> Arrow:
    encoded = pc.dictionary_encode(values, null_encoding="encode")
    return encoded.combine_chunks() if isinstance(encoded, pa.ChunkedArray) else encoded


def read_categories(column: Column) -> Categories:
    values, ordered = column.load(), False
    if pa.types.is_dictionary(values.type):
        ordered = values.type.ordered
        values = values.combine_chunks() if ordered else values.cast(values.type.value_type)
    if pa.types.is_nested(values.type) or pa.types.is_null(values.type):
        values = as_text(values, column)
    raw = values if ordered else encode(values)
    names, codes = raw.dictionary, raw.indices
    if codes.null_count:
        names, codes = (
            pa.concat_arrays([names, pa.nulls(1, names.type)]),
            codes.fill_null(len(names)),
        )
    found = Categories(codes.to_numpy(), names, ordered)
    return found.renamed(as_text(found.names, column))


def read_filled(column: Column, what: str) -> Categories:
    """For a role that no row can be without."""
    found = read_categories(column)
    if (empty := pc.index(found.names, "").as_py()) >= 0 and (rows := found.codes == empty).any():
        remedy = "Give the row one, of its own if need be." if what == "cluster" else "Fill it in."
        raise column.error(f"no {what}. {remedy}", int(rows.argmax()))
    return found


def rows_of_each(codes: Ints, count: int) -> list[Ints]:
    """For each code below `count`, its rows in order."""
    order = np.argsort(codes.astype(np.min_scalar_type(count)), kind="stable")
    return list(np.split(order, np.cumsum(np.bincount(codes, minlength=count))[:-1]))


def fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def read_slices(column: Column) -> Categories:
    """Values that differ only in case, Unicode form or a full stop get their commonest spelling."""
    found = read_categories(column)
    if len(found.names) > limits.SLICE_VALUES:
        raise column.error(
            f"{len(found.names):,} different values; the limit for a slice is "
            f"{limits.SLICE_VALUES:,}. Group them first."
        )
    names = [unicodedata.normalize("NFC", name) or NO_VALUE for name in found.names.to_pylist()]
    counts = np.bincount(found.codes, minlength=len(names))
    spellings: dict[str, str] = {}
    for _, name in sorted(zip(-counts, names, strict=True)):
        spellings.setdefault(fold(name).rstrip("."), name)
    commonest = pa.array([spellings[fold(name).rstrip(".")] for name in names], pa.large_string())
    return found.renamed(commonest)
