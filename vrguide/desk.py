"""What a window's keys, mouse and gamepad ask for, beyond what a headset's hands can."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import TypeAlias


class Shortcut(StrEnum):
    """A key that stands for a button of the menus."""

    PAUSE = auto()  # or go on
    MAP = auto()
    CAPTIONS = auto()  # on or off
    EVIDENCE = auto()  # on or off
    QUESTION = auto()


class Viewpoint(StrEnum):
    OWN_EYES = auto()
    FOLLOW = auto()  # through a character's eyes
    OUT_OF_BODY = auto()  # circling a character
    FLY = auto()


class Command(StrEnum):
    HELP = auto()  # show or hide it
    NEXT_VIEW = auto()
    NEXT_CHARACTER = auto()
    FREEZE = auto()  # or thaw
    TAKE_OVER = auto()  # or let go


class Act(StrEnum):
    """Of a character who has been taken over."""

    WAVE = auto()
    POINT = auto()
    NOD = auto()
    SHAKE = auto()
    BOW = auto()


Asked: TypeAlias = Shortcut | Viewpoint | Command | Act


@dataclass(frozen=True, slots=True)
class DeskInput:
    asked: tuple[Asked, ...] = ()  # once
    typed: str = ""  # once, into a text field: \b rubs out, and \n sends
    hurry: bool = False  # held
    rise: float = 0.0  # -1 to 1, held
    zoom: float = 0.0  # once: notches closer
    locked: bool = False  # a kiosk's window, which a visitor cannot leave
    gamepad: bool = False  # it was used more lately than keys and mouse
