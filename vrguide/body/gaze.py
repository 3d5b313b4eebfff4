"""Turns the eyes, the head and the trunk to what is looked at. The eyes jump; the rest follows on springs."""

import math
from typing import NamedTuple, TypeAlias

from vrguide.bml.actions import Gaze, GazeJoint
from vrguide.body.curves import clamp, mix
from vrguide.body.focus import FAR, Focus
from vrguide.body.footing import moved
from vrguide.body.gaze_joints import BACK_SHARE, NECK_SHARE, REACHES, eye_delay, limited_pitch, slowness
from vrguide.body.gaze_timing import SLOWEST_SPEED
from vrguide.space import ORIGIN, Point, wrap_angle

NECK_TURN = REACHES["NECK"].aside + REACHES["HEAD"].aside
CHEST_LAG = 0.62  # its stiffness as a share of the head's
BEHIND = math.radians(150)  # beyond this he keeps looking over the same shoulder
IDLE_DROP = math.radians(2)  # below the head's direction, with nothing to look at
SPEEDS = (math.radians(260), math.radians(520), math.radians(450))  # a second, at most: trunk, head, eyes
JUMP = math.radians(3)  # a target that moves further in a tick is not pursued but jumped to
LARGE_SHIFT = math.radians(30)  # brings a blink
UNNOTICED = math.radians(0.2)  # the spine leaves a smaller move of its target to the eyes
STILL = 1e-5

_Aim: TypeAlias = tuple[Focus, float, float]  # with its azimuth from the hips, and its elevation

_UNHURRIED = Gaze(None)


class Look(NamedTuple):
    """What gaze and head movements ask of the body at one moment. Turns are yaw, pitch and roll."""

    waist: Point  # the lower back's turn beyond its even share of the way from hips to chest
    chest: Point  # from the hips
    neck: Point  # beyond its even share of the way from chest to head
    head: Point  # in the site
    point: Point
    left: float  # the eyes' angles from `point`
    up: float


class Turning:
    """A `Spring` for three angles at once, with a top speed."""

    def __init__(self, value: Point = ORIGIN) -> None:
        self.value, self.rate = value, ORIGIN

    def step(self, goal: Point, stiffness: float, speed: float, elapsed: float) -> None:
        if self.rate is ORIGIN and math.dist(goal, self.value) < STILL:
            return
        yaw, pitch, roll = self.value = self.after(elapsed)
        pull, damping = stiffness * stiffness * elapsed, (1 + stiffness * elapsed) ** -2
        a, b, c = self.rate
        a, b, c = a + pull * (goal[0] - yaw), b + pull * (goal[1] - pitch), c + pull * (goal[2] - roll)
        size = math.hypot(a, b, c)
        scale = damping if size * damping <= speed else speed / size
        self.rate = (a * scale, b * scale, c * scale) if size > STILL * elapsed else ORIGIN

    def after(self, seconds: float) -> Point:
        if self.rate is ORIGIN:
            return self.value
        (yaw, pitch, roll), (a, b, c) = self.value, self.rate
        return yaw + a * seconds, pitch + b * seconds, roll + c * seconds


