"""An arm on its way to a place in the site and back: for a touch, a prop, or a row of blows."""

import math
from collections.abc import Callable
from operator import itemgetter
from typing import Literal

import numpy as np

from vrguide.bml.actions import STROKED
from vrguide.bml.timing import Cue
from vrguide.body import arm_pose, bones
from vrguide.body.aims import UP, Aim
from vrguide.body.arm_solver import pose_arm
from vrguide.body.arms import move_towards
from vrguide.body.curves import clamp, ease, glide
from vrguide.body.footing import moved
from vrguide.body.grips import FINGERS, OPENED, TOUCHING, Fist, Grip, move_hand, turn_hand
from vrguide.body.links import point_of, turn_of
from vrguide.body.postures import Frame
from vrguide.body.props import PropState
from vrguide.body.rotations import about, add, compose, inverse, rotate
from vrguide.body.skeleton import Skeleton
from vrguide.body.stoop import Stand, Stoop, pelvis_back, stoop_for
from vrguide.space import Floats, Point, Quaternion

Purpose = Literal["touch", "take", "leave", "show", "strike", "steady"]

RISE, RELEASE, HALTING = 0.75, 0.9, 0.08  # seconds: to reach out upright, to let go if cut, to come to rest
RISE_FOR_SQUAT = 1.3  # more seconds for each metre that he sinks
CLOSING, HOVER = 0.22, 0.09  # seconds for the fingers; metres from which the hand closes in
OVER_THE_EDGE = 0.25  # arm lengths by which a low hand rises on its way, so that it comes down on a table
CATCHING_UP = 0.01  # seconds in a tick by which a sync point that was moved is followed
FITS = (0, 1, 0, 1, 0, 1, 0, 0, 0, 0)  # in turn the wrist is moved (0) and bent (1) towards the aim
PERIOD, DOWNSWING, REBOUND, DWELL = 0.9, 0.26, 0.3, 0.035  # seconds of a blow; it rests for over a tick
STRIKING_LEAN = math.radians(9)
NEARLY = 0.16  # metres
BOUNCE = 0.22  # of the way back up, after the last blow
LIFTED = ((0.27, 0.3, 0.58), (30, 8, -8, -6))  # the wrist's place; swivel, twist, flex and deviation
ON_KNEE = ((0.02, -0.3, 0.5), (38, -45, 10, 0))
_times_of = itemgetter(*STROKED)
_WRIST = [arm_pose.SWIVEL, arm_pose.TWIST, arm_pose.FLEX, arm_pose.DEVIATION]


class Pace:
    """A cue's clock, shared by all the arms that it moves. It runs down if the cue is cut."""

    def __init__(self, cue: Cue) -> None:
        self.cue = cue
        self.times: list[float] = list(_times_of(cue.times))
        self.halted = math.inf

    @property
    def steady(self) -> bool:
        """It runs on, and has no moved sync point to catch up with."""
        return self.halted == math.inf and self.times == list(_times_of(self.cue.times))

    def follow(self, *, under_way: bool) -> None:
        most = CATCHING_UP if under_way else math.inf
        for n, point in enumerate(STROKED if self.halted == math.inf else ()):
            self.times[n] += clamp(self.cue.times[point] - self.times[n], -most, most)

    def halt(self, time: float) -> None:
        self.halted = min(self.halted, time)

    def at(self, time: float) -> float:
        late = time - self.halted
        return self.halted + HALTING * (1 - math.exp(-late / HALTING)) if late > 0 else time

    def is_over(self, time: float) -> bool:
        return time >= self.halted + RELEASE or self.at(time) >= self.times[-1]


