"""Where a character can be put."""

import math
from collections.abc import Collection

from vrguide.nav.ground import Ground
from vrguide.space import Point, flat_distance, yaw_towards

_TAKEN_WITHIN = 0.5  # metres from somebody's feet
_ELBOW_ROOM = 0.9
_FACE_TO_FACE = 1.0  # metres: nearer than this, a stranger is alarming
_RINGS = range(2, 14)  # metres


def footing(ground: Ground, position: Point) -> Point:
    """On the surface just there, though nobody could walk to it; or else on the ground nearby."""
    floor = ground.height(position)
    return (ground.nearest(position) or position) if floor is None else (position[0], floor, position[2])


def is_taken(spot: Point, people: Collection[Point]) -> bool:
    return any(math.dist(spot, feet) < _TAKEN_WITHIN for feet in people)


def clear_of(ground: Ground, spot: Point, people: Collection[Point], coming_from: Point) -> Point | None:
    """The spot, or one a step back from whoever stands there. None if there is no room for that."""
    for feet in people:
        if math.dist(spot, feet) < _FACE_TO_FACE:
            yaw = yaw_towards(feet, coming_from if is_taken(spot, [feet]) else spot)
            east, south = feet[0] + _FACE_TO_FACE * math.sin(yaw), feet[2] + _FACE_TO_FACE * math.cos(yaw)
            spot = ground.slide(spot, east - spot[0], south - spot[2])
    return None if is_taken(spot, people) else spot


def free_spot(ground: Ground, centre: Point, yaw: float, people: Collection[Point]) -> Point:
    """As near to `centre` as there is room, on the same side of any wall, and by choice in that direction."""
    x, y, z = centre
    for radius in _RINGS:
        near = [feet for feet in people if abs(flat_distance(feet, centre) - radius) < _ELBOW_ROOM + 0.5]
        for step in sorted(range(-3 * radius, 3 * radius), key=abs):
            turn = yaw + step * math.pi / (3 * radius)
            spot = ground.nearest((x + radius * math.sin(turn), y, z + radius * math.cos(turn)), 0.5)
            if (
                spot
                and all(flat_distance(spot, feet) >= _ELBOW_ROOM for feet in near)
                and ground.distance(centre, spot, 2 * radius) < 2 * radius
            ):
                return spot
    return footing(ground, centre)
