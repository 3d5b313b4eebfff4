"""A gaze that hops about inside a cone, from one thing worth a look to the next."""

import math
from bisect import bisect_left
from itertools import accumulate

import numpy as np

from vrguide.body.focus import NEAREST, Focus
from vrguide.body.surroundings import Surroundings
from vrguide.space import Point, wrap_angle

DWELL = (0.9, 2.8)  # seconds on a thing
# How much each draws the eye. A longer look goes with a greater interest.
NOTHING, THING, PERSON, LISTENER, SPEAKER = 0.35, 1.0, 3.0, 6.0, 12.0
LONGER = {PERSON: 1.2, LISTENER: 1.4, SPEAKER: 1.7}
HALF_INTEREST = 4.0  # metres
AGAIN = 0.25  # of its interest is left to what he looks at already
SIDEWAYS = math.radians(95)  # from the hips: he does not turn round for a passing look
LEVEL = (0.35, math.radians(12))  # a look at nothing keeps to that share of the cone's height, or that angle
SLACK = 1.1  # what he looks at may stray so far out of the cone


class Wandering:
    def __init__(
        self, name: str, surroundings: Surroundings, random: np.random.Generator, first_hop: float
    ) -> None:
        self._name, self._surroundings, self._random = name, surroundings, random
        self._due = first_hop
        self._subject: str | None = None
        self._offset = (0.0, 0.0)  # from the cone's axis, when there is no subject

    def steer(self, time: float, focus: Focus, eyes: Point, yaw: float) -> None:
        """Turns a `focus` that is aimed along the cone's axis to what he looks at now."""
        point = self._surroundings.sight(self._subject) if self._subject else None
        lost = self._subject and not (point and _in_view(focus, eyes, yaw, point, SLACK))
        if lost or time >= self._due:
            point = self._hop(time, focus, eyes, yaw)
        if point:
            focus.aim(eyes, point)
        else:
            focus.angles = focus.angles[0] + self._offset[0], focus.angles[1] + self._offset[1]

    def _hop(self, time: float, focus: Focus, eyes: Point, yaw: float) -> Point | None:
        choices = [
            choice
            for choice in self._subjects(focus.gaze.target)
            if _in_view(focus, eyes, yaw, choice[1], 1.0)
        ]
        weights = [
            interest / (1 + math.dist(eyes, point) / HALF_INTEREST) * (AGAIN if name == self._subject else 1)
            for name, point, interest in choices
        ]
        # However many things there are, together they draw the eye no more than a person does.
        things = sum(w for w, choice in zip(weights, choices, strict=True) if choice[2] == THING)
        crowding = max(things / THING, 1.0)
        weights = [w / crowding if c[2] == THING else w for w, c in zip(weights, choices, strict=True)]
        totals = list(accumulate([*weights, NOTHING]))
        pick, dwell, distance, direction = self._random.random(4).tolist()
        chosen = bisect_left(totals, pick * totals[-1])
        self._subject, point, interest = choices[chosen] if chosen < len(choices) else (None, None, NOTHING)
        self._due = time + (DWELL[0] + dwell * (DWELL[1] - DWELL[0])) * LONGER.get(interest, 1.0)
        radius = min(focus.gaze.wander / 2, SIDEWAYS)
        self._offset = (
            math.sqrt(distance) * math.cos(math.tau * direction) * radius,
            math.sqrt(distance) * math.sin(math.tau * direction) * min(LEVEL[0] * radius, LEVEL[1]),
        )
        return point

    def _subjects(self, target: str | None) -> list[tuple[str, Point, float]]:
        surroundings = self._surroundings
        speakers = surroundings.speakers()
        silent = LISTENER if self._name in speakers else PERSON
        interests = {} if target is None else {target: THING}
        interests |= {name: SPEAKER if name in speakers else silent for name in surroundings.people()}
        things = [(n, point, THING) for n, point in surroundings.things().items() if n not in interests]
        return things + [
            (name, point, interest)
            for name, interest in interests.items()
            if name != self._name and (point := surroundings.sight(name))
        ]


def _in_view(focus: Focus, eyes: Point, yaw: float, point: Point, slack: float) -> bool:
    east, up, south = point[0] - eyes[0], point[1] - eyes[1], point[2] - eyes[2]
    its_yaw, (axis_yaw, axis_rise) = math.atan2(east, south), focus.angles
    if abs(wrap_angle(its_yaw - yaw)) >= slack * SIDEWAYS:
        return False
    level = math.cos(axis_rise) * math.hypot(east, south) * math.cos(axis_yaw - its_yaw)
    away, widest = math.dist(eyes, point), min(slack * focus.gaze.wander / 2, math.pi)
    return away > NEAREST and level + math.sin(axis_rise) * up >= away * math.cos(widest)
