"""The manners of going somewhere: how long each step is, and how long it takes."""

import math
from typing import NamedTuple

from vrguide.body.curves import clamp
from vrguide.body.leap import LEAP_SECONDS
from vrguide.body.legs import Kind

SPEEDS = {
    "WALK": 1.15,
    "JOG": 2.2,
    "RUN": 3.0,
    "STRAFE": 1.0,
    "STEP": 0.8,
    "JUMP": 1.0,
}  # m/s, straight ahead, for a leg of usual length
ALIASES = {"SPRINT": "RUN", "SIDESTEP": "STRAFE", "HOP": "JUMP"}
SLOWEST, FASTEST_WALK, FASTEST = 0.3, 1.8, 4.5
STEP_AT_UNIT_SPEED = 0.6  # metres; walkers lengthen and quicken their steps in equal parts
RUN_STEP_SECONDS = (0.42, 0.019)  # and how much less for each m/s: runners mostly lengthen theirs
BRAKING = (0.45, 0.2)  # metres of a runner's step, and more for each metre that is left
BRAKING_STEPS = 2.4  # that starting and stopping add to a run in steps of a metre
SIDEWAYS, BACKWARD = 0.4, 0.7  # shares of a step ahead
SINGLE_STEP, LONGEST_LEAP = 0.4, 0.9


class Gait(NamedTuple):
    kind: Kind
    step: float  # metres, straight ahead
    seconds: float
    size: float
    sidling: bool = False  # he does not turn to the way that he goes
    halting: bool = False  # he closes his feet after every step

    def length(self, left: float, askew: float) -> float:
        """Of a step with `left` metres to go, at the angle `askew` from where he faces."""
        if self.kind == "run":
            return min(self.step, BRAKING[0] * self.size + BRAKING[1] * left)
        if self.sidling and not self.halting:
            ahead = math.cos(askew) / (1.0 if math.cos(askew) > 0 else BACKWARD)
            return self.step / math.hypot(ahead, math.sin(askew) / SIDEWAYS)
        return self.step

    def steps(self, way: float, askew: float, advance: float) -> int:
        """The steps that cover `way`, after one that was `advance` long."""
        step = self.length(math.inf, askew)
        if self.kind != "jump" and not self.halting:
            way += max(0.6 * step - advance, 0.0)  # he gathers speed
        return math.ceil(
            way / step + (self.kind == "run") * BRAKING_STEPS * (step / self.size) ** 2
        )  # and a runner brakes


def gait_for(manner: str, speed: float | None, size: float) -> Gait:
    """A speed decides between walking and running."""
    speed, brisk = speed or SPEEDS[manner] * math.sqrt(size), FASTEST_WALK * math.sqrt(size)
    if manner == "JUMP":
        return Gait("jump", LONGEST_LEAP * size, LEAP_SECONDS, size)
    sidling = manner in ("STRAFE", "STEP")
    speed = clamp(speed, SLOWEST, brisk if sidling else FASTEST * math.sqrt(size))
    if speed > brisk:
        seconds = RUN_STEP_SECONDS[0] * math.sqrt(size) - RUN_STEP_SECONDS[1] * speed
        return Gait("run", speed * seconds, seconds, size)
    step = STEP_AT_UNIT_SPEED * size * math.sqrt(speed / math.sqrt(size))  # alike at equal Froude numbers
    halting = manner == "STEP"
    return Gait("walk", SINGLE_STEP * size if halting else step, step / speed, size, sidling, halting)
