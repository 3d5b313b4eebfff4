"""A model as its file gives it, whatever the format."""

from dataclasses import dataclass, field, replace

import numpy as np

from vrguide.assets.model import Material, Model, Node, Primitive
from vrguide.assets.placement import MOST_TRIANGLES
from vrguide.errors import InputError
from vrguide.space import Bools, Floats, Ints, unit

MATT = Material(metallic=0.0, roughness=0.9, double_sided=True)
PLASTER = (0.55, 0.52, 0.48, 1.0)  # the colour of a model that has none
EXPORT_AGAIN = "Export the model again, as .glb or .obj if you can."


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """Triangles with one material. Positions are float64, with every transform applied."""

    node: Node  # only its name and flags count. Parts of one thing share one object
    primitive: Primitive


@dataclass(slots=True)
class Source:
    parts: list[Part]
    metres: float | None = None  # as the file states them
    up: str | None = None
    whole: Model | None = None  # of a glTF, which may be kept as it is
    notes: list[str] = field(default_factory=list)


def check_size(place: object, triangles: int) -> None:
    if triangles > MOST_TRIANGLES:
        raise InputError(
            place,
            f"the model has {triangles:,} triangles; the limit is {MOST_TRIANGLES:,}",
            "Export it with fewer from the program that made it.",
        )


def point_cloud(place: object) -> InputError:
    return InputError(
        place,
        "the file has no triangles: it is empty, or a point cloud or splat with no surface to walk on",
        "Build a mesh from it (in the scanning program, MeshLab or CloudCompare) and export that.",
    )


def missing_extra(place: object) -> InputError:
    return InputError(
        place,
        "reading this format needs the editor's libraries, which are not installed",
        'Start with scripts/start, or run: pip install "vrguide[editor]"',
    )


def linear_colours(srgb: Floats) -> Floats:
    """(N, 4) opaque, from (N, 3 or more) as a screen shows them, 0 to 1."""
    shown = np.clip(np.nan_to_num(srgb[:, :3]), 0, 1)
    linear = np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
    return np.column_stack([linear, np.ones(len(linear))]).astype(np.float32)


def moved(primitive: Primitive, matrix: Floats) -> Primitive:
    """By a (4, 4) transform, in float64."""
    linear, normals = matrix[:3, :3], primitive.normals
    if normals is not None:
        normals = unit(np.nan_to_num(normals) @ np.linalg.pinv(linear)).astype(np.float32)
    return replace(
        primitive,
        positions=np.asarray(primitive.positions, np.float64) @ linear.T + matrix[:3, 3],
        triangles=primitive.triangles[:, ::-1] if np.linalg.det(linear) < 0 else primitive.triangles,
        normals=normals,
    )


def with_triangles(primitive: Primitive, triangles: Ints) -> Primitive:
    """Without the vertices that they do not use."""
    used = np.bincount(triangles.ravel(), minlength=len(primitive.positions)) > 0
    return replace(
        primitive,
        positions=primitive.positions[used],
        triangles=(np.cumsum(used, dtype=np.int32) - 1)[triangles],
        normals=None if primitive.normals is None else primitive.normals[used],
        uvs=tuple(uvs[used] for uvs in primitive.uvs),
        colours=None if primitive.colours is None else primitive.colours[used],
    )


def count_triangles(parts: list[Part]) -> int:
    return sum(len(part.primitive.triangles) for part in parts)


def only(parts: list[Part], wanted: Bools) -> list[Part]:
    """`wanted` has a flag for each triangle of all parts in turn."""
    flags = np.split(wanted, np.cumsum([len(part.primitive.triangles) for part in parts])[:-1])
    return [
        Part(part.node, with_triangles(part.primitive, part.primitive.triangles[kept]))
        for part, kept in zip(parts, flags, strict=True)
        if kept.any()
    ]