class Gazing:
    def __init__(self, yaw: float) -> None:
        self.head = Turning((yaw, 0.0, 0.0))
        self._waist, self._chest, self._neck = Turning(), Turning(), Turning()
        self.yaw, self._point = yaw, ORIGIN
        self._angles, self._offset = (
            (yaw, 0.0),
            (0.0, 0.0),
        )  # of the eyes' aim: in the site, and from the point
        self._lag = (0.0, 0.0)  # of the eyes behind their aim; a saccade closes it
        self._eye_speed = SPEEDS[2]
        self._aims: list[_Aim] = []
        self._trunk_goal = self._head_goal = (ORIGIN, ORIGIN, _UNHURRIED)
        self._head_base = ORIGIN

    def turn_spine(
        self, elapsed: float, yaw: float, foci: list[Focus], stiffness: tuple[float, float]
    ) -> None:
        """`stiffness` is the trunk's and the head's."""
        self.yaw = yaw
        aims = [(focus, self._from_body(focus.angles[0]), focus.angles[1]) for focus in foci]
        if moved_on := _differ(aims, self._aims):
            self._aims, self._trunk_goal = aims, _bend(aims, "BACK", "CHEST", BACK_SHARE, ORIGIN)
        waist, chest, gaze = self._trunk_goal
        pace, speed = stiffness[0] * CHEST_LAG, _speed(gaze, 0)
        if gaze.smoothing and any("NECK" in f.rules or "HEAD" in f.rules for f in foci if f.gaze is gaze):
            pace *= slowness(gaze.smoothing[1]) / slowness(gaze.smoothing[0])  # the pace was set for the neck
        self._waist.step(waist, pace, speed, elapsed)
        self._chest.step(chest, pace, speed, elapsed)

        # The head turns on the chest as that will be when the head has caught up.
        pace = stiffness[1]
        chest = self._chest.after(min(2 / pace, 0.3))
        if moved_on or math.dist(chest, self._head_base) > UNNOTICED:
            self._head_base, self._head_goal = chest, _bend(self._aims, "NECK", "HEAD", NECK_SHARE, chest)
        neck, head, gaze = self._head_goal
        speed = _speed(gaze, 1)
        self._neck.step(neck, pace, speed, elapsed)
        self.head.step((yaw + head[0], head[1], head[2]), pace, speed, elapsed)

    def spin(self, angle: float) -> None:
        """The whole body has been put down turned by that angle."""
        self.head.value = _sum(self.head.value, (angle, 0.0, 0.0))
        self._angles = self._angles[0] + angle, self._angles[1]

    def turn_eyes(self, elapsed: float, eyes: Point, foci: list[Focus], dart: tuple[float, float]) -> bool:
        """Call it after `turn_spine`. Returns whether a large shift begins."""
        head_yaw, head_pitch, _ = self.head.value
        yaw, elevation = head_yaw, -head_pitch - IDLE_DROP
        leader = None
        for focus in foci:
            if rule := focus.rules.get("EYES"):
                leader, aside, up = focus, self.yaw + self._from_body(focus.angles[0]), focus.angles[1]
                if key := rule.key:
                    aside, up = (
                        mix(yaw, aside + key.heading, key.blend),
                        mix(elevation, up - key.pitch, key.blend),
                    )
                    up = -head_pitch - limited_pitch(key, -up - head_pitch)
                yaw, elevation = aside, up
        yaw, elevation = yaw + dart[0], elevation + dart[1]
        self._point, (point_yaw, point_elevation), gaze = (
            (leader.point, leader.bearing, leader.gaze)
            if leader
            else (moved(eyes, head_yaw, FAR), (head_yaw, 0.0), _UNHURRIED)
        )
        self._offset = yaw - point_yaw, elevation - point_elevation

        left, up = self._lag_after(elapsed)
        aside, above = self._angles[0] - yaw, self._angles[1] - elevation
        self._angles, shift = (yaw, elevation), math.hypot(aside, above)
        self._lag = (left + aside, up + above) if shift > JUMP else (left, up)
        self._eye_speed = _speed(gaze, 2)
        if gaze.smoothing and (delay := eye_delay(gaze.smoothing[2])):
            self._eye_speed = min(self._eye_speed, math.hypot(*self._lag) / delay + SLOWEST_SPEED)
        return shift > LARGE_SHIFT

    def after(self, seconds: float) -> Look:
        (left, up), head = self._lag_after(seconds), self.head.after(seconds)
        # Seen from the head, an aim straight behind it would flip from side to side.
        aside = self._angles[0] + left - head[0]
        left += clamp(aside, -math.pi / 2, math.pi / 2) - aside
        return Look(
            self._waist.after(seconds),
            self._chest.after(seconds),
            self._neck.after(seconds),
            head,
            self._point,
            left + self._offset[0],
            up + self._offset[1],
        )

    def _lag_after(self, seconds: float) -> tuple[float, float]:
        left, up = self._lag
        size = math.hypot(left, up)
        share = max(1 - self._eye_speed * seconds / size, 0.0) if size else 0.0
        return left * share, up * share

    def _from_body(self, direction: float) -> float:
        azimuth, turned = wrap_angle(direction - self.yaw), self.head.value[0] - self.yaw
        if abs(azimuth) > BEHIND and azimuth * turned < 0 and abs(turned) > 0.8 * NECK_TURN:
            return azimuth - math.copysign(math.tau, azimuth)
        return azimuth


def _bend(
    aims: list[_Aim], lower: GazeJoint, upper: GazeJoint, even: float, base: Point
) -> tuple[Point, Point, Gaze]:
    """Two joints on `base`: the lower's turn beyond its `even` share, the whole turn, and who leads."""
    if not aims:
        return ORIGIN, base, _UNHURRIED
    gaze, first, second = _UNHURRIED, ORIGIN, ORIGIN
    for focus, azimuth, elevation in aims:
        if rule := focus.rules.get(lower):
            first, gaze = rule.turn(REACHES[lower], azimuth, elevation, base, first), focus.gaze
    middle = _sum(base, first)
    for focus, azimuth, elevation in aims:
        if rule := focus.rules.get(upper):
            second, gaze = rule.turn(REACHES[upper], azimuth, elevation, middle, second), focus.gaze
    (a, b, c), (d, e, f) = first, second
    return (a - even * (a + d), b - even * (b + e), c - even * (c + f)), _sum(middle, second), gaze


def _differ(aims: list[_Aim], before: list[_Aim]) -> bool:
    if len(aims) != len(before):
        return True
    for (focus, azimuth, elevation), (earlier, aside, up) in zip(aims, before, strict=True):
        if focus is not earlier or abs(azimuth - aside) + abs(elevation - up) > UNNOTICED:
            return True
    return False


def _speed(gaze: Gaze, part: int) -> float:
    return clamp(gaze.speeds[part], SLOWEST_SPEED, SPEEDS[part]) if gaze.speeds else SPEEDS[part]


def _sum(a: Point, b: Point) -> Point:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]
