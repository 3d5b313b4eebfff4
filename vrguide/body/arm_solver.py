"""Compiled kinematics of an arm and its fingers, within the joints' limits and outside the body."""

import math

from vrguide.body import arm_pose, bones
from vrguide.body.arm_pose import DEVIATIONS, FLEXES, SWIVELS, TWISTS, USUAL_EYES
from vrguide.body.bulk import PlainBulk
from vrguide.body.clearance import clearing
from vrguide.body.links import attach, length_of, point_of, turn_of, two_bones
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
from vrguide.space import Floats, Point

WRIST_AIM = math.radians(55)  # the most that a hand turns to aim its finger
LETTING_GO = math.radians(100)  # beyond that, over which it gives up a target that is out of reach
FIST = (math.radians(80), math.radians(98), math.radians(55))  # at the three joints of a finger
ELBOW = math.radians(148)  # its greatest bend
NEAR_HEAD = 0.45  # arm lengths from the eyes, within which a hand is carried round by the head
TRIES = 12  # to get out of the body; one or two are usual
CLEAR, LONGEST_TRY = 3e-4, 0.05  # metres


@compiled
def _within(value: float, limits: tuple[float, float]) -> float:
    return min(max(value, limits[0]), limits[1])


@compiled
def pose_arm(offsets: Floats, posed: Floats, first: int, side: float, resting: Floats, pose: Floats) -> None:
    """`pose` is laid out as in `arm_pose`; `resting` is the upper arm's direction in the rest pose."""
    _pose_shoulder(offsets, posed, first, side, pose)
    reach = _reach(offsets, posed, first, side, pose)
    _pose_limb(offsets, posed, first, side, reach, _within(pose[arm_pose.SWIVEL], SWIVELS))
    _pose_hand(offsets, posed, first, side, pose)
    _pose_sleeve(offsets, posed, first, side, resting)


@compiled
def pose_arm_clear(
    offsets: Floats, posed: Floats, bulk: PlainBulk, side: float, resting: Floats, pose: Floats
) -> None:
    """Like `pose_arm`, but the wrist and the elbow give way to the posed trunk, head and legs."""
    first = bones.LEFT if side > 0 else bones.RIGHT
    _pose_shoulder(offsets, posed, first, side, pose)
    reach, swivel = _reach(offsets, posed, first, side, pose), pose[arm_pose.SWIVEL]
    for _ in range(TRIES):
        swivel = _within(swivel, SWIVELS)
        reach, swing, radius = _pose_limb(offsets, posed, first, side, reach, swivel)
        _pose_hand(offsets, posed, first, side, pose)
        wrist, elbow = clearing(posed, bulk, side, swing, pose[arm_pose.PAIRED])
        length = math.sqrt(dot(wrist, wrist) + elbow * elbow)
        if length < CLEAR:
            break
        share = min(LONGEST_TRY / length, 1.0)
        reach, swivel = add(reach, wrist, share), swivel + share * elbow / radius
    _pose_sleeve(offsets, posed, first, side, resting)


@compiled
def _pose_shoulder(offsets: Floats, posed: Floats, first: int, side: float, pose: Floats) -> None:
    """The collar bone rises and comes forward with the arm, and sinks a little when it hangs."""
    lift = pose[arm_pose.SHRUG] + 0.14 * max(pose[arm_pose.UP] + 0.6, 0.0) ** 2 - 0.05
    shoulder = angled(-0.14 * side * pose[arm_pose.FORWARD], 0.0, side * lift)
    shoulder = compose(turn_of(posed, bones.UPPER_CHEST), shoulder)
    attach(offsets, posed, first + bones.SHOULDER, shoulder)
    attach(offsets, posed, first + bones.UPPER_ARM, shoulder)


@compiled
def _pose_sleeve(offsets: Floats, posed: Floats, first: int, side: float, resting: Floats) -> None:
    shoulder = turn_of(posed, first + bones.SHOULDER)
    upper = rotate(turn_of(posed, first + bones.UPPER_ARM), (side, 0.0, 0.0))
    raised = arc(rotate(shoulder, (resting[0], resting[1], resting[2])), upper)
    attach(offsets, posed, first + bones.UPPER_ARM_TWIST, compose(raised, shoulder))


@compiled
def _reach(offsets: Floats, posed: Floats, first: int, side: float, pose: Floats) -> Point:
    """From the shoulder joint to the wrist, in the site."""
    arm = length_of(offsets, first + bones.LOWER_ARM) + length_of(offsets, first + bones.HAND)
    chest = turn_of(posed, bones.UPPER_CHEST)
    wrist = (pose[arm_pose.OUT] * side, pose[arm_pose.UP], pose[arm_pose.FORWARD])
    from_eyes = add(wrist, (USUAL_EYES[0] * side, USUAL_EYES[1], USUAL_EYES[2]), -1.0)
    near = resized(from_eyes, min(math.sqrt(dot(from_eyes, from_eyes)), NEAR_HEAD))
    eyes = add(point_of(posed, bones.LEFT + bones.EYE), point_of(posed, bones.RIGHT + bones.EYE), 1.0)
    by_head = add(rotate(turn_of(posed, bones.HEAD), near), rotate(chest, add(from_eyes, near, -1.0)), 1.0)
    by_head = add(by_head, add(point_of(posed, first + bones.UPPER_ARM), eyes, -0.5), -1 / arm)
    reach = rotate(chest, wrist)
    return add((0.0, 0.0, 0.0), add(reach, add(by_head, reach, -1.0), pose[arm_pose.BY_HEAD]), arm)


