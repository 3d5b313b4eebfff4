"""Compiled: blends one frame of a clip over a body that is already posed. `posed` is as in the solver."""

import math
from typing import NamedTuple

import numpy as np

from vrguide.body import bones
from vrguide.body.animation.clip import BALLS, PELVIS
from vrguide.body.rotations import add, angled, arc, compose, cross, dot, inverse, resized, rotate
from vrguide.compiled import compiled
from vrguide.space import Floats, Point, Quaternion

LONGEST_REACH = 0.9995  # of a leg
NECK_TURN = math.radians(75)  # the most that a gaze turns the head on the clip's chest
STEP_HEIGHT, STEP_SHARE = 0.05, 0.4  # a foot that steps into or out of a clip rises by a share of its way
COUNT = len(bones.NAMES)


class Blend(NamedTuple):
    origin: Point  # of the clip's space in the site
    yaw: float
    trunk: float  # the clip's share in the bones above the hips
    pelvis: float  # in the hips and the legs
    feet: tuple[float, float]  # and in where the feet are, left first
    steps: tuple[float, float]  # how high in its arc each foot is, from 0 to 1
    rises: tuple[float, float]  # of the ground under each foot, above the origin
    gaze: float  # how far the head keeps the direction that it has
    direction: tuple[float, float]  # its yaw and pitch without nods, which are kept in any case


@compiled
def _three(values: Floats, at: int) -> Point:
    return values[at], values[at + 1], values[at + 2]


@compiled
def _four(values: Floats, at: int) -> Quaternion:
    return values[at], values[at + 1], values[at + 2], values[at + 3]


@compiled
def _mixed(a: Quaternion, b: Quaternion, share: float) -> Quaternion:
    keep = 1 - share
    share = math.copysign(share, a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3])
    x, y = a[0] * keep + b[0] * share, a[1] * keep + b[1] * share
    z, w = a[2] * keep + b[2] * share, a[3] * keep + b[3] * share
    size = max(math.sqrt(x * x + y * y + z * z + w * w), 1e-12)
    return x / size, y / size, z / size, w / size


@compiled
def _between(a: Point, b: Point, share: float) -> Point:
    return add(a, add(b, a, -1.0), share)


@compiled
def _attach(offsets: Floats, posed: Floats, bone: int, turn: Quaternion) -> None:
    parent = posed[bones.PARENTS[bone]]
    joint = add(_three(parent, 0), rotate(_four(parent, 3), _three(offsets[bone], 0)), 1.0)
    posed[bone, 0], posed[bone, 1], posed[bone, 2] = joint
    posed[bone, 3], posed[bone, 4], posed[bone, 5], posed[bone, 6] = turn


@compiled
def lay_over(offsets: Floats, posed: Floats, frame: Floats, moved: Floats, blend: Blend) -> None:
    under = posed.copy()
    ankles = np.zeros((2, 7))
    if moved[bones.HIPS]:
        _place_feet(offsets, under, frame, blend, ankles)
        _place_hips(offsets, posed, frame, blend, ankles)
    for bone in range(1, COUNT):
        parent = bones.PARENTS[bone]
        on_leg = bone >= bones.LEFT and 0 < (bone - bones.LEFT) % (bones.RIGHT - bones.LEFT) <= bones.TOES
        share = moved[bone] * (blend.pelvis if on_leg else blend.trunk)
        local = compose(inverse(_four(under[parent], 3)), _four(under[bone], 3))
        _attach(
            offsets,
            posed,
            bone,
            compose(_four(posed[parent], 3), _mixed(local, _four(frame, 4 * bone), share)),
        )
        if bone == bones.HEAD:
            _turn_head(offsets, posed, under, moved[bone] * blend.trunk, blend)
    if moved[bones.HIPS]:
        _reach(offsets, posed, bones.LEFT, ankles[0])
        _reach(offsets, posed, bones.RIGHT, ankles[1])


@compiled
def _place_feet(offsets: Floats, under: Floats, frame: Floats, blend: Blend, ankles: Floats) -> None:
    """The balls are what is blended, so that a planted foot only rolls and swivels."""
    for index, first in enumerate((bones.LEFT, bones.RIGHT)):
        facing, foot = angled(blend.yaw, 0.0, 0.0), first + bones.FOOT
        stood = _three(under[first + bones.TOES], 0)
        goal = add(blend.origin, rotate(facing, _three(frame, BALLS[index])), 1.0)
        x, y, z = _between(stood, (goal[0], goal[1] + blend.rises[index], goal[2]), blend.feet[index])
        lift = min(STEP_SHARE * math.hypot(goal[0] - stood[0], goal[2] - stood[2]), STEP_HEIGHT)
        turn = _mixed(_four(under[foot], 3), compose(facing, _four(frame, 4 * foot)), blend.pelvis)
        row, ball = ankles[index], (x, y + lift * blend.steps[index], z)
        row[0], row[1], row[2] = add(ball, rotate(turn, _three(offsets[foot + 1], 0)), -1.0)
        row[3], row[4], row[5], row[6] = turn


