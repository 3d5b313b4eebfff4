"""A model as its file gives it, whatever the format."""

from dataclasses import dataclass, field

import numpy as np

from vrguide.assets.model import Model, Node, Primitive
from vrguide.authoring.scans.job import Up
from vrguide.errors import InputError
from vrguide.space import Floats, unit

MOST_TRIANGLES = 20_000_000
EXPORT_AGAIN = "Export the model again, as .glb or .obj if you can."


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """Triangles with one material. Positions are float64, with every transform applied."""

    node: Node  # only its name and flags count. Parts of one thing share one object
    primitive: Primitive


@dataclass(slots=True)
class Source:
    parts: list[Part]
    unit_m: float | None = None  # as the file states them
    up: Up | None = None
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
        "the file has no triangles: it is empty, or a point cloud or Gaussian splat with no surface to walk on",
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
    return np.c_[linear, np.ones(len(linear))].astype(np.float32)


def turned_normals(normals: Floats | None, linear: Floats) -> Floats | None:
    return None if normals is None else unit(np.nan_to_num(normals) @ np.linalg.pinv(linear)).astype(np.float32)
