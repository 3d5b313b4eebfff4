"""Reads PLY: text or binary, with vertex colours, or textures as MeshLab and Metashape write them."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from vrguide.assets.gltf_document import read_file
from vrguide.assets.model import Node, Primitive
from vrguide.authoring.scans.pictures import Neighbours
from vrguide.authoring.scans.source import (
    EXPORT_AGAIN,
    MATT,
    PLASTER,
    Part,
    Source,
    check_size,
    linear_colours,
    point_cloud,
    with_triangles,
)
from vrguide.errors import InputError
from vrguide.files import decode
from vrguide.space import Floats, Ints

Table: TypeAlias = NDArray[Any]  # a record for each row

_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
_OLD_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
_TYPES = {**_OLD_TYPES, "float": "f4", "double": "f8"}
_LONGEST_HEADER = 2**20
_SHORT_RUN = 64  # rows


@dataclass(slots=True)
class _Element:
    name: str
    count: int
    properties: dict[str, list[str]] = field(default_factory=dict)  # a type, or a list's two


def read_ply(path: Path) -> Source:
    data = read_file(path, "Give the path of a model.")
    end = re.search(rb"end_header[ \t]*\r?\n", data[:_LONGEST_HEADER])
    if end is None or not data.lstrip(b"\xef\xbb\xbf").lower().startswith(b"ply"):
        raise InputError(path, "this is not a PLY file", EXPORT_AGAIN)
    header, source = decode(data[: end.start()]), Source([])
    names = re.findall(r"^comment\s+TextureFile\s+(.+?)\s*$", header, re.MULTILINE | re.IGNORECASE)
    neighbours = Neighbours(path, source.notes)
    try:
        order, elements = _parse_header(header)
        faces = next((element for element in elements if element.name == "face"), None)
        if faces is None or not faces.count:
            raise point_cloud(path)
        check_size(path, faces.count)
        tables = _tables(data[end.end() :], order, elements)
        whole, numbers = _primitive(tables["vertex"][0], tables["face"], elements)
    except (ValueError, KeyError, IndexError, TypeError, OverflowError) as error:
        raise InputError(path, "the file is damaged or cut short", EXPORT_AGAIN) from error
    node = Node(path.stem)
    for number in np.unique(numbers):
        name = names[number] if 0 <= number < len(names) else f"{path.stem}.jpg"
        texture = neighbours.texture(name) if whole.uvs and (names or neighbours.find(name)) else None
        colours = None if texture else whole.colours
        material = replace(MATT, colour_map=texture, colour=MATT.colour if texture else PLASTER)
        painted = replace(whole, material=material if colours is None else MATT, colours=colours)
        source.parts.append(Part(node, with_triangles(painted, whole.triangles[numbers == number])))
    return source


def _parse_header(header: str) -> tuple[str, list[_Element]]:
    order, elements = "", []
    for line in header.splitlines():
        match line.split():
            case ["format", name, *_]:
                order = _ORDERS[name]
            case ["element", name, count]:
                elements.append(_Element(name, max(0, int(count))))
            case ["property", "list", *kinds, name] | ["property", *kinds, name]:
                if not all(re.fullmatch(r"u?(char|short|int\d*)|float\d*|double", kind) for kind in kinds):
                    raise ValueError(line)
                elements[-1].properties[name] = [_TYPES.get(kind, kind) for kind in kinds]
    return order, elements


def _tables(body: bytes, order: str, elements: list[_Element]) -> dict[str, list[Table]]:
    """For each element, a table for each shape of row: triangles, quads and so on."""
    if not order:  # text is read as doubles whatever the header says, which keeps map coordinates whole
        body = np.fromstring(body, sep=" ").tobytes()
    tables, start = {}, 0
    for element in elements:
        runs: dict[np.dtype[Any], list[bytes]] = {}
        left, reach = element.count if element.properties else 0, element.count
        while left:
            row = _row_type(body, start, order, element)
            rows = np.frombuffer(
                body, row, max(1, min(left, reach, (len(body) - start) // row.itemsize)), start
            )
            unlike = np.zeros(len(rows), bool)
            for name in (name for name, kinds in element.properties.items() if len(kinds) == 2):
                unlike |= rows[f"{name} length"] != rows[f"{name} length"][0]
            run = int(unlike.argmax()) or len(rows)
            runs.setdefault(row, []).append(body[start : start + run * row.itemsize])
            left, start, reach = left - run, start + run * row.itemsize, max(_SHORT_RUN, 4 * run)
        tables[element.name] = [np.frombuffer(b"".join(pieces), row) for row, pieces in runs.items()]
    return tables


def _row_type(body: bytes, start: int, order: str, element: _Element) -> np.dtype[Any]:
    fields: list[tuple[Any, ...]] = []
    for name, kinds in element.properties.items():
        types = [np.dtype(order + np.dtype(kind).char if order else "f8") for kind in kinds]
        if len(types) == 2:
            length = int(np.frombuffer(body, types[0], 1, start)[0])
            fields += [(f"{name} length", types[0]), (name, types[1], (length,))]
            start += types[0].itemsize + length * types[1].itemsize
        else:
            fields.append((name, types[0]))
            start += types[0].itemsize
    return np.dtype(fields)


def _primitive(vertices: Table, faces: list[Table], elements: list[_Element]) -> tuple[Primitive, Ints]:
    """Also the number of each triangle's texture."""
    positions = np.stack([vertices[axis] for axis in "xyz"], axis=1, dtype=np.float64)
    colours = _colours(vertices, next(element for element in elements if element.name == "vertex"))
    uvs = _columns(vertices, "s t", "u v", "texture_u texture_v", "texture_s texture_t")
    fans, corner_uvs, numbers = [], [], []
    for table in faces:
        names = table.dtype.names or ()
        corners = table["vertex_indices" if "vertex_indices" in names else "vertex_index"].astype(np.int64)
        for last in range(2, corners.shape[1]):
            fans.append(corners[:, [0, last - 1, last]])
            numbers.append(table["texnumber"] if "texnumber" in names else np.zeros(len(table)))
            if "texcoord" in names:
                given = (
                    table["texcoord"]
                    if table["texcoord"].size
                    else np.zeros((len(table), corners.shape[1] * 2))
                )
                corner_uvs.append(given.reshape(len(table), -1, 2)[:, [0, last - 1, last]])
    triangles = np.concatenate(fans)
    if triangles.min() < 0 or triangles.max() >= len(positions):
        raise IndexError("a face uses a vertex that is not there")
    if corner_uvs:
        positions, uvs = positions[triangles.ravel()], np.concatenate(corner_uvs).reshape(-1, 2)
        colours = None if colours is None else colours[triangles.ravel()]
        triangles = np.arange(len(positions)).reshape(-1, 3)
    upright = () if uvs is None else (np.c_[uvs[:, 0], 1 - uvs[:, 1]].astype(np.float32),)
    return Primitive(positions, triangles, uvs=upright, colours=colours), np.concatenate(numbers).astype(int)


def _colours(vertices: Table, element: _Element) -> Floats | None:
    values = _columns(vertices, "red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b")
    if values is None:
        return None
    kind = np.dtype(
        next(element.properties[n] for n in ("red", "diffuse_red", "r") if n in element.properties)[0]
    )
    top = values.max()
    return linear_colours(values / (65535 if top > 255 else 1 if kind.kind == "f" and top <= 1.5 else 255))


def _columns(table: Table, *spellings: str) -> Floats | None:
    for names in map(str.split, spellings):
        if set(names) <= set(table.dtype.names or ()):
            return np.stack([table[name] for name in names], axis=1, dtype=np.float32)
    return None
