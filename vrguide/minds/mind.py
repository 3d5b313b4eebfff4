"""What a mind is given, and what it gives back."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, Protocol, TypeAlias

from vrguide.bml.feedback import Feedback
from vrguide.space import Point


@dataclass(frozen=True, slots=True)
class Percept:
    time: float
    own: Point  # the character's feet
    ego: Point  # the visitor's
    feedback: tuple[Feedback, ...]  # on this character's blocks, since the last percept
    accuracy: float | None = None  # metres, of `ego`. Only on site, where the ground's dangers are real too
    scripted: bool = False  # others direct him; or, for the guide, his script has yet to end


@dataclass(frozen=True, slots=True)
class TourEvent:
    time: float
    kind: Literal["featureStart", "featureEnd", "featureAbort", "tourEnd", "phase"]
    id: str  # of the feature or the tour; or the phase that the kiosk enters


class Prompt(Enum):
    """The guide's word to the script of the feature that he presents."""

    PLAY = auto()
    HOLD = auto()  # it stops at once, and later plays from its beginning


Decision: TypeAlias = str | TourEvent | Prompt  # a string is a BML block to send


class Mind(Protocol):
    def think(self, percept: Percept) -> list[Decision]: ...
