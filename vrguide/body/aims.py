"""Where a hand must be, and how turned, to touch, take, lay down, pass on or strike."""

import math
from typing import NamedTuple

from vrguide.body.footing import moved
from vrguide.body.grips import Fist, Grip, squared
from vrguide.body.prop_shapes import PropShape
from vrguide.body.rotations import add, angled, compose, cross, dot, inverse, resized, rotate
from vrguide.body.stoop import Stand
from vrguide.space import Point, Pose, Quaternion, yaw_towards

UP: Point = (0.0, 1.0, 0.0)
DOWN: Point = (0.0, -1.0, 0.0)
HAND_WIDTH = 0.105  # metres between two fists on one handle
# By how much a handle points across the body from straight ahead.
LAID_ACROSS, HAMMER_ACROSS, TONGS_ACROSS = math.radians(62), math.radians(22), math.radians(40)
TONGS_DIP = math.radians(9)
RIGHT_WAY_ROUND = 0.9  # how much he prefers that to an easy wrist, whose worth is -1 to 1


class Aim(NamedTuple):
    point: Point  # of the hand, in its own space
    at: Point  # where that goes
    turn: Quaternion  # of the hand, as far as the wrist allows
    site_from_prop: Pose = Pose()
    radius: float = 0.0  # of the handle; none for a fingertip

    @property
    def wrist(self) -> Point:
        return add(self.at, rotate(self.turn, self.point), -1.0)


def touching(fist: Fist, stand: Stand, at: Point) -> Aim:
    """With the tip of the index finger, palm down."""
    yaw = yaw_towards(moved(stand.feet, stand.yaw, 0.0, 0.2 * fist.side), at)
    dip = min(max(1.4 * (1.4 - at[1] + stand.feet[1]), -1.0), 0.9)
    return Aim(fist.fingertip, at, compose(angled(yaw, dip, 0.0), angled(-fist.side * math.pi / 2, 0.0, 0.0)))


def gripping(fist: Fist, stand: Stand, site_from_prop: Pose, grip: Grip, *, either_way: bool = False) -> Aim:
    """A handle is round, so the hand comes from the side that suits it; `either_way`, also thumb last."""
    frame = site_from_prop @ grip.prop_from_grip
    along, height = rotate(frame.orientation, UP), frame.position[1] - stand.feet[1]
    yaw = yaw_towards(moved(stand.feet, stand.yaw, -0.1, 0.3 * fist.side), frame.position)
    knuckles = rotate(angled(yaw, min(max(1.3 * (1.35 - height), -0.8), 1.0), 0.0), (0.0, 0.0, 1.0))
    if abs(along[1]) < 0.7:  # never from underneath
        knuckles = add(knuckles, DOWN, abs(dot(knuckles, along)))
    back = resized(cross(along, knuckles), fist.side)
    if either_way and dot(back, resized(moved(UP, stand.yaw, 0.0, fist.side), 1.0)) < -0.5 * RIGHT_WAY_ROUND:
        along = resized(along, -1.0)
    return _holding(fist, site_from_prop, grip, squared(along, knuckles))


def laying(fist: Fist, stand: Stand, shape: PropShape, grip: Grip, on: Point) -> Aim:
    """The prop comes to rest turned as suits the hand."""
    across = LAID_ACROSS * (shape.carry != "hanging")
    return gripping(fist, stand, shape.resting(on, _yaw_for(fist, stand, grip, across)), grip)


def offering(fist: Fist, stand: Stand, shape: PropShape, grip: Grip, at: Point) -> Aim:
    """The handle is upright, unless the prop hangs from it."""
    if shape.carry == "hanging":
        turn = angled(_yaw_for(fist, stand, grip, math.pi / 2), 0.0, 0.0)
    else:
        frame = angled(stand.yaw, 0.0, 0.0)
        turn = compose(frame, inverse(grip.prop_from_grip.orientation))
    return gripping(fist, stand, _with_point_at(turn, grip.prop_from_grip.position, at), grip)


def beside(shape: PropShape, grip: Grip) -> Grip:
    """For a second hand: another of its grips, or else a hand's width along the same handle."""
    here = grip.prop_from_grip
    others = [g for g in shape.grips.values() if math.dist(g.prop_from_grip.position, here.position) > 0.09]
    way = -1.0 if shape.carry == "raised" else 1.0
    span = 2 * abs(dot(add(shape.middle, shape.base, -1.0), grip.along)) or math.inf  # a cup has little room
    shifted = here @ Pose((0.0, way * min(HAND_WIDTH, 0.3 * span), 0.0))
    return others[0] if others else Grip(shifted, grip.radius)


def striking(fist: Fist, stand: Stand, shape: PropShape | None, grip: Grip, at: Point) -> Aim:
    """The tool's face lands flat. With no tool, the heel of the fist does."""
    yaw = stand.yaw - fist.side * HAMMER_ACROSS
    if shape is None:
        turn = compose(angled(yaw, 0.0, 0.0), inverse(fist.hand_from_grip))
        return Aim(fist.middle(grip.radius), add(at, UP, 0.55 * fist.palm), turn, Pose(), grip.radius)
    return _level(fist, grip, shape.face, at, angled(yaw, math.pi / 2, 0.0))


def steadying(fist: Fist, stand: Stand, shape: PropShape, grip: Grip, on: Point) -> Aim:
    """Lays the prop's work on a surface, for the other hand to strike."""
    frame = angled(stand.yaw - fist.side * TONGS_ACROSS, math.pi / 2 + TONGS_DIP, 0.0)
    return _level(fist, grip, shape.work or shape.face, add(on, UP, shape.work_radius), frame)


def _level(fist: Fist, grip: Grip, point: Point, at: Point, frame: Quaternion) -> Aim:
    turn = compose(frame, inverse(grip.prop_from_grip.orientation))
    return _holding(fist, _with_point_at(turn, point, at), grip, frame)


def _holding(fist: Fist, site_from_prop: Pose, grip: Grip, frame: Quaternion) -> Aim:
    at, turn = (
        site_from_prop.apply(grip.prop_from_grip.position),
        compose(frame, inverse(fist.hand_from_grip)),
    )
    return Aim(fist.middle(grip.radius), at, turn, site_from_prop, grip.radius)


def _with_point_at(turn: Quaternion, point: Point, at: Point) -> Pose:
    return Pose(add(at, rotate(turn, point), -1.0), turn)


def _yaw_for(fist: Fist, stand: Stand, grip: Grip, across: float) -> float:
    """Of a prop at rest, whose handle then points so far across him; or, if upright, whose knuckles lead."""
    upright = abs(grip.along[1]) > 0.7
    east, _, south = rotate(grip.prop_from_grip.orientation, (0.0, 0.0, 1.0)) if upright else grip.along
    return stand.yaw - fist.side * across * (not upright) - math.atan2(east, south)
