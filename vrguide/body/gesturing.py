"""An arm that makes a gesture from the repertoire."""

import math

import numpy as np

from vrguide.bml.actions import Gesture
from vrguide.bml.timing import Cue
from vrguide.body import arm_pose
from vrguide.body.arms import ArmTrack, Chest, raised
from vrguide.body.curves import bump, clamp, ease
from vrguide.body.repertoire import Form, GestureEntry
from vrguide.body.tracks import LEAST_SHARE, STROKE, STROKE_END, STROKE_START
from vrguide.space import Floats

SPEEDS = (0.1, 4.0)  # of a gesture, against its usual one
# From one time to the next a gesture differs in its place (arm lengths), its angles and its stroke's length.
VARIATION, ANGLE_VARIATION, SIZE_VARIATION = 0.03, math.radians(4), 0.14
SECOND_HAND_LAG = 0.12  # of a phase: two hands are never quite in step
REBOUND = 0.3  # of a hammer's way back, which starts with speed
SLOWEST_STROKE = 1.5  # times its usual seconds: with more, the hand waits, and then strikes
ARC = (0.0, 0.1, 0.07)  # by which a stroke bulges out, up and forward, for each unit of its length
TRAILING = 1.6  # the hand's progress is the arm's to this power, so that it opens last
FOLLOW_THROUGH, FOLLOW_SECONDS = 0.14, 0.32  # share of its stroke by which the wrist swings on, and returns
FLOAT, SAG, SAG_SECONDS = 0.005, 0.03, 4.0  # arm lengths by which a held hand wanders, and sinks
TURN_WITH = (0.13, -0.12)  # radians that the chest turns for each arm length out, and forward
SWAY_WITH = -0.05  # and that it leans to the side for each arm length up

_WRIST = slice(arm_pose.TWIST, arm_pose.DEVIATION + 1)
_HAND = np.zeros(arm_pose.SIZE)
_HAND[_WRIST] = _HAND[arm_pose.FINGERS] = 1.0


