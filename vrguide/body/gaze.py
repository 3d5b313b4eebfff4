"""Turns the eyes, the head and the chest to what is looked at. The eyes jump; the rest follows on springs."""

import math
from typing import NamedTuple

import numpy as np

from vrguide.bml.actions import Influence
from vrguide.body.curves import Spring, clamp
from vrguide.space import ORIGIN, Point, flat_distance, wrap_angle, yaw_towards

NECK_TURN = math.radians(68)
HEAD_UP, HEAD_DOWN = math.radians(38), math.radians(42)
HEAD_SHARE, HEAD_PITCH_SHARE = 0.85, 0.65  # the eyes do the rest
# For each influence: the angle that the chest leaves to the head, its share of the rest, and its limit.
CHEST_TURNS: dict[Influence | None, tuple[float, float, float]] = {
    None: (math.radians(32), 0.36, math.radians(38)),
    "SHOULDER": (0.0, 0.45, math.radians(28)),
    "WAIST": (0.0, 0.7, math.radians(45)),
    "WHOLE": (0.0, 0.5, math.radians(40)),
}
CHEST_LAG = 0.62  # its stiffness as a share of the head's
TRACKING = 8.0  # stiffness of the head when nothing sets its pace
BEHIND = math.radians(150)  # beyond this he keeps looking over the same shoulder

SACCADE_SPEED = math.radians(450)  # per second
JUMP = math.radians(3)  # a target that moves further in a tick is not pursued but jumped to
LARGE_SHIFT = math.radians(30)  # brings a blink
FIXATION_SECONDS = (0.5, 2.2)


class Focus(NamedTuple):
    point: Point
    influence: Influence | None = None
    offset: tuple[float, float] = (0.0, 0.0)  # right and up
    stiffness: float = TRACKING
    wander: float = 0.0  # the size of the eyes' small jumps about it

    def angles(self, eyes: Point) -> tuple[float, float]:
        """Yaw and elevation from `eyes`."""
        elevation = math.atan2(self.point[1] - eyes[1], flat_distance(eyes, self.point))
        return yaw_towards(eyes, self.point) - self.offset[0], elevation + self.offset[1]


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
    def __init__(self, yaw: float, ahead: Point, random: np.random.Generator) -> None:
        self._random = random
        self.head, self.elevation, self._chest = Spring(yaw), Spring(), Spring()
        self._focus, self._angles = Focus(ahead), (yaw, 0.0)
        self._lag = (0.0, 0.0)  # of the eyes behind their aim; a saccade closes it
        self._wander, self._fixated_until = (0.0, 0.0), 0.0

    def step(
        self, time: float, elapsed: float, eyes: Point, yaw: float, rest: Focus, gaze: Focus | None
    ) -> bool:
        """A `gaze` takes the parts of its influence from `rest`. Returns whether a large shift begins."""
        focus = self._focus = gaze or rest
        azimuth, elevation = focus.angles(eyes)
        azimuth = self._from_body(azimuth, yaw)
        chest, head, pitch = _shares(azimuth, elevation, focus.influence)
        if gaze and gaze.influence in ("EYES", "HEAD"):
            rest_yaw, rest_elevation = rest.angles(eyes)
            resting = _shares(self._from_body(rest_yaw, yaw), rest_elevation, rest.influence)
            chest, head, pitch = resting if gaze.influence == "EYES" else (resting[0], head, pitch)
        self._chest.step(chest, focus.stiffness * CHEST_LAG, elapsed)
        self.head.step(yaw + chest + clamp(head - chest, -NECK_TURN, NECK_TURN), focus.stiffness, elapsed)
        self.elevation.step(pitch, focus.stiffness, elapsed)

        if not focus.wander:
            self._wander = (0.0, 0.0)
        elif time >= self._fixated_until:
            left, up, wait = self._random.random(3).tolist()
            self._wander = (focus.wander * (2 * left - 1), focus.wander * (up - 0.7))
            self._fixated_until = (
                time + FIXATION_SECONDS[0] + wait * (FIXATION_SECONDS[1] - FIXATION_SECONDS[0])
            )
        before, self._angles = self._angles, (yaw + azimuth, elevation)
        left, up = self._lag_after(elapsed)
        shift = math.hypot(before[0] - self._angles[0], before[1] - elevation)
        if shift > JUMP:
            left, up = left + before[0] - self._angles[0], up + before[1] - elevation
        self._lag = (left, up)
        return shift > LARGE_SHIFT

    def after(self, seconds: float) -> Look:
        (left, up), focus, head = self._lag_after(seconds), self._focus, self.head.after(seconds)
        # Seen from the head, an aim straight behind it would flip from side to side.
        aside = self._angles[0] + left - head
        left += clamp(aside, -math.pi / 2, math.pi / 2) - aside
        return Look(
            ORIGIN,
            (self._chest.after(seconds), -0.14 * self.elevation.after(seconds), 0.0),
            ORIGIN,
            (head, -self.elevation.after(seconds), 0.0),
            focus.point,
            left + self._wander[0] - focus.offset[0],
            up + self._wander[1] + focus.offset[1],
        )

    def _lag_after(self, seconds: float) -> tuple[float, float]:
        left, up = self._lag
        size = math.hypot(left, up)
        share = max(1 - SACCADE_SPEED * seconds / size, 0.0) if size else 0.0
        return left * share, up * share

    def _from_body(self, direction: float, yaw: float) -> float:
        azimuth, turned = wrap_angle(direction - yaw), self.head.value - yaw
        if abs(azimuth) > BEHIND and azimuth * turned < 0 and abs(turned) > NECK_TURN:
            return azimuth - math.copysign(math.tau, azimuth)
        return azimuth


def _shares(azimuth: float, elevation: float, influence: Influence | None) -> tuple[float, float, float]:
    """The chest's and the head's yaw from the hips, and the head's elevation."""
    if influence == "EYES":
        return 0.0, 0.0, 0.0
    free, share, limit = CHEST_TURNS.get(influence, (0.0, 0.0, 0.0))
    chest = math.copysign(min(max(abs(azimuth) - free, 0.0) * share, limit), azimuth)
    return chest, azimuth * HEAD_SHARE, clamp(elevation * HEAD_PITCH_SHARE, -HEAD_DOWN, HEAD_UP)
