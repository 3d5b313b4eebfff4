"""Compiled: how an arm must move to get out of the body. It keeps no state, so any frame can be posed."""

from vrguide.body import bones
from vrguide.body.bulk import NORMALS, Bulk
from vrguide.body.links import point_of, turn_of
from vrguide.body.rotations import add, dot, inverse, resized, rotate
from vrguide.compiled import compiled
from vrguide.space import Floats, Point

ROUNDING = 0.03  # metres: planes this near to the nearest share in the way out, so that it turns smoothly
OUT_OF_THE_WAY = 0.5  # metres past the middle, at which the plane between the hands holds back neither


@compiled
def _way_out(extents: Floats, part: int, point: Point, radius: float) -> tuple[float, Point]:
    """How deep a ball is in a part, and the direction in which it leaves."""
    outside = -1e9
    for plane in range(len(NORMALS)):
        outside = max(outside, dot(point, point_of(NORMALS, plane)) - extents[part, plane])
        if outside >= radius:
            return 0.0, point
    way = (0.0, 0.0, 0.0)
    for plane in range(len(NORMALS)):
        normal = point_of(NORMALS, plane)
        near = max(
            dot(point, normal) - extents[part, plane] - outside + ROUNDING - 0.5 * min(outside, 0.0), 0.0
        )
        way = add(way, normal, near * near)
    return radius - outside, resized(way, 1.0)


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
def clearing(posed: Floats, bulk: Bulk, side: float, swing: Point, paired: float) -> tuple[Point, float]:
    """Metres by which to move the wrist, and the elbow along the direction `swing`.

    An arm that is `paired`, from 0 to 1, with the other also stays on its own side of the body's middle.
    """
    arm, wrist, elbow = 0 if side > 0 else 1, (0.0, 0.0, 0.0), 0.0
    outward = rotate(turn_of(posed, bones.UPPER_CHEST), (side, 0.0, 0.0))
    middle = dot(point_of(posed, bones.UPPER_CHEST), outward) - OUT_OF_THE_WAY * (1 - paired) ** 2
    for ball in range(bulk.carriers.shape[1]):
        bone, row = bulk.carriers[arm, ball], bulk.balls[arm, ball]
        if bone < 0:
            break
        centre = add(point_of(posed, bone), rotate(turn_of(posed, bone), (row[0], row[1], row[2])), 1.0)
        for part in range(len(bulk.parts)):
            turn = turn_of(posed, bulk.parts[part])
            local = rotate(inverse(turn), add(centre, point_of(posed, bulk.parts[part]), -1.0))
            depth, way = _way_out(bulk.extents, part, local, row[3])
            if depth > 0:
                wrist, elbow = _given_way(wrist, elbow, depth, rotate(turn, way), row[4], swing)
        across = middle + row[3] - dot(centre, outward)
        if across > 0:
            wrist, elbow = _given_way(wrist, elbow, across, outward, row[4], swing)
    return wrist, elbow
