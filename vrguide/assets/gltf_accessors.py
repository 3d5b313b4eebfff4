"""Decodes accessors: interleaved, quantised and sparse ones alike become plain arrays."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrguide.assets import gltf_codes as codes
from vrguide.assets.gltf_document import Document
from vrguide.assets.gltf_json import LARGEST_NUMBER, MAKE_SMALLER, Entry
from vrguide.space import Floats, Ints

LONGEST_ACCESSOR = 60_000_000  # elements: the indices of twenty million triangles
_UNSIGNED_TYPES = [code for code, name in codes.COMPONENT_TYPES.items() if np.dtype(name).kind == "u"]


def read_floats(document: Document, user: Entry, key: str, widths: Collection[int]) -> Floats:
    """(count, width) float32 from the accessor that `user[key]` refers to."""
    accessor = document.follow(user, key, "accessors")
    stored = _read(document, accessor, widths, codes.COMPONENT_TYPES)
    if stored.dtype.kind == "f" and not (
        np.isfinite(stored).all() and np.abs(stored).max() <= LARGEST_NUMBER
    ):
        raise accessor.error(f"its {key} values include NaN, infinity or an absurdly large number")
    values = stored.astype(np.float32)
    if stored.dtype.kind != "f" and accessor.flag("normalized", False):
        values = np.maximum(values / np.float32(np.iinfo(stored.dtype).max), np.float32(-1))
    return values


def read_indices(document: Document, user: Entry, key: str, width: int) -> Ints:
    """(count, width) int64."""
    accessor = document.follow(user, key, "accessors")
    return _read(document, accessor, [width], _UNSIGNED_TYPES).astype(np.int64)


def element_count(accessor: Entry) -> int:
    if (count := accessor.whole("count")) > LONGEST_ACCESSOR:
        raise accessor.error(f"it has {count:,} elements; the limit is {LONGEST_ACCESSOR:,}", MAKE_SMALLER)
    return count


def _read(
    document: Document, accessor: Entry, widths: Collection[int], kinds: Collection[int]
) -> NDArray[Any]:
    width = codes.WIDTHS[accessor.choice("type", [name for name, w in codes.WIDTHS.items() if w in widths])]
    kind = np.dtype(codes.COMPONENT_TYPES[accessor.choice("componentType", kinds)])
    if (count := element_count(accessor)) == 0:
        raise accessor.error("it has no elements")
    document.reserve(accessor, count * width * 4)
    if "bufferView" in accessor:
        values = _elements(document, accessor, kind, count, width)
    else:
        values = np.zeros((count, width), kind)
    if "sparse" in accessor:
        values = values.copy()
        _apply_sparse(document, accessor.child("sparse"), values)
    return values


def _apply_sparse(document: Document, sparse: Entry, values: NDArray[Any]) -> None:
    changed, indices = sparse.whole("count"), sparse.child("indices")
    if changed:
        kind = np.dtype(codes.COMPONENT_TYPES[indices.choice("componentType", _UNSIGNED_TYPES)])
        places = _elements(document, indices, kind, changed, 1)[:, 0]
        if places.max() >= len(values):
            raise sparse.error(f"it changes element {places.max()}, but there are only {len(values)}")
        values[places] = _elements(document, sparse.child("values"), values.dtype, changed, values.shape[1])


def _elements(document: Document, entry: Entry, kind: np.dtype[Any], count: int, width: int) -> NDArray[Any]:
    view = document.follow(entry, "bufferView", "bufferViews")
    data, size = document.view_bytes(view), kind.itemsize * width
    start, stride = entry.whole("byteOffset", 0), view.whole("byteStride", 0) or size
    if stride < size:
        raise view.error(f"its stride of {stride} bytes is less than an element's {size}")
    end = start + stride * (count - 1) + size
    if end > len(data):
        raise entry.error(f"its {count:,} elements need {end:,} bytes, but only {len(data):,} are there")
    return np.ndarray((count, width), kind, data, start, (stride, kind.itemsize))
