"""Feet that a posture takes off their prints. They step there one at a time, and back before he walks."""

import math

import numpy as np

from vrguide.body.changes import Changes
from vrguide.body.curves import bump, ease, glide
from vrguide.body.footing import Footprint, foothold, moved
from vrguide.body.postures import FootPlace
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Foot
from vrguide.nav.ground import Ground
from vrguide.space import Floats

STEP_SECONDS = 0.45
LIFT, WEIGHT_SHIFT = 0.045, 0.04  # metres, in mid-step
AIRBORNE = 0.12  # share of a step for which the foot only rises, and only comes down
DETOUR = 0.3  # forward, for each metre sideways: round the other leg
NO_FOOTHOLD = 0.5  # of `foothold`'s cost


class PosedFeet:
    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self._wanted: dict[float, FootPlace | None] = {1.0: None, -1.0: None}
        # A `FootPlace`, then the rise and the slope of the ground there.
        self._changes: dict[float, Changes[Floats]] = {1.0: Changes(), -1.0: Changes()}
        self.busy_until = -math.inf

    def __bool__(self) -> bool:
        return bool(self._changes[1.0] or self._changes[-1.0])

    def seconds_home(self, time: float) -> float:
        """Until both feet could be back on their prints."""
        steps = sum(changes.goal is not None for changes in self._changes.values())
        return max(self.busy_until - time, 0.0) + STEP_SECONDS * steps

    def step(
        self, time: float, side: float, wanted: FootPlace | None, home: Footprint, yaw: float, ground: Ground
    ) -> None:
        changes = self._changes[side]
        changes.step(time)
        if wanted == self._wanted[side] or time < self.busy_until:
            return
        self._wanted[side], goal, size = wanted, None, self._skeleton.size
        if wanted:
            near = moved(home.at, yaw, wanted.ahead * size, side * wanted.out * size)
            there, cost = foothold(ground, self._skeleton.foot, near, home.yaw + side * wanted.turn)
            if cost < NO_FOOTHOLD:
                goal = np.array([*wanted, there.at[1] - home.at[1], there.slope - home.slope])
        if goal is not None or changes.goal is not None:
            changes.aim(goal, time, STEP_SECONDS)
            self.busy_until = time + STEP_SECONDS

    def foot(self, time: float, side: float, home: Footprint, yaw: float, heel: float) -> tuple[Foot, float]:
        """With its heel raised by that angle more. Also the metres that it sends the pelvis to the left."""
        place, lifted, detour, size = np.zeros(len(FootPlace._fields) + 2), 0.0, 0.0, self._skeleton.size
        for goal, share in self._changes[side].at(time):
            change = (0.0 if goal is None else goal) - place
            onward = (share - AIRBORNE) / (1 - 2 * AIRBORNE)
            place += change * ease(onward)
            lifted += bump(share)
            detour += DETOUR * abs(float(change[1])) * bump(onward) * glide(2 * share)
        ahead, out, turn, roll, weight, rise, slope = place.tolist()
        x, y, z = moved(home.at, yaw, (ahead + detour) * size, side * out * size)
        at = (x, y + rise + LIFT * size * lifted, z)
        there = Footprint(at, home.yaw + side * turn, home.slope + slope, home.bank)
        return there.rolled(self._skeleton.foot, roll + heel), -side * size * (weight + WEIGHT_SHIFT * lifted)
