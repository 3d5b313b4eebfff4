"""What a character's senses tell him at one moment, and what he remembers of them."""

from collections.abc import Mapping
from dataclasses import field
from typing import NamedTuple

from vrguide.records import record
from vrguide.space import Point


class Sensed(NamedTuple):
    """A person or a prop of which at least one sense tells."""

    name: str  # as BML knows it. The visitor is `ego`
    position: Point  # a person's feet, or a prop's middle
    distance: float
    seen: bool = False
    heard: bool = False
    near: bool = False  # the short all-round sense
    touching: bool = False
    looking: bool = False  # at him. He knows it only of someone whom he sees or who is near
    speaking: bool = False
    walking: bool = False
    facing: Point = (0.0, 0.0, 1.0)  # of a person's head


class Heard(NamedTuple):
    name: str  # of the effect, or `voice`
    position: Point
    loudness: float  # 1 at the edge of his hearing, and 2 at half that distance
    source: str | None = None  # whose voice it is


class LastSeen(NamedTuple):
    position: Point
    time: float


@record
class Awareness:
    people: tuple[Sensed, ...] = ()  # nearest first
    props: tuple[Sensed, ...] = ()  # likewise
    sounds: tuple[Heard, ...] = ()  # loudest first
    memory: Mapping[str, LastSeen] = field(default_factory=dict)  # of all that he has seen or had near

    def of(self, name: str) -> Sensed | None:
        for sensed in (self.people, self.props):
            for each in sensed:
                if each.name == name:
                    return each
        return None

    def sees(self, name: str) -> bool:
        return bool((sensed := self.of(name)) and sensed.seen)

    def looked_at_by(self, name: str) -> bool:
        return bool((sensed := self.of(name)) and sensed.looking)

    @property
    def speaker(self) -> Sensed | None:
        """The nearest whom he hears speak."""
        return next((each for each in self.people if each.speaking), None)


UNAWARE = Awareness()
