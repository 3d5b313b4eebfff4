"""Makes room: for the visitor who walks into him, and for a character whom he holds up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from vrguide.body.avoidance import NARROW_GAP, POLITE_GAP, SLACK, SQUEEZE_GAP, gap_to
from vrguide.body.dodging import is_safe
from vrguide.body.footing import left_of, moved
from vrguide.body.gaits import gait_for
from vrguide.body.legs import Legs, Move
from vrguide.body.traffic import Passer
from vrguide.nav.ground import Ground
from vrguide.site.site import EGO
from vrguide.space import Point, flat_distance, wrap_angle, yaw_towards

FORESEEN = 0.35  # seconds of her walk. With more he would shy from someone who only comes to talk
TOUCHING = 0.45  # metres: from someone who stands nearer he steps back
ARMS_LENGTH = 0.9
LANE = 2.6  # of another's way, which he leaves free
IN_THE_WAY = 1.6  # from someone who is held up
FURTHEST = 2.0  # from his place
RETURN_AFTER, FORGET_AFTER = 2.0, 30.0  # seconds for which his place has been free, and since he left it
LONGEST_YIELD = 12.0
SAME_LEVEL = 0.12  # he does not back on to a stair
BRISK, CALM = 1.5, 0.9  # m/s, as for a walk straight ahead
FAR_AWAY = (1e9, 0.0, 0.0)
RIGHT_OF_WAY = 0.4  # the course that has it. Any would do: all who go one way must only agree


class Lane(NamedTuple):
    """The way that someone is about to go."""

    start: Point
    course: float
    length: float = LANE

    def gap(self, place: Point) -> float:
        return gap_to(place, *self)

    def holds(self, place: Point) -> bool:
        return self.gap(place) < NARROW_GAP + SLACK


def step_aside(
    ground: Ground, legs: Legs, size: float, others: Sequence[Lane], passers: Sequence[Passer]
) -> Move | None:
    """The step, without turning, that best clears the lanes of `others`."""

    def room(at: Point) -> float:
        return min(
            min(lane.gap(at), POLITE_GAP) + 0.6 * min(flat_distance(at, lane.start), LANE) for lane in others
        )

    here, gait = legs.waypoint, gait_for("STRAFE", BRISK * math.sqrt(size), size)
    most, best = room(here) + SLACK, None
    for twelfth in range(12):
        course = others[0].course + twelfth * math.tau / 12
        length = min(gait.length(math.inf, course - legs.heading), 0.42 * size)
        there = ground.slide(here, length * math.sin(course), length * math.cos(course))
        course, length = yaw_towards(here, there), flat_distance(here, there)
        if abs(there[1] - here[1]) < SAME_LEVEL and is_safe(here, course, length, passers, SQUEEZE_GAP + 0.1):
            # As if every step were as long, so that he does not shun the short ones to the side.
            gained = room(moved(here, course, 0.3 if length > 0.15 * size else length))
            if gained > most:
                most, best = gained, Move(legs.heading, course, length, gait.seconds)
    return best


class Standoff:
    """Of two walkers who block each other, one backs out of the way and waits until the other is past."""

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._since = 0.0

    def lanes(
        self, time: float, here: Point, wish: float, held_up: bool, passers: Sequence[Passer]
    ) -> list[Lane]:
        """Of those whom he lets by just now."""
        if not self._names:
            self._since = time
        oncoming = {
            passer.name: Lane(passer.intent.bound, other)
            for passer in passers
            if (other := passer.intent.wish) is not None
            and (passer.name in self._names or math.cos(other - wish) < -0.3)
            and (self._names or math.cos(other - RIGHT_OF_WAY) > math.cos(wish - RIGHT_OF_WAY))
            and left_of(passer.at, other - math.pi / 2, here) > 0
            and flat_distance(passer.at, here) < LANE + 1
            and (self._names or (held_up and passer.intent.held_up and Lane(passer.at, other).holds(here)))
        }
        self._names = set(oncoming) if time - self._since < LONGEST_YIELD else set()
        return [oncoming[name] for name in sorted(self._names)]


class Courtesy:
    """For someone who stands. He goes back to his place when it is free again."""

    def __init__(self, size: float) -> None:
        self._size = size
        self.place: Point | None = None  # that he has left
        self._left = self._crowded = 0.0  # when he left it, and when it was last not free
        self._her: Point | None = None  # where the visitor was at the last look
        self._she_came = False  # one whom the site has placed beside her stays there

    def move(self, ground: Ground, time: float, legs: Legs, passers: Sequence[Passer]) -> Move | None:
        here = legs.waypoint
        her = next((passer.at for passer in passers if passer.name == EGO), FAR_AWAY)
        self._she_came, self._her = flat_distance(her, self._her or her) > 0.01, her
        if lanes := [lane for passer in passers if (lane := self._lane(time, here, passer))]:
            self._crowded = time
            move = step_aside(ground, legs, self._size, lanes, passers)
            if move and flat_distance(moved(here, move.course, move.distance), self.place or here) < FURTHEST:
                self.place, self._left = self.place or here, time
                return move
        elif self.place:
            return self._go_back(time, legs, self.place, passers)
        return None

    def _lane(self, time: float, here: Point, passer: Passer) -> Lane | None:
        """The other's, if he is to make room."""
        intent, apart = passer.intent, flat_distance(here, passer.at)
        if apart > LANE:
            return None
        if intent.wish is not None:
            pressing = (intent.held_up and apart < IN_THE_WAY) or self.place
            lane = Lane(passer.at, intent.wish)
            return lane if pressing and lane.holds(here) else None
        if passer.name != EGO:
            return None
        if passer.moving:
            course, speed = math.atan2(*intent.velocity), math.hypot(*intent.velocity)
            if Lane(passer.at, course, speed * FORESEEN * (1 + bool(self.place))).holds(here):
                return Lane(passer.at, course)
        if apart < (ARMS_LENGTH if time - self._left < 1 and self.place else TOUCHING * self._she_came):
            return Lane(passer.at, yaw_towards(passer.at, here), 0.0)
        return None

    def _go_back(self, time: float, legs: Legs, place: Point, passers: Sequence[Passer]) -> Move | None:
        here, size = legs.waypoint, self._size
        course, left = yaw_towards(here, place), flat_distance(here, place)
        if left < 0.01 or time - self._left > FORGET_AFTER:
            self.place = None
        elif not is_safe(here, course, left, passers, ARMS_LENGTH) or any(
            passer.intent.wish is not None and flat_distance(passer.at, place) < LANE for passer in passers
        ):
            self._crowded = time
        elif time - self._crowded > RETURN_AFTER:
            gait = gait_for("STRAFE", CALM * math.sqrt(size), size)
            steps = math.ceil(left / gait.length(left, wrap_angle(course - legs.heading)))
            self._left = min(self._left, time - FORGET_AFTER + 4 * steps)  # a wall may keep him from it
            return Move(legs.heading, course, left / steps, gait.seconds)
        return None
