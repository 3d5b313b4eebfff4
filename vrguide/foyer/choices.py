"""What a visitor can choose in the menus. The menus change nothing themselves: the kiosk applies these."""

from dataclasses import dataclass
from typing import TypeAlias

from vrguide.settings import Settings
from vrguide.wishes import Wish


@dataclass(frozen=True, slots=True)
class SetLanguage:
    language: str


@dataclass(frozen=True, slots=True)
class SetTour:
    tour: str


@dataclass(frozen=True, slots=True)
class SetPeriod:
    period: str


@dataclass(frozen=True, slots=True)
class ChangeSettings:
    settings: Settings


@dataclass(frozen=True, slots=True)
class CalibrateHeight:
    """She has confirmed that she sits or stands as she means to go on."""


@dataclass(frozen=True, slots=True)
class ReturnToGuide:
    """She is lost."""


@dataclass(frozen=True, slots=True)
class Begin:
    """From the attract page to the welcome, and from the welcome to the tour."""


@dataclass(frozen=True, slots=True)
class StillHere:
    """She answers the question; or, at the goodbye, wants to stay and look round."""


@dataclass(frozen=True, slots=True)
class StartOver:
    """She is done: all is to be as for a new visitor."""


Choice: TypeAlias = (
    SetLanguage
    | SetTour
    | SetPeriod
    | ChangeSettings
    | CalibrateHeight
    | ReturnToGuide
    | Begin
    | StillHere
    | StartOver
    | Wish
)
