"""Compiled steps from one posed bone to the next. `posed` is as in `solver`."""

import math

import numpy as np

from vrguide.body import bones
from vrguide.body.rotations import add, cross, dot, resized, rotate
from vrguide.compiled import compiled
from vrguide.space import Floats, Point, Quaternion

PARENTS = np.array(bones.PARENTS)  # a tuple would be compiled to a branch for each bone
LONGEST_REACH = 0.9993  # of a limb's length: a knee or elbow never locks


@compiled
def point_of(rows: Floats, row: int) -> Point:
    return rows[row, 0], rows[row, 1], rows[row, 2]


@compiled
def turn_of(posed: Floats, bone: int) -> Quaternion:
    return posed[bone, 3], posed[bone, 4], posed[bone, 5], posed[bone, 6]


@compiled
def joint_of(offsets: Floats, posed: Floats, bone: int) -> Point:
    """Where a bone begins, once its parent is posed."""
    parent = PARENTS[bone]
    return add(point_of(posed, parent), rotate(turn_of(posed, parent), point_of(offsets, bone)), 1.0)


@compiled
def attach(offsets: Floats, posed: Floats, bone: int, turn: Quaternion) -> None:
    posed[bone, 0], posed[bone, 1], posed[bone, 2] = joint_of(offsets, posed, bone)
    posed[bone, 3], posed[bone, 4], posed[bone, 5], posed[bone, 6] = turn


@compiled
def length_of(offsets: Floats, bone: int) -> float:
    """Of the limb bone that ends where `bone` begins."""
    return math.sqrt(dot(point_of(offsets, bone), point_of(offsets, bone)))


@compiled
def two_bones(reach: Point, pole: Point, upper: float, lower: float) -> tuple[Point, Point, Point]:
    """Two-bone IK: both bones' directions and the hinge's axis. The middle joint goes towards `pole`."""
    span = min(max(math.sqrt(dot(reach, reach)), abs(upper - lower) + 0.01), (upper + lower) * LONGEST_REACH)
    axis = resized(reach, 1.0)
    hinge = resized(cross(axis, pole), 1.0)
    along = (span * span + upper * upper - lower * lower) / (2 * span)
    middle = add(resized(axis, along), cross(hinge, axis), math.sqrt(max(upper * upper - along * along, 0.0)))
    return resized(middle, 1.0), resized(add(resized(axis, span), middle, -1.0), 1.0), hinge
