"""Prepares a Wavefront OBJ, which states neither unit nor up axis."""

import re
from pathlib import Path

import numpy as np

from vrguide.authoring.scans.pictures import Neighbours
from vrguide.authoring.scans.prepared import Prepared, common_shift, numbers_in
from vrguide.authoring.scans.source import point_cloud
from vrguide.files import decode, read_bytes

MATERIALS = "model.mtl"  # the copy's only library, so that Assimp opens no path that the model names

_VERTEX = re.compile(rb"\n[ \t]*v[ \t]+(\S+[ \t]+\S+[ \t]+\S+)")
_LIBRARY = re.compile(rb"\n[ \t]*mtllib([^\n]*)")
_NOT_SURFACE = re.compile(rb"\n(?:[ \t]*(?:mtllib|[lp][ \t])[^\n]*|f +\S+(?: +\S+)? *(?=\n))")
_DECIMAL_COMMA = re.compile(rb"(?<=\d),(?=\d)")
_LARGEST_LIBRARY = 50_000_000


def prepare_obj(data: bytes, path: Path, scratch: Path, notes: list[str]) -> Prepared:
    if b"\0" in data[:4] or not data.isascii():
        data = decode(data).encode()
    data = b"\n" + data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\\\n", b" ")
    if not re.search(rb"\n[ \t]*f[ \t]", data):
        raise point_cloud(path)
    libraries = [name.decode().strip() for name in _LIBRARY.findall(data)]
    if re.search(rb"\nv +-?\d+,\d", data[:100_000]):
        data = _DECIMAL_COMMA.sub(b".", data)
    (scratch / MATERIALS).write_bytes(_materials(libraries, path, notes).encode())
    pieces = _VERTEX.split(_NOT_SURFACE.sub(b"", data))  # Assimp's binding refuses lines and points
    points = numbers_in(b" ".join(pieces[1::2])).reshape(-1, 3)
    shift = common_shift([points])
    moved = b"\nv %.9g %.9g %.9g|" * len(points) % tuple(np.ravel(points - shift).tolist())
    pieces[1::2] = moved.split(b"|")[:-1]
    return Prepared(b"".join([f"mtllib {MATERIALS}".encode(), *pieces, b"\n"]), shift)


def _materials(libraries: list[str], path: Path, notes: list[str]) -> str:
    neighbours, texts = Neighbours(path, notes), []
    for line in dict.fromkeys(libraries):
        # A line holds one name with spaces, or several names. Models get renamed along with their library.
        choices = ([line], line.split(), [f"{path.stem}.mtl"])
        found = next(
            filter(None, ([f for name in names if (f := neighbours.find(name))] for names in choices)), []
        )
        texts += [decode(read_bytes(file, _LARGEST_LIBRARY)) for file in found]
        if not found:
            notes.append(
                f'The materials "{line[:200]}" were not found, so the model has no textures. '
                "Put that file and its pictures in the model's folder, and import again."
            )
    return "\n".join([*texts, "# the end\n"])
