import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from comparer.inputs.roles.id_columns import Ids
from comparer.inputs.sources.sheet import Column
from comparer.inputs.study.ids import id_codes, in_order

PARTS = st.text("ab7é", max_size=3)


def column(values):
    whole = pa.array(["skipped", *values], pa.large_string())[1:]
    chunked = pa.chunked_array([whole[:2], whole[2:2], whole[2:]])
    return Column("file", "id", chunked, lambda: chunked, str)


@given(st.lists(st.lists(st.tuples(PARTS, PARTS), min_size=1, max_size=40), min_size=1, max_size=3))
def test_codes_are_equal_exactly_where_compound_ids_are(files):
    columns = [[column(part) for part in zip(*rows, strict=True)] for rows in files]
    codes = np.concatenate(id_codes(Ids(columns, "stated"))).tolist()
    ids = [row for rows in files for row in rows]
    assert len(set(ids)) == len(set(codes)) == len(set(zip(ids, codes, strict=True)))


DIGITS = st.text("07", min_size=1, max_size=2) | st.sampled_from(["9" * 18, "9" * 19, "-0", "²"])


@given(st.lists(st.lists(DIGITS, min_size=1, max_size=4), min_size=1, max_size=3))
def test_ids_of_digits_are_equal_only_where_they_are_spelt_alike(files):
    codes = np.concatenate(id_codes(Ids([[column(rows)] for rows in files], "stated"))).tolist()
    ids = [row for rows in files for row in rows]
    assert len(set(ids)) == len(set(codes)) == len(set(zip(ids, codes, strict=True)))


@given(st.lists(st.integers(-(2**63), 2**63 - 1) | st.integers(-9, 9), min_size=1), st.booleans())
def test_integers_of_any_range_are_sorted(values, narrow):
    codes = np.array(values).astype(np.int8 if narrow else np.int64)
    order, ordered = in_order(codes)
    assert sorted(order) == list(range(len(codes)))
    assert ordered.tolist() == codes[order].tolist() == sorted(codes.tolist())
