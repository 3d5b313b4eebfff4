"""How a model should be shaded, and what colour it has where."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vrguide.assets.model import Material, Model, Primitive
from vrguide.authoring.scans.assembly import with_materials
from vrguide.authoring.scans.job import Look
from vrguide.authoring.scans.pictures import decoded
from vrguide.authoring.scans.source import linear_colours
from vrguide.authoring.scans.welding import crossed, equal_rows
from vrguide.space import Floats, Ints, unit

_FEWEST_SCANNED = 2000  # triangles
_MAIN_DIRECTIONS = 40
_FINE = 0.02  # square metres: a modeller makes no floor of triangles as small as this


def is_scanned(shape: Primitive) -> bool:
    """A modeller's surfaces are mostly large triangles that face a few ways exactly; a scan's are not."""
    if len(shape.triangles) < _FEWEST_SCANNED:
        return False
    normals = crossed(replace(shape, triangles=shape.triangles[:: 1 + len(shape.triangles) // 200_000]))
    areas = np.linalg.norm(normals, axis=1) / 2
    by_direction = np.sort(np.bincount(equal_rows(np.round(unit(normals) * 2000))[1], areas))
    irregular = by_direction[-_MAIN_DIRECTIONS:].sum() < areas.sum() / 3
    return bool(irregular or areas[areas < _FINE].sum() > 0.8 * areas.sum())


def is_photographed(primitives: Sequence[Primitive]) -> bool:
    """Whether a scan's colours hold the day's light already, so that lighting it would shade it twice."""

    def painted(each: Primitive) -> bool:
        if each.material.colour_map and each.uvs:  # a texture that repeats is a modeller's
            return not each.material.metallic_roughness_map and bool(np.ptp(each.uvs[0], axis=0).max() < 1.1)
        return each.colours is not None

    coloured = sum(len(each.triangles) for each in primitives if painted(each))
    return coloured > 0.8 * sum(len(each.triangles) for each in primitives)


def shaded(model: Model, look: Look, *, scanned: bool) -> Model:
    def changed(material: Material) -> Material:
        if scanned:  # its faces may be wound either way, and its exporter may leave glTF's default of metal
            metallic = material.metallic if material.metallic_roughness_map else 0.0
            material = replace(material, double_sided=True, metallic=metallic)
        return material if look == "auto" else replace(material, unlit=look == "unlit")

    used = {primitive.material for mesh in model.meshes for primitive in mesh.primitives}
    return with_materials(model, {material: changed(material) for material in used})


def with_smooth_normals(primitive: Primitive) -> Primitive:
    """Across seams too. Faces that are wound the wrong way count as much as the others."""
    firsts, spots = equal_rows(primitive.positions)
    faces, corners = np.repeat(crossed(primitive), 3, axis=0), spots[primitive.triangles].ravel()
    some = np.zeros((len(firsts), 3))
    some[corners] = faces
    aligned = faces * np.where(np.einsum("ij,ij->i", faces, some[corners]) < 0, -1, 1)[:, None]
    sums, votes = (
        np.stack([np.bincount(corners, column, len(firsts)) for column in each.T], axis=1)
        for each in (aligned, faces)
    )
    normals = unit(sums * np.where(np.einsum("ij,ij->i", sums, votes) < 0, -1, 1)[:, None])[spots]
    backward = np.einsum("ij,ij->i", faces[::3], normals[primitive.triangles].sum(axis=1)) < 0
    triangles = np.where(backward[:, None], primitive.triangles[:, ::-1], primitive.triangles)
    return replace(primitive, normals=normals.astype(np.float32), triangles=triangles)


def vertex_colours(primitive: Primitive) -> Floats:
    """(N, 4) linear: material, vertex colour and texture together."""
    colours = np.tile(np.array(primitive.material.colour, np.float32), (len(primitive.positions), 1))
    if primitive.colours is not None:
        colours *= primitive.colours
    if (texture := primitive.material.colour_map) and texture.uv_set < len(primitive.uvs):
        colours *= linear_colours(texels(primitive, primitive.uvs[texture.uv_set]) / 255)
    return colours


def shown_colours(primitive: Primitive, faces: Ints, weights: Floats) -> NDArray[np.uint8]:
    """(N, 3) as a screen shows them, at barycentric places (N, 3) on its triangles."""
    corners, texture = primitive.triangles[faces], primitive.material.colour_map
    tint = np.array(primitive.material.colour[:3], np.float32)
    if primitive.colours is not None:
        tint = tint * np.einsum("nk,nkj->nj", weights, primitive.colours[corners, :3])
    shown = np.full((len(faces), 3), 255, np.uint8)
    if texture and texture.uv_set < len(primitive.uvs):
        shown = texels(primitive, np.einsum("nk,nkj->nj", weights, primitive.uvs[texture.uv_set][corners]))
    tinted: NDArray[np.uint8] = (shown * tint.clip(0, 1) ** (1 / 2.2)).astype(np.uint8)
    return tinted


def texels(primitive: Primitive, uvs: Floats) -> NDArray[np.uint8]:
    """(N, 3): the nearest pixels of its colour map."""
    texture = primitive.material.colour_map
    assert texture
    pixels = _pixels(texture.image)
    cos, sin = np.cos(texture.rotation), np.sin(texture.rotation)
    placed = (uvs * texture.scale) @ np.array([[cos, -sin], [sin, cos]]) + texture.offset
    placed = np.where((placed < 0) | (placed > 1), placed % 1, placed)
    size = np.array(pixels.shape[1::-1])
    column, row = np.minimum((placed * size).astype(np.int32), size - 1).T
    found: NDArray[np.uint8] = pixels[row, column]
    return found


@lru_cache(maxsize=256)
def _pixels(image: bytes) -> NDArray[np.uint8]:
    return np.asarray(decoded(image))[..., :3]
