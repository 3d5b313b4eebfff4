"""The eyes' darts away from what they look at, and back."""

import math
from typing import NamedTuple

import numpy as np

from vrguide.bml.actions import PLAIN, Saccade
from vrguide.bml.timing import Cue, Phase, Timing
from vrguide.body.curves import mix

FIXATION = (0.5, 2.2)  # seconds between the tiny jumps of a steady look
SINGLE_SECONDS, SHORTEST_SINGLE, SINGLE_SIZE = 0.6, 0.2, math.radians(10)
WIDEST = math.radians(40)


class Habit(NamedTuple):
    contact: tuple[float, float]  # seconds on the target
    away: tuple[float, float]
    limit: float
    rises: tuple[float, float]  # the sines of the lowest and highest direction


HABITS = {
    "TALK": Habit((0.8, 2.6), (0.4, 1.1), math.radians(12), (-0.7, 0.5)),
    "LISTEN": Habit((1.8, 4.5), (0.25, 0.6), math.radians(10), (-0.9, 0.1)),
    "THINK": Habit((0.3, 0.9), (1.0, 2.6), math.radians(18), (0.3, 0.9)),
}


def saccade_timing(action: Saccade) -> Timing:
    phase = Phase(0.07, 0.1) if action.direction is None else Phase(0.07, SINGLE_SECONDS)
    return Timing(action, PLAIN, (phase,))


class Saccades:
    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._setting: Saccade | None = None
        self._dart, self._due, self._away = (0.0, 0.0), 0.0, False
        self._single: Cue | None = None  # while it plays
        self._single_dart, self._single_until = (0.0, 0.0), -math.inf

    def begin(self, time: float, cue: Cue, action: Saccade) -> None:
        if action.direction is None:
            self._setting, self._due, self._away = action, time, False
            return
        size = min(action.magnitude or SINGLE_SIZE, WIDEST if action.limit is None else action.limit)
        self._single, self._single_until = cue, time + SHORTEST_SINGLE
        self._single_dart = -size * math.sin(action.direction), size * math.cos(action.direction)

    def end(self, cue: Cue) -> None:
        if cue is self._single:
            self._single = None

    def directed(self, time: float) -> bool:
        """Whether a behaviour has said how the eyes are to move."""
        return bool(self._setting or self._single) or time < self._single_until

    def step(self, time: float, settled: bool, unrest: float) -> tuple[float, float]:
        """To the left and up. `unrest` is the size of the jumps that are made when no mode has been set."""
        if self._single or time < self._single_until:
            return self._single_dart
        setting = self._setting
        if not settled or (setting.mode == "STILL" if setting else not unrest):
            self._dart = (0.0, 0.0)
        elif time >= self._due:
            left, up, wait = self._random.random(3).tolist()
            self._dart, seconds = (unrest * (2 * left - 1), unrest * (up - 0.7)), FIXATION
            if setting:
                habit, self._away = HABITS[setting.mode], not self._away
                limit = min(habit.limit if setting.limit is None else setting.limit, WIDEST)
                size, rise = limit * mix(0.35, 1.0, abs(2 * left - 1)) * self._away, mix(*habit.rises, up)
                self._dart = math.copysign(size * math.sqrt(1 - rise * rise), left - 0.5), size * rise
                seconds = habit.away if self._away else habit.contact
            self._due = time + mix(*seconds, wait)
        return self._dart
