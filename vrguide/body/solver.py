"""Compiled kinematics: from a few controls to every bone's place and turn in the site.

`posed` has a row for each bone: its position, then its rotation from the T-pose.
"""

import math
from typing import NamedTuple

from vrguide.body import arm_pose, bones
from vrguide.body.rotations import (
    about,
    add,
    angle_between,
    angled,
    arc,
    compose,
    cross,
    dot,
    from_axes,
    inverse,
    resized,
    rotate,
)
from vrguide.compiled import compiled
from vrguide.space import Floats, Ints, Point, Quaternion

LONGEST_REACH = 0.9993  # of a limb's length: a knee or elbow never locks
PELVIS_CUSHION = 0.012  # metres over which the pelvis gives way to a leg that is nearly straight
EYE_SIDEWAYS, EYE_UP, EYE_DOWN = math.radians(40), math.radians(30), math.radians(42)
WRIST_AIM = math.radians(55)  # the most that a hand turns to aim its finger
FIST = (math.radians(80), math.radians(98), math.radians(55))  # at the three joints of a finger


class Foot(NamedTuple):
    ankle: Point
    yaw: float
    pitch: float  # positive with the heel up
    toe_pitch: float
    bank: float = 0.0  # positive with its left edge up; the pitches are about the axis that this tilts


class Trunk(NamedTuple):
    """Turns are yaw, pitch and roll in the site, as for `angled`."""

    pelvis: Point  # between the hip joints; it is lowered if a leg would not reach
    hips: Point
    chest: Point
    head: Point
    waist: Point  # added to the lower back's even share of the way from hips to chest
    neck: Point  # likewise, from chest to head
    tip: Point  # a yaw, and an angle by which all of the above is then tipped back from facing it


@compiled
def _point(rows: Floats, row: int) -> Point:
    return rows[row, 0], rows[row, 1], rows[row, 2]


@compiled
def _turn(posed: Floats, bone: int) -> Quaternion:
    return posed[bone, 3], posed[bone, 4], posed[bone, 5], posed[bone, 6]


@compiled
def _joint(offsets: Floats, posed: Floats, bone: int) -> Point:
    """Where a bone begins, once its parent is posed."""
    parent = bones.PARENTS[bone]
    return add(_point(posed, parent), rotate(_turn(posed, parent), _point(offsets, bone)), 1.0)


@compiled
def _attach(offsets: Floats, posed: Floats, bone: int, turn: Quaternion) -> None:
    posed[bone, 0], posed[bone, 1], posed[bone, 2] = _joint(offsets, posed, bone)
    posed[bone, 3], posed[bone, 4], posed[bone, 5], posed[bone, 6] = turn


@compiled
def _length(offsets: Floats, bone: int) -> float:
    """Of the limb bone that ends where `bone` begins."""
    return math.sqrt(dot(_point(offsets, bone), _point(offsets, bone)))


@compiled
def _bend(reach: Point, pole: Point, upper: float, lower: float) -> tuple[Point, Point, Point]:
    """Two-bone IK: both bones' directions and the hinge's axis. The middle joint goes towards `pole`."""
    span = min(max(math.sqrt(dot(reach, reach)), abs(upper - lower) + 0.01), (upper + lower) * LONGEST_REACH)
    axis = resized(reach, 1.0)
    hinge = resized(cross(axis, pole), 1.0)
    along = (span * span + upper * upper - lower * lower) / (2 * span)
    middle = add(resized(axis, along), cross(hinge, axis), math.sqrt(max(upper * upper - along * along, 0.0)))
    return resized(middle, 1.0), resized(add(resized(axis, span), middle, -1.0), 1.0), hinge


