"""The springs on which a spine turns: `Spring`s for three angles at once, with a top speed. Compiled.

`springs` is (4, 6): for each joint its yaw, pitch and roll, and then their rates.
"""

import math

import numpy as np

from vrguide.compiled import compiled
from vrguide.space import ORIGIN, Floats, Point

WAIST, CHEST, NECK, HEAD = range(4)
STILL = 1e-5


def resting_springs(yaw: float) -> Floats:
    springs = np.zeros((4, 6))
    springs[HEAD, 0] = yaw
    return springs


@compiled
def _after(turn: Floats, seconds: float) -> Point:
    return turn[0] + turn[3] * seconds, turn[1] + turn[4] * seconds, turn[2] + turn[5] * seconds


@compiled
def turns_after(springs: Floats, seconds: float) -> tuple[Point, Point, Point, Point]:
    """They move straight from step to step, so this never jumps."""
    waist, chest = _after(springs[WAIST], seconds), _after(springs[CHEST], seconds)
    return waist, chest, _after(springs[NECK], seconds), _after(springs[HEAD], seconds)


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
    moves, pull, damping = False, stiffness * stiffness * elapsed, 1 / (1 + stiffness * elapsed) ** 2
    for index in range(2):
        turn, goal = springs[lower + index], goals[index]
        off = (goal[0] - turn[0]) ** 2 + (goal[1] - turn[1]) ** 2 + (goal[2] - turn[2]) ** 2
        if turn[3] or turn[4] or turn[5] or off >= STILL**2:
            moves = True
            for axis in range(3):
                turn[axis] += turn[3 + axis] * elapsed
                turn[3 + axis] += pull * (goal[axis] - turn[axis])
            size = math.sqrt(turn[3] ** 2 + turn[4] ** 2 + turn[5] ** 2)
            scale = min(damping, speed / size) if size > STILL * elapsed else 0.0
            for axis in range(3, 6):
                turn[axis] *= scale
    return moves, _after(springs[lower + 1], ahead)


def warm_up() -> None:
    springs = resting_springs(0.0)
    follow(springs, WAIST, (ORIGIN, ORIGIN), 1.0, 1.0, 0.0, 0.0)
    turns_after(springs, 0.0)
