"""What a visitor can ask of the guide."""

from dataclasses import dataclass
from typing import TypeAlias

from vrguide.space import Point


@dataclass(frozen=True, slots=True)
class Repeat:
    """Say that again."""


@dataclass(frozen=True, slots=True)
class Skip:
    """Go on to the next stop."""


@dataclass(frozen=True, slots=True)
class GoTo:
    feature: str


@dataclass(frozen=True, slots=True)
class TellOf:
    """Tell of what she points at. The ray is in the site."""

    origin: Point
    direction: Point


@dataclass(frozen=True, slots=True)
class Farewell:
    """End the tour here."""


Wish: TypeAlias = Repeat | Skip | GoTo | TellOf | Farewell
