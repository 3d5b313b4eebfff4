"""What a mind is given, and what it gives back."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, Protocol, TypeAlias

from vrguide.bml.feedback import Feedback
from vrguide.minds.awareness import UNAWARE, Awareness
from vrguide.questions import Answer
from vrguide.records import record
from vrguide.space import Point
from vrguide.talk import Turn
from vrguide.wishes import Consent, Farewell, GoTo, Repeat, Skip

MOST_REQUESTS = 8  # that wait for the guide; older ones are forgotten


@dataclass(frozen=True, slots=True)
class PointedAt:
    feature: str | None  # None: nothing that he can tell of
    sight: str | None = None  # the BML name of its location


Request: TypeAlias = Repeat | Skip | GoTo | PointedAt | Farewell | Answer | Consent
TourNews: TypeAlias = Literal["featureStart", "featureEnd", "featureAbort", "tourEnd", "phase"]


@record
class Percept:
    time: float
    own: Point  # the character's feet
    ego: Point  # the visitor's
    feedback: tuple[Feedback, ...]  # on this character's blocks, since the last percept
    accuracy: float | None = None  # metres, of `ego`. Only on site, where the ground's dangers are real too
    scripted: bool = False  # others direct him; or, for the guide, his script has yet to end
    dialogue: bool = False  # a feature's script, with lines of its own, has the floor
    taken_over: bool = False  # the visitor steers him
    conveyed: bool = False  # she has asked to be moved from stop to stop
    in_transit: bool = False  # she is being moved, behind a fade
    turn: Turn = Turn.NONE  # of her question to the guide
    requests: tuple[Request, ...] = ()  # hers to the guide, since the last percept
    aware: Awareness = UNAWARE  # what his senses tell, unlike `ego`, which is exact
    yaw: float = 0.0  # of his body
    speaking: bool = False
    walking: bool = False
    holding: tuple[str, ...] = ()  # props


@dataclass(frozen=True, slots=True)
class TourEvent:
    time: float
    kind: TourNews
    id: str  # of the feature or the tour; or the phase that the kiosk enters


class Prompt(Enum):
    """The guide's word to the script of the feature that he presents."""

    PLAY = auto()
    HOLD = auto()  # it stops at once, and later plays from its beginning


@dataclass(frozen=True, slots=True)
class Convey:
    """The guide has the visitor and himself moved there."""

    feature: str


Decision: TypeAlias = str | TourEvent | Prompt | Convey  # a string is a BML block to send


class Mind(Protocol):
    def think(self, percept: Percept) -> list[Decision]: ...
