"""Reads OBJ, COLLADA, FBX and STL through Assimp."""

import tempfile
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from vrguide.assets.gltf_document import read_file
from vrguide.assets.model import Material, Node, Primitive
from vrguide.authoring.scans.collada import prepare_collada
from vrguide.authoring.scans.fbx import prepare_fbx
from vrguide.authoring.scans.obj import prepare_obj
from vrguide.authoring.scans.pictures import Neighbours, bare_name, decoded
from vrguide.authoring.scans.prepared import Prepared
from vrguide.authoring.scans.source import (
    EXPORT_AGAIN,
    MATT,
    PLASTER,
    Part,
    Source,
    check_size,
    linear_colours,
    missing_extra,
    moved,
)
from vrguide.errors import InputError
from vrguide.space import Floats

_DIFFUSE, _NORMALS, _OPACITY, _BASE_COLOUR = 1, 6, 8, 12  # aiTextureType
_Y_UP_FROM_X_UP = np.array([[0.0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])


def read_with_assimp(path: Path, scratch: Path) -> Source:
    notes: list[str] = []
    prepared, scene = _load(path, scratch, notes)
    neighbours = Neighbours(path, notes, prepared.embedded)
    used = sorted({mesh.material_index for mesh in scene.meshes})
    materials = {number: _material(scene.materials[number], neighbours) for number in used}
    primitives = [_primitive(mesh, materials[mesh.material_index], prepared.shift) for mesh in scene.meshes]
    exact = {float(np.float32(number)): number for number in prepared.exact if abs(number) < 1e30}
    # The root's own transform is only Assimp's rounded correction for unit and axis.
    upright = _Y_UP_FROM_X_UP if prepared.up == "x" else np.eye(4)
    placed = [
        (node, primitive, matrix)
        for node, numbers, matrix in _placed(scene.root_node, upright, exact)
        for number in numbers
        if (primitive := primitives[number])
    ]
    check_size(path, sum(len(primitive.triangles) for _, primitive, _ in placed))
    parts = [Part(node, moved(primitive, matrix)) for node, primitive, matrix in placed]
    return Source(parts, prepared.metres, "y" if prepared.up == "x" else prepared.up, notes=notes)


def _load(path: Path, scratch: Path, notes: list[str]) -> tuple[Prepared, Any]:
    try:
        import assimp_py
    except ImportError:
        raise missing_extra(path) from None
    name = f"model{path.suffix.lower()}"
    steps = assimp_py.Process_Triangulate | assimp_py.Process_SortByPType | assimp_py.Process_FlipUVs
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        try:
            prepared = _prepare(path, Path(folder), notes)
            (Path(folder) / name).write_bytes(prepared.data)
            prepared.data = b""
            with chdir(folder):  # so that no letter of the user's path can trouble it
                return prepared, assimp_py.import_file(name, steps | assimp_py.Process_ValidateDataStructure)
        except (ValueError, RuntimeError) as error:
            reason = " ".join(str(error).replace(f"Assimp error loading '{name}':", "").split())[:200]
            cause = f"the model cannot be read ({reason or 'it has no surfaces'})"
            raise InputError(path, cause, EXPORT_AGAIN) from error


def _prepare(path: Path, folder: Path, notes: list[str]) -> Prepared:
    data = read_file(path, "Give the path of a model.")
    match path.suffix.lower():
        case ".obj":
            return prepare_obj(data, path, folder, notes)
        case ".dae":
            return prepare_collada(data)
        case ".fbx":
            return prepare_fbx(data)
    return Prepared(data)


def _placed(
    root: Any, upright: Floats, exact: dict[float, float]
) -> Iterator[tuple[Node, list[int], Floats]]:
    waiting = [(root, upright)]
    while waiting:
        node, matrix = waiting.pop()
        yield Node("" if node is root else node.name), node.mesh_indices or [], matrix
        for child in reversed(node.children or []):
            waiting.append((child, matrix @ _restored(np.array(child.transformation, float), exact)))


def _restored(matrix: Floats, exact: dict[float, float]) -> Floats:
    """As the file had it. Rounding in a quarter turn would move map coordinates by half a metre."""
    linear = matrix[:3, :3]
    size = np.abs(linear).max(axis=0)
    linear[np.abs(linear) < 1e-6 * size] = 0
    plain = np.reshape([float(f"{number:.4g}") for number in linear.ravel()], (3, 3))
    np.copyto(linear, plain, where=np.abs(linear - plain) < 3e-7 * size)
    matrix[:3] = np.reshape([exact.get(number, number) for number in matrix[:3].ravel().tolist()], (3, 4))
    return matrix


def _primitive(mesh: Any, material: Material, shift: Floats) -> Primitive | None:
    """None for lines and points."""
    if not mesh.num_faces or mesh.num_indices != 3 * mesh.num_faces:
        return None

    def rows(view: memoryview) -> Floats:
        return np.array(view, np.float32).reshape(mesh.num_vertices, -1)

    uvs = (rows(mesh.texcoords[0])[:, :2],) if mesh.texcoords and mesh.num_uv_components[0] > 1 else ()
    colours = None
    if material.colour_map and not uvs:
        material = replace(material, colour_map=None, normal_map=None, colour=PLASTER)
    if mesh.colors and not material.colour_map and (shown := rows(mesh.colors[0])[:, :3]).any():
        colours = linear_colours(shown / (255 if shown.max() > 1.5 else 1))
        material = replace(material, colour=MATT.colour)
    normals = rows(mesh.normals) if mesh.normals else None
    triangles = np.array(mesh.indices, np.int32).reshape(-1, 3)
    return Primitive(rows(mesh.vertices) + shift, triangles, material, normals, uvs, colours)


def _material(entry: dict[str, Any], neighbours: Neighbours) -> Material:
    names = {kind: found[0] for kind, found in entry.get("TEXTURES", {}).items() if found}
    name = names.get(_DIFFUSE) or names.get(_BASE_COLOUR)
    texture = neighbours.texture(name) if name else None
    red, green, blue, _ = linear_colours(np.array([entry.get("COLOR_DIFFUSE", [0.6] * 3)]))[0].tolist()
    material = replace(MATT, name=str(entry.get("NAME", "")), colour=(red, green, blue, 1.0))
    if name:  # exporters leave any colour under a texture, black too
        material = replace(material, colour_map=texture, colour=MATT.colour if texture else PLASTER)
    if _NORMALS in names:
        material = replace(material, normal_map=neighbours.texture(names[_NORMALS]))
    if texture and name and bare_name(names.get(_OPACITY, "")) == bare_name(name):
        return replace(material, alpha_mode="MASK" if decoded(texture.image).mode == "RGBA" else "OPAQUE")
    opacity = entry.get("OPACITY", 1.0)
    # Programs disagree on whether 0 is clear or solid, and nobody means a wall to be invisible.
    if not texture and 0.02 < opacity < 0.98:
        return replace(material, alpha_mode="BLEND", colour=(*material.colour[:3], opacity))
    return material
