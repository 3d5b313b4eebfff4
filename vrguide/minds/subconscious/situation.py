"""What the subconscious goes by: what the character is doing on purpose, and who is round him."""

import math
from enum import StrEnum, auto

from vrguide.minds.awareness import Sensed
from vrguide.minds.mind import Percept
from vrguide.records import record
from vrguide.space import wrap_angle, yaw_towards


class Busy(StrEnum):
    """What a deliberate behaviour has the use of."""

    EYES = auto()
    HEAD = auto()
    BODY = auto()


@record
class Situation:
    percept: Percept
    busy: frozenset[Busy] = frozenset()
    speaks_until: float | None = None  # the end of the line that he is saying
    rests_on: str | None = None  # the target of his last gazeShift
    posed: bool = False  # some posture shows
    laden: bool = False  # he holds a prop

    def round_to(self, person: Sensed) -> float:
        """Radians from straight ahead of his hips, either way."""
        return abs(wrap_angle(yaw_towards(self.percept.own, person.position) - self.percept.yaw))

    def nearest(self, within: float, ahead: float = math.pi, *, speaking: bool = False) -> Sensed | None:
        """Someone whom he sees or senses, or, if `speaking`, hears speak."""
        for person in self.percept.aware.people:
            if person.distance > within:
                break
            noticed = person.speaking and person.heard if speaking else person.seen or person.near
            if noticed and self.round_to(person) < ahead:
                return person
        return None
