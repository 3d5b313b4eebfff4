"""Gestures and pointing, which are laid over the hanging arms in the order they began."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

from vrguide.bml.actions import STROKED, Hand
from vrguide.bml.timing import Cue
from vrguide.body import arm_pose
from vrguide.body.curves import bump, clamp, ease, glide, mix
from vrguide.body.rotations import add, dot
from vrguide.body.tracks import LEAST_SHARE, READY, RELAX, Track
from vrguide.compiled import compiled, portable
from vrguide.space import Floats, Point

SIDES: dict[Hand, tuple[float, ...]] = {"LEFT_HAND": (1.0,), "RIGHT_HAND": (-1.0,), "BOTH_HANDS": (1.0, -1.0)}

RELEASE = 0.7  # seconds in which an interrupted arm sinks
SLOWEST_RISE = 0.9  # seconds: with more time to prepare, the arm waits before it rises
PATH_BOW = (0.07, 0.05)  # arm lengths out and forward, midway between two poses: clear of the body
LONG_BOW = 0.4  # and further forward on the way from hanging to overhead, so that the arm does not fold up
FACE_BOW = 0.12  # and on the way to or from the face
WRIST_DRAG = math.radians(14)  # by which the hand trails a rising arm
TRUNK_AXIS, TRUNK_FLATNESS = -0.36, 0.7  # arm lengths out from the shoulder; its depth over its width
BEHIND = 0.2  # arm lengths back, from which a hand goes wholly round the trunk
ROUND_DROP = 0.16  # it passes the hip so much lower, with the elbow down


class Chest(NamedTuple):
    """Roughly where the arms hang from."""

    at: Point  # between the shoulders
    yaw: float
    pitch: float
    twist: float  # the shares of yaw and pitch that come from the gaze
    stoop: float
    clearance: float  # arm lengths by which low hands must be raised over the knees


@compiled
def move_towards(pose: Floats, goal: Floats, share: float) -> float:
    """Moves `pose` along an arc. Returns how far out on the arc it is, from 0 to 1."""
    start, end = (pose[0], pose[1], pose[2]), (goal[0], goal[1], goal[2])  # the wrist's places
    midway, apart = 4 * share * (1 - share), add(end, start, -1.0)
    way = midway * min(math.sqrt(dot(apart, apart)) / 0.6, 1.0)
    by_head = abs(goal[arm_pose.BY_HEAD] - pose[arm_pose.BY_HEAD])
    for place in range(arm_pose.SIZE):
        pose[place] = mix(pose[place], goal[place], share)
    pose[arm_pose.FORWARD] += FACE_BOW * by_head * way
    pose[arm_pose.OUT] += PATH_BOW[0] * way
    pose[arm_pose.FORWARD] += PATH_BOW[1] * way + LONG_BOW * midway * ease(apart[1] - 0.8)
    behind = ease(-min(start[2], end[2]) / BEHIND)
    if way and behind:
        (near, first), (far, last) = _round_the_trunk(start), _round_the_trunk(end)
        radius, angle = mix(near, far, share) + PATH_BOW[0] * way, mix(first, last, share)
        out, forward = radius * math.cos(angle) + TRUNK_AXIS, radius * math.sin(angle) * TRUNK_FLATNESS
        pose[arm_pose.OUT] = mix(pose[arm_pose.OUT], out, behind)
        pose[arm_pose.FORWARD] = mix(pose[arm_pose.FORWARD], forward, behind)
        pose[arm_pose.UP] -= ROUND_DROP * way * behind
    return way


@portable
def _round_the_trunk(wrist: Point) -> tuple[float, float]:
    """Its radius and angle, as if the trunk were round."""
    out, forward = wrist[0] - TRUNK_AXIS, wrist[2] / TRUNK_FLATNESS
    return math.hypot(out, forward), math.atan2(forward, out)


def raised(pose: Floats, clearance: float) -> Floats:
    """The pose, or a copy of it with a low hand lifted over the knees."""
    if clearance:
        pose = pose.copy()
        pose[arm_pose.UP] += clearance * ease(-pose[arm_pose.UP] / 0.6)
    return pose


class ArmTrack(Track, ABC):
    """A behaviour's use of one arm."""

    def __init__(self, cue: Cue, side: float, seconds: tuple[float, ...]) -> None:
        """`seconds` are the usual ones, as for a gesture."""
        super().__init__(cue, STROKED, RELEASE)
        self.side = side
        self.entered = -math.inf  # when it took over, if that was in mid-behaviour
        # However little time it is given, the arm takes this long to rise and to sink, and gets less far.
        self._start, self._quickest = (
            cue.times["start"],
            (LEAST_SHARE * seconds[0], LEAST_SHARE * seconds[-1]),
        )
        self._size = math.sqrt(clamp((cue.times["relax"] - self._start) / self._quickest[0], 0.0, 1.0))
        preparing = clamp(cue.times["ready"] - self._start, self._quickest[0], 10 * SLOWEST_RISE)
        self._rise = min(SLOWEST_RISE / preparing, 1.0)  # the share of the preparation in which it rises
        # Seconds for which the behaviour before should keep the arm up.
        self.lingering = preparing if preparing < 1.5 * SLOWEST_RISE else 0.0

    @abstractmethod
    def pose(self, time: float, phase: float, chest: Chest) -> Floats:
        """A new array, laid out as in `arm_pose`."""

    def is_over(self, time: float) -> bool:
        return not self.playing and not self.fade(time) * (self._sunk(time, self.phase(time)) < 1)

    def lay_over(self, time: float, chest: Chest, below: Floats) -> None:
        phase = self.phase(time)
        rising = min(1 + (phase - 1) / self._rise, (time - self._start) / self._quickest[0])
        if phase >= READY:
            rising = (time - self._start) / self._quickest[0]
        sunk = self._sunk(time, phase)
        weight = glide(rising) * glide(1 - sunk) * self.fade(time) * glide((time - self.entered) / RELEASE)
        way = move_towards(below, self.pose(time, phase, chest), weight * self._size)
        below[arm_pose.FLEX] += WRIST_DRAG * way * (bump(rising) - 0.5 * bump(sunk))

    def _sunk(self, time: float, phase: float) -> float:
        return min(phase - RELAX, (time - self._times[int(RELAX)]) / self._quickest[1])
