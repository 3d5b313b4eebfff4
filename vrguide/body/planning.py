"""How long each behaviour of the arms takes, and which parts it needs."""

import math
from dataclasses import replace

from vrguide.bml.actions import STROKED, Gesture, Hand, Pointing
from vrguide.bml.timing import Phase, Timing
from vrguide.body.arms import SIDES
from vrguide.body.legs import turn_seconds
from vrguide.body.pointing import pointing_turn
from vrguide.body.tracks import hold, movement

POINTING_SECONDS = (0.6, 0.22, 0.1, 0.8, 0.85)  # as for a gesture


def pointing_timing(action: Pointing, azimuth: float, from_listener: float) -> Timing:
    """The arm on the target's side, as he faces his listener, leaves his chest open to them."""
    hand = action.hand or ("LEFT_HAND" if from_listener > math.radians(8) else "RIGHT_HAND")
    turning = max(turn_seconds(pointing_turn(azimuth, side)) for side in SIDES[hand])
    preparing, *rest = _stroked(*POINTING_SECONDS)
    preparing = Phase(max(preparing.least, 0.7 * turning), max(preparing.preferred, 0.9 * turning))
    return Timing(replace(action, hand=hand), STROKED, (preparing, *rest), _arms(hand))


def gesture_timing(action: Gesture, hand: Hand, seconds: tuple[float, ...]) -> Timing:
    return Timing(replace(action, hand=hand), STROKED, _stroked(*seconds), _arms(hand))


def _stroked(
    preparing: float, striking: float, following: float, holding: float, retracting: float
) -> tuple[Phase, ...]:
    return (
        movement(preparing),
        hold(0.0),
        movement(striking),
        movement(following),
        hold(holding),
        movement(retracting),
    )


def _arms(hand: Hand) -> frozenset[str]:
    return frozenset("leftArm" if side > 0 else "rightArm" for side in SIDES[hand])
