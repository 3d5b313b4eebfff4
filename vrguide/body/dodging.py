"""Bends and shortens a step to miss people who move. `avoidance` finds the way round those who stand."""

import math
from collections.abc import Sequence

import numpy as np

from vrguide.body.avoidance import POLITE_GAP, SLACK, SQUEEZE_GAP, gap_to
from vrguide.body.footing import moved
from vrguide.body.traffic import Passer
from vrguide.compiled import compiled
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
    for passer in passers:
        bound = passer.intent.bound
        apart = flat_distance(here, bound)
        if apart < step + gap and gap_to(bound, here, course, step) < min(gap - SLACK, apart - 0.005):
            return False
    return True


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
    ahead = _ahead(time, here, course, passers)
    if not any(east or south for _, _, east, south in ahead) and is_safe(here, course, step, passers, gap):
        return wanted
    others, horizon = np.array(ahead, float).reshape(-1, 4), min(left / step * seconds, HORIZON)
    costs = _costs(float(course), step / seconds, float(going[0]), min(going[1] / step, 1.0), horizon, others)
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


def _ahead(time: float, here: Point, course: float, passers: Sequence[Passer]) -> Sequence[tuple[float, ...]]:
    """For each who is not behind him: how far east and south of him they will be, and their velocity."""
    (x, _, z), sine, cosine, rows = here, math.sin(course), math.cos(course), []
    for _, at, (bound, due, (east, south), _, _) in passers:
        if (at[0] - x) * sine + (at[2] - z) * cosine > -BEHIND:
            rows.append(
                (bound[0] + east * (time - due) - x, bound[2] + south * (time - due) - z, east, south)
            )
    return rows


@compiled
def _costs(course: float, speed: float, going: float, pace: float, horizon: float, others: Floats) -> Floats:
    """Of each turn and share of the step: for the detour, the change, and coming so near to `others` so soon.

    The last step took the course `going`, with `pace` times this one's length. `others` is from `_ahead`.
    """
    costs = np.empty(len(_TURN))
    for choice in range(len(_TURN)):
        turn, share = _TURN[choice], _SHARE[choice]
        east, south = share * math.sin(course + turn), share * math.cos(course + turn)
        cost = (east - math.sin(course)) ** 2 + (south - math.cos(course)) ** 2 + KEEP_RIGHT * max(turn, 0.0)
        if pace > 0:
            cost += STEADINESS * (
                (east - pace * math.sin(going)) ** 2 + (south - pace * math.cos(going)) ** 2
            )
        for other in range(len(others)):
            x, z, x_rate, z_rate = others[other, 0], others[other, 1], others[other, 2], others[other, 3]
            room = min(math.sqrt(x * x + z * z), POLITE_GAP if x_rate or z_rate else LEAST_GAP)
            x_rate, z_rate = east * speed - x_rate, south * speed - z_rate
            soon = min(max((x * x_rate + z * z_rate) / (x_rate**2 + z_rate**2 + 1e-6), 0.0), horizon)
            nearest = math.sqrt((x - x_rate * soon) ** 2 + (z - z_rate * soon) ** 2)
            intrusion = max(room - nearest, 0.0) / POLITE_GAP
            cost += NEAR_MISS * intrusion * (0.25 + intrusion) / (0.7 + soon)
        costs[choice] = cost
    return costs


def warm_up() -> None:
    _costs(0.0, 1.0, 0.0, 1.0, HORIZON, np.ones((1, 4)))
