"""Turns the eyes, the head and the trunk to what is looked at. The eyes jump; the rest follows on springs."""

import math
from typing import NamedTuple, TypeAlias

from vrguide.bml.actions import Gaze, GazeJoint
from vrguide.body.curves import mix
from vrguide.body.focus import FAR, SLOWEST_SPEED, Focus
from vrguide.body.footing import moved
from vrguide.body.gaze_joints import BACK_SHARE, NECK_SHARE, REACHES, eye_delay, limited_pitch, slowness
from vrguide.body.turning import GOAL, HEAD, NECK, TURN, WAIST, follow, resting_springs, turns_after
from vrguide.space import ORIGIN, Point, wrap_angle

NECK_TURN = REACHES["NECK"].aside + REACHES["HEAD"].aside
CHEST_LAG = 0.62  # its stiffness as a share of the head's
BEHIND = math.radians(150)  # beyond this he keeps looking over the same shoulder
IDLE_DROP = math.radians(2)  # below the head's direction, with nothing to look at
CATCHING_UP = 0.3  # seconds, at most
JUMP = math.radians(3)  # a target that moves further in a tick is not pursued but jumped to
LARGE_SHIFT = math.radians(30)  # brings a blink
UNNOTICED = math.radians(0.2)  # the spine leaves a smaller move of its target to the eyes

_Aim: TypeAlias = tuple[Focus, float, float]  # with its azimuth from the hips, and its elevation

_UNHURRIED = Focus(Gaze(None))
_CENTRED = (0.0, 0.0)


class Look(NamedTuple):
    """What gaze and head movements ask of the body at one moment. Turns are yaw, pitch and roll."""

    waist: Point  # the lower back's turn beyond its even share of the way from hips to chest
    chest: Point  # from the hips
    neck: Point  # beyond its even share of the way from chest to head
    head: Point  # in the site
    point: Point
    left: float  # the eyes' angles from `point`
    up: float


