"""Compiled kinematics: from a few controls to every bone's place and turn in the site.

`posed` has a row for each bone: its position, then its rotation from the T-pose.
"""

import math
from typing import NamedTuple

from vrguide.body import bones
from vrguide.body.links import LONGEST_REACH, attach, joint_of, length_of, point_of, turn_of, two_bones
from vrguide.body.rotations import (
    about,
    add,
    angled,
    compose,
    cross,
    from_axes,
    inverse,
    resized,
    rotate,
)
from vrguide.compiled import compiled, portable
from vrguide.space import Floats, Ints, Point

PELVIS_CUSHION = 0.012  # metres over which the pelvis gives way to a leg that is nearly straight
EYE_SIDEWAYS, EYE_UP, EYE_DOWN = math.radians(40), math.radians(30), math.radians(42)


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


@portable
def pose_trunk(offsets: Floats, posed: Floats, trunk: Trunk, left: Foot, right: Foot) -> None:
    """Poses the spine, the head and the legs."""
    tip = about((math.cos(trunk.tip[0]), 0.0, -math.sin(trunk.tip[0])), -trunk.tip[1])
    hips = compose(tip, angled(*trunk.hips))
    left_hip = rotate(hips, point_of(offsets, bones.LEFT + bones.UPPER_LEG))
    right_hip = rotate(hips, point_of(offsets, bones.RIGHT + bones.UPPER_LEG))
    x, y, z = add(trunk.pelvis, add(left_hip, right_hip, 1.0), -0.5)
    legs = ((bones.LEFT, left, left_hip), (bones.RIGHT, right, right_hip))
    for first, foot, hip in legs:
        leg = (
            length_of(offsets, first + bones.LOWER_LEG) + length_of(offsets, first + bones.FOOT)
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
        attach(offsets, posed, bone, compose(tip, turn))
    for first in (bones.LEFT, bones.RIGHT):
        attach(offsets, posed, first + bones.EYE, turn_of(posed, bones.HEAD))

    for first, foot, hip in legs:
        # The knee follows the foot, held back a little by the pelvis.
        left_side = add((math.cos(foot.yaw), 0.0, -math.sin(foot.yaw)), rotate(hips, (1.0, 0.0, 0.0)), 0.5)
        reach = add(foot.ankle, add((x, y, z), hip, 1.0), -1.0)
        thigh, shin, hinge = two_bones(
            reach,
            cross(reach, left_side),
            length_of(offsets, first + bones.LOWER_LEG),
            length_of(offsets, first + bones.FOOT),
        )
        across = resized(hinge, -1.0)
        attach(offsets, posed, first + bones.UPPER_LEG, from_axes(across, resized(thigh, -1.0)))
        attach(offsets, posed, first + bones.LOWER_LEG, from_axes(across, resized(shin, -1.0)))
        banked = angled(foot.yaw, 0.0, foot.bank)
        attach(offsets, posed, first + bones.FOOT, compose(banked, angled(0.0, foot.pitch, 0.0)))
        attach(offsets, posed, first + bones.TOES, compose(banked, angled(0.0, foot.toe_pitch, 0.0)))


@compiled
def pose_eyes(offsets: Floats, posed: Floats, target: Point, left: float, up: float) -> tuple[Point, Point]:
    """They look so far left of and above `target`. Returns each one's yaw, pitch and roll in the head."""
    return (
        _pose_eye(offsets, posed, bones.LEFT, target, left, up),
        _pose_eye(offsets, posed, bones.RIGHT, target, left, up),
    )


@compiled
def _pose_eye(offsets: Floats, posed: Floats, first: int, target: Point, left: float, up: float) -> Point:
    east, rise, south = add(target, joint_of(offsets, posed, first + bones.EYE), -1.0)
    sight = angled(math.atan2(east, south) + left, -math.atan2(rise, math.hypot(east, south)) - up, 0.0)
    head = turn_of(posed, bones.HEAD)
    x, y, z = rotate(compose(inverse(head), sight), (0.0, 0.0, 1.0))
    yaw = min(max(math.atan2(x, z), -EYE_SIDEWAYS), EYE_SIDEWAYS)
    pitch = min(max(-math.atan2(y, math.hypot(x, z)), -EYE_UP), EYE_DOWN)
    attach(offsets, posed, first + bones.EYE, compose(head, angled(yaw, pitch, 0.0)))
    return yaw, pitch, 0.0


@compiled
def fill_matrices(posed: Floats, drivers: Ints, bone_from_joint: Floats, site_from_joint: Floats) -> None:
    for joint in range(len(drivers)):
        turn, at, local = (
            turn_of(posed, drivers[joint]),
            point_of(posed, drivers[joint]),
            bone_from_joint[joint],
        )
        for column in range(4):
            turned = rotate(turn, (local[0, column], local[1, column], local[2, column]))
            for row in range(3):
                site_from_joint[joint, row, column] = turned[row] + at[row] * local[3, column]
            site_from_joint[joint, 3, column] = local[3, column]
