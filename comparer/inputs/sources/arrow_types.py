"""Arrow's rarer types, as the plain ones that its kernels take."""

import json
from collections.abc import Mapping
from uuid import UUID

import pyarrow as pa

from comparer.inputs.sources.sheet import Arrow, text_column

INTERVALS = {"right": "({}, {}]", "left": "[{}, {})", "both": "[{}, {}]", "neither": "({}, {})"}


def plain_values(values: Arrow, metadata: Mapping[bytes, bytes] | None = None) -> Arrow:
    """`metadata` is the field's, which names an extension type that nothing has registered."""
    kind = values.type
    if pa.types.is_dictionary(kind):
        chunks = [
            pa.DictionaryArray.from_arrays(
                chunk.indices.cast(pa.int32()),
                plain_values(pa.chunked_array([chunk.dictionary])).combine_chunks(),
                ordered=kind.ordered,
            )
            for chunk in values.chunks
        ]
        return pa.chunked_array(chunks) if chunks else values
    if kind == pa.string_view():
        return values.cast(pa.large_string())

    extension = (metadata or {}).get(b"ARROW:extension:name", b"").decode()
    details = (metadata or {}).get(b"ARROW:extension:metadata", b"")
    if isinstance(kind, pa.BaseExtensionType):
        extension = kind.extension_name
        details = kind.__arrow_ext_serialize__() if isinstance(kind, pa.ExtensionType) else b""
        values = pa.chunked_array([chunk.storage for chunk in values.chunks], kind.storage_type)
    if extension == "pandas.period":
        return _periods(values, json.loads(details)["freq"])
    if extension == "pandas.interval":
        spell = INTERVALS[json.loads(details)["closed"]].format
        return text_column([[ends and spell(*ends.values()) for ends in values.to_pylist()]])
    if values.type == pa.binary(16):
        return text_column([[each and str(UUID(bytes=each)) for each in values.to_pylist()]])
    return values


def _periods(ordinals: Arrow, frequency: str) -> Arrow:
    import pandas as pd

    distinct = ordinals.combine_chunks().dictionary_encode()
    names = [str(pd.Period(ordinal=n, freq=frequency)) for n in distinct.dictionary.to_pylist()]
    return text_column([names]).take(distinct.indices)
