"""An arm that makes a gesture from the repertoire."""

import math

import numpy as np

from vrguide.bml.timing import Cue
from vrguide.body import arm_pose
from vrguide.body.arms import ArmTrack, Chest, raised
from vrguide.body.curves import clamp, ease
from vrguide.body.repertoire import GestureEntry
from vrguide.body.tracks import LEAST_SHARE, STROKE, STROKE_END, STROKE_START
from vrguide.space import Floats

VARIATION = 0.035  # arm lengths by which a gesture's place differs from one time to the next
SECOND_HAND_LAG = 0.12  # of a phase: two hands are never quite in step
REBOUND = 0.3  # of a hammer's way back, which starts with speed


class Gesturing(ArmTrack):
    def __init__(
        self,
        cue: Cue,
        side: float,
        entry: GestureEntry,
        form: int,
        repetition: int,
        hands: int,
        random: np.random.Generator,
    ) -> None:
        seconds = entry.repeated(repetition)
        super().__init__(cue, side, seconds)
        self._form, self._lag = entry.forms[form], SECOND_HAND_LAG * (hands > 1 and side > 0)
        self._scale, self._shift = np.ones(arm_pose.SIZE), np.zeros(arm_pose.SIZE)
        if not self._form.blow:
            self._shift[: arm_pose.UP + 1] = random.uniform(-VARIATION, VARIATION, 2)
        if hands > 1:  # the trunk gets the sum of both arms' wishes, and tilts to the right
            self._scale[[arm_pose.BOW, arm_pose.LEAN, arm_pose.TILT]] = 0.5, 0.5, side < 0
        self._cycles = self._form.cycles * repetition
        self._repeats = 0 if self._cycles else repetition - 1  # further strokes, before it follows through
        self._periods = seconds[2] / entry.period  # from the first stroke to `strokeEnd`
        self._downward = entry.seconds[1] / entry.period  # the stroke's share of a period

        # With less than its least time, a movement shrinks so that it needs no more force.
        times = cue.times
        given = (times["stroke"] - times["strokeStart"], times["strokeEnd"] - times["stroke"])
        self._striking, self._following = (
            min(given / (LEAST_SHARE * usual), 1.0) ** 2
            for given, usual in zip(given, seconds[1:3], strict=True)
        )

    def pose(self, time: float, phase: float, chest: Chest) -> Floats:
        form, striking = self._form, clamp(phase - STROKE_START, 0.0, 1.0)
        periods = clamp(phase - STROKE, 0.0, 1.0) * self._periods
        if 0 < periods < self._repeats:
            back = self._drawn_back(periods % 1) * self._following
        else:
            back = (1 - self._struck(striking)) * self._striking
        pose = form.stroke + (form.ready - form.stroke) * back
        if periods > self._repeats:
            settling = (periods - self._repeats) / (self._periods - self._repeats)
            pose += (form.settle - form.stroke) * (self._risen(settling) * self._following)
        if self._cycles and STROKE_START < phase < STROKE_END:
            # The first swing peaks on the stroke, and the last dies away.
            swings = striking / 4 + (self._cycles - 0.25) * max(phase - STROKE, 0.0)
            size = ease(2 * striking) * ease(2 * (self._cycles - swings))
            pose += form.wag * (size * min(self._striking, self._following) * math.sin(math.tau * swings))
        pose = pose * self._scale + self._shift
        if not form.blow:
            return raised(pose, chest.clearance)
        # The blow lands in the same place wherever he looks.
        pose[arm_pose.TURN] -= self.side * chest.twist * self._scale[arm_pose.LEAN]
        pose[arm_pose.LEAN] -= chest.stoop * self._scale[arm_pose.LEAN]
        return pose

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
