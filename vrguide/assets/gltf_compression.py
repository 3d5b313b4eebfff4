"""Unpacks Draco meshes and meshopt buffers."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrguide.assets.gltf_json import Entry
from vrguide.space import Ints

DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")

_MODES = ("ATTRIBUTES", "TRIANGLES", "INDICES")
_FILTERS = ("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR")


def unpack_meshopt(packed: Entry, data: memoryview) -> memoryview:
    """The bytes of a buffer view, from its extension object."""
    library = _library(packed, "meshopt", "meshopt")
    shape = packed.whole("count"), packed.whole("byteStride")
    mode, undone = packed.choice("mode", _MODES), packed.choice("filter", _FILTERS, "NONE")
    try:
        return memoryview(library.decode_gltf_buffer(bytes(data), *shape, mode, undone).tobytes())
    except (ValueError, RuntimeError) as error:
        raise packed.error("its meshopt data is damaged") from error


def unpack_draco(packed: Entry, data: memoryview) -> tuple[Ints, dict[str, NDArray[Any]]]:
    """Triangles (T, 3), and each attribute's values by its glTF name."""
    library, attributes = _library(packed, "DracoPy", "Draco"), packed.child("attributes")
    numbers = {name: attributes.whole(name) for name in attributes.fields}
    try:
        mesh = library.decode(bytes(data))
        values = {each["unique_id"]: each["data"] for each in mesh.attributes}
        return np.asarray(mesh.faces), {name: np.asarray(values[number]) for name, number in numbers.items()}
    except Exception as error:  # DracoPy's own errors have no other base
        raise packed.error("its Draco data is damaged") from error


def _library(packed: Entry, module: str, compression: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise packed.error(
            f"it is compressed with {compression}, whose library is not installed",
            'Run: pip install "vrguide[editor]". Or export it again with compression turned off.',
        ) from None
