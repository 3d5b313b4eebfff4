"""Getting a script's characters on and off while the visitor is not looking."""

import math

from vrguide.nav.ground import Ground
from vrguide.space import Point, Pose, flat_distance, wrap_angle, yaw_towards

_HALF_VIEW = math.radians(65)  # a little more than a wide headset's
_TOO_SMALL_BEYOND = 120.0  # metres
_HALF_WIDTH = 0.5  # of a person with his elbows out
# Over his head, and over the unseen boxes and fences that guard things which hide nobody.
_OVERHEAD = 2.1
_STARTLING = 4.0  # metres from her within which nobody turns up
_RINGS = (2, 4, 6, 8, 11, 14)
_BEARINGS = 12


def in_view(ground: Ground, head: Pose, feet: Point) -> bool:
    """Whether she may see someone who stands there."""
    eyes, (east, _, south) = head.position, head.looking
    away, bearing = flat_distance(eyes, feet), yaw_towards(eyes, feet)
    aside = abs(wrap_angle(bearing - math.atan2(east, south))) - math.atan2(_HALF_WIDTH, away)
    if away > _TOO_SMALL_BEYOND or aside > _HALF_VIEW:
        return False
    x, y, z = feet
    sides = ((side * math.cos(bearing), -side * math.sin(bearing)) for side in (-_HALF_WIDTH, _HALF_WIDTH))
    return any(ground.ray(eyes, (x + dx, y + _OVERHEAD, z + dz)) is None for dx, dz in sides)


def entrance(ground: Ground, head: Pose, goal: Point) -> Point:
    """A place out of her sight from which it is a short walk to the goal; or else the goal itself."""
    x, y, z = goal
    for radius in _RINGS:
        for step in range(_BEARINGS):
            turn = step * math.tau / _BEARINGS
            spot = ground.nearest((x + radius * math.sin(turn), y, z + radius * math.cos(turn)), 0.5)
            if (
                spot
                and flat_distance(spot, head.position) > _STARTLING
                and not in_view(ground, head, spot)
                and ground.distance(spot, goal, 2 * radius) < 2 * radius
            ):
                return spot
    return goal