@compiled
def pose_trunk(offsets: Floats, posed: Floats, trunk: Trunk, left: Foot, right: Foot) -> None:
    """Poses the spine, the head and the legs."""
    tip = about((math.cos(trunk.tip[0]), 0.0, -math.sin(trunk.tip[0])), -trunk.tip[1])
    hips = compose(tip, angled(*trunk.hips))
    left_hip = rotate(hips, _point(offsets, bones.LEFT + bones.UPPER_LEG))
    right_hip = rotate(hips, _point(offsets, bones.RIGHT + bones.UPPER_LEG))
    x, y, z = add(trunk.pelvis, add(left_hip, right_hip, 1.0), -0.5)
    legs = ((bones.LEFT, left, left_hip), (bones.RIGHT, right, right_hip))
    for first, foot, hip in legs:
        leg = (
            _length(offsets, first + bones.LOWER_LEG) + _length(offsets, first + bones.FOOT)
        ) * LONGEST_REACH
        east, south = foot.ankle[0] - x - hip[0], foot.ankle[2] - z - hip[2]
        highest = (
            foot.ankle[1] - hip[1] + math.sqrt(max(leg * leg - east * east - south * south, leg * leg / 4))
        )
        near = max(PELVIS_CUSHION - abs(y - highest), 0.0)
        y = min(y, highest) - near * near / (4 * PELVIS_CUSHION)
    posed[bones.HIPS, 0], posed[bones.HIPS, 1], posed[bones.HIPS, 2] = x, y, z
    posed[bones.HIPS, 3], posed[bones.HIPS, 4], posed[bones.HIPS, 5], posed[bones.HIPS, 6] = hips

    for bone in range(bones.SPINE, bones.HEAD + 1):
        share = (0.35, 0.7, 1.0, 0.45, 1.0)[bone - bones.SPINE]
        below, above = (trunk.hips, trunk.chest) if bone < bones.NECK else (trunk.chest, trunk.head)
        even = add(below, add(above, below, -1.0), share)
        bend = trunk.waist if bone < bones.NECK else trunk.neck
        turn = angled(*add(even, bend, (1.0, 0.5, 0.0, 1.0, 0.0)[bone - bones.SPINE]))
        _attach(offsets, posed, bone, compose(tip, turn))
    for first in (bones.LEFT, bones.RIGHT):
        _attach(offsets, posed, first + bones.EYE, _turn(posed, bones.HEAD))

    for first, foot, hip in legs:
        # The knee follows the foot, held back a little by the pelvis.
        left_side = add((math.cos(foot.yaw), 0.0, -math.sin(foot.yaw)), rotate(hips, (1.0, 0.0, 0.0)), 0.5)
        reach = add(foot.ankle, add((x, y, z), hip, 1.0), -1.0)
        thigh, shin, hinge = _bend(
            reach,
            cross(reach, left_side),
            _length(offsets, first + bones.LOWER_LEG),
            _length(offsets, first + bones.FOOT),
        )
        across = resized(hinge, -1.0)
        _attach(offsets, posed, first + bones.UPPER_LEG, from_axes(across, resized(thigh, -1.0)))
        _attach(offsets, posed, first + bones.LOWER_LEG, from_axes(across, resized(shin, -1.0)))
        banked = angled(foot.yaw, 0.0, foot.bank)
        _attach(offsets, posed, first + bones.FOOT, compose(banked, angled(0.0, foot.pitch, 0.0)))
        _attach(offsets, posed, first + bones.TOES, compose(banked, angled(0.0, foot.toe_pitch, 0.0)))


@compiled
def pose_eye(offsets: Floats, posed: Floats, first: int, target: Point, left: float, up: float) -> Point:
    """Looks so far left of and above `target`. Returns the eye's yaw, pitch and roll in the head."""
    east, rise, south = add(target, _joint(offsets, posed, first + bones.EYE), -1.0)
    sight = angled(math.atan2(east, south) + left, -math.atan2(rise, math.hypot(east, south)) - up, 0.0)
    head = _turn(posed, bones.PARENTS[first + bones.EYE])
    x, y, z = rotate(compose(inverse(head), sight), (0.0, 0.0, 1.0))
    yaw = min(max(math.atan2(x, z), -EYE_SIDEWAYS), EYE_SIDEWAYS)
    pitch = min(max(-math.atan2(y, math.hypot(x, z)), -EYE_UP), EYE_DOWN)
    _attach(offsets, posed, first + bones.EYE, compose(head, angled(yaw, pitch, 0.0)))
    return yaw, pitch, 0.0