class Gesturing(ArmTrack):
    def __init__(
        self,
        cue: Cue,
        side: float,
        entry: GestureEntry,
        form: int,
        action: Gesture,
        hands: int,
        random: np.random.Generator,
    ) -> None:
        seconds = entry.repeated(action.repetition)
        super().__init__(cue, side, seconds)
        self._form, second = entry.forms[form], hands > 1 and side > 0
        self._lag, self._sense = SECOND_HAND_LAG * second, -1.0 if second and self._form.alternate else 1.0
        self._scale, self._shift = np.ones(arm_pose.SIZE), np.zeros(arm_pose.SIZE)
        self._wind_up, self._drift = self._form.ready - self._form.stroke, 0.0
        if not self._form.blow:
            self._vary(random, hands)
        self._curve = _usual_curve(self._form) if self._form.curve is None else self._form.curve
        if hands > 1:  # the trunk gets the sum of both arms' wishes, and tilts to the right
            self._scale[[arm_pose.BOW, arm_pose.LEAN, arm_pose.TILT]] = 0.5, 0.5, side < 0
            self._shift[arm_pose.PAIRED] = 1.0

        times, speed = cue.times, clamp(action.speed, *SPEEDS)
        given = (times["stroke"] - times["strokeStart"], times["strokeEnd"] - times["stroke"])
        # With more time a wave gets more cycles, and a stroke a wait, so neither is in slow motion.
        self._cycles = self._form.cycles * action.repetition
        if self._cycles and math.isfinite(given[1]):
            self._cycles += max(round(self._cycles * (given[1] * speed / seconds[2] - 1)), 0)
        self._waiting = clamp(given[0] * speed / (SLOWEST_STROKE * seconds[1]), 1.0, 100.0)
        self._repeats = 0 if self._cycles else action.repetition - 1  # further strokes
        self._periods = seconds[2] / entry.period  # from the first stroke to `strokeEnd`
        self._downward = entry.seconds[1] / entry.period  # the stroke's share of a period
        self._overshoot = min(FOLLOW_SECONDS / seconds[2], 1.0)  # its share of the time to `strokeEnd`
        # With less than its least time, a movement shrinks so that it needs no more force.
        self._striking, self._following = (
            min(given / (LEAST_SHARE * usual), 1.0) ** 2
            for given, usual in zip(given, seconds[1:3], strict=True)
        )

    def pose(self, time: float, phase: float, chest: Chest) -> Floats:
        form, following = self._form, clamp(phase - STROKE, 0.0, 1.0)
        striking = clamp(1 + (phase - STROKE) * self._waiting, 0.0, 1.0)
        periods = following * self._periods
        if 0 < periods < self._repeats:
            struck, size = 1 - self._drawn_back(periods % 1), self._following
        else:
            struck, size = self._struck(striking), self._striking
        pose = form.stroke.copy()
        if struck < 1:
            pose += self._wind_up * (size * (1 - struck + _HAND * (struck - struck**TRAILING)))
            pose += self._curve * (size * 4 * struck * (1 - struck))
        if periods > self._repeats:
            settling = (periods - self._repeats) / (self._periods - self._repeats)
            pose += (form.settle - form.stroke) * (self._risen(settling) * self._following)
        if self._cycles and STROKE_START < phase < STROKE_END:
            # The first swing peaks on the stroke, and the last dies away.
            swings = striking / 4 + (self._cycles - 0.25) * following
            size = ease(striking) * ease(2 * (self._cycles - swings)) * self._sense
            size *= min(self._striking, self._following)
            pose += form.wag * (size * math.sin(math.tau * swings))
            pose += form.circle * (size * math.cos(math.tau * swings))
        if form.blow:
            # It lands in the same place wherever he looks.
            pose[arm_pose.TURN] -= self.side * chest.twist * self._scale[arm_pose.LEAN]
            pose[arm_pose.LEAN] -= chest.stoop
            return pose * self._scale + self._shift
        if swing := bump(following / self._overshoot):
            pose[_WRIST] -= self._wind_up[_WRIST] * (FOLLOW_THROUGH * swing * self._following)
        self._enliven(time - self._start, pose)
        return raised(pose * self._scale + self._shift, chest.clearance)

    def beats(self) -> list[float]:
        """When each stroke lands, or each full swing peaks."""
        first, last = self.cue.times["stroke"], self.cue.times["strokeEnd"]
        if not math.isfinite(last):
            return [first]
        periods = self._cycles - 0.25 if self._cycles else self._periods
        further = int(self._cycles - 0.75) if self._cycles else self._repeats
        return [first, *(first + (last - first) * count / periods for count in range(1, further + 1))]

    def _vary(self, random: np.random.Generator, hands: int) -> None:
        """Hands that meet each other or the face must keep their places."""
        free = (1 - self._form.stroke[arm_pose.BY_HEAD]) / hands
        self._shift[: arm_pose.UP + 1] = free * random.uniform(-VARIATION, VARIATION, 2)
        self._shift[arm_pose.SWIVEL : arm_pose.FLEX + 1] = free * ANGLE_VARIATION * random.uniform(-1, 1, 3)
        self._wind_up[: arm_pose.FORWARD + 1] *= 1 + random.uniform(-SIZE_VARIATION, SIZE_VARIATION)
        self._drift = random.uniform(0, 100)

    def _enliven(self, seconds: float, pose: Floats) -> None:
        """The trunk goes with the hand, and a hand that is held up is never quite still."""
        out, up, forward = pose[: arm_pose.FORWARD + 1].tolist()
        free, own = 1 - float(pose[arm_pose.BY_HEAD]), seconds + self._drift
        pose[arm_pose.TURN] += TURN_WITH[0] * (out - 0.1) + TURN_WITH[1] * (forward - 0.55)
        pose[arm_pose.SWAY] += SWAY_WITH * (up + 0.4)
        pose[arm_pose.OUT] += free * FLOAT * math.sin(1.3 * own)
        pose[arm_pose.UP] += free * (FLOAT * math.sin(1.9 * own) - SAG * ease(seconds / SAG_SECONDS))

    def _struck(self, share: float) -> float:
        """A blow gathers speed until it lands; any other stroke brakes."""
        return share * share if self._form.blow else ease(math.pow(share, 1.3 + 4 * self._lag))

    def _risen(self, share: float) -> float:
        return ease(share) + REBOUND * self._form.blow * 3 * share * (1 - share) ** 2

    def _drawn_back(self, share: float) -> float:
        """From one stroke to the next."""
        upward = 1 - self._downward
        return (
            self._risen(share / upward)
            if share < upward
            else 1 - self._struck((share - upward) / self._downward)
        )


def _usual_curve(form: Form) -> Floats:
    """An arm turns about its joints, so a hand never goes quite straight."""
    curve, way = np.zeros(arm_pose.SIZE), (form.stroke - form.ready)[: arm_pose.FORWARD + 1]
    if length := float(np.linalg.norm(way)):
        curve[: arm_pose.FORWARD + 1] = length * np.array(ARC) - way * (way @ ARC) / length
    return curve
