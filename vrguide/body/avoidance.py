"""Finds a way past the people who stand in a walker's way."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vrguide.body.footing import moved
from vrguide.nav.ground import Ground
from vrguide.space import Point, flat_distance, wrap_angle, yaw_towards

# Metres between two people's middles as they pass.
POLITE_GAP, NARROW_GAP, SQUEEZE_GAP = 0.85, 0.6, 0.42
FORESIGHT = 2.6  # metres
SLACK = 0.04
WIDEST_DETOUR = math.radians(110)


def gap_to(person: Point, start: Point, course: float, distance: float) -> float:
    """How near a straight walk comes to someone; infinite if it leads away from them."""
    east, south, sine, cosine = person[0] - start[0], person[2] - start[2], math.sin(course), math.cos(course)
    ahead, left = east * sine + south * cosine, east * cosine - south * sine
    if ahead <= 0.0:
        return math.inf
    return math.hypot(left, ahead - distance) if ahead > distance else abs(left)


def clear_course(
    ground: Ground,
    here: Point,
    heading: float,
    course: float,
    distance: float,
    people: Sequence[Point],
    gaps: Sequence[float],
) -> float | None:
    """A course near `course` that keeps the widest possible of `gaps` from everyone, if there is one."""
    for gap in gaps:
        if all(gap_to(person, here, course, distance) >= gap - SLACK for person in people):
            return course
        for detour in sorted(_detours(here, heading, course, people, gap)):
            if _is_open(ground, here, detour, people, gap):
                return detour.course
    return None


class _Detour(NamedTuple):
    cost: float
    course: float
    length: float  # to where it grazes the gap round a person
    abreast: Point  # where he will be beside them


def _detours(
    here: Point, heading: float, course: float, people: Sequence[Point], gap: float
) -> Iterator[_Detour]:
    for person in people:
        apart = flat_distance(here, person)
        aside = math.asin(min(gap / max(apart, 1e-6), 1.0))
        for side in (1.0, -1.0):
            detour = yaw_towards(here, person) + side * aside
            turn = abs(wrap_angle(detour - course))
            if turn < WIDEST_DETOUR:
                # He stays on the side that he has taken, and two who meet head on both keep to the right.
                cost = turn + abs(wrap_angle(detour - heading)) + 0.1 * side
                yield _Detour(
                    cost,
                    detour,
                    max(apart * math.cos(aside), gap / 2),
                    moved(person, course, 0.0, side * gap),
                )


def _is_open(ground: Ground, here: Point, detour: _Detour, people: Sequence[Point], gap: float) -> bool:
    if any(gap_to(person, here, detour.course, detour.length + gap) < gap - SLACK for person in people):
        return False
    for place in (moved(here, detour.course, detour.length), detour.abreast):
        here = ground.slide(here, place[0] - here[0], place[2] - here[2])
        if flat_distance(here, place) > SLACK:
            return False
    return True