@compiled
def _place_hips(offsets: Floats, posed: Floats, frame: Floats, blend: Blend, ankles: Floats) -> None:
    """Lower than the clip has them, if a leg would not reach."""
    facing, hips = angled(blend.yaw, 0.0, 0.0), posed[bones.HIPS]
    left, right = bones.LEFT + bones.UPPER_LEG, bones.RIGHT + bones.UPPER_LEG
    stood = _between(_three(posed[left], 0), _three(posed[right], 0), 0.5)
    goal = add(blend.origin, rotate(facing, _three(frame, PELVIS)), 1.0)
    pelvis = _between(stood, (goal[0], goal[1] + sum(blend.rises) / 2, goal[2]), blend.pelvis)
    turn = _mixed(_four(hips, 3), compose(facing, _four(frame, 0)), blend.pelvis)
    middle = _between(_three(offsets[left], 0), _three(offsets[right], 0), 0.5)
    x, y, z = add(pelvis, rotate(turn, middle), -1.0)
    for index, leg in enumerate((left, right)):
        east, up, south = add(_three(ankles[index], 0), rotate(turn, _three(offsets[leg], 0)), -1.0)
        length = (_length(offsets, leg + 1) + _length(offsets, leg + 2)) * LONGEST_REACH
        flat = (east - x) ** 2 + (south - z) ** 2
        y = min(y, up + math.sqrt(max(length * length - flat, length * length / 4)))
    hips[0], hips[1], hips[2] = x, y, z
    hips[3], hips[4], hips[5], hips[6] = turn


@compiled
def _length(offsets: Floats, bone: int) -> float:
    return math.sqrt(dot(_three(offsets[bone], 0), _three(offsets[bone], 0)))


@compiled
def _reach(offsets: Floats, posed: Floats, first: int, ankle: Floats) -> None:
    """Bends the leg to the ankle's place, with the knee on the side where it is."""
    thigh, shin, foot = first + bones.UPPER_LEG, first + bones.LOWER_LEG, first + bones.FOOT
    hip, upper, lower = _three(posed[thigh], 0), _length(offsets, shin), _length(offsets, foot)
    was_thigh, was_leg = add(_three(posed[shin], 0), hip, -1.0), add(_three(posed[foot], 0), hip, -1.0)
    reach = add(_three(ankle, 0), hip, -1.0)
    span = min(max(math.sqrt(dot(reach, reach)), abs(upper - lower) + 0.01), (upper + lower) * LONGEST_REACH)
    axis = resized(reach, 1.0)
    # A straight leg shows no side, so the thigh's front has a say.
    pole = add(was_thigh, rotate(_four(posed[thigh], 3), (0.0, 0.0, 1.0)), 0.15 * upper)
    aside = resized(cross(cross(axis, rotate(arc(was_leg, axis), pole)), axis), 1.0)
    along = (span * span + upper * upper - lower * lower) / (2 * span)
    knee = add(resized(axis, along), aside, math.sqrt(max(upper * upper - along * along, 0.0)))
    shin_swing = arc(add(was_leg, was_thigh, -1.0), add(resized(axis, span), knee, -1.0))
    toes = compose(inverse(_four(posed[foot], 3)), _four(posed[foot + 1], 3))
    _attach(offsets, posed, thigh, compose(arc(was_thigh, knee), _four(posed[thigh], 3)))
    _attach(offsets, posed, shin, compose(shin_swing, _four(posed[shin], 3)))
    _attach(offsets, posed, foot, _four(ankle, 3))
    _attach(offsets, posed, foot + 1, compose(_four(ankle, 3), toes))


@compiled
def _turn_head(offsets: Floats, posed: Floats, under: Floats, share: float, blend: Blend) -> None:
    wanted, head = _four(under[bones.HEAD], 3), _four(posed[bones.HEAD], 3)
    nod = compose(inverse(angled(blend.direction[0], blend.direction[1], 0.0)), wanted)
    chest = _four(posed[bones.UPPER_CHEST], 3)
    angle = 2 * math.acos(min(abs(compose(inverse(chest), wanted)[3]), 1.0))
    # It lets go of a direction that comes to lie behind him.
    within = min(1.0, NECK_TURN / max(angle, 1e-9), max(2.5 - 1.25 * angle / NECK_TURN, 0.0))
    turned = _mixed(_mixed(head, compose(head, nod), share), _mixed(chest, wanted, within), blend.gaze)
    neck = _four(posed[bones.NECK], 3)
    _attach(offsets, posed, bones.NECK, _mixed(neck, compose(compose(turned, inverse(head)), neck), 0.45))
    _attach(offsets, posed, bones.HEAD, turned)
