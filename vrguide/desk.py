"""What a window's keys, mouse and gamepad ask for, beyond what a headset's hands can."""

from dataclasses import dataclass
from enum import Enum, auto


class Shortcut(Enum):
    """A key that stands for a button of the menus."""

    PAUSE = auto()  # or go on
    MAP = auto()
    CAPTIONS = auto()  # on or off


class Viewpoint(Enum):
    OWN_EYES = auto()
    FOLLOW = auto()  # through a character's eyes
    OUT_OF_BODY = auto()  # circling a character
    FLY = auto()


class Command(Enum):
    NEXT_VIEW = auto()
    NEXT_CHARACTER = auto()
    FREEZE = auto()  # or thaw
    TAKE_OVER = auto()  # or let go


class Act(Enum):
    """Of a character who has been taken over."""

    WAVE = auto()
    POINT = auto()
    NOD = auto()
    SHAKE = auto()
    BOW = auto()


@dataclass(frozen=True, slots=True)
class DeskInput:
    asked: tuple[Shortcut | Viewpoint | Command | Act, ...] = ()  # once
    rise: float = 0.0  # m/s, held
    zoom: float = 0.0  # once: notches closer
    help: bool = False  # the controls are to be shown
    gamepad: bool = False  # it was used more lately than keys and mouse
