"""Where a character can be put."""

import math
from collections.abc import Collection

from vrguide.nav.ground import Ground
from vrguide.space import Point, flat_distance

_TAKEN_WITHIN = 0.5  # metres from somebody's feet
_ELBOW_ROOM = 0.9
_RINGS = range(2, 14)  # metres


def footing(ground: Ground, position: Point) -> Point:
    """On the surface just there, though nobody could walk to it; or else on the ground nearby."""
    floor = ground.height(position)
    return (ground.nearest(position) or position) if floor is None else (position[0], floor, position[2])


def is_taken(spot: Point, people: Collection[Point]) -> bool:
    return any(math.dist(spot, feet) < _TAKEN_WITHIN for feet in people)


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
