"""Narrows the view while the world glides or spins, since the eye feels motion mostly at its edge."""

import math

from vrguide.frame import Intents
from vrguide.settings import Settings, Travel

_FULL_SPEED = 1.0  # m/s
_FULL_TURN = math.radians(30)  # a second
_CLOSING, _OPENING = 0.15, 0.4  # seconds


def narrowed(before: float, intents: Intents, settings: Settings, seconds: float) -> float:
    """`Snapshot.vignette`, one frame on."""
    if seconds <= 0 or not (before or intents.turn or any(intents.walk)):
        return before
    gliding = math.hypot(*intents.walk) / _FULL_SPEED if settings.travel is Travel.SMOOTH else 0.0
    spinning = abs(intents.turn) / seconds / _FULL_TURN if settings.smooth_turning else 0.0
    wanted = min(max(gliding, spinning), 1.0)
    return min(max(wanted, before - seconds / _OPENING), before + seconds / _CLOSING)