class Gazing:
    def __init__(self, yaw: float) -> None:
        self.head: Point = (yaw, 0.0, 0.0)  # in the site, at the last step
        self._springs = resting_springs(yaw)
        self.yaw, self._point = yaw, ORIGIN
        self._angles, self._offset = (yaw, 0.0), _CENTRED  # of the eyes' aim: in the site, and from the point
        self._target = self._angles  # their aim, without any dart
        self.pursuit = 0.0  # the angle by which that moved in the last step
        self._lag = _CENTRED  # of the eyes behind their aim; a saccade closes it
        self._eye_speed = _UNHURRIED.speeds[2]
        self._aims: list[_Aim] = []
        self._noticed: list[_Aim] = []  # as they were when the spine last took them up
        self._trunk_goal = self._head_goal = (ORIGIN, ORIGIN, _UNHURRIED)
        self._chest = self._head_base = ORIGIN
        self._trunk_moves = self._head_moves = True

    def turn_spine(
        self, elapsed: float, yaw: float, foci: list[Focus], stiffness: tuple[float, float]
    ) -> None:
        """`stiffness` is the trunk's and the head's."""
        turned, self.yaw = yaw != self.yaw, yaw
        aims = self._aims = self._from_body(foci)
        if moved_on := aims != self._noticed and _differ(aims, self._noticed):
            self._noticed, self._trunk_goal = aims, _bend(aims, "BACK", "CHEST", BACK_SHARE, ORIGIN)
        if moved_on or self._trunk_moves:
            waist, chest, leader = self._trunk_goal
            pace, speed = stiffness[0] * CHEST_LAG, leader.speeds[0]
            if (smoothing := leader.gaze.smoothing) and ("NECK" in leader.rules or "HEAD" in leader.rules):
                pace *= slowness(smoothing[1]) / slowness(smoothing[0])  # the pace was set for the neck
            # The head turns on the chest as that will be when the head has caught up.
            ahead = 2 / stiffness[1] if stiffness[1] > 2 / CATCHING_UP else CATCHING_UP
            self._trunk_moves, self._chest = follow(
                self._springs, WAIST, (waist, chest), pace, speed, elapsed, ahead
            )
        elif not (turned or self._head_moves):
            return

        if moved_on or math.dist(self._chest, self._head_base) > UNNOTICED:
            self._head_base = self._chest
            self._head_goal = _bend(self._noticed, "NECK", "HEAD", NECK_SHARE, self._chest)
        neck, (aside, pitch, roll), leader = self._head_goal
        goals, speed = (neck, (yaw + aside, pitch, roll)), leader.speeds[1]
        self._head_moves, self.head = follow(self._springs, NECK, goals, stiffness[1], speed, elapsed, 0.0)

    def spin(self, angle: float) -> None:
        """The whole body has been put down turned by that angle."""
        self._springs[HEAD, [TURN, GOAL]] += angle
        self.head = turns_after(self._springs, 0.0)[HEAD]
        self._angles = self._angles[0] + angle, self._angles[1]

    def turn_eyes(self, elapsed: float, eyes: Point, dart: tuple[float, float]) -> bool:
        """Call it after `turn_spine`. Returns whether a large shift begins."""
        head_yaw, head_pitch, _ = self.head
        yaw, elevation, leader = head_yaw, -head_pitch - IDLE_DROP, _UNHURRIED
        for focus, azimuth, up in self._aims:
            if rule := focus.rules.get("EYES"):
                leader, aside = focus, self.yaw + azimuth
                if key := rule.key:
                    aside = mix(yaw, aside + key.heading, key.blend)
                    up = mix(elevation, up - key.pitch, key.blend)
                    up = -head_pitch - limited_pitch(key, -up - head_pitch)
                yaw, elevation = aside, up
        before, self._target = self._target, (yaw, elevation)
        self.pursuit = math.dist(before, self._target)
        yaw, elevation = yaw + dart[0], elevation + dart[1]
        if leader is _UNHURRIED:
            self._point, self._offset = moved(eyes, head_yaw, FAR), (yaw - head_yaw, elevation)
        else:
            self._point, self._offset = leader.point, (yaw - leader.bearing[0], elevation - leader.bearing[1])

        if self._lag is not _CENTRED:
            self._lag = self._lag_after(elapsed)
        aside, above = self._angles[0] - yaw, self._angles[1] - elevation
        self._angles, shift = (yaw, elevation), math.hypot(aside, above)
        if shift > JUMP:
            self._lag = self._lag[0] + aside, self._lag[1] + above
        self._eye_speed, smoothing = leader.speeds[2], leader.gaze.smoothing
        if smoothing and (delay := eye_delay(smoothing[2])):
            self._eye_speed = min(self._eye_speed, math.hypot(*self._lag) / delay + SLOWEST_SPEED)
        return shift > LARGE_SHIFT

    def after(self, seconds: float) -> Look:
        waist, chest, neck, head = turns_after(self._springs, seconds)
        left, up = _CENTRED if self._lag is _CENTRED else self._lag_after(seconds)
        # Seen from the head, an aim straight behind it would flip from side to side.
        if abs(aside := self._angles[0] + left - head[0]) > math.pi / 2:
            left += math.copysign(math.pi / 2, aside) - aside
        return Look(waist, chest, neck, head, self._point, left + self._offset[0], up + self._offset[1])

    def _lag_after(self, seconds: float) -> tuple[float, float]:
        left, up = self._lag
        size, closed = math.hypot(left, up), self._eye_speed * seconds
        if closed >= size or not size:
            return _CENTRED
        return left * (1 - closed / size), up * (1 - closed / size)

    def _from_body(self, foci: list[Focus]) -> list[_Aim]:
        aims, turned = [], self.head[0] - self.yaw
        for focus in foci:
            direction, elevation = focus.angles
            azimuth = wrap_angle(direction - self.yaw)
            if azimuth * turned < 0 and abs(azimuth) > BEHIND and abs(turned) > 0.8 * NECK_TURN:
                azimuth -= math.copysign(math.tau, azimuth)
            aims.append((focus, azimuth, elevation))
        return aims


def _bend(
    aims: list[_Aim], lower: GazeJoint, upper: GazeJoint, even: float, base: Point
) -> tuple[Point, Point, Focus]:
    """Two joints on `base`: the lower's turn beyond its `even` share, the whole turn, and who leads."""
    (a, b, c), leader = _turn(aims, lower, base, _UNHURRIED)
    yaw, pitch, roll = middle = base[0] + a, base[1] + b, base[2] + c
    (d, e, f), leader = _turn(aims, upper, middle, leader)
    uneven = a - even * (a + d), b - even * (b + e), c - even * (c + f)
    return uneven, (yaw + d, pitch + e, roll + f), leader


def _turn(aims: list[_Aim], joint: GazeJoint, below: Point, leader: Focus) -> tuple[Point, Focus]:
    """A joint's turn, and whose it is: the last aim's that has a rule for it, or else the `leader`'s."""
    for aim in reversed(aims):
        focus, azimuth, elevation = aim
        if rule := focus.rules.get(joint):
            otherwise = _turn(aims[: aims.index(aim)], joint, below, leader)[0] if rule.key else ORIGIN
            return rule.turn(REACHES[joint], azimuth, elevation, below, otherwise), focus
    return ORIGIN, leader


def _differ(aims: list[_Aim], before: list[_Aim]) -> bool:
    if len(aims) != len(before):
        return True
    for index, (focus, azimuth, elevation) in enumerate(aims):
        earlier, aside, up = before[index]
        if focus is not earlier or abs(azimuth - aside) + abs(elevation - up) > UNNOTICED:
            return True
    return False
