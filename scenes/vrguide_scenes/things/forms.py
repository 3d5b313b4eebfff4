"""Turned and forged shapes with plain colours."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from vrguide.assets.model import Material, Primitive
from vrguide.space import Floats, Point, unit

WOOD = Material("wood", metallic=0.0, roughness=0.75)
IRON = Material("iron", metallic=0.7, roughness=0.55)
STEEL = Material("steel", metallic=0.9, roughness=0.35)
X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


def rod(
    path: ArrayLike, radii: ArrayLike, across: Point, material: Material, colour: Point, sides: int = 10
) -> Primitive:
    """Along (N, 3) `path`, closed at both ends. `radii` may be (N, 2): `across` it, and the other way."""
    points = np.asarray(path, float)
    sizes = np.asarray(radii, float)
    sizes = np.broadcast_to(sizes[:, None] if sizes.ndim == 1 else sizes, (len(points), 2))
    other = unit(np.cross(np.gradient(points, axis=0), across))
    cosines, sines = _circle(sides)
    rings = points[:, None] + sizes[:, None, :1] * cosines * across + (sizes[:, 1:] * other)[:, None] * sines
    ends = np.repeat(points[[0, -1], None], sides, axis=1)
    return _skinned(np.concatenate([ends[:1], rings, ends[1:]]), material, colour)


def turned(
    profile: Sequence[tuple[float, float]], material: Material, colour: Point, sides: int = 16
) -> Primitive:
    """About +Y. `profile` holds radii and heights, and goes up the outside."""
    radii, heights = np.array(profile).T[..., None, None]
    cosines, sines = _circle(sides)
    return _skinned(radii * (cosines * X - sines * Z) + heights * Y, material, colour)


def _circle(sides: int) -> tuple[Floats, Floats]:
    """Its flats, and not its corners, are at the radius and square to the axes."""
    turns = (np.arange(sides)[:, None] + 0.5) * 2 * np.pi / sides
    return np.cos(turns) / np.cos(np.pi / sides), np.sin(turns) / np.cos(np.pi / sides)


def _skinned(rings: Floats, material: Material, colour: Point) -> Primitive:
    """(N, sides, 3). Each band has its own vertices, so edges stay sharp; each stave has its own shade."""
    sides = rings.shape[1]
    ahead = np.roll(rings, -1, axis=1)
    quads = np.stack([rings[:-1], ahead[:-1], ahead[1:], rings[1:]], axis=2)
    faces = unit(np.cross(quads[:, :, 2] - quads[:, :, 0], quads[:, :, 3] - quads[:, :, 1]))
    before, after = (unit(faces + np.roll(faces, step, axis=1) * (sides > 8)) for step in (1, -1))
    shades = np.random.default_rng(sides).uniform(0.72, 1.0, (1, sides, 1, 1))
    colours = np.ones((*quads.shape[:3], 4), np.float32)
    colours[..., :3] = shades * colour
    firsts = 4 * np.arange(quads.size // 12)[:, None, None]
    return Primitive(
        quads.reshape(-1, 3).astype(np.float32),
        (firsts + np.array([[0, 1, 2], [0, 2, 3]])).reshape(-1, 3),
        material,
        np.stack([before, after, after, before], axis=2).reshape(-1, 3).astype(np.float32),
        colours=colours.reshape(-1, 4),
    )
