"""The small movements of someone who stands: breathing, swaying and shifting the weight."""

import math
from typing import NamedTuple

import numpy as np

from vrguide.body.curves import glide, mix

BREATH_SECONDS = 4.2
QUICKER_IN = 0.3  # skews the cycle: breathing in takes 40% of it
SHIFT_SECONDS = 1.8
SHIFT_GAPS = (5.0, 13.0)


class Stir(NamedTuple):
    """Each from -1 to 1."""

    breath: float  # 1 with full lungs
    weight: float  # 1 on the left leg
    forward: float
    aside: float


class Idle:
    def __init__(self, random: np.random.Generator, amount: float) -> None:
        self._random, self._amount = random, amount
        self._offset = random.uniform(0, 100)  # no two people breathe in step
        self._before = self._weight = 0.0
        self._shifted, self._due = 0.0, random.uniform(0, SHIFT_GAPS[0])

    def step(self, time: float) -> None:
        if time >= self._due:
            self._before = self._weight
            self._weight = -math.copysign(self._random.uniform(0.3, 1.0), self._before or self._offset - 50)
            self._shifted, self._due = time, time + self._random.uniform(*SHIFT_GAPS)

    def at(self, time: float) -> Stir:
        own, amount = time + self._offset, self._amount
        cycle = math.tau * own / BREATH_SECONDS + 0.6 * math.sin(0.31 * own)  # no two breaths are alike
        return Stir(
            amount * math.sin(cycle + QUICKER_IN * math.sin(cycle)) * (0.85 + 0.15 * math.sin(0.47 * own)),
            amount * mix(self._before, self._weight, glide((time - self._shifted) / SHIFT_SECONDS)),
            amount * math.sin(0.83 * own) * math.sin(0.29 * own),
            amount * math.sin(0.61 * own) * math.sin(0.23 * own + 1),
        )
