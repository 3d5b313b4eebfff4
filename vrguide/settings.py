"""What a visitor can set for her own comfort. The next visitor starts from the defaults again."""

from dataclasses import dataclass
from enum import StrEnum


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


class Travel(StrEnum):
    TELEPORT = "teleport"
    SMOOTH = "smooth"
    FOLLOW = "follow"  # she is moved from stop to stop, and needs no controller


@dataclass(frozen=True, slots=True)
class CaptionStyle:
    shown: bool = True
    scale: float = 1.0  # of the usual size
    high_contrast: bool = False


@dataclass(frozen=True, slots=True)
class Settings:
    travel: Travel = Travel.TELEPORT
    smooth_turning: bool = False
    seated: bool = False
    one_hand: Side | None = None  # the hand that then does everything
    captions: CaptionStyle = CaptionStyle()
    mono: bool = False
    evidence: bool = False  # show how well each thing is known
