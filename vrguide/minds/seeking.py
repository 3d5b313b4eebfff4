"""The guide wins back a visitor who looks elsewhere, and searches for one whom he has lost."""

import math

from vrguide.minds.steps import Steps, unless
from vrguide.minds.wits import Wits
from vrguide.site.site import EGO
from vrguide.space import Point

# Seconds.
_TO_TURN_ROUND = 2.5
_LONGEST_WALK = 25.0
_EACH_LOOK = 1.3

_TO_EACH_SIDE = (math.radians(70), math.radians(-70))
_LOOKS_AT, _FACE_HEIGHT = 5.0, 1.5  # metres


def win_her_back(wits: Wits) -> Steps:
    """For between two sentences. He gives her a moment, and goes on whatever she does."""
    if wits.lookout.distracted:
        wits.lookout.called()
        yield from wits.say("attention", gesture="WAVE")
        yield from unless(lambda: wits.lookout.attentive, wits.pause(_TO_TURN_ROUND))


def search(wits: Wits, trail: Point) -> Steps:
    """Ends as soon as he finds her. If he does not, he is let know where she is: a tour must go on."""
    wits.lookout.searched()
    if not (yield from unless(lambda: wits.lookout.in_touch, _look_for_her(wits, trail))):
        yield from wits.say("search")
    wits.turn_to(EGO)


def _look_for_her(wits: Wits, trail: Point) -> Steps:
    wits.turn_to(_written((trail[0], trail[1] + _FACE_HEIGHT, trail[2])))
    walk = wits.walk(_written(trail), replace=False, facing=None)
    yield from unless(walk.has_ended, wits.pause(_LONGEST_WALK))
    (x, y, z), ahead = wits.percept.own, wits.percept.yaw
    for turn in _TO_EACH_SIDE:
        east, south = _LOOKS_AT * math.sin(ahead + turn), _LOOKS_AT * math.cos(ahead + turn)
        wits.turn_to(_written((x + east, y + _FACE_HEIGHT, z + south)))
        yield from wits.pause(_EACH_LOOK)


def _written(point: Point) -> str:
    return " ".join(f"{metres:.2f}" for metres in point)
