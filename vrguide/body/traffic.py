"""What a walker knows of where the others are going.

People read each other's intentions, so each character posts the step that he has begun. The visitor posts
nothing: her velocity is taken from where she was at the last look.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from vrguide.space import Point, flat_distance

SIGHT = 5.5  # metres
SAME_FLOOR = 1.3  # of height
_FURTHEST = math.hypot(SIGHT, SAME_FLOOR + SIGHT / 2) + 0.01  # a quick first test, for a crowd
SLOWEST_SEEN, FASTEST_SEEN = 0.25, 3.5  # m/s: less is swaying, and more a teleport
STALE = 1.5  # seconds after which the last look tells no velocity


class Intent(NamedTuple):
    bound: Point  # where he will stand if he stops after this step
    due: float  # the time at which he passes there if he does not
    velocity: tuple[float, float] = (0.0, 0.0)  # east and south
    wish: float | None = None  # the course that he would take if nobody were in his way
    held_up: bool = False


class Passer(NamedTuple):
    name: str
    at: Point
    intent: Intent

    @property
    def moving(self) -> bool:
        return self.intent.velocity != (0.0, 0.0)


class Lookout:
    def __init__(self, name: str) -> None:
        self._name, self._time = name, -math.inf
        self._seen: dict[str, Point] = {}

    def look(
        self, time: float, here: Point, people: Mapping[str, Point], intents: Mapping[str, Intent]
    ) -> list[Passer]:
        elapsed, seen, passers = time - self._time, self._seen, []
        for name, at in [person for person in people.items() if math.dist(person[1], here) < _FURTHEST]:
            apart = flat_distance(at, here)
            if apart > SIGHT or name == self._name or abs(at[1] - here[1]) > SAME_FLOOR + apart / 2:
                continue
            if (intent := intents.get(name)) is None and (before := seen.get(name, at)) != at:
                gone = flat_distance(before, at)
                if elapsed < STALE and SLOWEST_SEEN * elapsed < gone < FASTEST_SEEN * elapsed:
                    intent = Intent(at, time, ((at[0] - before[0]) / elapsed, (at[2] - before[2]) / elapsed))
            passers.append(Passer(name, at, intent or Intent(at, time)))
        self._time, self._seen = time, {passer.name: passer.at for passer in passers}
        return passers