@compiled
def _pose_limb(
    offsets: Floats, posed: Floats, first: int, side: float, reach: Point, swivel: float
) -> tuple[Point, Point, float]:
    """Gives the reach that it made, and the direction and the radius in which the elbow swivels."""
    upper_arm, forearm = length_of(offsets, first + bones.LOWER_ARM), length_of(offsets, first + bones.HAND)
    shortest = math.sqrt(upper_arm**2 + forearm**2 + 2 * upper_arm * forearm * math.cos(ELBOW))
    reach = resized(reach, _within(math.sqrt(dot(reach, reach)), (shortest, upper_arm + forearm)))
    # An arm held forward has its elbow down. Carried from there, that has no flip within the arm's range.
    chest = turn_of(posed, bones.UPPER_CHEST)
    carried = compose(chest, arc((0.0, 0.0, 1.0), rotate(inverse(chest), reach)))
    pole = rotate(carried, (side * math.sin(swivel), -math.cos(swivel), 0.0))
    upper, lower, hinge = two_bones(reach, pole, upper_arm, forearm)
    attach(offsets, posed, first + bones.UPPER_ARM, from_axes(resized(upper, side), resized(hinge, side)))
    attach(offsets, posed, first + bones.LOWER_ARM, from_axes(resized(lower, side), resized(hinge, side)))
    swing = rotate(carried, (side * math.cos(swivel), math.sin(swivel), 0.0))
    return reach, swing, upper_arm * max(dot(upper, pole), 0.5)


@compiled
def _pose_hand(offsets: Floats, posed: Floats, first: int, side: float, pose: Floats) -> None:
    angles = (pose[arm_pose.TWIST], pose[arm_pose.FLEX], pose[arm_pose.DEVIATION])
    _pose_wrist(offsets, posed, first, side, angles)
    _pose_fingers(offsets, posed, first, side, pose)
    if pose[arm_pose.AIM] > 1e-6:
        _pose_wrist(offsets, posed, first, side, _aimed(posed, first, side, pose))
        _pose_fingers(offsets, posed, first, side, pose)


@compiled
def _pose_wrist(offsets: Floats, posed: Floats, first: int, side: float, angles: Point) -> None:
    twist, flex, deviation = (
        _within(angles[0], TWISTS),
        _within(angles[1], FLEXES),
        _within(angles[2], DEVIATIONS),
    )
    forearm = turn_of(posed, first + bones.LOWER_ARM)
    helper = compose(forearm, angled(0.0, -twist * bones.FOREARM_TWIST_SHARE, 0.0))
    attach(offsets, posed, first + bones.LOWER_ARM_TWIST, helper)
    bent = angled(-side * deviation, 0.0, -side * flex)
    attach(offsets, posed, first + bones.HAND, compose(compose(forearm, angled(0.0, -twist, 0.0)), bent))


@compiled
def _aimed(posed: Floats, first: int, side: float, pose: Floats) -> Point:
    """The twist, flex and deviation that put the index finger on its target."""
    weight, at = pose[arm_pose.AIM], arm_pose.AIM_AT
    target = (pose[at] / weight, pose[at + 1] / weight, pose[at + 2] / weight)
    wrist = point_of(posed, first + bones.HAND)
    finger = rotate(turn_of(posed, first + bones.INDEX), (side, 0.0, 0.0))
    knuckle = add(point_of(posed, first + bones.INDEX), wrist, -1.0)
    sight = add(target, wrist, -1.0)
    # The point on the finger's line that is as far from the wrist as the target must be turned on to it.
    ahead = dot(knuckle, finger)
    along = math.sqrt(max(dot(sight, sight) - dot(knuckle, knuckle) + ahead * ahead, ahead * ahead)) - ahead
    aimed = add(knuckle, finger, along)
    angle = angle_between(aimed, sight)
    angle = max(min(angle, WRIST_AIM * (1 - (angle - WRIST_AIM) / LETTING_GO)), 0.0)
    hand = compose(about(cross(aimed, sight), angle * weight), turn_of(posed, first + bones.HAND))
    # The forearm keeps its twist, and the wrist alone lays the hand along that.
    twist = _within(pose[arm_pose.TWIST], TWISTS)
    twisted = compose(turn_of(posed, first + bones.LOWER_ARM), angled(0.0, -twist, 0.0))
    x, y, z = rotate(compose(inverse(twisted), hand), (side, 0.0, 0.0))
    return twist, math.atan2(-y, math.hypot(x, z)), math.atan2(z, max(side * x, 0.3))


@compiled
def _pose_fingers(offsets: Floats, posed: Floats, first: int, side: float, pose: Floats) -> None:
    hand = turn_of(posed, first + bones.HAND)
    for finger in range(4):
        curl = _within(pose[arm_pose.CURLS + finger], arm_pose.CURL_RANGE)
        # Bent fingers cannot spread.
        fan, bent = -side * pose[arm_pose.SPREAD] * (1 - curl) * (1.0, -0.1, -0.9, -1.9)[finger], 0.0
        for part in range(3):
            bent += curl * FIST[part]
            if not part:
                bent = _within(bent + pose[arm_pose.KNUCKLES], arm_pose.KNUCKLE_RANGE)
            bone = first + bones.INDEX + 3 * finger + part
            attach(offsets, posed, bone, compose(hand, angled(fan, 0.0, -side * bent)))
    thumb = compose(hand, angled(0.0, pose[arm_pose.THUMB_UNDER], 0.0))
    for part in range(3):
        inward = pose[arm_pose.THUMB_IN] + pose[arm_pose.THUMB_CURL] * part
        attach(offsets, posed, first + bones.THUMB + part, compose(thumb, angled(side * inward, 0.0, 0.0)))
