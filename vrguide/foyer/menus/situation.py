"""What the menus are told in each frame, and what they answer."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import StrEnum

from vrguide.evidence import Chip
from vrguide.foyer.choices import Choice
from vrguide.frame import Beam, Board, Hand, Pulse
from vrguide.settings import Settings
from vrguide.space import Point, Pose
from vrguide.talk import Talk


class Phase(StrEnum):
    ATTRACT = "attract"
    WELCOME = "welcome"
    TOUR = "tour"
    GOODBYE = "goodbye"


@dataclass(frozen=True, slots=True)
class Situation:
    phase: Phase
    language: str
    tour: str | None
    period: str | None = None  # None: the site's first
    settings: Settings = field(default_factory=Settings)
    site_from_stage: Pose = Pose()
    guide: Point | None = None  # his feet, in the site
    next_stop: str | None = None
    heard: Collection[str] = ()
    reset_in: float | None = None  # seconds. If given, she is asked whether she is still there
    seconds_left: float | None = None  # of her time limit
    # What the guide would tell of, and where it is, for a ray in the site.
    pointed_at: Callable[[Point, Point], tuple[str, Point] | None] | None = None
    talk: Talk = field(default_factory=Talk)
    can_hear: bool = False
    subject: str | None = None  # the feature about which questions are suggested first
    asked: Collection[str] = ()  # and those that are not suggested again


@dataclass(frozen=True, slots=True)
class Reply:
    choices: tuple[Choice, ...] = ()
    hands: tuple[Hand, ...] = ()  # for steering; a hand that the menus use has its controls at rest
    boards: tuple[Board, ...] = ()
    beams: tuple[Beam, ...] = ()
    pulses: tuple[Pulse, ...] = ()
    open: bool = False  # a page stands before her
    paused: bool = False  # the visit is to stand still, in silence
    dim: float = 0.0  # the least fade of the world behind the boards; 1 in the safe place
    draft: str | None = None  # while the keys write a question
    legend: tuple[Chip, ...] = ()  # while she has the evidence view on
