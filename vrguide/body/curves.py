"""Easing and smoothing in plain floats, which are faster than small arrays.

Constants are floats too: Python takes a slower path for an int with a float.
"""

import math
from dataclasses import dataclass

from vrguide.compiled import portable


@portable
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@portable
def mix(a: float, b: float, share: float) -> float:
    return a + (b - a) * share


@portable
def ease(share: float) -> float:
    """From 0 to 1, at rest at both ends, and level outside them."""
    return 0.0 if share <= 0.0 else 1.0 if share >= 1.0 else share * share * (3.0 - 2.0 * share)


def glide(share: float) -> float:
    """Like `ease`, but with the least jerk: the way a hand moves when it reaches."""
    if 0.0 < share < 1.0:
        return share * share * share * (10.0 + share * (6.0 * share - 15.0))
    return 1.0 if share >= 1.0 else 0.0


def bump(share: float) -> float:
    """From 0 up to 1 and back, at rest at both ends, and 0 outside them."""
    both = share * (1.0 - share)
    return 16.0 * both * both if both > 0.0 else 0.0


@portable
def hermite(start: float, start_slope: float, end: float, end_slope: float, share: float) -> float:
    rest = 1.0 - share
    return (
        start
        + (end - start) * share * share * (3.0 - 2.0 * share)
        + share * rest * (start_slope * rest - end_slope * share)
    )


@dataclass(slots=True)
class Spring:
    """Follows a goal without overshoot. It moves straight from tick to tick, so `after` never jumps."""

    value: float = 0.0
    rate: float = 0.0

    def step(self, goal: float, stiffness: float, elapsed: float) -> None:
        """All but 4% of a jump in the goal is made in `5 / stiffness` seconds."""
        self.value += self.rate * elapsed
        pull = stiffness * elapsed
        self.rate = (self.rate + stiffness * pull * (goal - self.value)) / (1 + pull) ** 2

    def after(self, seconds: float) -> float:
        return self.value + self.rate * seconds


class Approach:
    """Like a `Spring`, for a goal that seldom changes. It needs no steps."""

    def __init__(self) -> None:
        self.goal = self._off = self._drift = self._since = self._stiffness = 0.0

    def aim(self, time: float, goal: float, stiffness: float) -> None:
        value, seconds = self.at(time), time - self._since
        rate = self._drift * math.exp(-self._stiffness * seconds) - self._stiffness * (value - self.goal)
        self.goal, self._since, self._stiffness, self._off = goal, time, stiffness, value - goal
        self._drift = rate + stiffness * self._off

    def at(self, time: float) -> float:
        seconds = time - self._since
        return self.goal + (self._off + self._drift * seconds) * math.exp(-self._stiffness * seconds)