@compiled
def pose_arm(offsets: Floats, posed: Floats, first: int, side: float, resting: Floats, pose: Floats) -> None:
    """`pose` is laid out as in `arm_pose`; `resting` is the upper arm's direction in the rest pose."""
    chest = _turn(posed, bones.PARENTS[first + bones.SHOULDER])
    wrist = (pose[arm_pose.OUT] * side, pose[arm_pose.UP], pose[arm_pose.FORWARD])
    # The collar bone rises and comes forward with the arm, and sinks a little when it hangs.
    lift = pose[arm_pose.SHRUG] + 0.14 * max(wrist[1] + 0.6, 0.0) ** 2 - 0.05
    shoulder = compose(chest, angled(-0.14 * side * wrist[2], 0.0, side * lift))
    _attach(offsets, posed, first + bones.SHOULDER, shoulder)

    # An arm held forward has its elbow down. Carried from there, that has no flip within the arm's range.
    swivel = pose[arm_pose.SWIVEL]
    pole = rotate(arc((0.0, 0.0, 1.0), wrist), (side * math.sin(swivel), -math.cos(swivel), 0.0))
    upper_length, lower_length = (
        _length(offsets, first + bones.LOWER_ARM),
        _length(offsets, first + bones.HAND),
    )
    reach = add((0.0, 0.0, 0.0), rotate(chest, wrist), upper_length + lower_length)
    upper, lower, hinge = _bend(reach, rotate(chest, pole), upper_length, lower_length)
    forearm = from_axes(resized(lower, side), resized(hinge, side))
    _attach(offsets, posed, first + bones.UPPER_ARM, from_axes(resized(upper, side), resized(hinge, side)))
    _attach(offsets, posed, first + bones.LOWER_ARM, forearm)

    swing = arc(rotate(shoulder, (resting[0], resting[1], resting[2])), upper)
    _attach(offsets, posed, first + bones.UPPER_ARM_TWIST, compose(swing, shoulder))
    twist = -pose[arm_pose.TWIST]
    helper = compose(forearm, angled(0.0, twist * bones.FOREARM_TWIST_SHARE, 0.0))
    _attach(offsets, posed, first + bones.LOWER_ARM_TWIST, helper)

    bent = angled(-side * pose[arm_pose.DEVIATION], 0.0, -side * pose[arm_pose.FLEX])
    _attach(offsets, posed, first + bones.HAND, compose(compose(forearm, angled(0.0, twist, 0.0)), bent))
    _pose_fingers(offsets, posed, first, side, pose)
    if pose[arm_pose.AIM] > 1e-6:
        _aim_finger(offsets, posed, first, side, pose)
        _pose_fingers(offsets, posed, first, side, pose)


@compiled
def _aim_finger(offsets: Floats, posed: Floats, first: int, side: float, pose: Floats) -> None:
    weight, at = pose[arm_pose.AIM], arm_pose.AIM_AT
    target = (pose[at] / weight, pose[at + 1] / weight, pose[at + 2] / weight)
    wrist = _point(posed, first + bones.HAND)
    finger = rotate(_turn(posed, first + bones.INDEX), (side, 0.0, 0.0))
    knuckle = add(_point(posed, first + bones.INDEX), wrist, -1.0)
    sight = add(target, wrist, -1.0)
    # The point on the finger's line that is as far from the wrist as the target must be turned on to it.
    ahead = dot(knuckle, finger)
    along = math.sqrt(max(dot(sight, sight) - dot(knuckle, knuckle) + ahead * ahead, ahead * ahead)) - ahead
    aimed = add(knuckle, finger, along)
    angle = angle_between(aimed, sight)
    angle = max(min(angle, 2 * WRIST_AIM - angle), 0.0)  # it lets go of a target that is out of reach
    turn = compose(about(cross(aimed, sight), angle * weight), _turn(posed, first + bones.HAND))
    _attach(offsets, posed, first + bones.HAND, turn)


@compiled
def _pose_fingers(offsets: Floats, posed: Floats, first: int, side: float, pose: Floats) -> None:
    hand = _turn(posed, first + bones.HAND)
    for finger in range(4):
        fan, bend = -side * pose[arm_pose.SPREAD] * (1.0, 0.2, -0.6, -1.5)[finger], 0.0
        for part in range(3):
            bend += pose[arm_pose.CURLS + finger] * FIST[part]
            bone = first + bones.INDEX + 3 * finger + part
            _attach(offsets, posed, bone, compose(hand, angled(fan, 0.0, -side * bend)))
    thumb = compose(hand, angled(0.0, pose[arm_pose.THUMB_UNDER], 0.0))
    for part in range(3):
        inward = pose[arm_pose.THUMB_IN] + pose[arm_pose.THUMB_CURL] * part
        _attach(offsets, posed, first + bones.THUMB + part, compose(thumb, angled(side * inward, 0.0, 0.0)))


@compiled
def fill_matrices(posed: Floats, drivers: Ints, bone_from_joint: Floats, site_from_joint: Floats) -> None:
    for joint in range(len(drivers)):
        turn, at, local = _turn(posed, drivers[joint]), _point(posed, drivers[joint]), bone_from_joint[joint]
        for column in range(4):
            turned = rotate(turn, (local[0, column], local[1, column], local[2, column]))
            for row in range(3):
                site_from_joint[joint, row, column] = turned[row] + at[row] * local[3, column]
            site_from_joint[joint, 3, column] = local[3, column]
