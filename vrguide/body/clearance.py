"""Compiled: how an arm must move to get out of the body. It keeps no state, so any frame can be posed."""

import math

import numpy as np

from vrguide.body import bones
from vrguide.body.bulk import NORMALS, PlainBulk
from vrguide.body.links import point_of, turn_of
from vrguide.body.rotations import add, cross, dot, resized, rotate
from vrguide.compiled import compiled
from vrguide.space import Floats, Point

ROUNDING = 0.03  # metres: planes this near to the nearest share in the way out, so that it turns smoothly
DEEP = 0.025  # metres, from which a ball leaves away from the part's core instead of by the nearest side
LAP, LAP_INWARD = 0.3, 0.2  # metres by which a raised thigh counts as going on downward; a share, inward
OVER_LAP = 0.2  # the way out of that is to the thigh's front, and so much to the arm's side
EXTENSION = 0.85  # the most that an elbow is behind its shoulder, of the upper arm's length: 58 degrees
OUT_OF_THE_WAY = 0.5  # metres past the middle, at which the plane between the hands holds back neither
GIVE = 0.01  # metres by which a ball may cross that plane: palms are thinner than their balls, and must meet


@compiled
def _way_out(
    extents: Floats, slacks: Floats, bone: int, point: Point, radius: float, lap: float, arm: float
) -> tuple[float, Point]:
    """How far a ball must go to leave a part, and in which direction. `arm` is its side.

    `slacks` is room to work in: how far within each plane the ball's centre is.
    """
    side, least = 1.0 if bone < bones.RIGHT else -1.0, 1e9
    for plane in range(len(NORMALS)):
        x, y, z = NORMALS[plane, 0], NORMALS[plane, 1], NORMALS[plane, 2]
        widened = lap * (max(-z, 0.0) + LAP_INWARD * max(-side * x, 0.0))
        slacks[plane] = extents[plane] + widened - dot(point, (x, y, z))
        least = min(least, slacks[plane])
        if least <= -radius:
            return 0.0, point
    way = (0.0, 0.0, 0.0)
    for plane in range(len(NORMALS)):
        near = max(ROUNDING + least - slacks[plane], 0.0)
        way = add(way, (NORMALS[plane, 0], NORMALS[plane, 1], NORMALS[plane, 2]), near * near)
    # The nearest side changes suddenly, deep inside. The direction from the core does not.
    core = (extents[5] - extents[0], extents[4] - extents[1], extents[3] - extents[2])
    away = add(point, core, -0.5)
    away = resized((away[0], away[1] * (bone == bones.HEAD), away[2]), 1 - lap / LAP)
    away = add(away, (arm * OVER_LAP, 0.0, 1.0), lap / LAP)
    way = resized(add(resized(way, 1.0), away, ((least + radius) / DEEP) ** 2), 1.0)
    distance = 1e9
    for plane in range(len(NORMALS)):
        facing = dot(way, (NORMALS[plane, 0], NORMALS[plane, 1], NORMALS[plane, 2]))
        if facing > 0.05:
            distance = min(distance, (slacks[plane] + radius) / facing)
    return distance, way


@compiled
def _lap(posed: Floats, bone: int) -> float:
    """A hand under or between raised thighs could only get to their tops through them."""
    if bone < bones.LEFT:
        return 0.0
    up = (0.0, 1.0, 0.0)
    raised = 1 - dot(rotate(turn_of(posed, bone), up), rotate(turn_of(posed, bones.HIPS), up))
    share = min(max((raised - 0.15) / 0.6, 0.0), 1.0)
    return LAP * share * share * (3 - 2 * share)


@compiled
def _given_way(
    wrist: Point, elbow: float, depth: float, way: Point, share: float, swing: Point
) -> tuple[Point, float]:
    """Adds the least movement that frees a ball which is `share` of the way from the elbow to the wrist."""
    with_wrist, with_elbow = 0.5 + 0.5 * share, (1 - share) * dot(way, swing)
    left = max(depth - with_wrist * dot(way, wrist) - with_elbow * elbow, 0.0)
    effort = left / (with_wrist * with_wrist + with_elbow * with_elbow)
    return add(wrist, way, effort * with_wrist), elbow + effort * with_elbow


@compiled
def clearing(posed: Floats, bulk: PlainBulk, side: float, swing: Point, paired: float) -> tuple[Point, float]:
    """Metres by which to move the wrist, and the elbow along the direction `swing`.

    An arm that is `paired`, from 0 to 1, with the other also stays on its own side of the body's middle.
    """
    arm, wrist, elbow = 0 if side > 0 else 1, (0.0, 0.0, 0.0), 0.0
    outward = rotate(turn_of(posed, bones.UPPER_CHEST), (side, 0.0, 0.0))
    middle = dot(point_of(posed, bones.UPPER_CHEST), outward) - GIVE - OUT_OF_THE_WAY * (1 - paired) ** 2
    parts, extents, carriers, balls = bulk
    count, centres, slacks = 0, np.empty((carriers.shape[1], 3)), np.empty(len(NORMALS))
    while count < len(centres) and carriers[arm, count] >= 0:
        bone, own = carriers[arm, count], (balls[arm, count, 0], balls[arm, count, 1], balls[arm, count, 2])
        centre = add(point_of(posed, bone), rotate(turn_of(posed, bone), own), 1.0)
        centres[count, 0], centres[count, 1], centres[count, 2] = centre
        across = middle + balls[arm, count, 3] - dot(centre, outward)
        if across > 0:
            wrist, elbow = _given_way(wrist, elbow, across, outward, balls[arm, count, 4], swing)
        count += 1
    for part in range(len(parts)):
        bone, sides = parts[part], extents[part]
        at, turn, lap = point_of(posed, bone), turn_of(posed, bone), _lap(posed, bone)
        left, up = rotate(turn, (1.0, 0.0, 0.0)), rotate(turn, (0.0, 1.0, 0.0))
        ahead = cross(left, up)
        for ball in range(count):
            centre, radius = add(point_of(centres, ball), at, -1.0), balls[arm, ball, 3]
            x, y, z = dot(centre, left), dot(centre, up), dot(centre, ahead)
            # Few balls are even within the part's box.
            beside = max(-x - sides[0], x - sides[5]) - LAP_INWARD * lap
            if max(beside, -y - sides[1], y - sides[4], -z - sides[2] - lap, z - sides[3]) < radius:
                depth, way = _way_out(sides, slacks, bone, (x, y, z), radius, lap, side)
                if depth > 0:
                    share = balls[arm, ball, 4]
                    wrist, elbow = _given_way(wrist, elbow, depth, rotate(turn, way), share, swing)
    first = bones.LEFT if side > 0 else bones.RIGHT
    upper = add(point_of(posed, first + bones.LOWER_ARM), point_of(posed, first + bones.UPPER_ARM), -1.0)
    forward = rotate(turn_of(posed, bones.UPPER_CHEST), (0.0, 0.0, 1.0))
    behind = -dot(upper, forward) - EXTENSION * math.sqrt(dot(upper, upper))
    return _given_way(wrist, elbow, behind, forward, 0.0, swing) if behind > 0 else (wrist, elbow)
