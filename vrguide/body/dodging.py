"""Bends and shortens a step to miss people who move. `avoidance` finds the way round those who stand."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vrguide.body.avoidance import POLITE_GAP, SLACK, SQUEEZE_GAP, gap_to
from vrguide.body.footing import left_of, moved
from vrguide.body.traffic import Passer
from vrguide.nav.ground import Ground
from vrguide.space import Floats, Point, flat_distance

HORIZON = 3.0  # seconds
LEAST_GAP = 0.55  # metres from where a step ends to anybody, however crowded it is
BEHIND = 0.3  # someone who is so far behind must mind the gap himself
NEAR_MISS = 14.0  # the cost of a collision just now, where stopping costs 1
STEADINESS = 0.5  # the cost of a change of velocity, against that of a detour
KEEP_RIGHT = 0.06  # for each radian, so that two who meet choose the same side
MOST_TRIES = 14  # of the ground

_TURNS = np.radians([0, -7, 7, -15, 15, -25, 25, -38, 38, -55, 55, -75, 75])
_TURN, _SHARE = (np.append(grid.ravel(), 0.0) for grid in np.meshgrid(_TURNS, (1.0, 0.7, 0.4)))


def is_safe(here: Point, course: float, step: float, passers: Sequence[Passer], gap: float) -> bool:
    """Whether the step keeps `gap` from where everybody is bound, or at least comes no nearer."""
    return all(
        gap_to(passer.intent.bound, here, course, step)
        >= min(gap - SLACK, flat_distance(here, passer.intent.bound) - 0.005)
        for passer in passers
    )


def dodge(
    ground: Ground,
    time: float,
    here: Point,
    going: tuple[float, float],
    wanted: tuple[float, float],
    seconds: float,
    left: float,
    passers: Sequence[Passer],
    gap: float,
) -> tuple[float, float] | None:
    """The best course and length for a step of `seconds` from `here` at `time`; None if that is to wait.

    `going` and `wanted` are the course and length of the last step, and of this one if he were alone.
    He has `left` metres to go, and comes no nearer than `gap` to anybody.
    """
    course, step = wanted
    ahead = [p for p in passers if left_of(here, course - math.pi / 2, p.at) > -BEHIND]
    if not any(passer.moving for passer in ahead) and is_safe(here, course, step, passers, gap):
        return wanted
    # Places and velocities are complex numbers, south + i east, so that a course is an argument.
    choices = _SHARE * np.exp(1j * (course + _TURN))
    costs = np.abs(choices - choices[0]) ** 2 + KEEP_RIGHT * np.maximum(_TURN, 0.0)
    costs += (
        STEADINESS * np.abs(choices - min(going[1] / step, 1.0) * np.exp(1j * going[0])) ** 2 * (going[1] > 0)
    )
    if ahead:
        costs += _dangers(time, here, choices * step / seconds, min(left / step * seconds, HORIZON), ahead)
    tries = 0
    for choice in costs.argsort().tolist():
        bent, length = course + _TURN.item(choice), step * _SHARE.item(choice)
        if not length or tries == MOST_TRIES:
            break
        if is_safe(here, bent, length, passers, gap):
            goal, tries = moved(here, bent, length), tries + 1
            reached = ground.slide(here, goal[0] - here[0], goal[2] - here[2])
            if flat_distance(reached, goal) < SLACK or (bent == course and _has_room(reached, passers)):
                return bent, length
    return None


def _has_room(place: Point, passers: Sequence[Passer]) -> bool:
    return all(flat_distance(place, passer.intent.bound) > SQUEEZE_GAP for passer in passers)


def _dangers(
    time: float, here: Point, velocities: NDArray[np.complex128], horizon: float, passers: Sequence[Passer]
) -> Floats:
    """For each velocity, what it costs to come so near to everybody so soon."""
    places = [passer.expected(time) for passer in passers]
    apart = np.array([complex(z - here[2], x - here[0]) for x, _, z in places])
    closing = velocities[:, None] - np.array([complex(*passer.intent.velocity[::-1]) for passer in passers])
    soon = np.clip((apart * closing.conj()).real / (np.abs(closing) ** 2 + 1e-6), 0.0, horizon)
    room = np.minimum(np.abs(apart), [POLITE_GAP if passer.moving else LEAST_GAP for passer in passers])
    intrusion = np.maximum(room - np.abs(apart - closing * soon), 0.0) / POLITE_GAP
    dangers: Floats = NEAR_MISS * (intrusion * (0.25 + intrusion) / (0.7 + soon)).sum(axis=1)
    return dangers
