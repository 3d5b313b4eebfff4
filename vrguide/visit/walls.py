"""How dark it gets when a visitor who walks in her room puts her head where her feet cannot follow."""

import math

from vrguide.nav.ground import Ground
from vrguide.space import Point, flat_distance

# Metres from the head to a wall. It is black before the wall reaches the eyes' near plane.
_DIMS_AT, _BLACK_AT = 0.2, 0.1
# Metres from the feet, as over a parapet or the edge of a drop.
_LEAN_DIMS, LEAN_BLACK = 0.55, 0.75
_ASTRAY = 0.08  # from the feet: anything less is rounding, and there is room round wherever they can be
SWAY = 0.005  # metres that a head moves before the feet follow it, or the walls are looked for again
_UNDER_ANY_CEILING = 1.65
_LOWEST = 0.5  # a head below this more likely means a wrong floor, which must not black the visit out
_FEELERS = ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1), (0, 1, 0))


def darkness(ground: Ground, feet: Point, head: Point) -> float:
    """From 0 to 1."""
    head = head[0], max(head[1], feet[1] + _LOWEST), head[2]
    neck = feet[0], min(head[1], feet[1] + _UNDER_ANY_CEILING), feet[2]
    if (astray := math.dist(neck, head)) < 1.1 * SWAY:
        return 0.0
    if ground.ray(neck, head):
        return 1.0
    x, y, z = head
    onward = tuple((to - start) / astray for start, to in zip(neck, head, strict=True))
    ends = ((x + a * _DIMS_AT, y + b * _DIMS_AT, z + c * _DIMS_AT) for a, b, c in (onward, *_FEELERS))
    room = min((math.dist(head, hit) for end in ends if (hit := ground.ray(head, end))), default=_DIMS_AT)
    by_a_wall = _share(room, _DIMS_AT, _BLACK_AT) * _share(astray, 0.0, _ASTRAY)
    return max(by_a_wall, _share(flat_distance(feet, head), _LEAN_DIMS, LEAN_BLACK))


def _share(value: float, none: float, whole: float) -> float:
    return min(max((value - none) / (whole - none), 0.0), 1.0)
