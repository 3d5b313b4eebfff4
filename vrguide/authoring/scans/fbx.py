"""Prepares an FBX file, binary or text, of version 7."""

import base64
import re
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vrguide.assets.placement import MOST_TRIANGLES
from vrguide.authoring.scans.pictures import bare_name
from vrguide.authoring.scans.prepared import Prepared, as_text, common_shift, numbers_in
from vrguide.files import decode
from vrguide.space import Floats

_MAGIC = b"Kaydara FBX Binary"
_FIRST_RECORD = 27
_WIDE_FROM = 7500  # the version that has 64-bit offsets
_DEEPEST = 64
_SCALARS = {b"Y": "<h", b"C": "<b", b"I": "<i", b"F": "<f", b"D": "<d", b"L": "<q"}
_MOST_NUMBERS = 9 * MOST_TRIANGLES
_TEXT_VERTICES = re.compile(
    r"(\sGeometry:[^\n]*\"Mesh\"\s*\{.*?\sVertices:\s*\*\d+\s*\{\s*a:)([^}]*)", re.DOTALL
)
_TEXT_IMAGE = re.compile(r'RelativeFilename:\s*"([^"\n]*)"\s*Content:\s*,?((?:\s*"[^"]*",?)+)')


@dataclass(slots=True)
class _Record:
    name: bytes
    count: int
    properties: bytes
    children: list["_Record"]
    closed: bool  # by an empty record

    def under(self, *names: bytes) -> Iterator["_Record"]:
        for child in self.children:
            if child.name == names[0]:
                yield from child.under(*names[1:]) if names[1:] else [child]

    def values(self) -> Iterator[bytes | float]:
        """Up to the first array."""
        data, at = self.properties, 0
        while (kind := data[at : at + 1]) in (*_SCALARS, b"S", b"R"):
            if kind in _SCALARS:
                yield struct.unpack_from(_SCALARS[kind], data, at + 1)[0]
                at += 1 + struct.calcsize(_SCALARS[kind])
            else:
                size = struct.unpack_from("<I", data, at + 1)[0]
                yield data[at + 5 : at + 5 + size]
                at += 5 + size


def prepare_fbx(data: bytes) -> Prepared:
    """Raises ValueError if it is damaged."""
    try:
        return _prepare_binary(data) if data.startswith(_MAGIC) else _prepare_text(decode(data))
    except (struct.error, zlib.error, IndexError) as error:
        raise ValueError("it is cut short, or its records do not fit together") from error


def _prepare_binary(data: bytes) -> Prepared:
    head = struct.Struct("<QQQB" if struct.unpack_from("<I", data, 23)[0] >= _WIDE_FROM else "<IIIB")
    top = _Record(b"", 0, b"", _read_records(data, _FIRST_RECORD, len(data), head, 0), True)
    for objects in top.under(b"Objects"):  # Assimp's binding refuses lines
        objects.children = [o for o in objects.children if o.name != b"Geometry" or b"Line" not in o.values()]
    geometries = [each for each in top.under(b"Objects", b"Geometry") if b"Mesh" in each.values()]
    arrays = [array for geometry in geometries for array in geometry.under(b"Vertices")]
    meshes = [_points(array.properties) for array in arrays]
    prepared = Prepared(b"", common_shift(meshes))
    for array, points in zip(arrays, meshes, strict=True):
        moved = (points - prepared.shift).astype("<f8").tobytes()
        array.properties = struct.pack("<cIII", b"d", points.size, 0, len(moved)) + moved
    for setting in top.under(b"Objects", b"Model", b"Properties70", b"P"):
        prepared.exact += [value for value in setting.values() if isinstance(value, float)]
    for video in top.under(b"Objects", b"Video"):
        contents = [value for each in video.under(b"Content") for value in each.values()]
        names = [value for each in video.under(b"RelativeFilename") for value in each.values()]
        for name, content in zip(names, contents, strict=False):
            if isinstance(name, bytes) and isinstance(content, bytes) and content:
                prepared.embedded[bare_name(decode(name))] = content
        video.children = [child for child in video.children if child.name != b"Content"]
    rows = [list(each.values()) for each in top.under(b"GlobalSettings", b"Properties70", b"P")]
    settings = {row[0]: float(row[-1]) for row in rows if not isinstance(row[-1], bytes)}
    _take_axes(prepared, settings.get(b"UnitScaleFactor"), settings.get(b"UpAxis"))
    copy = bytearray(data[:_FIRST_RECORD])
    _write_records(copy, top, head)
    prepared.data = bytes(copy)
    return prepared


def _read_records(data: bytes, start: int, stop: int, head: struct.Struct, depth: int) -> list[_Record]:
    records = []
    while start < stop:
        end, count, size, letters = head.unpack_from(data, start)
        if end == 0:
            break
        named = start + head.size + letters
        if depth > _DEEPEST or not named + size <= end <= stop:
            raise IndexError(start)
        children = _read_records(data, named + size, end, head, depth + 1)
        name = data[named - letters : named]
        records.append(_Record(name, count, data[named : named + size], children, end > named + size))
        start = end
    return records


def _write_records(copy: bytearray, parent: _Record, head: struct.Struct) -> None:
    for record in parent.children:
        start = len(copy)
        copy += bytes(head.size) + record.name + record.properties
        _write_records(copy, record, head)
        head.pack_into(copy, start, len(copy), record.count, len(record.properties), len(record.name))
    copy += bytes(head.size if parent.closed else 0)


def _points(array: bytes) -> Floats:
    kind, count, packed, size = struct.unpack_from("<cIII", array)
    if count > _MOST_NUMBERS:
        raise ValueError(f"a mesh has {count // 3:,} vertices")
    stored = array[13 : 13 + size]
    raw = zlib.decompressobj().decompress(stored, 8 * count + 1) if packed else stored
    return np.frombuffer(raw, "<f8" if kind == b"d" else "<f4", count).reshape(-1, 3)


def _prepare_text(text: str) -> Prepared:
    pieces = _TEXT_VERTICES.split(text)
    meshes = [numbers_in(piece.replace(",", " ")).reshape(-1, 3) for piece in pieces[2::3]]
    prepared = Prepared(b"", common_shift(meshes))
    pieces[2::3] = [f" {as_text(points - prepared.shift, ',')}\n" for points in meshes]
    for name, content in _TEXT_IMAGE.findall(text):
        chunks = re.findall(r'"([^"]*)"', content)
        prepared.embedded[bare_name(name)] = b"".join(base64.b64decode(chunk + "==") for chunk in chunks)
    for numbers in re.findall(r'P:\s*"\w*\s?Translation",.*"\s*,(.*)', text):
        prepared.exact += numbers_in(numbers.replace(",", " ")).tolist()
    found = (re.search(rf'P:\s*"{name}",.*,(.*)', text) for name in ("UnitScaleFactor", "UpAxis"))
    _take_axes(prepared, *(float(match[1]) if match else None for match in found))
    prepared.data = _TEXT_IMAGE.sub(r'RelativeFilename: "\1"', "".join(pieces)).encode()
    return prepared


def _take_axes(prepared: Prepared, centimetres: float | None, axis: float | None) -> None:
    prepared.metres = centimetres / 100 if centimetres and 0 < centimetres < 1e6 else None
    prepared.up = "xyz"[int(axis)] if axis is not None and axis in (0, 1, 2) else None
