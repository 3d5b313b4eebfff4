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
    on_foot: bool = False  # he leads her there, unless she is always conveyed


@dataclass(frozen=True, slots=True)
class TellOf:
    """Tell of what she points at. The ray is in the site."""

    origin: Point
    direction: Point


@dataclass(frozen=True, slots=True)
class Farewell:
    """End the tour here."""


@dataclass(frozen=True, slots=True)
class Ask:
    """A question or an order, typed or picked."""

    text: str


@dataclass(frozen=True, slots=True)
class Listen:
    """She will speak, with no button to hold. He listens until she falls silent."""


@dataclass(frozen=True, slots=True)
class Consent:
    """To the walk that he offers; or, when he has been told to stop, to going on."""

    given: bool = True


Wish: TypeAlias = Repeat | Skip | GoTo | TellOf | Farewell | Ask | Listen | Consent
