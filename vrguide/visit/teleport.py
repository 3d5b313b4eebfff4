"""A teleport's arc, and whether she may land where it does."""

from collections.abc import Collection

import numpy as np

from vrguide.frame import TeleportAim
from vrguide.nav.ground import Ground
from vrguide.space import Point, Pose
from vrguide.visit.spots import clear_of

_THROW, _GRAVITY = 9.0, 9.8  # the arc reaches about 9 m on the level
_ARC_STEP, _ARC_STEPS = 0.05, 44
_LANDING = 0.5  # how near to walkable ground the arc must land
_SHORT_OF_IT = 0.1  # of the last step: a point in the open, on the side from which the arc came
_KNEE, _FACE = 0.5, 1.6  # metres above the landing


def throw(
    ground: Ground, eyes: Point, site_from_pointer: Pose, people: Collection[Point]
) -> tuple[TeleportAim, Point | None]:
    """The arc, and where her feet would be. `people` are the characters' feet."""
    (x, y, z), (east, up, south) = site_from_pointer.position, site_from_pointer.looking
    arc, landing = [site_from_pointer.position], None
    for step in range(1, _ARC_STEPS + 1):
        flown = step * _ARC_STEP
        reach = _THROW * flown
        ahead = x + east * reach, y + up * reach - _GRAVITY * flown**2 / 2, z + south * reach
        hit = ground.ray(arc[-1], ahead)
        arc.append(hit or ahead)
        if hit:
            # A hand that reaches through a wall must not take her with it.
            landing = None if ground.ray(eyes, arc[0]) else _footing(ground, eyes, arc[-2], hit, people)
            break
    return TeleportAim(np.array([*arc[:-1], landing or arc[-1]]), allowed=landing is not None), landing


def _footing(
    ground: Ground, eyes: Point, before: Point, hit: Point, people: Collection[Point]
) -> Point | None:
    if (spot := ground.nearest(hit, _LANDING)) is None:
        return None
    east, up, south = (at + (back - at) * _SHORT_OF_IT for at, back in zip(hit, before, strict=True))
    if ground.ray((east, up + 0.01, south), _above(spot, _KNEE)):  # it is on the far side of a thin wall
        return None
    spot = clear_of(ground, spot, people, eyes)
    # Lobbed over a wall, she would land where she has never seen, and be lost.
    return spot if spot and ground.ray(eyes, _above(spot, _FACE)) is None else None


def _above(feet: Point, height: float) -> Point:
    return feet[0], feet[1] + height, feet[2]