class Reaching:
    def __init__(
        self, pace: Pace, fist: Fist, purpose: Purpose, prop: PropState | None, aiming: Callable[[Stand], Aim]
    ) -> None:
        self.pace, self.fist, self.purpose, self.prop, self.aiming = pace, fist, purpose, prop, aiming
        self.aim: Aim | None = None  # chosen when the arm starts to move
        self.stoop, self.yaw, self.rise = Stoop(), 0.0, RISE
        self.planned: Point | None = None  # where he will stand, if that is known
        self.repetition = 1
        self.grip: Grip | None = None  # by which he will hold what he takes
        self.done = 0  # strokes that have had their effect
        self.partner: Reaching | None = None  # who takes the prop from it

    def bend_for(self, skeleton: Skeleton, stand: Stand, base: Frame) -> None:
        """During his last step he bends as if he were nearly there."""
        feet, self.yaw = stand
        if self.planned and (off := math.dist(feet, self.planned)) > 1e-6:
            feet = add(self.planned, add(feet, self.planned, -1.0), NEARLY * math.tanh(off / NEARLY) / off)
        if self.aim:
            stoop = stoop_for(skeleton, Stand(feet, self.yaw), base, self.fist.side, self.aim.wrist)
            self.stoop = stoop._replace(lean=stoop.lean + STRIKING_LEAN * (self.purpose == "strike"))

    def due(self, time: float) -> bool:
        return time >= self.pace.times[1] - self.rise

    @property
    def next_event(self) -> float:
        """At a steady pace: just before it takes aim, strikes or is over."""
        times = self.pace.times
        aims = math.inf if self.aim else times[1] - self.rise
        strikes = times[3] + self.done * self._period if self.done < self.repetition else math.inf
        return min(aims, strikes, times[-1]) - 1e-6

    def weight(self, time: float) -> float:
        start, ready, closing, stroke, _, relax, end = self.pace.times
        now, there = (
            self.pace.at(time),
            ready + (stroke - closing) * (0 if self.purpose in ("strike", "steady") else 0.6),
        )
        first = max(start, ready - self.rise)
        fade = 1 - ease((time - self.pace.halted) / RELEASE)
        return glide(_share(now, first, there)) * glide(1 - _share(now, relax, end)) * fade

    def nearness(self, time: float) -> float:
        """1 while the hand is on its aim."""
        _, _, closing, stroke, struck, relax, end = self.pace.times
        now = self.pace.at(time)
        if self.purpose == "steady":
            return 1.0
        if self.purpose != "strike":
            return glide(_share(now, closing, stroke)) - ease(_share(now, relax, relax + 0.4 * (end - relax)))
        if now <= stroke:
            return _share(now, closing, stroke) ** 2
        period = self._period
        blows, since = divmod(now - stroke, period)
        if blows >= self.repetition - 1:
            return 1 - BOUNCE * ease(_share(now, stroke + (self.repetition - 1) * period + DWELL, struck))
        top = period * (1 - DOWNSWING / PERIOD)
        return 1 - ease(_share(since, DWELL, top) ** 0.8) + _share(since, top, period) ** 2

    def bending(self, time: float) -> float:
        """How much of its stoop it asks for. A smith straightens as he lifts his hammer."""
        return self.weight(time) * (
            0.6 + 0.4 * ease(self.nearness(time)) if self.purpose == "strike" else 1.0
        )

    def pinning(self, time: float) -> float:
        """How far the prop has the turn that the aim gives it."""
        return self.weight(time) * (self.nearness(time) if self.purpose == "strike" else 1.0)

    def strokes(self, time: float) -> int:
        """How many have been reached."""
        since = min(time, self.pace.halted) - self.pace.times[3] + 1e-9
        return 0 if since < 0 else min(int(since / self._period) + 1, self.repetition)

    def brace(self, time: float, skeleton: Skeleton, other: Floats) -> None:
        """In a squat the other hand goes to its knee."""
        if share := ease(2.5 * self.stoop.low * self.bending(time) / skeleton.leg - 0.4):
            other[: arm_pose.FORWARD + 1] += (ON_KNEE[0] - other[: arm_pose.FORWARD + 1]) * share
            other[_WRIST] += (np.radians(ON_KNEE[1]) - other[_WRIST]) * share

    def lay_over(self, time: float, posed: Floats, skeleton: Skeleton, below: Floats) -> None:
        """`posed` has the trunk solved."""
        if self.aim is None or not (weight := self.weight(time)):
            return
        aim, fist, near = self.aim, self.fist, self.nearness(time)
        goal = np.zeros(arm_pose.SIZE)
        goal[: arm_pose.FORWARD + 1], goal[FINGERS] = (0.1, -0.5, 0.6), self._fingers(time, aim)
        back = rotate(aim.turn, UP)  # of the hand
        goal[arm_pose.SWIVEL] = math.radians(24 + 18 * max(back[1], 0.0))
        at = aim.at
        if self.purpose != "strike":
            away = UP if self._laden else add(back, rotate(aim.turn, (fist.side, 0.0, 0.0)), -0.5)
            at = add(at, away, HOVER * (1 - near))
        at, turn = self._ahead_of_the_stoop(time, posed, skeleton, at, aim.turn)
        first, side, resting = fist.first, fist.side, skeleton.resting_arms[int(fist.side < 0)]
        for turning in FITS:
            pose_arm(skeleton.offsets, posed, first, side, resting, goal)
            if turning:
                turn_hand(posed, first, side, turn, goal)
            else:
                move_hand(posed, first, side, skeleton.arm, aim.point, at, goal)
        if self.purpose == "strike":
            lifted = goal.copy()
            lifted[: arm_pose.FORWARD + 1], lifted[_WRIST] = LIFTED[0], np.radians(LIFTED[1])
            goal += (lifted - goal) * (1 - near)
            goal[arm_pose.FORWARD] += 0.4 * near * (1 - near)
        move_towards(below, goal, weight)
        _, up, forward = rotate(inverse(turn_of(posed, bones.UPPER_CHEST)), UP)
        lift = OVER_THE_EDGE * 4 * weight * (1 - weight) * ease(-goal[arm_pose.UP] / 0.6)
        below[arm_pose.UP : arm_pose.FORWARD + 1] += lift * up, lift * forward
        if self._laden and self.purpose != "take":
            below[FINGERS] = goal[FINGERS]

    def _ahead_of_the_stoop(
        self, time: float, posed: Floats, skeleton: Skeleton, at: Point, turn: Quaternion
    ) -> tuple[Point, Quaternion]:
        """The aim as it will lie against his trunk, so that the arm does not strain for it meanwhile."""
        if not (rest := 1 - self.bending(time)):
            return at, turn
        low, lean, hips = rest * self.stoop.low, rest * self.stoop.lean, point_of(posed, bones.HIPS)
        back = about((math.cos(self.yaw), 0.0, -math.sin(self.yaw)), -lean)
        then = add(moved(hips, self.yaw, -pelvis_back(skeleton, low, lean)), UP, -low)
        return add(hips, rotate(back, add(at, then, -1.0)), 1.0), compose(back, turn)

    @property
    def _period(self) -> float:
        following = self.pace.times[4] - self.pace.times[3]
        return max(following * PERIOD / (REBOUND + PERIOD * (self.repetition - 1)), 1e-3)

    @property
    def _laden(self) -> bool:
        return self.prop is not None and self.purpose != ("leave" if self.done else "take")

    def _fingers(self, time: float, aim: Aim) -> Floats:
        if self.purpose == "touch":
            return TOUCHING
        closed, since = self.fist.closed(aim.radius), self.pace.at(time) - self.pace.times[3]
        opening = ease(since / CLOSING) if self.purpose == "leave" and self.done else 0.0
        if self.purpose == "take":
            opening = 1 - ease(since / CLOSING + 0.3)
        fingers: Floats = closed + (OPENED - closed) * opening
        return fingers


def _share(time: float, first: float, last: float) -> float:
    return clamp((time - first) / (last - first), 0.0, 1.0) if last > first else float(time >= last)
