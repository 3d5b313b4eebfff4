"""How much room a body takes, measured from its mesh: convex parts to keep out of, and balls for the arms.

Convex parts have no hollows for a hand to catch in, so it slides over them smoothly.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from vrguide.body import bones
from vrguide.space import Floats, Ints, unit

# The axes come first, as -X, -Y, -Z, Z, Y, X: most points are beyond one of their planes.
_STEPS = [step for step in itertools.product(range(-2, 3), repeat=3) if math.gcd(*step) == 1]
NORMALS = np.ascontiguousarray(unit(np.array(sorted(_STEPS, key=lambda step: np.abs(step).sum()), float)))

# Lengths are in arm lengths.
OVERLAP = 0.11  # of one part of the trunk into the next, so that the nearest way out is never between them
CROTCH = 0.14  # below the hip joints
SLICE, SECTORS = 0.07, 16  # in which gear is told from the body
GEAR = 1.2  # times the radius beside it, from which something narrow stands out as gear
SLEEVE = 0.92  # of a forearm's radius: cloth and flesh give way


class Bulk(NamedTuple):
    """V parts and, for the left arm and then the right, P balls. Places are in their bone's T-pose frame."""

    parts: Ints  # (V,) the bone that carries each
    extents: Floats  # (V, len(NORMALS)) how far it goes along each normal
    carriers: Ints  # (2, P) the bone that carries each ball, or -1 where there is none
    balls: Floats  # (2, P, 5) centre, radius, and the share of the way from the elbow to the wrist


PlainBulk: TypeAlias = tuple[Ints, Floats, Ints, Floats]  # which enters a kernel sooner
NO_BULK = Bulk(
    np.zeros(0, np.int64), np.zeros((0, len(NORMALS))), np.zeros((2, 0), np.int64), np.zeros((2, 0, 5))
)


def measure_bulk(vertices: Floats, carriers: Ints, at: Floats, turns: Floats, arm: float) -> Bulk:
    """`vertices` are in the rest pose, in which the bones begin `at` and have these `turns`."""
    parts, extents = [], []
    for bone, points in _parts(vertices, carriers, at, arm):
        if len(points):
            parts.append(bone)
            local = np.round((points - at[bone]) @ turns[bone], 3)
            extents.append((NORMALS @ local.T).max(axis=1))
    arms = [list(_balls(vertices, carriers, at, turns, first)) for first in (bones.LEFT, bones.RIGHT)]
    rows = np.full((2, max(map(len, arms)), 6), -1.0)
    for side, balls in enumerate(arms):
        rows[side, : len(balls)] = np.reshape(balls, (-1, 6))
    return Bulk(
        np.array(parts, dtype=np.int64),
        np.array(extents, dtype=float).reshape(-1, len(NORMALS)),
        rows[..., 0].astype(np.int64),
        rows[..., 1:].copy(),
    )


def _parts(vertices: Floats, carriers: Ints, at: Floats, arm: float) -> Iterator[tuple[int, Floats]]:
    def both(bone: int) -> tuple[int, int]:
        return bones.LEFT + bone, bones.RIGHT + bone

    spine = (bones.HIPS, bones.SPINE, bones.CHEST, bones.UPPER_CHEST)
    own = np.where(np.isin(carriers, both(bones.SHOULDER)), bones.UPPER_CHEST, carriers)
    body = np.isin(own, (*spine, *both(bones.UPPER_LEG)))
    body[body] = np.logical_not(_is_gear(vertices[body] - at[bones.HIPS], SLICE * arm))
    heights, hip = vertices[:, 1], at[bones.LEFT + bones.UPPER_LEG, 1]
    trunk = body & (heights > hip - CROTCH * arm)
    for bone in spine:
        if len(mine := heights[trunk & (own == bone)]):
            low, high = np.percentile(mine, (5, 95))
            yield bone, vertices[trunk & (heights > low - OVERLAP * arm) & (heights < high + OVERLAP * arm)]
    yield bones.NECK, vertices[own == bones.NECK]
    yield bones.HEAD, vertices[np.isin(own, (bones.HEAD, *both(bones.EYE)))]
    for first, side in ((bones.LEFT, 1.0), (bones.RIGHT, -1.0)):
        thigh = first + bones.UPPER_LEG
        yield thigh, vertices[body & (own == thigh) & (side * vertices[:, 0] > 0) & (heights < hip)]


def _is_gear(points: Floats, thickness: float) -> Floats:
    """A hilt or a pouch would make a convex part far too wide, and a hand on the hip would hover."""
    if not len(points):
        return np.zeros(0, dtype=bool)
    radii = np.hypot(points[:, 0], points[:, 2])
    slices = ((points[:, 1] - points[:, 1].min()) / thickness).astype(int)
    sectors = (np.arctan2(points[:, 0], points[:, 2]) / math.tau * SECTORS + SECTORS).astype(int) % SECTORS
    outline = np.zeros((slices.max() + 1, SECTORS))
    np.maximum.at(outline, (slices, sectors), radii)
    outline[outline == 0] = np.inf  # a coarse mesh tells nothing there
    # A body is much the same on its other side, and a little further round.
    mirrored = outline[:, ::-1]
    for widest in (np.min, np.max):
        outline = widest([np.roll(outline, shift, axis=1) for shift in (-1, 0, 1)], axis=0)
    gear: Floats = radii > GEAR * np.minimum(outline, mirrored)[slices, sectors]
    return gear


def _balls(
    vertices: Floats, carriers: Ints, at: Floats, turns: Floats, first: int
) -> Iterator[tuple[float, ...]]:
    def local(bone: int, *others: int) -> Floats:
        points: Floats = (vertices[np.isin(carriers, (bone, *others))] - at[bone]) @ turns[bone]
        return points

    forearm, hand = first + bones.LOWER_ARM, first + bones.HAND
    length = float(np.linalg.norm(at[hand] - at[forearm]))
    for middle, half in _slabs(local(forearm, first + bones.LOWER_ARM_TWIST), 5):
        yield forearm, *middle, SLEEVE * float(half[1:].mean()), min(abs(middle[0]) / length, 1.0)
    for (x, y, z), (_, thick, wide) in _slabs(local(hand), 4):
        radius = min(thick, wide)
        yield hand, x, y, z - wide + radius, radius, 1.0
        yield hand, x, y, z + wide - radius, radius, 1.0
    for bone in range(first + bones.THUMB, first + bones.LITTLE + 3):
        if len(points := local(bone)):
            # At the far end of each bone of a finger.
            along = points @ unit(points.mean(axis=0))
            far = points[along >= np.median(along)]
            low, high = far.min(axis=0), far.max(axis=0)
            yield bone, *((low + high) / 2), float(np.median(high - low)) / 2, 1.0


def _slabs(points: Floats, count: int) -> Iterator[tuple[Floats, Floats]]:
    """Along the bone: the middle and the half extents of each that holds anything."""
    if len(points):
        along = points[:, 0]
        for low, high in itertools.pairwise(np.linspace(along.min(), along.max(), count + 1)):
            if len(inside := points[(along >= low) & (along <= high)]):
                least, most = inside.min(axis=0), inside.max(axis=0)
                yield (least + most) / 2, (most - least) / 2
