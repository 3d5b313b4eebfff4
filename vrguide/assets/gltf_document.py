"""Opens the container of a glTF file: the GLB chunks, the JSON, and the bytes that it refers to."""

import base64
import json
import os
import re
import stat
import struct
import unicodedata
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
from numpy.typing import NDArray

from vrguide.assets import gltf_codes as codes
from vrguide.assets.gltf_compression import DRACO, MESHOPT, unpack_meshopt
from vrguide.assets.gltf_json import EXPORT_AGAIN, MAKE_SMALLER, Entry
from vrguide.errors import InputError

LARGEST_FILE = 2**31  # bytes, for a model and for each file that it names
LARGEST_DECODED = 2**32  # bytes in all, since a small file can name one big array many times

_READ_EXTENSIONS = {
    DRACO,
    *MESHOPT,
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
}
_COMPRESSIONS = {"KHR_texture_basisu": "KTX2 (Basis Universal)"}
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_KEEP_BESIDE = "Put the file in the model's folder and name it by a relative path, or export one .glb."


def read_file(path: Path, remedy: str) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(path, "this is not a file", remedy)
        if status.st_size > LARGEST_FILE:
            raise InputError(path, f"the file is larger than {LARGEST_FILE >> 30} GiB", MAKE_SMALLER)
        return path.read_bytes()
    except OSError as error:
        raise InputError(path, f"cannot read the file ({error.strerror})", remedy) from error


class Document:
    """`folder` is where the files named by relative URIs lie; None if the model must be whole by itself."""

    def __init__(self, data: bytes, place: str, folder: Path | None) -> None:
        text, self._binary = _split_glb(data, place) if data[:4] == codes.GLB_MAGIC else (data, None)
        self.root = _parse_json(text, place)
        _check_supported(self.root)
        self._folder = folder
        self._lists: dict[str, list[Entry]] = {}
        self._buffers: dict[int, memoryview] = {}
        self._unpacked: dict[str, memoryview] = {}
        self._decoded = 0

    def entries(self, kind: str) -> list[Entry]:
        if kind not in self._lists:
            self._lists[kind] = self.root.children(kind)
        return self._lists[kind]

    def follow(self, entry: Entry, key: str, kind: str) -> Entry:
        """The entry of the top-level list `kind` that `entry[key]` refers to."""
        entries = self.entries(kind)
        return entries[entry.index(key, len(entries))]

    def reserve(self, entry: Entry, size: int) -> None:
        """Counts `size` bytes against the limit, before they are allocated."""
        self.check_room(entry, size)
        self._decoded += size

    def check_room(self, entry: Entry, size: int) -> None:
        if self._decoded + size > LARGEST_DECODED:
            raise entry.error(
                f"the model needs more than {LARGEST_DECODED >> 30} GiB of memory", MAKE_SMALLER
            )

    def requires(self, extension: str) -> bool:
        """Otherwise the file holds a plain copy of whatever that extension packs."""
        return extension in self.root.texts("extensionsRequired")

    def view_bytes(self, view: Entry) -> memoryview:
        for name in MESHOPT:
            if (packed := view.extension(name)).fields and self.requires(name):
                if view.path not in self._unpacked:
                    self.reserve(packed, packed.whole("count") * packed.whole("byteStride"))
                    self._unpacked[view.path] = unpack_meshopt(packed, self._stored_bytes(packed))
                return self._unpacked[view.path]
        return self._stored_bytes(view)

    def add_accessor(self, like: Entry, values: NDArray[Any]) -> int:
        """For unpacked (count, width) values, to be read as `like` says. Returns its number."""
        kind = np.dtype(codes.COMPONENT_TYPES[like.choice("componentType", codes.COMPONENT_TYPES)])
        self.reserve(like, values.size * kind.itemsize)
        views, accessors = self.entries("bufferViews"), self.entries("accessors")
        buffers = self.entries("buffers")
        with np.errstate(invalid="ignore"):
            self._buffers[len(buffers)] = memoryview(values.astype(kind).tobytes())
        stored = {"buffer": len(buffers), "byteLength": values.size * kind.itemsize}
        fields = {**like.fields, "bufferView": len(views), "byteOffset": 0, "count": len(values)}
        buffers.append(like)
        views.append(Entry(stored, like.file, like.path))
        accessors.append(Entry(fields, like.file, like.path))
        return len(accessors) - 1

    def _stored_bytes(self, view: Entry) -> memoryview:
        buffer = self._buffer(view.index("buffer", len(self.entries("buffers"))))
        start = view.whole("byteOffset", 0)
        end = start + view.whole("byteLength")
        if end > len(buffer):
            raise view.error(f"it ends at byte {end}, but its buffer has only {len(buffer)}")
        return buffer[start:end]

    def uri_bytes(self, entry: Entry) -> bytes:
        uri = entry.text("uri")
        if uri[:5].lower() == "data:":
            return _decode_data_uri(entry, uri)
        data = read_file(self._locate(entry, uri), f"{self.root.file} needs it: keep the two together.")
        self.reserve(entry, len(data))
        return data

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            entry = self.entries("buffers")[index]
            if "uri" in entry:
                self._buffers[index] = memoryview(self.uri_bytes(entry))
            elif index == 0 and self._binary is not None:
                self._buffers[index] = self._binary
            else:
                raise entry.error("the buffer has no data")
        return self._buffers[index]

    def _locate(self, entry: Entry, uri: str) -> Path:
        if _SCHEME.match(uri) or uri.startswith("//"):
            raise entry.error(f"{uri[:80]!r} is not a relative path, and nothing is fetched", _KEEP_BESIDE)
        if self._folder is None:
            raise entry.error(f"it needs the separate file {uri[:80]!r}", "Export the model as one .glb.")
        name = unquote(uri).replace("\\", "/")
        # Exporters forget to escape "%", and macOS stores accents decomposed.
        spellings = [name, uri, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)]
        folder = self._folder.resolve()
        try:
            paths = [Path(os.path.realpath(folder / spelling)) for spelling in spellings]
            inside = [path for path in paths if path.is_relative_to(folder)]
            if paths[0] not in inside:
                raise entry.error(f"{uri[:80]!r} lies outside the model's folder", _KEEP_BESIDE)
            return next((path for path in inside if path.exists()), paths[0])
        except (OSError, ValueError) as error:
            raise entry.error(f"{uri[:80]!r} cannot be a file name", _KEEP_BESIDE) from error


