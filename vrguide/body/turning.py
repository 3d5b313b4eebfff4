"""The springs on which a spine turns: `Spring`s for three angles at once, with a top speed. Compiled.

`springs` has a row for each joint. Between steps they go on towards their goals tick by tick, so a head
that is stepped seldom turns just as one that is stepped at every tick.
"""

import math

import numpy as np

from vrguide.body.legs import TICK
from vrguide.compiled import compiled, settle
from vrguide.space import ORIGIN, Floats, Point

WAIST, CHEST, NECK, HEAD = range(4)
# Columns: the first three each begin a yaw, a pitch and a roll.
TURN, RATE, GOAL, STIFFNESS, SPEED = 0, 3, 6, 9, 10
STILL = 1e-5


def resting_springs(yaw: float) -> Floats:
    springs = np.zeros((HEAD + 1, SPEED + 1))
    springs[HEAD, TURN] = springs[HEAD, GOAL] = yaw
    return springs


@compiled
def _pull(spring: Floats) -> bool:
    """Sets the rates for the tick to come, and says whether it moves."""
    off = size = 0.0
    for axis in range(3):
        off += (spring[GOAL + axis] - spring[axis]) ** 2
    if off < STILL**2 and not (spring[RATE] or spring[RATE + 1] or spring[RATE + 2]):
        return False
    for axis in range(3):
        spring[RATE + axis] += spring[STIFFNESS] ** 2 * TICK * (spring[GOAL + axis] - spring[axis])
        size += spring[RATE + axis] ** 2
    size, damping = math.sqrt(size), 1 / (1 + spring[STIFFNESS] * TICK) ** 2
    for axis in range(3):
        spring[RATE + axis] *= min(damping, spring[SPEED] / size) if size > STILL * TICK else 0.0
    return True


@compiled
def _run(spring: Floats, seconds: float) -> Point:
    """Moves it on, straight from tick to tick, and gives its turn."""
    while True:
        for axis in range(3):
            spring[axis] += spring[RATE + axis] * min(seconds, TICK)
        seconds -= TICK
        if seconds < 1e-6:
            return spring[0], spring[1], spring[2]
        _pull(spring)


@compiled
def turns_after(springs: Floats, seconds: float) -> tuple[Point, Point, Point, Point]:
    later = springs.copy()
    waist, chest = _run(later[WAIST], seconds), _run(later[CHEST], seconds)
    return waist, chest, _run(later[NECK], seconds), _run(later[HEAD], seconds)


@compiled
def follow(
    springs: Floats,
    lower: int,
    goals: tuple[Point, Point],
    stiffness: float,
    speed: float,
    elapsed: float,
    ahead: float,
) -> tuple[bool, Point]:
    """Steps a joint and the one above. Gives whether they move, and the upper's turn so long `ahead`."""
    moves = False
    for index in range(2):
        spring = springs[lower + index]
        yaw, pitch, roll = _run(spring, elapsed)
        spring[GOAL], spring[GOAL + 1], spring[GOAL + 2] = goals[index]
        spring[STIFFNESS], spring[SPEED] = stiffness, speed
        moves |= _pull(spring)
    return moves, (
        yaw + spring[RATE] * ahead,
        pitch + spring[RATE + 1] * ahead,
        roll + spring[RATE + 2] * ahead,
    )


def warm_up() -> None:
    springs = resting_springs(0.0)
    follow(springs, WAIST, (ORIGIN, ORIGIN), 1.0, 1.0, 0.0, 0.0)
    turns_after(springs, 0.0)
    settle(follow, turns_after)