def _split_glb(data: bytes, place: str) -> tuple[bytes, memoryview | None]:
    cut_short = InputError(place, "the file is cut short", "Copy or export it again.")
    if len(data) < 20:
        raise cut_short
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise InputError(place, f"this is binary glTF {version}, not 2", EXPORT_AGAIN)
    if length > len(data):
        raise cut_short
    chunks: dict[bytes, memoryview] = {}
    start = 12
    for _ in (codes.JSON_CHUNK, codes.BINARY_CHUNK):  # the format puts these two before any others
        if start + 8 <= length:
            size, kind = struct.unpack_from("<I4s", data, start)
            if start + 8 + size > length:
                raise cut_short
            chunks[kind] = memoryview(data)[start + 8 : start + 8 + size]
            start += 8 + size
    if codes.JSON_CHUNK not in chunks:
        raise InputError(place, "the file has no JSON chunk", EXPORT_AGAIN)
    return bytes(chunks[codes.JSON_CHUNK]).rstrip(b"\0"), chunks.get(codes.BINARY_CHUNK)


def _parse_json(text: bytes, place: str) -> Entry:
    remedy = "Give a .glb or .gltf file; Blender converts most other formats."
    try:
        fields = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(place, f"this is not glTF ({error.msg} in line {error.lineno})", remedy) from error
    except (ValueError, RecursionError) as error:
        raise InputError(place, "this is not glTF", remedy) from error
    if not isinstance(fields, dict) or "asset" not in fields:
        raise InputError(place, "this is JSON, but not glTF", remedy)
    return Entry(fields, place)


def _check_supported(root: Entry) -> None:
    version = root.child("asset").text("version")
    if version.partition(".")[0] != "2":
        raise root.error(f"this is glTF {version[:20] or 'without a version'}, not 2.0")
    for name in root.texts("extensionsRequired"):
        if name in _COMPRESSIONS:
            raise root.error(
                f"it is compressed with {_COMPRESSIONS[name]} ({name}), which vrguide cannot unpack",
                "Export it again with compression turned off.",
            )
        # Any other material extension only refines a look for which the core material stands in.
        if name not in _READ_EXTENSIONS and not name.startswith("KHR_materials_"):
            raise root.error(f"it needs the extension {name[:80]}", "Export it again without that extension.")


def _decode_data_uri(entry: Entry, uri: str) -> bytes:
    header, _, payload = uri.partition(",")
    try:
        data = unquote_to_bytes(payload)
        return base64.b64decode(data + b"==") if header.endswith(";base64") else data
    except ValueError as error:
        raise entry.error("its embedded data is damaged") from error
